#pragma once

#include "model/primitive.hpp"

#include <vector>

namespace primtune {

const std::vector<const Primitive*>& all_primitives();

Workload parse_workload(const std::string& name);
std::vector<Workload> standard_workloads();

// Each pattern is a glob over `among`, or any well-formed name. No patterns select all of `among`.
std::vector<Workload> select_workloads(const Strings& patterns,
                                       const std::vector<Workload>& among = standard_workloads());

// Whether a selection holds the workload of this name, or its signed or unsigned twin.
bool holds(const std::vector<Workload>& selection, const std::string& name);

// Checks that `name` is a form of the workload in some version of the library.
Form parse_form(const Workload& workload, const std::string& name);

} // namespace primtune
