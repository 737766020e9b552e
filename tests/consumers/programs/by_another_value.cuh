// A row that chooses by the router's first further argument. No shipped row does, so this has a tuning of its own, and
// a stand-in for CUB's dispatch that prints a launch as logging_runtime.cpp would.
#pragma once

#include "launches.hpp"

#include <primtune/detail/size_classes.cuh>

namespace by_another_value {

namespace detail = primtune::detail;

struct tuning {
  static constexpr int by = 1;
  struct cub_1 {
    static constexpr int from = 0;
    static constexpr int threads = 96;
    static constexpr int items = 3;
    static constexpr int load_algorithm = 0;
    static constexpr int load_modifier = 0;
    static constexpr int scan_algorithm = 0;
    using delay_constructor = cub::detail::no_delay_constructor_t<450>;
  };
  struct stock_2 {
    static constexpr int from = 100;
  };
  using classes = detail::rows<cub_1, stock_2>;
};

// The row needs three bytes for each item, and stock one.
inline void call_with(int items, long segments) {
  const auto through_cub = [](auto rows, void* storage, size_t& bytes, int count) {
    constexpr bool has_row = detail::has_rows<decltype(rows)>;
    if (storage == nullptr) {
      bytes = static_cast<size_t>(count) * (has_row ? 3 : 1);
    } else {
      std::printf("launch %s 0 in_turn\n", has_row ? "row" : "stock");
    }
    return cudaSuccess;
  };
  // It needs no job, since neither class is native.
  using Rows = detail::classed<void, detail::at<900, tuning>::type, detail::rows<>>;
  make(std::to_string(items) + " items in " + std::to_string(segments), [&](void* storage, size_t& bytes) {
    return detail::route<Rows>(through_cub, storage, bytes, items, nullptr, segments, 1000);
  });
}

} // namespace by_another_value
