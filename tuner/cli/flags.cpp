#include "base/files/installation.hpp"
#include "cli/command.hpp"
#include "codegen/manifest.hpp"
#include "model/json.hpp"

#include <iostream>

namespace primtune {
namespace {

// It is absolute, since build systems run the compiler in directories of their own.
fs::path directory_for_flags(const Arguments& arguments) {
  if (!arguments.out.empty()) {
    return fs::weakly_canonical(fs::absolute(arguments.out));
  }
  if (const std::optional<fs::path> shipped = find_shipped("share/primtune/generated", "generated")) {
    return *shipped;
  }
  throw missing("this primtune has no share/primtune/generated in its prefix. Install it again, or name your own "
                "headers with --out.");
}

// Headers may serve several platforms. With nothing to say which, the default one comes first.
const Platform* platform_for_flags(const Choices& choices, std::optional<Arch> arch) {
  if (arch) {
    return arch->platform;
  }
  const auto is_default = [](const auto& entry) { return entry.first.arch.platform == default_platform(); };
  return choices.empty() || std::ranges::any_of(choices, is_default) ? default_platform()
                                                                     : choices.begin()->first.arch.platform;
}

// A suffix, as in sm_90a or gfx90a:xnack+, means nothing to the rows but much to the compiler.
std::string with_typed_suffix(const std::string& name, const std::string& typed) {
  return typed.starts_with(name) ? typed : name + typed.substr(typed.rfind(name.back()) + 1);
}

ExitStatus run_flags(const Arguments& arguments) {
  const std::optional<Arch> arch = arguments.chosen_arch();
  const fs::path directory = directory_for_flags(arguments);
  const Manifest manifest = read_manifest(directory);
  // A compiler would pass over the directory in silence, and build stock.
  if (manifest.files.empty()) {
    throw bad_input("{} holds no headers of primtune's; write them with `primtune generate --out DIR`, or leave out "
                    "--out for the shipped ones",
                    printable(directory.string()));
  }
  const Platform* platform = platform_for_flags(manifest.choices, arch);
  Strings flags = split(platform->more_flags, ' ');
  std::erase(flags, "");
  if (arch) {
    flags.push_back(platform->arch_flag + (arguments.named_arch()
                                               ? with_typed_suffix(arch->name(), lower(trim(arguments.arch)))
                                               : arch->name()));
  }
  std::ranges::copy(platform->include_flags(directory), std::back_inserter(flags));
  for (const OptIn* opt_in : arguments.chosen_opt_ins()) {
    if (opt_in->oldest.platform != platform) {
      throw bad_input("--{0} is for {1}'s GPUs: there are no {0} kernels for {2}'s", opt_in->name,
                      opt_in->oldest.platform->vendor, platform->vendor);
    }
    flags.push_back("-D" + opt_in->macro);
  }
  if (arch &&
      std::ranges::none_of(rows_among(manifest.choices), [&](const auto& row) { return row.first.arch == *arch; })) {
    std::cerr << fmt::format("warning: {} has no rows for {}, so this build keeps stock\n",
                             printable(directory.string()), arch->name());
  }

  const auto quoted = [](const std::string& flag) { return is_one_shell_word(flag) ? flag : shell_word(flag); };
  std::cout << (arguments.json ? dump({{"flags", flags}, {"include", directory.string()}}, 2)
                               : join(mapped(flags, quoted), " "))
            << '\n';
  return ExitStatus::done;
}

} // namespace

Command flags_command() {
  return {.name = "flags",
          .summary = "print the compiler flags for the shipped headers, or for those in --out",
          .options = {opt_in_options, "--arch", "--out", "--json"},
          .run = run_flags};
}

} // namespace primtune
