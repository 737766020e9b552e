#include "db/samples.hpp"

#include <numeric>

namespace primtune {
namespace {

using nlohmann::json;
using Times = std::vector<std::int64_t>;

// A GPU's timer ticks in tens of nanoseconds and a cell's times lie close together, so a count of ticks from the
// shortest has far fewer digits.
struct Scale {
  std::int64_t origin_ns = 0;
  std::int64_t step_ns = 1;
};

Scale scale_of(const CellSamples& samples) {
  Times times = samples.baseline;
  times.insert(times.end(), samples.challenger.begin(), samples.challenger.end());
  const std::int64_t origin = times.empty() ? 0 : std::ranges::min(times);
  std::int64_t step = 0;
  for (const std::int64_t time : times) {
    step = std::gcd(step, time - origin);
  }
  return {origin, std::max<std::int64_t>(step, 1)};
}

Times to_steps(Times times, Scale scale) {
  for (std::int64_t& time : times) {
    time = (time - scale.origin_ns) / scale.step_ns;
  }
  return times;
}

Times from_steps(const json& steps, const char* what, Scale scale) {
  const std::int64_t most_steps = (std::numeric_limits<std::int64_t>::max() - scale.origin_ns) / scale.step_ns;
  Times times = times_from_json(steps, what);
  for (std::int64_t& time : times) {
    if (time > most_steps) {
      throw bad_input("a time in '{}' is too long for 64 bits of nanoseconds", what);
    }
    time = scale.origin_ns + (time * scale.step_ns);
  }
  return times;
}

CellSamples cell_from_row(const json& row) {
  const Strings& columns = cell_columns();
  if (!row.is_array() || row.size() < columns.size() || row.size() > columns.size() + 1) {
    throw bad_input("a cell's samples are an array of {} values", columns.size());
  }
  const Scale scale{natural_number<std::int64_t>(row[8], columns[8]), natural_number<std::int64_t>(row[9], columns[9])};
  if (scale.step_ns == 0) {
    throw bad_input("'step_ns' is 0");
  }
  const auto count = [&](std::size_t column) { return natural_number<int>(row[column], columns[column]); };
  return {{natural_number<std::uint64_t>(row[0], "items"), count(1), count(3), count(4), row[2]},
          natural_number<std::uint64_t>(row[5], "bytes"),
          from_steps(row[6], "baseline", scale),
          from_steps(row[7], "challenger", scale),
          row.size() > columns.size() ? std::optional(summary_from_json(row.back())) : std::nullopt};
}

} // namespace

const Strings& cell_columns() {
  static const Strings columns =
      split("items max_run runs weight rounds bytes baseline challenger origin_ns step_ns", ' ');
  return columns;
}

json samples_to_rows(const Samples& samples) {
  json rows = json::array();
  for (const CellSamples& each : samples) {
    const auto& [cell, bytes, baseline, challenger, summary] = each;
    const Scale scale = scale_of(each);
    rows.push_back(
        json::array({cell.items, cell.max_run, cell.stored_runs(), cell.weight, cell.rounds, bytes,
                     to_steps(baseline, scale), to_steps(challenger, scale), scale.origin_ns, scale.step_ns}));
    if (summary) {
      rows.back().push_back({summary->baseline_ns, summary->speedup, summary->standard_error});
    }
  }
  return rows;
}

Samples samples_from_rows(const json& rows) { return samples_from_json(rows, cell_from_row); }

} // namespace primtune
