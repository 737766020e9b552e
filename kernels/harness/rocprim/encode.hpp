// The kernels of rocprim::run_length_encode, which sums a constant unsigned 1 over each run.
#pragma once

#include "reduce_by_key.hpp"

#include <rocprim/iterator/constant_iterator.hpp>

namespace primtune {

#if PRIMTUNE_ROCPRIM < 303
template <class Key> using encode_default = rocprim::default_config;
#else
// It does not take reduce-by-key's tuned defaults.
template <class Key>
using encode_default = typename rocprim::detail::default_reduce_by_key_config_base<Key, unsigned>::type;
#endif

template <class Key, class Length>
using encode_kernels =
    keyed_kernels<Key, rocprim::constant_iterator<unsigned>, Length*, rocprim::plus<unsigned>, encode_default<Key>>;

} // namespace primtune
