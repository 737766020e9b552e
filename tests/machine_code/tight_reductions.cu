// Segmented reductions with so few registers that ptxas computes values again, and does not keep them.
#include <cuda/std/functional>
#include <cuda_bf16.h>

#include <cstdint>
#include <primtune/native/segmented_reduce/launch.cuh>

namespace {

namespace reduction = primtune::native::reduction;

template <class T, int Threads, int Piece, int Loads, int Depth, int Warps> void launch() {
  using Job = reduction::Reduction<T, long, const T*, T*, const long*, const long*, cuda::std::plus<>, T>;
  reduction::launch<900, reduction::Policy<Threads, Piece, Loads, Depth, Warps, 512, 128, 8192>>(Job{}, 0, nullptr);
}

template <class T> void launch_each() {
  launch<T, 128, 11, 12, 4, 48>();
  launch<T, 256, 8, 12, 1, 48>();
  launch<T, 256, 11, 8, 2, 64>();
  launch<T, 256, 11, 12, 2, 48>();
  launch<T, 256, 13, 12, 2, 48>();
}

} // namespace

int main() {
  launch_each<__nv_bfloat16>();
  launch_each<short>();
  launch_each<float>();
}
