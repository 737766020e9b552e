// Sums that repeat. CCCL 3.5's scan does so on request, and on an earlier version they need PRIMTUNE_REPEATABLE.
#include "calls.hpp"

#include <cub/device/device_scan.cuh>

#if CUB_VERSION >= 300500
#include <cuda/__execution/determinism.h>
#include <cuda/__execution/require.h>
#include <cuda/memory_resource>
#include <cuda/stream_ref>
#endif

namespace best_of_cub {

#if CUB_VERSION < 300500
template <class T, const T* Operands::* Items> cudaError_t running_sum(Operands on) {
  return cub::DeviceScan::InclusiveSum(on.storage, on.storage_bytes, on.*Items, static_cast<T*>(on.out), on.items,
                                       on.stream);
}
#else
// So that the call does not pay for allocating.
struct Ready {
  void* storage;

  void* allocate_sync(std::size_t /*bytes*/, std::size_t /*alignment*/) const { return storage; }
  void deallocate_sync(void* /*memory*/, std::size_t /*bytes*/, std::size_t /*alignment*/) const noexcept {}
  void* allocate(cuda::stream_ref /*stream*/, std::size_t /*bytes*/, std::size_t /*alignment*/) const {
    return storage;
  }
  void deallocate(cuda::stream_ref /*stream*/, void* /*memory*/, std::size_t /*bytes*/,
                  std::size_t /*alignment*/) const noexcept {}
  bool operator==(const Ready& other) const { return storage == other.storage; }
  bool operator!=(const Ready& other) const { return storage != other.storage; }
  friend constexpr void get_property(const Ready& /*resource*/, cuda::mr::device_accessible /*property*/) noexcept {}
};

template <class T, const T* Operands::* Items> cudaError_t running_sum(Operands on) {
  const auto settings = cuda::std::execution::env{
      cuda::stream_ref{on.stream}, cuda::std::execution::prop{cuda::mr::get_memory_resource, Ready{on.storage}},
      cuda::execution::require(cuda::execution::determinism::run_to_run)};
  return cub::DeviceScan::InclusiveSum(on.*Items, static_cast<T*>(on.out), on.items, settings);
}
#endif

} // namespace best_of_cub

BEST_OF_CUB_CALLS {
  using namespace best_of_cub;
  calls = {{"scan of f32", "", Kind::scan, 8, 0, running_sum<float, &Operands::floats>},
           {"scan of f64", "", Kind::scan, 16, 0, running_sum<double, &Operands::doubles>}};
}
