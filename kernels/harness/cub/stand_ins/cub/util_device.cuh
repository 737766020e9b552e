// CCCL 2.8's util_device.cuh is host code throughout. Its tuning headers need only the policy chain from it.
#pragma once

#include <cub/config.cuh>

#if CUB_VERSION >= 300000
#include_next <cub/util_device.cuh>
#else
#include <cuda/std/type_traits>

CUB_NAMESPACE_BEGIN

template <int Arch, class Policy, class Older> struct ChainedPolicy {
  using ActivePolicy = ::cuda::std::conditional_t<(CUB_PTX_ARCH < Arch), typename Older::ActivePolicy, Policy>;
};

template <int Arch, class Oldest> struct ChainedPolicy<Arch, Oldest, Oldest> {
  using ActivePolicy = Oldest;
};

CUB_NAMESPACE_END
#endif
