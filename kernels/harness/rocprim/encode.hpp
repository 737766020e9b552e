// The kernels of rocprim::run_length_encode, which sums a constant unsigned 1 over each run.
#pragma once

#include "reduce_by_key.hpp"

#include <rocprim/iterator/constant_iterator.hpp>

namespace primtune {

#if PRIMTUNE_ROCPRIM < 303
template <class Key> using encode_configs = rocprim::default_config;
#elif PRIMTUNE_ROCPRIM == 303
// It does not take reduce-by-key's tuned defaults.
template <class Key>
using encode_configs = typename rocprim::detail::default_reduce_by_key_config_base<Key, unsigned>::type;
#else
template <class Key> struct encode_configs {
  template <class Config>
  using wrapped = rocprim::detail::wrapped_trivial_runs_config<Config, Key, unsigned, rocprim::plus<unsigned>>;
  using stock = wrapped<rocprim::default_config>;
  template <class T> using tuned = wrapped<detail::encode_knobs::config<T>>;
};
#endif

template <class Key, class Length>
using encode_kernels =
    keyed_kernels<Key, rocprim::constant_iterator<unsigned>, Length*, rocprim::plus<unsigned>, encode_configs<Key>>;

} // namespace primtune
