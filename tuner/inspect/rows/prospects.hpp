// Which row a call would take, or why it would take none.
#pragma once

#include "inspect/rows/known_rows.hpp"
#include "inspect/rows/native_kernels.hpp"
#include "model/implementation.hpp"

namespace primtune {

// A call in one form, whichever of its kernels it was read from.
struct CompiledCall {
  const KernelSignature* signature = nullptr;
  std::string form;
  bool is_thrusts = false;
  bool is_in_place = false;
  Strings arguments; // of the workload, with users' types as C++ spells them
  bool is_built_in = false;
  Obstacle obstacle;                 // to an exact row, if it has a reason
  bool is_exact_with_opt_in = false; // there is none, or it holds only for the plain row
  bool is_barred = false;            // from a class row too
  CallClass its_class;
  std::set<int> series;
  std::set<Arch> architectures;

  // Where the binary has a kernel of a row for it.
  std::set<Arch> took_policy;
  std::set<Arch> took_native_kernel;

  [[nodiscard]] bool takes_policies() const { return !is_thrusts && !is_in_place; }

  static CompiledCall of(const FoundCall& call);
};

struct Prospect {
  enum class Status { reached, other_version, other_architecture, no_row, out_of_reach, unknown };

  Status status = Status::unknown;
  std::string workload;          // of the row that it takes, or that it lacks
  const KnownRow* row = nullptr; // for the first three kinds of status
  RowTarget target;              // of that row
  Obstacle obstacle;             // unless it is reached
};

// `opt_in` is null for the default build.
Prospect prospect_of(const CompiledCall& call, const KnownRows& rows, const OptIn* opt_in);

} // namespace primtune
