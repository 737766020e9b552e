#include "bench/api_summary.hpp"

#include "base/table.hpp"
#include "bench/cells.hpp"

#include <cmath>

namespace primtune::benchmarks {
namespace {

// CUB does not recognise std::plus as a sum, and has tuned run lengths of 32 bits only.
bool lacks_cub_policy(const Workload& workload) {
  const bool ends_in_length = workload.operation->parameters.back().kind == ParameterKind::length;
  return workload.arguments.back() == (ends_in_length ? "i64" : "std_plus");
}

std::uint64_t largest_items(const PairTiming& timing) { return std::ranges::max(timing.cells, {}, &Cell::items).items; }

// The mean over the shapes of a size that the timing has.
double log_speedup_at(std::uint64_t items, const PairTiming& timing) {
  double logs = 0;
  int shapes = 0;
  for (const CellComparison& cell : timing.comparison.cells) {
    if (cell.cell.items == items) {
      logs += std::log(cell.speedup);
      ++shapes;
    }
  }
  return logs / shapes;
}

std::string describe_group(bool without_policy, const std::vector<Workload>& workloads,
                           const std::vector<RowTiming>& rows) {
  const std::vector<Workload> standard = standard_workloads();
  double logs = 0;
  int counted = 0;
  int with_row = 0;
  int untimed = 0;
  int shrunk = 0;
  for (const Workload& workload : workloads) {
    if (workload.has_size_classes() || !holds(standard, workload) || lacks_cub_policy(workload) != without_policy) {
      continue;
    }
    const auto row = std::ranges::find_if(rows, [&](const RowTiming& timing) {
      return timing.is_row() && timing.is_first_form && timing.first.challenger.call.workload.name() == workload.name();
    });
    if (row == rows.end()) {
      ++counted;
    } else if (row->first.is_timed()) {
      ++counted;
      ++with_row;
      logs += log_speedup_at(largest_items(row->first), row->first);
      shrunk += largest_items(row->first) < full_size ? 1 : 0;
    } else {
      ++untimed;
    }
  }
  return fmt::format("  CUB has {} sm_90 policy: {} over {} workloads, {} with a row{}{}\n",
                     without_policy ? "no" : "an",
                     counted == 0 ? "-" : fmt::format("{:.3f}x", std::exp(logs / counted)), counted, with_row,
                     untimed == 0 ? "" : fmt::format("; {} left out, not timed", untimed),
                     shrunk == 0 ? "" : fmt::format("; {} at a smaller size, for lack of memory", shrunk));
}

struct SlowCell {
  const Choice* row;
  CellComparison cell;
};

std::string list_slow_cells(std::vector<SlowCell> slow) {
  std::ranges::stable_sort(slow, {}, [](const SlowCell& entry) { return entry.cell.speedup; });
  std::vector<Strings> table{{"  workload", "form", "cell", "stock", "loss"}};
  for (const auto& [row, cell] : slow) {
    table.push_back({"  " + row->call.workload.name(), row->call.form.name, cell.cell.name(),
                     fmt::format("{:.1f} us", cell.baseline_ns / 1000),
                     fmt::format("{:.1f}% ({:.2f} us)", 100 * ((1 / cell.speedup) - 1),
                                 (cell.challenger_ns() - cell.baseline_ns) / 1000)});
  }
  return slow.empty() ? "" : format_table(table);
}

std::string describe_sizes(bool weighted, bool native, const std::vector<RowTiming>& rows) {
  const auto is_wanted = [&](const Cell& cell) { return is_unseen(cell) != weighted; };
  std::ptrdiff_t timed = 0;
  std::ptrdiff_t rechecked = 0;
  std::vector<SlowCell> slow;
  for (const RowTiming& row : rows) {
    if (!row.is_row() || row.first.challenger.call.workload.has_size_classes() != native || !row.first.is_timed() ||
        (!row.recheck.cells.empty() && !row.recheck.is_timed())) {
      continue;
    }
    timed += std::ranges::count_if(row.first.cells, is_wanted);
    rechecked += std::ranges::count_if(row.recheck.cells, is_wanted);
    for (const CellComparison& cell : row.recheck.comparison.cells) {
      if (is_wanted(cell.cell) && is_over_limit(cell)) {
        slow.push_back({&row.first.challenger, cell});
      }
    }
  }
  if (native && timed == 0) {
    return "";
  }
  return fmt::format("{} the limit at {}: {} of {} cells ({} were measured again)\n",
                     native ? "With PRIMTUNE_NATIVE, over" : "Over",
                     weighted ? "the weighted sizes" : "sizes that tuning never timed", slow.size(), timed, rechecked) +
         list_slow_cells(slow);
}

} // namespace

bool is_over_limit(const CellComparison& cell) {
  return cell.challenger_ns() - cell.baseline_ns >
         std::max(default_max_regression * cell.baseline_ns, regression_floor_ns);
}

std::string describe_speedups(const std::vector<Workload>& workloads, const std::vector<RowTiming>& rows) {
  if (std::ranges::none_of(standard_workloads(), [&](const Workload& each) { return holds(workloads, each); })) {
    return "";
  }
  return "Speed against stock at 2^28 items, as a geometric mean over first forms:\n" +
         describe_group(true, workloads, rows) + describe_group(false, workloads, rows);
}

std::string describe_other_rows(const std::vector<RowTiming>& rows) {
  const std::vector<Workload> standard = standard_workloads();
  std::vector<Strings> table{{"  workload", "form", "score", "2^16", "2^20", "2^24", "2^28"}};
  for (const RowTiming& row : rows) {
    const PairTiming& timing = row.first;
    const Workload& workload = timing.challenger.call.workload;
    if (!row.is_row() || !timing.is_timed() || workload.has_size_classes() || holds(standard, workload)) {
      continue;
    }
    Strings& line = table.emplace_back(Strings{"  " + workload.name(), timing.challenger.call.form.name,
                                               fmt::format("{:.3f}x", timing.comparison.score)});
    for (const unsigned power : {16U, 20U, 24U, 28U}) {
      const std::uint64_t items = std::uint64_t{1} << power;
      const bool has_size = std::ranges::count(timing.cells, items, &Cell::items) != 0;
      line.push_back(has_size ? fmt::format("{:.2f}x", std::exp(log_speedup_at(items, timing))) : "-");
    }
  }
  return table.size() == 1 ? "" : "Rows outside the standard suite, against stock:\n" + format_table(table);
}

std::string describe_slow_cells(const std::vector<RowTiming>& rows) {
  return fmt::format("A cell may be slower than stock by the larger of {:g}% and {:g} us.\n",
                     100 * default_max_regression, regression_floor_ns / 1000) +
         describe_sizes(true, false, rows) + describe_sizes(false, false, rows) + describe_sizes(true, true, rows) +
         describe_sizes(false, true, rows);
}

} // namespace primtune::benchmarks
