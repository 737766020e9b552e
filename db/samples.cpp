#include "db/samples.hpp"

#include "model/inputs/segments.hpp"

namespace primtune {
namespace {

void check_cell(const CellSamples& read) {
  if (!is_only_for_segments(read.cell)) {
    static_cast<void>(read.cell.distribution());
  }
  if (read.summary) {
    if (!read.baseline.empty() || !read.challenger.empty() || read.cell.rounds == 0) {
      throw bad_input("cell {} has a summary, and so needs a count of rounds and no samples", read.cell.name());
    }
  } else if (read.baseline.empty() || read.baseline.size() != read.challenger.size() ||
             std::ranges::min(read.baseline) == 0 || std::ranges::min(read.challenger) == 0) {
    throw bad_input("the samples of cell {} are not pairs of positive times", read.cell.name());
  }
}

} // namespace

std::vector<std::int64_t> times_from_json(const nlohmann::json& values, const char* what) {
  if (!values.is_array()) {
    throw bad_input("'{}' is not an array", what);
  }
  std::vector<std::int64_t> times;
  times.reserve(values.size());
  for (const nlohmann::json& value : values.get_ref<const nlohmann::json::array_t&>()) {
    times.push_back(natural_number<std::int64_t>(value, what));
  }
  return times;
}

CellSummary summary_from_json(const nlohmann::json& values) {
  const auto is_within = [&](std::size_t place, double least, double most) {
    return values[place].is_number() && values[place] >= least && values[place] <= most;
  };
  if (!values.is_array() || values.size() != 3 || !is_within(0, 1, 1e18) || !is_within(1, 1e-6, 1e6) ||
      !is_within(2, 0, 100)) {
    throw bad_input("a cell's summary is not a time, a speed-up and its error");
  }
  return {values[0], values[1], values[2]};
}

CellSamples cell_from_object(const nlohmann::json& object) {
  const nlohmann::json& cell = object.at("cell");
  return {{natural_number_at<std::uint64_t>(cell, "items"), natural_number_at<int>(cell, "max_run"),
           natural_number_at<int>(cell, "weight"), natural_number_at<int>(cell, "rounds"), cell.value("runs", "")},
          natural_number_at<std::uint64_t>(object, "bytes"),
          times_from_json(object.at("baseline"), "baseline"),
          times_from_json(object.at("challenger"), "challenger"),
          object.contains("summary") ? std::optional(summary_from_json(object.at("summary"))) : std::nullopt};
}

const nlohmann::json& array_at(const nlohmann::json& object, const char* key) {
  const nlohmann::json& value = object.at(key);
  if (!value.is_array()) {
    throw bad_input("'{}' is not an array", key);
  }
  return value;
}

Samples samples_from_json(const nlohmann::json& cells, ReadCell read_cell) {
  if (!cells.is_array()) {
    throw bad_input("the samples are not an array");
  }
  Samples samples;
  samples.reserve(cells.size());
  for (const nlohmann::json& cell : cells) {
    CellSamples& read = samples.emplace_back(read_cell(cell));
    read.cell.set_stored_runs(std::string(read.cell.runs));
    check_cell(read);
  }
  if (!samples.empty() && std::ranges::none_of(samples, [](const CellSamples& cell) { return cell.cell.weight > 0; })) {
    throw bad_input("no cell has a weight");
  }
  return samples;
}

std::string cause_of(const nlohmann::json::exception& error) {
  const std::string_view cause = error.what();
  return printable(cause.substr(cause.find("] ") + 2, 300));
}

} // namespace primtune
