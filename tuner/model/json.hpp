// The JSON forms that the database, the exports and the worker share.
#pragma once

#include "model/implementation.hpp"

#include <nlohmann/json.hpp>

namespace primtune {

inline void to_json(nlohmann::json& object, const Cell& cell) {
  object = {{"items", cell.items}, {"max_run", cell.max_run}, {"weight", cell.weight}, {"rounds", cell.rounds}};
  if (const std::string runs = cell.stored_runs(); !runs.empty()) {
    object["runs"] = runs;
  }
}

inline void from_json(const nlohmann::json& object, Cell& cell) {
  cell = {object.at("items"), object.at("max_run"), object.at("weight"), object.at("rounds")};
  cell.set_stored_runs(object.value("runs", ""));
}

inline void to_json(nlohmann::json& object, const CellSamples& samples) {
  object = {{"cell", samples.cell},
            {"bytes", samples.bytes},
            {"baseline", samples.baseline},
            {"challenger", samples.challenger}};
  if (const auto& summary = samples.summary) {
    object["summary"] = {summary->baseline_ns, summary->speedup, summary->standard_error};
  }
}

// For what a worker has just measured. Stored samples are checked as they are read, in db/.
inline void from_json(const nlohmann::json& object, CellSamples& samples) {
  samples = {object.at("cell"), object.at("bytes"), object.at("baseline"), object.at("challenger")};
}

// A worker is this same program, so what is registered goes to it as its place in the registry.
template <class Registered>
void read_place(const nlohmann::json& place, const std::vector<const Registered*>& all, const Registered*& found) {
  found = place < all.size() ? all[place] : nullptr;
}

inline void to_json(nlohmann::json& place, const Platform* platform) {
  place = std::ranges::find(platforms(), platform) - platforms().begin();
}

inline void to_json(nlohmann::json& place, const Implementation* implementation) {
  place = std::ranges::find(implementations(), implementation) - implementations().begin();
}

inline void to_json(nlohmann::json& place, const Operation* operation) {
  const auto operation_of = [](const Implementation* each) { return each->description().operation; };
  place = std::ranges::find(implementations(), operation, operation_of) - implementations().begin();
}

inline void from_json(const nlohmann::json& place, const Platform*& platform) {
  read_place(place, platforms(), platform);
}

inline void from_json(const nlohmann::json& place, const Implementation*& implementation) {
  read_place(place, implementations(), implementation);
}

inline void from_json(const nlohmann::json& place, const Operation*& operation) {
  const Implementation* first = nullptr;
  from_json(place, first);
  operation = first == nullptr ? nullptr : first->description().operation;
}

// Text from a compiler or a driver need not be UTF-8.
inline std::string dump(const nlohmann::json& value, int indent = -1) {
  return value.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace primtune
