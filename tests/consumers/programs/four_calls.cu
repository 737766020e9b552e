// One call of each operation of the standard suite.
#ifdef WRAP_IN_SOURCE
// As PyTorch wraps CUB.
#define CUB_NS_PREFIX namespace wrapped {
#define CUB_NS_POSTFIX }
#define CUB_NS_QUALIFIER ::wrapped::cub
#endif

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>

namespace library = CUB_NS_QUALIFIER;

#ifdef WRAP_IN_SOURCE
#undef CUB_NS_PREFIX
#undef CUB_NS_POSTFIX
#undef CUB_NS_QUALIFIER
#endif

void four_calls(void* at, size_t& bytes, const int* in, int* out, long* lengths) {
  library::DeviceScan::InclusiveSum(at, bytes, in, out, 9);
  library::DeviceReduce::ReduceByKey(at, bytes, in, out, in, out, out, cuda::std::plus<>{}, 9);
  library::DeviceRunLengthEncode::Encode(at, bytes, in, out, lengths, out, 9);
  library::DeviceRunLengthEncode::NonTrivialRuns(at, bytes, in, out, out, out, 9);
}
