#pragma once

#include "model/primitive.hpp"
#include "model/records.hpp"

#include <vector>

namespace primtune {

// Of every family.
const std::vector<const Primitive*>& registered_primitives();
std::vector<const Primitive*> all_primitives(Family family = Family::cub);

// A policy's Program, lacking its path, for this version of the library.
Program make_program(const Primitive& primitive, const Policy& policy, RuntimeAxes runtime, const std::string& name,
                     int library_series);
LaunchPlan plan_launches(const Program& program, const Operands& operands);

// The name may use the types and operators in `custom`.
Workload parse_workload(const std::string& name, Family family = Family::cub,
                        const CustomPointer& custom = nothing_custom());
// The same call in a build with PRIMTUNE_NATIVE, if a native kernel can take it.
std::optional<Workload> native_counterpart(const Workload& workload);
// For a name in results, where any user's name stands for a type or operator that is not known further.
Workload recorded_workload(const std::string& name, Family family = Family::cub);
std::vector<Workload> recorded_workloads(const Strings& names);
Workload workload_of(const Provenance& provenance, const Decision& decision);
std::vector<Workload> standard_workloads(Family family = Family::cub);
std::vector<Workload> extended_workloads(Family family = Family::cub);
// Those two suites, one after the other.
std::vector<Workload> suites_workloads(Family family = Family::cub);

// Each pattern is a glob over `among`, or any well-formed name in their family. No patterns select all of `among`.
// A glob that matches none of them is tried on `otherwise`.
std::vector<Workload> select_workloads(const Strings& patterns,
                                       const std::vector<Workload>& among = standard_workloads(),
                                       const std::vector<Workload>& otherwise = {});

// Whether a selection holds the workload of this name, or its signed or unsigned twin. A workload brings its native
// counterpart.
bool holds(const std::vector<Workload>& selection, const std::string& name);

// Checks that `name` is a form of the workload in some version of the library.
Form parse_form(const Workload& workload, const std::string& name);

} // namespace primtune
