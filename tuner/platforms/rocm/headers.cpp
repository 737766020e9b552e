#include "base/embedded.hpp"
#include "codegen/tunings.hpp"
#include "compile/device_code.hpp"
#include "platforms/rocm/platform.hpp"

namespace primtune {

FileTree render_rocprim_headers(const Choices& choices) {
  const FileTree templates = embedded_tree("tuner/platforms/rocm/templates/");
  const Choices rows = rows_among(choices);
  FileTree files = shipped_headers(&rocm_platform());
  std::set<std::string> confirmed;
  for (const auto& [key, choice] : choices) {
    confirmed.insert(fmt::format("(VERSION) == {}", key.series));
  }
  files["primtune/rocprim/versions.hpp"] =
      fill_template(templates.at("versions.in"),
                    {{"DIGEST", digest_of(rows)}, {"CONFIRMED", join({confirmed.begin(), confirmed.end()}, " || ")}});
  // The generations have the same operations and keys.
  const Family family{&rocm_platform(), rocprim_6};
  for (const Operation* operation : operations(family)) {
    const Workload kind{.operation = operation, .family = family};
    std::string tunings;
    Strings lookups;
    for (const auto& [arch, versions] : coverage_of(choices)) {
      tunings += render_tunings(kind, {arch, "PRIMTUNE_ROCPRIM", {}, versions, rows, {}});
      tunings +=
          fmt::format("template <class... Key> using {}_config = detail::config_t<detail::{}_knobs, {}<Key...>>;\n\n",
                      identifier_of(arch), operation->stem, tuning_template(arch));
      lookups.push_back(fmt::format("detail::at<{:#x}, {}<Key...>>", arch.macro_value(), tuning_template(arch)));
    }
    std::string& header = files["primtune/rocprim/" + operation->header + ".hpp"];
    header += fill_template((header.empty() ? templates.at("tuning.in") : "") + templates.at("operation.in"),
                            {{"LOOKUP", kind.library().row_lookup()},
                             {"NAMESPACE", operation->stem},
                             {"TUNINGS", tunings},
                             {"LOOKUPS", join(lookups, ", ")}});
  }
  return files;
}

} // namespace primtune
