// Whether a row would reach a call, and which.
#pragma once

#include "inspect/calls.hpp"

namespace primtune {

struct GivenParameter {
  KernelParameter parameter;
  std::string type;
};

// Gives a call that has its signature and policy its arguments, form and obstacles.
void read_parameters(FoundCall& call, const std::vector<GivenParameter>& given);

} // namespace primtune
