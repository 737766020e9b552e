#include "bench/api_suite.hpp"

#include "bench/api_summary.hpp"
#include "bench/cells.hpp"
#include "bench/native_summary.hpp"
#include "measure/gpu_access.hpp"

namespace primtune::benchmarks {
namespace {

class ApiSuite final : public Suite {
public:
  ApiSuite(const Machine& machine, const Winners& winners, const std::vector<Workload>& workloads, std::string chart)
      : timer_(machine), card_(machine.device.card), chart_(std::move(chart)),
        copy_rate_(static_cast<double>(machine.device.copy_rate)), workloads_(workloads),
        title_(fmt::format("{} on {} with CCCL {}; a copy moves {:.0f} GB/s", winners.file(),
                           printable(machine.device.card), machine.builder.toolchain().library.name(),
                           copy_rate_ / 1e9)) {
    winners.require_results_for(machine);
    for (const Workload& workload : workloads) {
      const std::vector<Form> forms = workload.forms(machine.series());
      for (const Form& form : forms) {
        const std::optional<Choice> tuned = winners.find(machine, workload, form);
        if (tuned && !tuned->row.empty()) {
          rows_.push_back({.first = {{{workload.plain(), form}}, *tuned, cells_of(workload, machine.device)},
                           .is_first_form = &form == &forms.front()});
        }
      }
      const std::optional<Choice> native =
          workload.has_size_classes() ? winners.find(machine, workload, forms.front()) : std::nullopt;
      const std::optional<Choice> plain = winners.find(machine, workload.plain(), forms.front());
      if (native && native->row.empty() && plain && plain->row.empty()) {
        std::vector<Cell> cells = cells_of(workload, machine.device);
        std::erase_if(cells, is_unseen);
        rows_.push_back({.first = {*plain, *plain, cells}, .is_first_form = true});
      }
    }
    for (RowTiming& row : rows_) {
      timer_.enter(row.first);
      add_benchmarks(row);
    }
  }

  [[nodiscard]] std::string summary() const override {
    const auto timed =
        std::ranges::count_if(rows_, [](const RowTiming& row) { return row.is_row() && row.first.is_timed(); });
    if (timed == 0 && !rows_.empty()) {
      return "";
    }
    const std::vector<GroupFigures> builds = compare_builds(rows_, copy_rate_);
    if (!chart_.empty() && !builds.empty()) {
      write_file(chart_, chart_builds(builds, card_));
    }
    return fmt::format("{}; {} of {} rows timed\n", title_, timed, std::ranges::count_if(rows_, &RowTiming::is_row)) +
           describe_speedups(workloads_, rows_) + describe_builds(builds) + describe_other_rows(rows_) +
           describe_slow_cells(rows_);
  }

  [[nodiscard]] Strings problems() const override {
    Strings lines;
    for (const RowTiming& row : rows_) {
      for (const PairTiming* timing : {&row.first, &row.recheck}) {
        if (!timing->problem.empty()) {
          lines.push_back(key_of(timing->challenger) + ": " + timing->problem);
        }
      }
    }
    return lines;
  }

private:
  // The weighted cells come first.
  static std::vector<Cell> cells_of(const Workload& workload, const DeviceInfo& device) {
    const std::uint64_t largest = largest_size(workload, device);
    std::vector<Cell> cells = weighted_cells(workload, largest);
    std::ranges::copy(unseen_cells(workload, largest), std::back_inserter(cells));
    return cells;
  }

  // The unseen sizes would make the table six times as long, so only the summary has them.
  void add_benchmarks(RowTiming& row) {
    const PairTiming& timing = row.first;
    for (std::size_t i = 0; i < timing.cells.size() && !is_unseen(timing.cells[i]); ++i) {
      for (const bool is_tuned : {false, true}) {
        add_gpu_benchmark(fmt::format("api/{}/{}/{}/{}", timing.challenger.call.workload.name(),
                                      timing.challenger.call.form.name, timing.cells[i].name(),
                                      is_tuned ? "tuned" : "stock"),
                          timing.cells[i].rounds, [this, &row, i, is_tuned](benchmark::State& state) {
                            time(row);
                            report(state, row.first, i, is_tuned);
                          });
      }
    }
  }

  void time(RowTiming& row) {
    if (row.first.was_tried()) {
      return;
    }
    timer_.time(row.first);
    // Among thousands of cells some look slow by chance, and a fresh, longer look clears those.
    constexpr int recheck_factor = 8;
    row.recheck = {row.first.baseline, row.first.challenger};
    for (const CellComparison& cell : row.first.comparison.cells) {
      if (is_over_limit(cell)) {
        Cell& again = row.recheck.cells.emplace_back(cell.cell);
        again.rounds *= recheck_factor;
        again.weight = 1; // a comparison needs some weight
      }
    }
    if (!row.recheck.cells.empty()) {
      timer_.time(row.recheck);
    }
  }

  void report(benchmark::State& state, const PairTiming& timing, std::size_t cell, bool is_tuned) const {
    if (!timing.is_timed()) {
      state.SkipWithError(timing.problem.c_str());
      return;
    }
    const CellSamples& samples = timing.samples.at(cell);
    const std::vector<std::int64_t>& nanoseconds = is_tuned ? samples.challenger : samples.baseline;
    double seconds = 0;
    for (std::size_t i = 0; state.KeepRunning(); ++i) {
      // A lopsided cell has fewer samples than were planned.
      const double sample = static_cast<double>(nanoseconds.at(i % nanoseconds.size())) / 1e9;
      state.SetIterationTime(sample);
      seconds += sample;
    }
    const std::int64_t bytes = state.iterations() * static_cast<std::int64_t>(samples.bytes);
    state.SetBytesProcessed(bytes);
    state.counters["share_of_copy"] = static_cast<double>(bytes) / seconds / copy_rate_;
    state.counters["speedup"] = is_tuned ? timing.comparison.cells.at(cell).speedup : 1;
  }

  Timer timer_;
  std::string card_;
  std::string chart_;
  double copy_rate_;
  std::vector<Workload> workloads_;
  std::string title_;
  std::vector<RowTiming> rows_;
};

} // namespace

std::unique_ptr<Suite> make_api_suite(const Machine& machine, const Winners& winners,
                                      const std::vector<Workload>& workloads, const std::string& chart) {
  return std::make_unique<ApiSuite>(machine, winners, workloads, chart);
}

} // namespace primtune::benchmarks
