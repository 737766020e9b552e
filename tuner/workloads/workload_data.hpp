// A workload's files of real keys and values.
#pragma once

#include "model/call.hpp"

namespace primtune {

// What can be checked while the sizes of a user's types are unknown: that each file is there, and is .npy or raw.
void check_data_formats(const Workload& workload);

// The workload with `custom`, whose types' sizes are known: its data files are checked against the types and measured,
// they give the size if none is given, and its digest is set.
Workload with_data_checked(Workload workload, Custom custom);

// Throws an Error that names what the file is, if that is surely something else. `start` is its first `judged_bytes`.
void require_raw_data(const fs::path& file, std::string_view start, std::uint64_t element_bytes);

} // namespace primtune
