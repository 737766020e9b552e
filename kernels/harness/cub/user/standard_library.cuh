// NVRTC has no standard library. This stands in for the headers of it that device code commonly includes.
#pragma once

#include <cuda/std/array>
#include <cuda/std/cassert>
#include <cuda/std/cfloat>
#include <cuda/std/climits>
#include <cuda/std/cmath>
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/functional>
#include <cuda/std/limits>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>
#include <cuda/std/utility>

#include <cuda/std/__algorithm/max.h>
#include <cuda/std/__algorithm/min.h>

namespace std {
using namespace ::cuda::std;
}
