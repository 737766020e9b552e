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

// The operator's name in workloads; empty unless it is one of the signature's index operators.
std::string index_operator(const KernelSignature& signature, const std::vector<GivenParameter>& given);

// The same call on the items alone. One whose pairs CUB did not make stays as it is.
std::vector<GivenParameter> without_indices(std::vector<GivenParameter> given);

} // namespace primtune
