#include "platforms/cuda/toolkit.hpp"

namespace primtune {
namespace {

bool is_setting(const std::string& line) {
  const std::size_t end = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
  return end != std::string::npos && line[end] == '=';
}

bool mentions(const std::string& line, std::string_view text) { return line.find(text) != std::string::npos; }

// The shell script for a dry run's listing, if that has the usual steps for one architecture.
std::optional<std::string> side_by_side_script(const std::string& listing) {
  constexpr std::string_view prefix = "#$ ";
  std::string script = "set -e\n";
  Strings steps;
  for (std::string line : split(trim(listing), '\n')) {
    if (!line.starts_with(prefix)) {
      return std::nullopt;
    }
    line.erase(0, prefix.size());
    if (is_setting(line)) {
      script += "export " + shell_word(line) + "\n";
    } else if (!line.starts_with("rm ")) {
      steps.push_back(line);
    }
  }
  constexpr std::string_view id_option = " --module_id_file_name \"";
  const auto is_assembler = [](const std::string& step) { return step.starts_with("ptxas "); };
  if (steps.size() < 6 || !mentions(steps[0], " -E ") || !steps[1].starts_with("cudafe++ ") ||
      !mentions(steps[2], " -E ") || !mentions(steps[3], id_option) || !is_assembler(steps[4]) ||
      std::ranges::count_if(steps, is_assembler) != 1) {
    return std::nullopt;
  }
  // All that the device pass takes from the host's is a name for the module. It makes its own, and they must agree.
  const std::size_t option = steps[3].find(id_option);
  const std::size_t begin = option + id_option.size();
  const std::string id_file = steps[3].substr(begin, steps[3].find('"', begin) - begin);
  steps[3].insert(begin + id_file.size(), ".device").insert(option, " --gen_module_id_file");
  return script +
         fmt::format("({0} && {1}) &\ntrap wait EXIT\n{2}\n{3}\n{4}\nwait $!\ncmp \"{5}\" \"{5}.device\"\n{6}\n",
                     steps[0], steps[1], steps[2], steps[3], steps[4], id_file,
                     join({steps.begin() + 5, steps.end()}, "\n"));
}

} // namespace

std::optional<Finished> run_passes_side_by_side(Strings nvcc_command, const fs::path& work) {
  nvcc_command.emplace_back("--dryrun");
  const Finished listed = run_program(nvcc_command);
  const std::optional<std::string> script = listed.status == 0 ? side_by_side_script(listed.output) : std::nullopt;
  if (!script) {
    return std::nullopt;
  }
  Finished finished = run_program({"env", "TMPDIR=" + work.string(), "sh", "-c", *script});
  return finished.status == 0 ? std::optional(std::move(finished)) : std::nullopt;
}

} // namespace primtune
