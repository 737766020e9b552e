// Sums by key. The maximum takes a class row.
#include "calls.hpp"

#include <cub/device/device_scan.cuh>
#include <thrust/iterator/constant_iterator.h>

namespace best_of_cub {
namespace {

using Scan = cub::DeviceScan;

template <class Key, class T, const T* Operands::* Values> Call sum(const char* task) {
  const auto run = [](Operands on) {
    return Scan::InclusiveSumByKey(on.storage, on.storage_bytes, static_cast<const Key*>(on.keys), on.*Values,
                                   static_cast<T*>(on.out), on.items, cuda::std::equal_to<>{}, on.stream);
  };
  return {task, "", Kind::on_runs, sizeof(Key) + (2 * sizeof(T)), 0, run, sizeof(Key)};
}

cudaError_t row_numbers(Operands on) {
  return Scan::ExclusiveSumByKey(on.storage, on.storage_bytes, static_cast<const std::int32_t*>(on.keys),
                                 thrust::constant_iterator<std::int32_t>(1), static_cast<std::int32_t*>(on.out),
                                 on.items, cuda::std::equal_to<>{}, on.stream);
}

struct Larger {
  __host__ __device__ float operator()(float first, float second) const { return first < second ? second : first; }
};

cudaError_t running_maximum(Operands on) {
  return Scan::InclusiveScanByKey(on.storage, on.storage_bytes, static_cast<const std::int32_t*>(on.keys),
                                  on.random_floats, static_cast<float*>(on.out), Larger{}, on.items,
                                  cuda::std::equal_to<>{}, on.stream);
}

} // namespace
} // namespace best_of_cub

BEST_OF_CUB_CALLS {
  using namespace best_of_cub;
  calls = {sum<std::int32_t, std::int32_t, &Operands::ints>("sum of i32 by i32"),
           sum<std::int32_t, float, &Operands::floats>("sum of f32 by i32"),
           sum<std::int64_t, float, &Operands::floats>("sum of f32 by i64"),
           sum<std::int64_t, std::int64_t, &Operands::longs>("sum of i64 by i64"),
           {"row numbers", "", Kind::on_runs, 8, 0, row_numbers, 4},
           {"maximum of f32 by i32, with a functor", "", Kind::on_runs, 12, 0, running_maximum, 4}};
}
