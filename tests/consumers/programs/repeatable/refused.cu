// With PRIMTUNE_REPEATABLE, none of the calls in refused() may compile. repeatable_test.cpp counts the reasons.
#include "../cubs_ways.cuh"
#include "../launches.hpp"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/reduce.h>
#include <thrust/system/cuda/execution_policy.h>

using Sum = cuda::std::plus<>;
using Equal = cuda::std::equal_to<>;

struct Wide {
  float parts[9]; // NOLINT(modernize-avoid-c-arrays)
};

template <class Stock> struct Mine : Stock {};

template <class T> void with_own_policies(size_t& bytes) {
#if PRIMTUNE_CCCL_HAS_SELECTORS
  namespace inner = cub::detail;
  inner::scan::dispatch(nullptr, bytes, of<T>(), of<T>(), Sum{}, cub::NullType{}, 9U, nullptr,
                        Mine<inner::scan::policy_selector_from_types<T*, T*, T, unsigned, Sum>>{});
  inner::reduce_by_key::dispatch(nullptr, bytes, of<int>(), of<int>(), of<T>(), of<T>(), of<int>(), Equal{}, Sum{}, 9U,
                                 nullptr, Mine<inner::reduce_by_key::policy_selector_from_types<Sum, T, int>>{});
#else
  constexpr auto unforced =
      static_cast<decltype(PRIMTUNE_FORCED_INCLUSIVE)>(!static_cast<bool>(PRIMTUNE_FORCED_INCLUSIVE));
  using ScanHub = Mine<cub::detail::scan::policy_hub<T, T, T, unsigned, Sum>>;
  cub::DispatchScan<T*, T*, Sum, cub::NullType, unsigned, T, PRIMTUNE_SCAN_HUB_ARGUMENTS(unforced, ScanHub)>::Dispatch(
      nullptr, bytes, of<T>(), of<T>(), Sum{}, cub::NullType{}, 9U, nullptr);
  using RunsHub = Mine<cub::detail::reduce_by_key::policy_hub<Sum, T, int>>;
  cub::DispatchReduceByKey<int*, int*, T*, T*, int*, Equal, Sum, int, T, RunsHub>::Dispatch(
      nullptr, bytes, of<int>(), of<int>(), of<T>(), of<T>(), of<int>(), Equal{}, Sum{}, 9, nullptr);
#endif
  using KeyedHub = Mine<cub::detail::scan_by_key::policy_hub<int*, T, T, Sum>>;
  cub::PRIMTUNE_SCAN_BY_KEY_DISPATCH<int*, T*, T*, Equal, Sum, cub::NullType, unsigned, T, KeyedHub>::Dispatch(
      nullptr, bytes, of<int>(), of<T>(), of<T>(), Equal{}, Sum{}, cub::NullType{}, 9U, nullptr);
  static_cast<void>(primtune::scan::policy_hub<T, Sum, primtune::inclusive, int>{});
}

void allowed(size_t& bytes) { with_own_policies<int>(bytes); }

void refused(size_t& bytes) {
  with_own_policies<float>(bytes);
  cub::DeviceScan::InclusiveScan(nullptr, bytes, of<Wide>(), of<Wide>(), First{}, 9);
  cub::DeviceScan::InclusiveScanByKey(nullptr, bytes, of<int>(), of<Unmovable>(), of<Unmovable>(), First{}, 9);
  // Their classes have no row.
  cub::DeviceScan::InclusiveScan(nullptr, bytes, of<short>(), of<short>(), First{}, 9);
  cub::DeviceScan::InclusiveSumByKey(nullptr, bytes, of<int>(), of<double>(), of<double>(), 9);
  thrust::reduce_by_key(thrust::cuda::par, of<int>(), of<int>() + 9, of<double>(), of<int>(), of<double>());
}
