// Results as JSON with one record to a line, so that version control shows what changed.
#pragma once

#include "model/json.hpp"
#include "model/records.hpp"

namespace primtune {

// `compact` leaves out the trials' raw samples. A decision always keeps its comparison.
std::string write_export(const std::vector<Results>& results, bool compact);

inline constexpr std::string_view merge_conflict =
    "it has the marks of a merge conflict; `primtune import` both sides' files, and export again";

// The parts of an export that summaries have too.
nlohmann::json provenance_to_json(const Provenance& provenance);
Provenance provenance_from_json(const nlohmann::json& object);
nlohmann::json trial_to_json(const Trial& trial, bool compact);
Trial trial_from_json(const nlohmann::json& row);

// Checks the form of the file, its numbers and its samples, but not its text. Throws an Error that names `file_name`
// and the place. If `text` is not JSON, that file is looked at to say what it is.
std::vector<Results> read_export(const std::string& text, const std::string& file_name);

} // namespace primtune
