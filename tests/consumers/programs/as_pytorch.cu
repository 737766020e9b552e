// CUB called the way PyTorch calls it: in a namespace of its own, with std::plus, in chunks, and with 64-bit counts.
#define CUB_NS_PREFIX namespace at_cuda_detail {
#define CUB_NS_POSTFIX }
#define CUB_NS_QUALIFIER ::at_cuda_detail::cub

#include "as_pytorch.hpp"

#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>

#include <algorithm>
#include <functional>

namespace {

namespace wrapped = at_cuda_detail::cub;

template <class T> __global__ void add_one(const T* total, const T* next, T* sum) {
  *sum = std::plus<T>{}(*total, *next);
}

// Each chunk after the first is an exclusive scan, shifted by one, from a total that is still being computed. So it
// reads one item past its end, which the input must have.
template <class T> bool cumsum(const Tensors& tensors, std::int64_t items) {
  constexpr std::int64_t chunk = std::int64_t{1} << 30;
  constexpr std::size_t room_for_total = 256;
  const auto* in = static_cast<const T*>(tensors.input);
  auto* out = static_cast<T*>(tensors.output);
  auto* total = static_cast<T*>(tensors.scratch);
  void* storage = static_cast<char*>(tensors.scratch) + room_for_total;
  std::size_t bytes = tensors.scratch_bytes - room_for_total;
  const auto chunk_at = [&](std::int64_t start) { return static_cast<int>(std::min(chunk, items - start)); };
  cudaError_t status = wrapped::DeviceScan::InclusiveScan(storage, bytes, in, out, std::plus<T>{}, chunk_at(0));
  for (std::int64_t start = chunk; start < items && status == cudaSuccess; start += chunk) {
    add_one<<<1, 1>>>(out + start - 1, in + start, total);
    status = wrapped::DeviceScan::ExclusiveScan(storage, bytes, in + start + 1, out + start, std::plus<T>{},
                                                wrapped::FutureValue<T>(total), chunk_at(start));
  }
  return status == cudaSuccess;
}

template <class T> bool unique_consecutive(const Tensors& tensors, std::int64_t items) {
  std::size_t bytes = tensors.scratch_bytes;
  return wrapped::DeviceRunLengthEncode::Encode(tensors.scratch, bytes, static_cast<const T*>(tensors.input),
                                                static_cast<T*>(tensors.output), tensors.counts + 1, tensors.counts,
                                                static_cast<int>(items)) == cudaSuccess;
}

} // namespace

bool ENTRY(Operation operation, const Tensors& tensors, std::int64_t items) {
  const std::initializer_list<bool (*)(const Tensors&, std::int64_t)> calls{cumsum<std::int8_t>,
                                                                            cumsum<std::int32_t>,
                                                                            cumsum<std::int64_t>,
                                                                            cumsum<float>,
                                                                            cumsum<double>,
                                                                            unique_consecutive<std::int8_t>,
                                                                            unique_consecutive<std::int32_t>,
                                                                            unique_consecutive<std::int64_t>,
                                                                            unique_consecutive<float>};
  return calls.begin()[static_cast<int>(operation)](tensors, items);
}
