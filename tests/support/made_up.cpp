#include "support/made_up.hpp"
#include "codegen/tunings.hpp"
#include "db/exchange.hpp"
#include "platforms/cuda/platform.hpp"

#include <cmath>

namespace primtune::testing {

std::string MadeUpRow::policy() const {
  const Workload parsed = parse_workload(workload, family);
  if (parsed.has_size_classes()) {
    return values;
  }
  const Space space = parsed.library().space(parsed);
  Strings parts = split(values, ' ');
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i].insert(0, space.axes.at(i).name + "=");
  }
  return join(parts, " ") + (from == 0 ? "" : fmt::format(" from={}", from));
}

std::string MadeUpRow::signature(Arch arch) const {
  const Workload parsed = parse_workload(workload, family);
  return row_signature(arch, parsed, parse_row(parsed, policy()));
}

MadeUpRow made_up_classes(const std::string& plain_workload, const std::string& form, int from, bool ends_in_native) {
  const Workload workload = parse_workload("native_" + plain_workload);
  const Implementation* native = workload.searched().front();
  const Space space = native->space(workload);
  const Space cubs_space = workload.library().space(workload);
  Policy cubs{96, 3, 4, 0, 2, 0, 0, 450};
  if (cubs_space.axes.size() > cubs.size()) {
    cubs.push_back(cubs_space.axes.back().values.at(1));
  }
  const auto start = static_cast<std::uint64_t>(from);
  Row row{{{0, {native, {64, space.axes[1].min, std::min(3, space.axes[2].max), 32, 0, 50}}},
           {start, {}},
           {2 * start, {&workload.library(), cubs}}}};
  if (ends_in_native) {
    std::swap(row.classes.front().candidate, row.classes.back().candidate);
  }
  return {workload.name(), form, format_row(workload, row)};
}

MadeUpRow made_up_class_row(const std::string& widths) {
  const Workload workload = parse_workload("native_" + widths);
  const Implementation* native = workload.searched().front();
  const int items = native->space(workload).axes[1].min;
  const Row row{{{0, {native, {32, items, 1, 128, 0, 50}}}, {5000, {native, {96, items, 1, 128, 0, 50}}}}};
  return {workload.name(), any_argument, format_row(workload, row)};
}

MadeUpRow made_up_sort(const std::string& types, const std::string& form, bool is_mixed) {
  const Workload workload = parse_workload("native_segsort." + types);
  Row row{{{0, {workload.searched().front(), {288, 3, 1, 4, 16, 256}}}}};
  if (is_mixed) {
    row.classes.push_back({two_to(21), {}});
    row.classes.push_back({two_to(22), {&workload.library(), {160, 3, 5, 2, 0, 0, 2, 0, 0}}});
  }
  return {workload.name(), form, format_row(workload, row)};
}

Samples made_up_samples(double speedup) {
  Samples samples;
  for (const Cell& cell : InputKind{}.cells(Effort::confirm, full_size)) {
    const auto rounds = static_cast<std::size_t>(cell.rounds);
    const double baseline = 8000 + (static_cast<double>(cell.items) / 300);
    samples.push_back({cell, 8 * cell.items, std::vector<std::int64_t>(rounds, std::llround(baseline)),
                       std::vector<std::int64_t>(rounds, std::llround(baseline / speedup))});
  }
  return samples;
}

Results made_up_results(const std::vector<MadeUpRow>& rows, Arch arch, LibraryVersion library) {
  Results results{{arch, "Made-up GPU", "none", library, "0", "0", protocol_version, "0", "none"}, {}, {}};
  for (const MadeUpRow& row : rows) {
    results.decisions.push_back({.workload = row.workload,
                                 .form = row.form,
                                 .origin = {"made up"},
                                 .is_row = true,
                                 .policy = row.policy(),
                                 .comparison = made_up_samples(1.25),
                                 .copy_rate = 3'000'000'000'000,
                                 .time_ms = 1});
  }
  return results;
}

std::vector<Results> on_every_cccl(const std::vector<MadeUpRow>& rows, Arch arch) {
  std::vector<Results> results;
  for (const int series : cuda_platform().known_series) {
    results.push_back(made_up_results(rows, arch, {series / 100, series % 100, 0}));
  }
  return results;
}

void write_results(const fs::path& path, const std::vector<Results>& results) {
  write_file(path, write_export(results, false));
}

} // namespace primtune::testing
