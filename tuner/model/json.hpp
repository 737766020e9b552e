// The JSON forms that the database, the exports and the worker share.
#pragma once

#include "model/job.hpp"

#include <nlohmann/json.hpp>

namespace primtune {

inline void to_json(nlohmann::json& object, const Cell& cell) {
  object = {{"items", cell.items}, {"max_run", cell.max_run}, {"weight", cell.weight}, {"rounds", cell.rounds}};
  if (!cell.runs.empty()) {
    object["runs"] = cell.runs;
  }
}

inline void from_json(const nlohmann::json& object, Cell& cell) {
  cell = {object.at("items"), object.at("max_run"), object.at("weight"), object.at("rounds"), object.value("runs", "")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CellSamples, cell, bytes, baseline, challenger)

// Text from a compiler or a driver need not be UTF-8.
inline std::string dump(const nlohmann::json& value, int indent = -1) {
  return value.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace primtune
