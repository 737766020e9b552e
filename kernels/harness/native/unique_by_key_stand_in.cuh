// The native unique by key takes stand-ins as it takes arrays.
#pragma once

#include "unique_by_key.cuh"

namespace primtune::native {

template <class Key, class Value, class Offset = offset32>
using unique_by_key_stand_in_call = unique_by_key_call<Key, Value, Offset>;

} // namespace primtune::native
