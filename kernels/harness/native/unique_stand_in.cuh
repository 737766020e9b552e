// The native unique takes a stand-in as it takes an array.
#pragma once

#include "unique.cuh"

namespace primtune::native {

template <class T> using unique_stand_in_call = unique_call<T>;

} // namespace primtune::native
