// Calls that find an item's index. CUB runs them on pairs of an index and an item.
#pragma once

#include "inspect/call_reader.hpp"

namespace primtune {

// The operator's name in workloads; empty unless it is one of the signature's index operators.
std::string index_operator(const KernelSignature& signature, const std::vector<GivenParameter>& given);

// The same call on the items alone. One whose pairs CUB did not make stays as it is.
std::vector<GivenParameter> without_indices(std::vector<GivenParameter> given);

} // namespace primtune
