#include "codegen/rocprim_headers.hpp"

#include "base/embedded.hpp"
#include "codegen/tunings.hpp"
#include "primitives/registry.hpp"

#include <fmt/format.h>

namespace primtune {

FileTree render_rocprim_headers(const Choices& choices) {
  if (choices.empty()) {
    return {};
  }
  const Choices rows = rows_among(choices);
  const Coverage coverage = coverage_of(choices);
  FileTree files = embedded_tree("tuner/codegen/templates_rocprim/");

  std::set<std::string> confirmed;
  for (const auto& [slot, choice] : choices) {
    confirmed.insert(fmt::format("(VERSION) == {}", slot.series));
  }
  files["primtune/rocprim/versions.hpp"] =
      fill_template(files.at("versions.in"),
                    {{"DIGEST", digest_of(rows)}, {"CONFIRMED", join({confirmed.begin(), confirmed.end()}, " || ")}});

  // The generations have the same primitives and keys.
  for (const Primitive* primitive : all_primitives(Family::rocprim_6)) {
    const Description& description = primitive->description();
    std::string tunings;
    Strings lookups;
    for (const auto& [arch, versions] : coverage) {
      tunings += render_tunings(description, arch, versions, rows, {});
      tunings += fmt::format("template <class... Key> using {}_config = detail::config_t<detail::{}_knobs, "
                             "{}<Key...>>;\n\n",
                             identifier_of(arch), description.stem, tuning_template(arch));
      lookups.push_back(fmt::format("detail::at<{:#x}, {}<Key...>>", arch.macro_value(), tuning_template(arch)));
    }
    files["primtune/rocprim/" + description.header] =
        files.at("tuning.in") +
        fill_template(files.at("primitive.in"),
                      {{"NAMESPACE", description.stem}, {"TUNINGS", tunings}, {"LOOKUPS", join(lookups, ", ")}});
  }
  std::erase_if(files, [](const auto& file) { return file.first.ends_with(".in"); });
  return files;
}

} // namespace primtune
