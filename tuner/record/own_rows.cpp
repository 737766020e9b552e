#include "record/own_rows.hpp"

#include "base/hash.hpp"
#include "inspect/objects.hpp"
#include "inspect/type_names.hpp"

namespace primtune {

std::string digest_of_types(const NamedCall& call) { return Hash().add(call.identity).short_hex(); }

std::string own_title(const RecordedCall& call) {
  constexpr std::size_t longest = 200;
  const std::string origin = first_lambda(call.identity);
  return printable((call.title() + (origin.empty() ? "" : " in " + origin)).substr(0, longest));
}

StockCode stock_code_in(const std::vector<fs::path>& files, Arch arch) {
  StockCode code;
  const auto add_object = [&](const ObjectFile& object) {
    const std::map<std::string, std::string> digests = object.machine_code(arch);
    for (const NamedCall& call : arch.platform->recorder->name_calls({object.kernels.begin(), object.kernels.end()})) {
      for (const auto& [kernel, took] : call.kernels) {
        std::set<std::string>& of_call = code[digest_of_types(call)];
        if (took == Took::stock && digests.contains(kernel)) {
          of_call.insert(digests.at(kernel));
        }
      }
    }
  };
  for (const fs::path& file : files) {
    try {
      read_binary(file, add_object);
    } catch (const Error& error) {
      if (error.status() != ExitStatus::bad_input) {
        throw;
      }
    }
  }
  return code;
}

std::string own_row_notes(const KnownRows& rows, const std::vector<fs::path>& files,
                          const std::vector<RecordedCall>& launched) {
  std::map<Arch, StockCode> by_arch;
  std::string text;
  for (const auto& [target, workload] : rows.own_rows()) {
    if (rows.arch().value_or(target.arch) != target.arch) {
      continue;
    }
    if (!by_arch.contains(target.arch)) {
      StockCode& code = by_arch[target.arch] = stock_code_in(files, target.arch);
      std::ranges::for_each(launched, [&](const RecordedCall& call) { code.try_emplace(digest_of_types(call)); });
    }
    const OwnCall call = workload.custom->own_call.value_or(OwnCall{});
    const auto found = by_arch.at(target.arch).find(call.kernel);
    std::string state = "its call is unchanged";
    if (found == by_arch.at(target.arch).end()) {
      state = "its call is gone, or is not in this program. The row does no harm.";
    } else if (found->second.empty() || workload.custom->digest == OwnCall::unknown_code) {
      state = "its call is there, but its machine code is compressed or in another file, and was not compared";
    } else if (!found->second.contains(workload.custom->digest)) {
      state = "its call has changed. The row is still correct; run `primtune optimize` to measure it again.";
    }
    text += fmt::format("own row {} ({}) for {}: {}\n", workload.name(), call.title, target.arch.name(), state);
  }
  return text;
}

} // namespace primtune
