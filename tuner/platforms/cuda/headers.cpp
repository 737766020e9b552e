#include "base/embedded.hpp"
#include "codegen/tunings.hpp"
#include "codegen/user_headers.hpp"
#include "compile/device_code.hpp"
#include "platforms/cuda/hidden_macros.hpp"
#include "platforms/cuda/platform.hpp"

namespace primtune {
namespace {

std::string fill(const std::string& name, const std::map<std::string, std::string>& values) {
  return fill_template(embedded_files().at("tuner/platforms/cuda/templates/" + name + ".in"), values);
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

std::string version_macro(Arch arch) { return fmt::format("PRIMTUNE_SM{}_CCCL", arch.number); }

// The namespace of an operation's rows, or of the program's own, in one kind of build.
std::string render_namespace(const Workload& kind, const Coverage& coverage, const Choices& rows, const Gaps& gaps) {
  std::string tunings;
  Strings lookups;
  for (const auto& [arch, versions] : coverage) {
    tunings += render_tunings(kind, {arch, version_macro(arch), "PRIMTUNE_CCCL", versions, rows, gaps});
    lookups.push_back(fmt::format("detail::at<{}, {}<Key...>>", arch.macro_value(), tuning_template(arch)));
  }
  const std::string outer = kind.opt_in == nullptr ? "" : kind.opt_in->name + "::";
  return fill("operation", {{"NAMESPACE", outer + (kind.operation == nullptr ? "own" : kind.operation->stem)},
                            {"TUNINGS", tunings},
                            {"LOOKUPS", join(lookups, ", ")}});
}

// The lines that include what makes rows of these workloads' tunings.
std::string render_lookups(const std::vector<Workload>& workloads) {
  std::set<std::string> includes;
  for (const Workload& workload : workloads) {
    includes.insert(fmt::format("#include \"detail/{}\"", workload.library().row_lookup()));
  }
  return join({includes.begin(), includes.end()}, "\n");
}

// One data header, for some operations in one kind of build.
std::string render_data(const std::vector<Workload>& kinds, const Coverage& coverage, const Choices& rows,
                        const Gaps& gaps) {
  std::string text = fill("tuning", {{"INCLUDES", render_lookups(kinds)}});
  for (const Workload& kind : kinds) {
    text += render_namespace(kind, coverage, rows, gaps);
  }
  return text;
}

std::string render_own_data(const Coverage& coverage, const Choices& rows, const Gaps& gaps) {
  std::map<std::string, std::set<std::string>> names;
  std::vector<Workload> workloads;
  for (const auto& [key, choice] : rows) {
    if (const auto& own = choice.call.workload.custom->own_call) {
      names[own->key].insert(choice.call.workload.own_name);
      workloads.push_back(choice.call.workload);
    }
  }
  std::string lists;
  for (const auto& [key, of_key] : names) {
    lists += fmt::format("template <> struct names_of<0x{}> : names<0x{}> {{}};\n", key, fmt::join(of_key, ", 0x"));
  }
  std::string text = fill("own", {{"INCLUDES", render_lookups(workloads)}, {"NAMES", lists}}) +
                     render_namespace({}, coverage, rows, gaps);
  for (const OptIn* opt_in : opt_ins()) {
    text += render_namespace({.opt_in = opt_in}, coverage, rows, gaps);
  }
  return text;
}

// The default build has a header for each group of operations. An opt-in has one for all, and a list of its calls.
FileTree render_data_headers(const Coverage& coverage, const Choices& rows, const Gaps& gaps) {
  FileTree files;
  std::map<std::string, std::vector<Workload>> by_header;
  for (const Operation* operation : operations()) {
    by_header[operation->header].push_back({operation});
    for (const OptIn* opt_in : opt_ins()) {
      if (const Workload kind{.operation = operation, .opt_in = opt_in}; !kind.searched().empty()) {
        by_header["tuning_" + opt_in->name].push_back(kind);
        files["primtune/" + opt_in->name + "/calls.cuh"] += fmt::format("#include \"calls/{}.cuh\"\n", operation->stem);
      }
    }
  }
  for (const auto& [header, kinds] : by_header) {
    files["primtune/" + header + ".cuh"] = render_data(kinds, coverage, rows, gaps);
  }
  files["primtune/tuning_own.cuh"] = render_own_data(coverage, rows, gaps);
  return files;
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
        const OptIn* opt_in = rows.at(gap.on(lender)).call.workload.opt_in;
        partly.insert(opt_in == nullptr ? condition : fmt::format("(defined({}) && {})", opt_in->macro, condition));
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
          return row.first.arch == own && row.second.call.workload.has_size_classes();
        })) {
      with_classes.push_back(targeted.back());
    }
  }
  Choices plain_rows = rows;
  std::erase_if(plain_rows, [](const auto& row) { return row.second.call.workload.has_size_classes(); });
  const bool has_own = std::ranges::any_of(rows, [](const auto& row) { return row.second.call.workload.is_own(); });
  return fill("architectures", {{"DIGEST", digest_of(plain_rows)},
                                {"HAS_OWN_ROWS", has_own ? "1" : "0"},
                                {"DIGEST_OF_ALL", digest_of(rows)},
                                {"WITH_CLASSES", join(with_classes, " || ")},
                                {"ARCHITECTURES", blocks},
                                {"MEASURED", measured.empty() ? "none" : join(measured, ", ")},
                                {"TARGETED", join(targeted, " || ")},
                                {"WITH_ROWS", join(with_rows, " || ")}});
}

} // namespace

FileTree render_cub_headers(const Choices& choices) {
  const Choices rows = rows_among(choices);
  const Coverage coverage = coverage_of(choices);
  const Gaps gaps = find_gaps(choices);
  FileTree files = shipped_headers(&cuda_platform());
  files.merge(render_user_headers(rows));
  files["primtune/architectures.cuh"] = render_architectures(coverage, gaps, rows);
  files.merge(render_data_headers(coverage, rows, gaps));
  files.merge(render_macro_guards(files));
  return files;
}

} // namespace primtune
