// Takes rows with no include-path override.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>

#include <primtune/reduce_by_key.cuh>
#include <primtune/run_length_encode.cuh>
#include <primtune/scan.cuh>

using Plus = cuda::std::plus<>;
using Equal = cuda::std::equal_to<>;

#if PRIMTUNE_CCCL_HAS_SELECTORS
#include <cuda/execution>

void explicit_calls(const int* in, int* out, long* lengths) {
  using cuda::execution::tune;
  namespace rows = primtune;
  static_cast<void>(
      cub::DeviceScan::InclusiveSum(in, out, 9, tune(rows::scan::selector<int, Plus, rows::inclusive, int>{})));
  static_cast<void>(cub::DeviceReduce::ReduceByKey(in, out, in, out, out, Plus{}, 9,
                                                   tune(rows::reduce_by_key::selector<int, int, Plus, int>{})));
  static_cast<void>(
      cub::DeviceRunLengthEncode::Encode(in, out, lengths, out, 9, tune(rows::encode::selector<int, long>{})));
  static_cast<void>(cub::DeviceRunLengthEncode::NonTrivialRuns(in, out, out, out, 9,
                                                               tune(rows::non_trivial_runs::selector<int, int>{})));
}

#else
#include <thrust/iterator/constant_iterator.h>

void explicit_calls(void* at, size_t& bytes, const int* in, int* out, long* lengths) {
  // A bool in one version and an enumeration of two values in the others.
  constexpr auto unforced =
      static_cast<decltype(PRIMTUNE_FORCED_INCLUSIVE)>(!static_cast<bool>(PRIMTUNE_FORCED_INCLUSIVE));
  using ScanHub = primtune::scan::policy_hub<int, Plus, primtune::inclusive, unsigned>;
  cub::DispatchScan<const int*, int*, Plus, cub::NullType, unsigned, int,
                    PRIMTUNE_SCAN_HUB_ARGUMENTS(unforced, ScanHub)>::Dispatch(at, bytes, in, out, {}, {}, 9, nullptr);

  using ReduceHub = primtune::reduce_by_key::policy_hub<int, int, Plus, unsigned>;
  cub::DispatchReduceByKey<const int*, int*, const int*, int*, int*, Equal, Plus, unsigned, int, ReduceHub>::Dispatch(
      at, bytes, in, out, in, out, out, {}, {}, 9, nullptr);

  using Ones = thrust::constant_iterator<long, int>;
  using EncodeHub = primtune::encode::policy_hub<int, long>;
  cub::DispatchReduceByKey<const int*, int*, Ones, long*, int*, Equal, Plus, int, long, EncodeHub>::Dispatch(
      at, bytes, in, out, Ones(1), lengths, out, {}, {}, 9, nullptr);

  using RunsHub = primtune::non_trivial_runs::policy_hub<int, int>;
  cub::DeviceRleDispatch<const int*, int*, int*, int*, Equal, int, RunsHub>::Dispatch(at, bytes, in, out, out, out, {},
                                                                                      9, nullptr);
}
#endif
