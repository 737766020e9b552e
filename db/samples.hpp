// Reading numbers and samples from JSON that is not trusted.
#pragma once

#include "model/json.hpp"

#include <limits>
#include <utility>

namespace primtune {

// The library's own conversion would take a fraction, a boolean or too large a number, and change it without a word.
template <class Number> Number natural_number(const nlohmann::json& value, std::string_view what) {
  if (!value.is_number_unsigned() || !std::in_range<Number>(value.get<std::uint64_t>())) {
    throw bad_input("'{}' is not a whole number from 0 to {}", what, std::numeric_limits<Number>::max());
  }
  return value.get<Number>();
}

template <class Number> Number natural_number_at(const nlohmann::json& object, const char* key) {
  return natural_number<Number>(object.at(key), key);
}

const nlohmann::json& array_at(const nlohmann::json& object, const char* key);

std::vector<std::int64_t> times_from_json(const nlohmann::json& values, const char* what);

// Of three numbers.
CellSummary summary_from_json(const nlohmann::json& values);

using ReadCell = CellSamples (*)(const nlohmann::json&);
CellSamples cell_from_object(const nlohmann::json& object);

// Throws unless they are none at all, or can be compared.
Samples samples_from_json(const nlohmann::json& cells, ReadCell read_cell = cell_from_object);

// Without the library's own code for the error, which tells a user nothing.
std::string cause_of(const nlohmann::json::exception& error);

const Strings& cell_columns();

nlohmann::json samples_to_rows(const Samples& samples);
Samples samples_from_rows(const nlohmann::json& rows);

} // namespace primtune
