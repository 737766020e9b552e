// The kernels of rocprim::inclusive_scan.
#pragma once

#include "entry.hpp"

#include <rocprim/device/device_scan.hpp>

namespace primtune {

template <class T, class Tag> struct scan_kernels : detail::scan_knobs {
  using Op = detail::functor_t<Tag, T>;
  using State = rocprim::detail::lookback_scan_state<T>;

#if PRIMTUNE_ROCPRIM < 300
  using Default = rocprim::detail::default_scan_config<ROCPRIM_TARGET_ARCH, T>;
  struct stock {
    static constexpr int threads = Default::block_size;
    static constexpr int items = Default::items_per_thread;
    static constexpr auto load_algorithm = Default::block_load_method;
    static constexpr auto store_algorithm = Default::block_store_method;
    static constexpr auto scan_algorithm = Default::block_scan_method;
  };

  template <class Tuning> static void instantiate() {
    using namespace rocprim::detail;
    keep(&init_lookback_scan_state_kernel<State>);
    keep(&single_scan_kernel<false, config<Tuning>, const T*, T*, Op, T>);
    keep(&lookback_scan_kernel<false, config<Tuning>, const T*, T*, Op, T, State>);
  }
#else
  template <class Config> using wrapped = rocprim::detail::wrapped_scan_config<Config, T>;
  static constexpr auto defaults = rocprim::detail::device_params<wrapped<rocprim::default_config>>();
  struct stock {
    static constexpr int threads = defaults.kernel_config.block_size;
    static constexpr int items = defaults.kernel_config.items_per_thread;
    static constexpr auto load_algorithm = defaults.block_load_method;
    static constexpr auto store_algorithm = defaults.block_store_method;
    static constexpr auto scan_algorithm = defaults.block_scan_method;
  };

  template <class Tuning> static void instantiate() {
    using namespace rocprim::detail;
#if PRIMTUNE_ROCPRIM >= 402
    keep(&scan_impl<lookback_scan_determinism::default_determinism, false, false, config<Tuning>, const T*, T*, T, Op,
                    T>);
#else
    using Config = wrapped<config<Tuning>>;
    keep<void, State, unsigned, unsigned, T*>(&init_lookback_scan_state_kernel<State>);
#if PRIMTUNE_ROCPRIM < 302
    keep(&single_scan_kernel<false, Config, const T*, T*, Op, T>);
    keep(&lookback_scan_kernel<false, Config, const T*, T*, Op, T, State>);
#elif PRIMTUNE_ROCPRIM == 302
    keep(&single_scan_kernel<false, Config, const T*, T*, Op, T, T>);
    keep(&lookback_scan_kernel<false, Config, const T*, T*, Op, T, T, State>);
#else
    keep(&single_scan_kernel<false, Config, const T*, T*, Op, T, T>);
    keep(&lookback_scan_kernel<lookback_scan_determinism::default_determinism, false, Config, const T*, T*, Op, T, T,
                               State>);
#endif
#endif
  }
#endif
};

} // namespace primtune
