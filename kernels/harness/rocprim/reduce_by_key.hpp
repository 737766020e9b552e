// The kernels of rocprim::reduce_by_key.
#pragma once

#include "entry.hpp"

#include <rocprim/device/device_reduce_by_key.hpp>

namespace primtune {

template <class Key, class Values, class Totals, class Op, class Config>
struct keyed_kernels : detail::reduce_by_key_knobs {
  using Value = typename std::iterator_traits<Values>::value_type;
  using Equal = rocprim::equal_to<Key>;

#if PRIMTUNE_ROCPRIM < 300
  using Default = rocprim::detail::default_reduce_by_key_config<ROCPRIM_TARGET_ARCH, Key, Value>;
  struct stock {
    static_assert(Default::scan::block_size == 256);
    static constexpr int threads = Default::reduce::block_size;
    static constexpr int items = Default::reduce::items_per_thread;
    static constexpr int carry_items = Default::scan::items_per_thread;
  };

  template <class T> static void instantiate() {
    using namespace rocprim::detail;
    keep(&fill_unique_counts_kernel<T::threads, T::items, const Key*, Equal>);
    keep(&scan_unique_counts_kernel<256, T::carry_items, int*>);
    keep(&reduce_by_key_kernel<T::threads, T::items, const Key*, Values, Value, Key*, Totals, Equal, Op>);
    keep(&scan_and_scatter_carry_outs_kernel<256, T::carry_items, Value, Totals, Op>);
  }
#elif PRIMTUNE_ROCPRIM < 303
  using State = rocprim::detail::reduce_by_key::lookback_scan_state_t<Value, false>;
  using Default = rocprim::detail::reduce_by_key::default_config<ROCPRIM_TARGET_ARCH, Key, Value>;
  struct stock {
    static constexpr int threads = Default::block_size;
    static constexpr int items = Default::items_per_thread;
    static constexpr auto load_algorithm = Default::load_keys_method;
    static constexpr auto value_load_algorithm = Default::load_values_method;
    static constexpr auto scan_algorithm = Default::scan_algorithm;
    static constexpr int tiles = Default::tiles_per_block;
  };

  template <class T> static void instantiate() {
    using namespace rocprim::detail::reduce_by_key;
    keep(&init_kernel<State, Value>);
    keep(&kernel<config<T>, Value, const Key*, Values, Key*, Totals, int*, Equal, Op, State>);
  }
#elif PRIMTUNE_ROCPRIM == 303
  using State = rocprim::detail::reduce_by_key::lookback_scan_state_t<Value, false>;
  template <class Chosen> using wrapped = rocprim::detail::wrapped_reduce_by_key_config<Chosen, Key, Value, Op>;
  static constexpr auto defaults = rocprim::detail::device_params<wrapped<Config>>();
  struct stock {
    static constexpr int threads = defaults.kernel_config.block_size;
    static constexpr int items = defaults.kernel_config.items_per_thread;
    static constexpr auto load_algorithm = defaults.load_keys_method;
    static constexpr auto value_load_algorithm = defaults.load_values_method;
    static constexpr auto scan_algorithm = defaults.scan_algorithm;
    static constexpr int tiles = defaults.tiles_per_block;
  };

  template <class T> static void instantiate() {
    using namespace rocprim::detail;
    keep(&reduce_by_key_init_kernel<State, Value>);
    keep(&reduce_by_key_kernel<lookback_scan_determinism::default_determinism, wrapped<config<T>>, Value, const Key*,
                               Values, Key*, Totals, int*, Equal, Op, State>);
  }
#else
  // `Config` is a class like `reduce_by_key_configs`, since encode wraps its configs in types of its own.
  static constexpr auto defaults = rocprim::detail::device_params<typename Config::stock>();
  struct stock {
    static constexpr int threads = defaults.kernel_config.block_size;
    static constexpr int items = defaults.kernel_config.items_per_thread;
    static constexpr auto load_algorithm = defaults.load_keys_method;
    static constexpr auto value_load_algorithm = defaults.load_values_method;
    static constexpr auto scan_algorithm = defaults.scan_algorithm;
  };

  template <class T> static void instantiate() {
    using namespace rocprim::detail;
    using Tuned = typename Config::template tuned<T>;
    constexpr auto determinism = lookback_scan_determinism::default_determinism;
#if PRIMTUNE_ROCPRIM < 402
    using State = reduce_by_key::lookback_scan_state_t<Value, false>;
    keep(&reduce_by_key_init_kernel<State, Value>);
    keep(&reduce_by_key_kernel<determinism, Tuned, Value, const Key*, Values, Key*, Totals, int*, Equal, Op, State>);
#else
    keep(&reduce_by_key_impl_wrapped_config<determinism, Tuned, const Key*, Values, Key*, Totals, int*, Op, Equal>);
#endif
  }
#endif
};

#if PRIMTUNE_ROCPRIM < 304
template <class Key, class Value, class Op> using reduce_by_key_configs = rocprim::default_config;
#else
template <class Key, class Value, class Op> struct reduce_by_key_configs {
  template <class Config> using wrapped = rocprim::detail::wrapped_reduce_by_key_config<Config, Key, Value, Op>;
  using stock = wrapped<rocprim::default_config>;
  template <class T> using tuned = wrapped<detail::reduce_by_key_knobs::config<T>>;
};
#endif

template <class Key, class Value, class Tag, class Op = detail::functor_t<Tag, Value>>
using reduce_by_key_kernels = keyed_kernels<Key, const Value*, Value*, Op, reduce_by_key_configs<Key, Value, Op>>;

} // namespace primtune
