// A workload's files of real keys and values.
#pragma once

#include "model/primitive.hpp"

namespace primtune {

// The workload with `custom`, whose types' sizes are known: its data files are checked against the types and measured,
// they give the size if none is given, and its digest is set.
Workload with_data_checked(Workload workload, Custom custom);

} // namespace primtune
