// From a tuning to the config that this version of rocPRIM takes, and to its values in the order of their axes.
#pragma once

#include "types.hpp"

#include <rocprim/block/block_load.hpp>
#include <rocprim/block/block_scan.hpp>
#include <rocprim/block/block_store.hpp>
#include <rocprim/device/device_reduce_by_key_config.hpp>
#include <rocprim/device/device_run_length_encode_config.hpp>
#include <rocprim/device/device_scan_config.hpp>

namespace primtune::detail {

template <int... Values> struct values {};

struct scan_knobs {
  template <class T>
  using values_of = values<T::threads, T::items, static_cast<int>(T::load_algorithm),
                           static_cast<int>(T::store_algorithm), static_cast<int>(T::scan_algorithm)>;
#if PRIMTUNE_ROCPRIM < 300
  template <class T>
  using config =
      ::rocprim::scan_config<T::threads, T::items, true, T::load_algorithm, T::store_algorithm, T::scan_algorithm>;
#elif PRIMTUNE_ROCPRIM == 300
  template <class T>
  using config =
      ::rocprim::scan_config_v2<T::threads, T::items, T::load_algorithm, T::store_algorithm, T::scan_algorithm>;
#else
  template <class T>
  using config = ::rocprim::scan_config<T::threads, T::items, T::load_algorithm, T::store_algorithm, T::scan_algorithm>;
#endif
};

struct reduce_by_key_knobs {
#if PRIMTUNE_ROCPRIM < 300
  template <class T> using values_of = values<T::threads, T::items, T::carry_items>;
  template <class T>
  using config = ::rocprim::reduce_by_key_config<::rocprim::kernel_config<256, T::carry_items>,
                                                 ::rocprim::kernel_config<T::threads, T::items>>;
#elif PRIMTUNE_ROCPRIM >= 304
  template <class T>
  using values_of = values<T::threads, T::items, static_cast<int>(T::load_algorithm),
                           static_cast<int>(T::value_load_algorithm), static_cast<int>(T::scan_algorithm)>;
  template <class T>
  using config = ::rocprim::reduce_by_key_config<T::threads, T::items, T::load_algorithm, T::value_load_algorithm,
                                                 T::scan_algorithm>;
#else
  template <class T>
  using values_of = values<T::threads, T::items, static_cast<int>(T::load_algorithm),
                           static_cast<int>(T::value_load_algorithm), static_cast<int>(T::scan_algorithm), T::tiles>;
#if PRIMTUNE_ROCPRIM == 300
  template <class T>
  using config = ::rocprim::reduce_by_key_config_v2<T::threads, T::items, T::load_algorithm, T::value_load_algorithm,
                                                    T::scan_algorithm, T::tiles>;
#else
  template <class T>
  using config = ::rocprim::reduce_by_key_config<T::threads, T::items, T::load_algorithm, T::value_load_algorithm,
                                                 T::scan_algorithm, T::tiles>;
#endif
#endif
};

struct encode_knobs : reduce_by_key_knobs {
  template <class T> using config = ::rocprim::run_length_encode_config<reduce_by_key_knobs::config<T>>;
};

template <class Tuning, class = void> inline constexpr bool is_row = false;
template <class Tuning> inline constexpr bool is_row<Tuning, decltype(void(Tuning::threads))> = true;

template <class Knobs, class Tuning, bool = is_row<Tuning>> struct config_of {
  using type = ::rocprim::default_config;
};
template <class Knobs, class Tuning> struct config_of<Knobs, Tuning, true> {
  using type = typename Knobs::template config<Tuning>;
};
template <class Knobs, class Tuning> using config_t = typename config_of<Knobs, Tuning>::type;

// One architecture's tuning for a call. gfx90a is 0x90a.
template <int Arch, class Tuning> struct at {};
template <class Knobs, class... At> struct rows {};

} // namespace primtune::detail
