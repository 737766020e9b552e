#pragma once

#include <primtune/rocprim/knobs.hpp>

namespace primtune::lint {

// It has the knobs of every operation and generation.
template <class... Key> struct tuning {
  static constexpr int threads = 128;
  static constexpr int items = 5;
  static constexpr int carry_items = 2;
  static constexpr int tiles = 1;
  static constexpr auto load_algorithm = ::rocprim::block_load_method::block_load_direct;
  static constexpr auto value_load_algorithm = ::rocprim::block_load_method::block_load_direct;
  static constexpr auto store_algorithm = ::rocprim::block_store_method::block_store_direct;
  static constexpr auto scan_algorithm = ::rocprim::block_scan_algorithm::reduce_then_scan;
};

template <class Knobs, class... Key> using rows = detail::rows<Knobs, detail::at<0x90a, tuning<Key...>>>;

} // namespace primtune::lint
