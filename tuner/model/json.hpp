// The JSON forms that the database, the exports and the worker share.
#pragma once

#include "model/job.hpp"

#include <nlohmann/json.hpp>

namespace primtune {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cell, items, max_run, weight, rounds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CellSamples, cell, bytes, baseline, challenger)

// Text from a compiler or a driver need not be UTF-8.
inline std::string dump(const nlohmann::json& value, int indent = -1) {
  return value.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace primtune
