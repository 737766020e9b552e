// Segmented reductions. Those of integers and of a transform take class rows.
#include "calls.hpp"

#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/transform_iterator.h>

namespace best_of_cub {
namespace {

using Reduce = cub::DeviceSegmentedReduce;

template <class T, const T* Operands::* Items> cudaError_t sum(Operands on) {
  return Reduce::Sum(on.storage, on.storage_bytes, on.*Items, static_cast<T*>(on.out), on.segments, on.offsets,
                     on.offsets + 1, on.stream);
}

cudaError_t maximum(Operands on) {
  return Reduce::Max(on.storage, on.storage_bytes, on.random_floats, static_cast<float*>(on.out), on.segments,
                     on.offsets, on.offsets + 1, on.stream);
}

cudaError_t place_of_maximum(Operands on) {
  return Reduce::ArgMax(on.storage, on.storage_bytes, on.random_floats,
                        static_cast<cub::KeyValuePair<int, float>*>(on.out), on.segments, on.offsets, on.offsets + 1,
                        on.stream);
}

struct IsPositive {
  __host__ __device__ int operator()(float value) const { return value > 0 ? 1 : 0; }
};

cudaError_t count_positive(Operands on) {
  return Reduce::Sum(on.storage, on.storage_bytes, thrust::make_transform_iterator(on.floats, IsPositive{}),
                     static_cast<int*>(on.out), on.segments, on.offsets, on.offsets + 1, on.stream);
}

#if CUB_VERSION >= 300100
template <class T, const T* Operands::* Items> cudaError_t sum_by_size(Operands on) {
  return Reduce::Sum(on.storage, on.storage_bytes, on.*Items, static_cast<T*>(on.out), on.segments, on.size, on.stream);
}
#endif

} // namespace
} // namespace best_of_cub

BEST_OF_CUB_CALLS {
  using namespace best_of_cub;
  calls = {{"sum of f32", "", Kind::reduction, 4, 8, sum<float, &Operands::floats>},
           {"sum of f64", "", Kind::reduction, 8, 12, sum<double, &Operands::doubles>},
           {"maximum of f32", "", Kind::reduction, 4, 8, maximum},
           {"argmax of f32", "", Kind::reduction, 4, 12, place_of_maximum},
           {"sum of i32", "", Kind::reduction, 4, 8, sum<std::int32_t, &Operands::ints>},
           {"sum of i64", "", Kind::reduction, 8, 12, sum<std::int64_t, &Operands::longs>},
           {"count through a transform", "", Kind::reduction, 4, 8, count_positive}};
#if CUB_VERSION >= 300100
  calls.push_back({"sum of f32 by size", "", Kind::reduction_by_size, 4, 4, sum_by_size<float, &Operands::floats>});
  calls.push_back({"sum of f64 by size", "", Kind::reduction_by_size, 8, 8, sum_by_size<double, &Operands::doubles>});
#endif
}
