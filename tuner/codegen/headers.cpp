#include "codegen/headers.hpp"

#include "base/embedded.hpp"
#include "codegen/rocprim_headers.hpp"
#include "codegen/tunings.hpp"
#include "codegen/user_headers.hpp"
#include "primitives/registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace primtune {
namespace {

std::string fill(const std::string& name, const std::map<std::string, std::string>& values) {
  return fill_template(embedded_files().at("tuner/codegen/templates/" + name + ".in"), values);
}

// nearest_series() for the preprocessor. Its value steps only at a confirmed version.
std::string nearest_series_expression(const std::set<int>& confirmed) {
  std::string expression = std::to_string(nearest_series(confirmed, 0));
  for (const int series : confirmed) {
    if (const int taken = nearest_series(confirmed, series); taken != nearest_series(confirmed, series - 1)) {
      expression = fmt::format("PRIMTUNE_CCCL >= {} ? {} : {}", series, taken, expression);
    }
  }
  return expression;
}

std::string render_primitive(const Primitive& primitive, const Coverage& coverage, const Choices& rows,
                             const Gaps& gaps) {
  std::string tunings;
  Strings lookups;
  for (const auto& [arch, versions] : coverage) {
    tunings += render_tunings(primitive.description(), arch, rows, gaps);
    lookups.push_back(fmt::format("detail::at<{}, {}<Key...>>", arch.macro_value(), tuning_template(arch)));
  }
  return fill("primitive",
              {{"NAMESPACE", primitive.description().stem}, {"TUNINGS", tunings}, {"LOOKUPS", join(lookups, ", ")}});
}

std::string render_architectures(const Coverage& coverage, const Gaps& gaps, const std::string& digest) {
  std::string blocks;
  Strings targeted{"0"};
  Strings with_rows{"0"};
  for (const auto& [arch, versions] : coverage) {
    Strings confirmed;
    for (const int series : versions) {
      confirmed.push_back(fmt::format("PRIMTUNE_CCCL == {}", series));
    }
    std::set<std::string> partly{"0"};
    for (const auto& [gap, lender] : gaps) {
      if (gap.arch == arch) {
        partly.insert(fmt::format("PRIMTUNE_CCCL == {}", gap.series));
      }
    }
    blocks += fill("architecture", {{"PARTLY", join({partly.begin(), partly.end()}, " || ")},
                                    {"ARCH", std::to_string(arch.macro_value())},
                                    {"MACRO", version_macro(arch)},
                                    {"CONFIRMED", join(confirmed, " || ")},
                                    {"CLOSEST", nearest_series_expression(versions)}});
    targeted.push_back(fmt::format("PRIMTUNE_TARGETS({})", arch.macro_value()));
    with_rows.push_back(version_macro(arch) + " != 0");
  }
  return fill("architectures", {{"DIGEST", digest},
                                {"ARCHITECTURES", blocks},
                                {"TARGETED", join(targeted, " || ")},
                                {"WITH_ROWS", join(with_rows, " || ")}});
}

FileTree render_cub_headers(const Choices& choices) {
  const Choices rows = rows_among(choices);
  const Coverage coverage = coverage_of(choices);
  const Gaps gaps = find_gaps(choices);

  FileTree files = embedded_tree("tuner/codegen/templates/");
  std::erase_if(files, [](const auto& file) { return file.first.ends_with(".in"); });
  files.merge(render_user_headers(rows));
  files["primtune/architectures.cuh"] = render_architectures(coverage, gaps, digest_of(rows));
  for (const Primitive* primitive : all_primitives()) {
    std::string& header = files["primtune/" + primitive->description().header];
    header += (header.empty() ? fill("tuning", {}) : "") + render_primitive(*primitive, coverage, rows, gaps);
  }
  return files;
}

} // namespace

FileTree render_headers(const Choices& choices) {
  FileTree files = render_cub_headers(choices_for(Vendor::nvidia, choices));
  files.merge(render_rocprim_headers(choices_for(Vendor::amd, choices)));
  for (auto& [name, contents] : files) {
    contents.insert(0, banner);
  }
  return files;
}

} // namespace primtune
