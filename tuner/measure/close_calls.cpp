#include "measure/gpu_access.hpp"
#include "search/comparison.hpp"

namespace primtune {

Measurement measure_until_clear(Bench& bench, Job job, double max_regression, const CloseCalls& how) {
  Measurement measurement = bench.measure(job);
  for (int doubling = 0; doubling < how.doublings && measurement.outcome == Outcome::measured; ++doubling) {
    const std::vector<std::size_t> close = close_calls(compare(how.as_judged(measurement.samples)), max_regression);
    if (close.empty()) {
      break;
    }
    job.input_items = std::max(job.input_items, std::ranges::max(job.cells, {}, &Cell::items).items);
    job.cells.clear();
    std::ranges::transform(close, std::back_inserter(job.cells),
                           [&](std::size_t i) { return measurement.samples[i].cell; });
    Measurement more = bench.measure(job);
    if (more.outcome != Outcome::measured) {
      return more;
    }
    for (std::size_t i = 0; i < close.size(); ++i) {
      CellSamples& cell = measurement.samples[close[i]];
      cell.cell.rounds += more.samples[i].cell.rounds;
      std::ranges::copy(more.samples[i].baseline, std::back_inserter(cell.baseline));
      std::ranges::copy(more.samples[i].challenger, std::back_inserter(cell.challenger));
    }
  }
  return measurement;
}

} // namespace primtune
