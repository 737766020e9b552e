#pragma once

#include "model/row.hpp"

namespace primtune::testing {

// What a Builder would hand to the worker for this candidate on CCCL 3.0, but for the path. Its variant is named v.
inline Program jit_program(const Candidate& candidate) {
  Program program = candidate.implementation->program(candidate.policy, RuntimeAxes::compiled_in, "v");
  program.implementation = candidate.implementation;
  program.values = candidate.policy;
  program.library_series = 300;
  return program;
}

} // namespace primtune::testing
