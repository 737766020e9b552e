// From the names that users type and that results hold, to workloads.
#pragma once

#include "model/call.hpp"
#include "model/records.hpp"

#include <set>

namespace primtune {

// The name may use any of the types and operators in `custom`.
Workload read_workload_name(const std::string& name, Family family, const CustomPointer& custom);
// It also refuses a workload that cannot be tuned, so `custom` must hold only the types that the name uses.
Workload parse_workload(const std::string& name, Family family = {}, const CustomPointer& custom = nothing_custom());

// For a name in results, where any user's name stands for a type or operator that is not known further.
Workload recorded_workload(const std::string& name, Family family = {});
std::vector<Workload> recorded_workloads(const std::set<std::string>& names);
// `definition` is as in a Decision.
Workload defined_workload(const std::string& name, Family family, const std::string& definition);
Workload workload_of(const Provenance& provenance, const Decision& decision);

// Checks that `form` is one of the workload's in some version of the library.
Call parse_call(const Workload& workload, const std::string& form);

// The same workload in a build with the opt-in, if one of its implementations can take it.
std::optional<Workload> opted_in(const Workload& workload, const OptIn* opt_in);

std::vector<Workload> standard_workloads(Family family = {});
std::vector<Workload> extended_workloads(Family family = {});
// Every class that has rows of its own, for each opt-in.
std::vector<Workload> class_workloads(Family family = {});
// The standard and the extended suite, one after the other.
std::vector<Workload> suites_workloads(Family family = {});

// For listing results in the suites' order, with any other workload behind them.
std::size_t place_in_suites(const Workload& workload);

// Each pattern is a glob over `among`, or any well-formed name in their family. No patterns select all of `among`.
// A glob that matches none of them is tried on `otherwise`.
std::vector<Workload> select_workloads(const Strings& patterns,
                                       const std::vector<Workload>& among = standard_workloads(),
                                       const std::vector<Workload>& otherwise = {});

// Whether a selection holds the workload, or its signed or unsigned twin. One in the default build brings all others.
bool holds(const std::vector<Workload>& selection, const Workload& workload);

} // namespace primtune
