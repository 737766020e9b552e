#include "db/samples.hpp"

#include "model/inputs/segments.hpp"

namespace primtune {
namespace {

void check_cell(const CellSamples& read) {
  if (!is_only_for_segments(read.cell)) {
    static_cast<void>(read.cell.distribution());
  }
  if (read.baseline.empty() || read.baseline.size() != read.challenger.size() || std::ranges::min(read.baseline) == 0 ||
      std::ranges::min(read.challenger) == 0) {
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

CellSamples cell_from_object(const nlohmann::json& object) {
  const nlohmann::json& cell = object.at("cell");
  return {{natural_number_at<std::uint64_t>(cell, "items"), natural_number_at<int>(cell, "max_run"),
           natural_number_at<int>(cell, "weight"), natural_number_at<int>(cell, "rounds"), cell.value("runs", "")},
          natural_number_at<std::uint64_t>(object, "bytes"),
          times_from_json(object.at("baseline"), "baseline"),
          times_from_json(object.at("challenger"), "challenger")};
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
    check_cell(samples.emplace_back(read_cell(cell)));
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
