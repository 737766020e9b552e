// The native scan by key takes a stand-in or a constant iterator as it takes an array.
#pragma once

#include "scan_by_key.cuh"

namespace primtune::native {

template <class Key, class Value, class Op, class Form = inclusive, class Offset = offset32>
using scan_by_key_stand_in_call = scan_by_key_call<Key, Value, Op, Form, Offset>;

} // namespace primtune::native
