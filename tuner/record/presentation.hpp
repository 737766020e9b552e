// What `primtune record` prints.
#pragma once

#include "record/estimates.hpp"

namespace primtune {

// Its last line says how much of the whole is to be gained.
std::string profile_text(const Profile& profile, const KnownRows& rows);

// `workload_file` is empty if none was written.
std::string profile_json(const Profile& profile, const KnownRows& rows, const std::string& workload_file);

// As `inspect` has it.
inline std::string name_of(Took took) {
  return Strings{"stock", "policy", opt_ins().front()->name}.at(static_cast<std::size_t>(took));
}

} // namespace primtune
