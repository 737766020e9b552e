#include "db/samples.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace primtune {
namespace {

std::vector<std::int64_t> times_at(const nlohmann::json& object, const char* key) {
  const auto& values = array_at(object, key).get_ref<const nlohmann::json::array_t&>();
  std::vector<std::int64_t> times;
  times.reserve(values.size());
  for (const nlohmann::json& value : values) {
    times.push_back(natural_number<std::int64_t>(value, key));
  }
  return times;
}

CellSamples cell_from_json(const nlohmann::json& object) {
  const nlohmann::json& cell = object.at("cell");
  CellSamples read{{natural_number_at<std::uint64_t>(cell, "items"), natural_number_at<int>(cell, "max_run"),
                    natural_number_at<int>(cell, "weight"), natural_number_at<int>(cell, "rounds"),
                    cell.value("runs", "")},
                   natural_number_at<std::uint64_t>(object, "bytes"),
                   times_at(object, "baseline"),
                   times_at(object, "challenger")};
  static_cast<void>(read.cell.distribution());
  if (read.baseline.empty() || read.baseline.size() != read.challenger.size() || std::ranges::min(read.baseline) == 0 ||
      std::ranges::min(read.challenger) == 0) {
    throw bad_input("the samples of cell {} are not pairs of positive times", read.cell.name());
  }
  return read;
}

} // namespace

const nlohmann::json& array_at(const nlohmann::json& object, const char* key) {
  const nlohmann::json& value = object.at(key);
  if (!value.is_array()) {
    throw bad_input("'{}' is not an array", key);
  }
  return value;
}

Samples samples_from_json(const nlohmann::json& cells) {
  if (!cells.is_array()) {
    throw bad_input("the samples are not an array");
  }
  Samples samples;
  samples.reserve(cells.size());
  for (const nlohmann::json& cell : cells) {
    samples.push_back(cell_from_json(cell));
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
