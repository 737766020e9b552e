// The calls as PyTorch operators, in torch.ops.<the extension's name>.
#include "calls.hpp"

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

#include <limits>
#include <tuple>

namespace {

int count_of(const at::Tensor& items) {
  TORCH_CHECK(items.is_cuda() && items.scalar_type() == at::kInt && items.dim() == 1 && items.is_contiguous(),
              "expected a contiguous vector of int32 on a GPU");
  TORCH_CHECK(items.numel() <= std::numeric_limits<int>::max(), "expected under 2^31 items");
  return static_cast<int>(items.numel());
}

template <class Call, class... Arguments> void with_storage(const at::Tensor& like, Call call, Arguments... arguments) {
  const c10::cuda::CUDAGuard guard(like.device());
  const cudaStream_t stream = c10::cuda::getCurrentCUDAStream();
  std::size_t bytes = 0;
  C10_CUDA_CHECK(call(nullptr, bytes, arguments..., stream));
  const at::Tensor storage = at::empty({static_cast<std::int64_t>(bytes)}, like.options().dtype(at::kByte));
  C10_CUDA_CHECK(call(storage.data_ptr(), bytes, arguments..., stream));
}

at::Tensor scan(const at::Tensor& items) {
  const int count = count_of(items);
  const at::Tensor totals = at::empty({count}, items.options());
  with_storage(items, running_total, items.data_ptr<int>(), totals.data_ptr<int>(), count);
  return totals;
}

// The number of runs stays on the GPU, so that the call does not wait. The other two are valid up to that number.
std::tuple<at::Tensor, at::Tensor, at::Tensor> encode(const at::Tensor& keys) {
  const int count = count_of(keys);
  const at::Tensor unique = at::empty({count}, keys.options());
  const at::Tensor lengths = at::empty({count}, keys.options());
  const at::Tensor runs = at::empty({1}, keys.options());
  with_storage(keys, run_lengths, keys.data_ptr<int>(), unique.data_ptr<int>(), lengths.data_ptr<int>(),
               runs.data_ptr<int>(), count);
  return {unique, lengths, runs};
}

} // namespace

// TORCH_LIBRARY would take the macro's name, and not its value.
#define LIBRARY_NAMED(NAME, LIBRARY) TORCH_LIBRARY(NAME, LIBRARY)

LIBRARY_NAMED(TORCH_EXTENSION_NAME, library) {
  library.def("scan", scan);
  library.def("encode", encode);
}
