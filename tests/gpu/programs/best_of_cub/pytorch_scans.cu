// PyTorch's deterministic cumsum. Build it with PyTorch's headers, and link torch_cuda, torch_cpu, c10 and c10_cuda.
#include "calls.hpp"

#include <ATen/Context.h>
#include <ATen/ops/cumsum.h>
#include <ATen/ops/from_blob.h>
#include <c10/cuda/CUDAStream.h>

namespace best_of_cub {
namespace {

template <class T, const T* Operands::* Items> cudaError_t cumsum(Operands on) {
  at::globalContext().setDeterministicAlgorithms(true, false);
  c10::cuda::setCurrentCUDAStream(c10::cuda::getStreamFromExternal(on.stream, 0));
  const auto options = at::TensorOptions(at::Device(at::kCUDA, 0)).dtype<T>();
  at::Tensor out = at::from_blob(on.out, {on.items}, options);
  at::cumsum_out(out, at::from_blob(const_cast<T*>(on.*Items), {on.items}, options), 0);
  return cudaSuccess;
}

} // namespace
} // namespace best_of_cub

BEST_OF_CUB_CALLS {
  using namespace best_of_cub;
  calls = {{"scan of f32", "", Kind::scan, 8, 0, cumsum<float, &Operands::floats>},
           {"scan of f64", "", Kind::scan, 16, 0, cumsum<double, &Operands::doubles>}};
}
