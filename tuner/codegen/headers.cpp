#include "codegen/headers.hpp"

#include "base/embedded.hpp"
#include "codegen/hidden_macros.hpp"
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
    tunings += render_tunings(primitive.description(), arch, versions, rows, gaps);
    lookups.push_back(fmt::format("detail::at<{}, {}<Key...>>", arch.macro_value(), tuning_template(arch)));
  }
  const std::string outer = primitive.description().plain == nullptr ? "" : "native::";
  return fill(
      "primitive",
      {{"NAMESPACE", outer + primitive.description().stem}, {"TUNINGS", tunings}, {"LOOKUPS", join(lookups, ", ")}});
}

std::string render_architectures(const Coverage& coverage, const Gaps& gaps, const Choices& rows) {
  std::string blocks;
  Strings measured;
  Strings targeted{"0"};
  Strings with_rows{"0"};
  Strings with_classes{"0"};
  for (const auto& [arch, versions] : coverage) {
    Strings confirmed;
    for (const int series : versions) {
      confirmed.push_back(fmt::format("PRIMTUNE_CCCL == {}", series));
    }
    std::set<std::string> partly{"0"};
    for (const auto& [gap, lender] : gaps) {
      if (gap.arch == arch) {
        const std::string condition = fmt::format("PRIMTUNE_CCCL == {}", gap.series);
        partly.insert(is_native_name(gap.workload) ? "(defined(PRIMTUNE_NATIVE) && " + condition + ")" : condition);
      }
    }
    blocks += fill("architecture", {{"PARTLY", join({partly.begin(), partly.end()}, " || ")},
                                    {"ARCH", std::to_string(arch.macro_value())},
                                    {"MACRO", version_macro(arch)},
                                    {"CONFIRMED", join(confirmed, " || ")},
                                    {"CLOSEST", nearest_series_expression(versions)}});
    measured.push_back(arch.name());
    targeted.push_back(fmt::format("PRIMTUNE_TARGETS({})", arch.macro_value()));
    with_rows.push_back(version_macro(arch) + " != 0");
    if (std::ranges::any_of(rows, [&, own = arch](const auto& row) {
          return row.first.arch == own && row.second.workload.is_native();
        })) {
      with_classes.push_back(targeted.back());
    }
  }
  Choices plain_rows = rows;
  std::erase_if(plain_rows, [](const auto& row) { return row.second.workload.is_native(); });
  return fill("architectures", {{"DIGEST", digest_of(plain_rows)},
                                {"NATIVE_DIGEST", digest_of(rows) + std::string(native_digest_suffix)},
                                {"WITH_CLASSES", join(with_classes, " || ")},
                                {"ARCHITECTURES", blocks},
                                {"MEASURED", measured.empty() ? "none" : join(measured, ", ")},
                                {"TARGETED", join(targeted, " || ")},
                                {"WITH_ROWS", join(with_rows, " || ")}});
}

FileTree render_cub_headers(const Choices& choices) {
  const Choices rows = rows_among(choices);
  const Coverage coverage = coverage_of(choices);
  const Gaps gaps = find_gaps(choices);

  FileTree files = embedded_tree("tuner/codegen/templates/");
  std::erase_if(files, [](const auto& file) { return file.first.ends_with(".in"); });
  for (const auto& [name, contents] : embedded_tree("kernels/native/")) {
    if (!name.starts_with("jit/")) {
      files["primtune/native/" + name] = contents;
    }
  }
  files.merge(render_user_headers(rows));
  files["primtune/architectures.cuh"] = render_architectures(coverage, gaps, rows);
  for (const Primitive* primitive : all_primitives()) {
    std::string& header = files["primtune/" + primitive->description().header];
    header += (header.empty() ? fill("tuning", {{"LOOKUP", primitive->description().row_lookup}}) : "") +
              render_primitive(*primitive, coverage, rows, gaps);
  }
  files.merge(render_macro_guards(files));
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
