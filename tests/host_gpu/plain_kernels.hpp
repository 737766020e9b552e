// Each operation by the standard library's algorithms, behind the parameters of its JIT kernels.
#pragma once

#include "host_gpu/host_device.hpp"
#include "kernels/harness/common/selection_part.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

namespace primtune::testing {

enum class Fault {
  none,
  drops_first_item,
  drops_last_item,
  drops_a_block,
  takes_last_of_equals,
  skips_empty_segments,
  splits_runs_at_tiles,
  rereads_its_input,
  skips_last_pass,
  starts_one_higher
};

struct Planted {
  Fault fault = Fault::none;
  int form = 0;
  int offset_bytes = 4;

  [[nodiscard]] std::size_t offset(const void* offsets, std::uint64_t i) const {
    return offset_bytes == 4 ? static_cast<const std::uint32_t*>(offsets)[i]
                             : static_cast<const std::uint64_t*>(offsets)[i];
  }

  template <class T> [[nodiscard]] std::span<T> without_dropped(std::span<T> items) const {
    const std::size_t first = fault == Fault::drops_first_item ? 1 : 0;
    const std::size_t last = fault == Fault::drops_last_item ? 1 : 0;
    // A fault at a size that is a single item would show whatever the values.
    return items.size() < 100 ? items : items.subspan(first, items.size() - first - last);
  }
};

// What the references start from, for a sum and a maximum.
inline constexpr int initial = 3;

template <class T, class Op> T fold(std::span<const T> items, T start, Op op) {
  return std::accumulate(items.begin(), items.end(), start, op);
}

template <class T, class Op> HostKernels plain_reduce(Planted planted, Op op) {
  const auto first_pass = [=](Grid grid, const T* input, T* totals, unsigned items) {
    const std::span<const T> all = planted.without_dropped(std::span(input, items));
    const std::size_t share = blocks_for(all.size(), grid.blocks);
    for (std::size_t block = 0; block < grid.blocks; ++block) {
      const std::size_t begin = std::min(all.size(), block * share);
      const bool is_dropped = planted.fault == Fault::drops_a_block && block == 7;
      totals[block] = fold(all.subspan(begin, is_dropped ? 0 : std::min(share, all.size() - begin)), T{}, op);
    }
  };
  const auto last_pass = [=](Grid /*grid*/, const T* totals, T* output, int count) {
    *output = fold(std::span(totals, static_cast<std::size_t>(count)), static_cast<T>(initial), op);
  };
  return {{"main_v", on_whole_grid<const T*, T*, unsigned>(first_pass)},
          {"last_pass", on_whole_grid<const T*, T*, int>(last_pass)}};
}

// `reduce` is given a segment's items and its total.
template <class T, class Total, class Reduce> HostKernels plain_segmented(Planted planted, Reduce reduce) {
  const auto run = [=](Grid grid, const T* values, Total* totals, const void* begins, const void* ends) {
    for (std::uint64_t i = 0; i < grid.blocks; ++i) {
      const std::span segment(values + planted.offset(begins, i), values + planted.offset(ends, i));
      // With no items at all, the fault would show in another way.
      if (!segment.empty() || planted.fault != Fault::skips_empty_segments || grid.blocks == 1) {
        reduce(planted.without_dropped(segment), totals[i]);
      }
    }
  };
  return {{"main_v", on_whole_grid<const T*, Total*, const void*, const void*>(run)}};
}

template <class T, class Op> HostKernels plain_segmented_reduce(Planted planted, Op op) {
  return plain_segmented<T, T>(
      planted, [=](std::span<const T> items, T& total) { total = fold(items, static_cast<T>(initial), op); });
}

template <class T> HostKernels plain_argmin(Planted planted) {
  using Pair = std::pair<int, T>;
  return plain_segmented<T, Pair>(planted, [=](std::span<const T> items, Pair& total) {
    const auto least = planted.fault == Fault::takes_last_of_equals ? std::ranges::min_element(items, std::less_equal())
                                                                    : std::ranges::min_element(items);
    std::memset(static_cast<void*>(&total), 0x11, sizeof(total)); // the padding may hold anything
    total.first = items.empty() ? 1 : static_cast<int>(least - items.begin());
    total.second = items.empty() ? std::numeric_limits<T>::max() : *least;
  });
}

// Bits that are in the keys' order.
template <class Key> std::uint32_t ordered_bits(Key key) {
  if constexpr (std::is_floating_point_v<Key>) {
    const auto bits = std::bit_cast<std::uint32_t>(key);
    return std::signbit(key) ? ~bits : bits | (1U << 31U);
  } else {
    return static_cast<std::uint32_t>(key - std::numeric_limits<Key>::min());
  }
}

template <class Key, class Value> HostKernels plain_sort(Planted planted) {
  const auto pass = [=](Grid grid, const Key* keys, Key* sorted_keys, const Value* values, Value* sorted_values,
                        const void* begins, const void* ends, unsigned first_bit, unsigned bits) {
    const bool is_skipped = planted.fault == Fault::skips_last_pass && first_bit + bits == 8 * sizeof(Key);
    const auto digit = [&](std::size_t i) {
      const std::uint32_t ordered = planted.form % 2 == 1 ? ~ordered_bits(keys[i]) : ordered_bits(keys[i]);
      return is_skipped ? 0 : (ordered >> first_bit) & ((1U << bits) - 1);
    };
    for (std::uint64_t segment = 0; segment < grid.blocks; ++segment) {
      const std::size_t begin = planted.offset(begins, segment);
      std::vector<std::size_t> order(planted.offset(ends, segment) - begin);
      std::iota(order.begin(), order.end(), begin);
      if (planted.fault == Fault::takes_last_of_equals && first_bit == 0) {
        std::ranges::reverse(order);
      }
      std::ranges::stable_sort(order, {}, digit);
      for (std::size_t i = 0; i < order.size(); ++i) {
        sorted_keys[begin + i] = keys[order[i]];
        sorted_values[begin + i] = values[order[i]];
      }
    }
  };
  const HostKernel kernel =
      on_whole_grid<const Key*, Key*, const Value*, Value*, const void*, const void*, unsigned, unsigned>(pass);
  return {{"main_v", kernel}, {"alternate_v", kernel}};
}

// The parameters of a kernel that looks back, with these five buffers. `run` gets those, the items and the last number.
template <class... Buffers, class Run> HostKernel looking_back(Run run) {
  return on_whole_grid<Buffers..., void*, unsigned, int, int, unsigned>(
      [=](Grid /*grid*/, Buffers... buffers, void* /*state*/, unsigned items, int /*tiles*/, int /*first_tile*/,
          unsigned last) { run(buffers..., items, last); });
}

template <class Key, class Value> HostKernels plain_scan_by_key(Planted planted) {
  const auto keep_keys = [](const Key* keys, const Value* /*in*/, Value* /*out*/, Key* before, void* /*unused*/,
                            unsigned items, unsigned tile) {
    for (unsigned i = tile; i < items; i += tile) {
      before[i / tile] = keys[i - 1];
    }
  };
  const auto scan = [=](const Key* keys, const Value* in, Value* out, const Key* before, void* /*unused*/,
                        unsigned items, unsigned tile) {
    const bool is_exclusive = planted.form % 2 == 1;
    Value total{};
    for (unsigned i = 0; i < items; ++i) {
      const bool is_split = i % tile == 0 && planted.fault == Fault::splits_runs_at_tiles;
      if (i == 0 || is_split || keys[i] != (i % tile == 0 ? before[i / tile] : keys[i - 1])) {
        total = static_cast<Value>(is_exclusive ? initial : 0);
      }
      const Value item = in[i];
      out[i] = is_exclusive ? total : total + item;
      total += planted.fault == Fault::rereads_its_input ? in[i] : item;
    }
  };
  return {{"init", looking_back<const Key*, const Value*, Value*, Key*, void*>(keep_keys)},
          {"main_v", looking_back<const Key*, const Value*, Value*, const Key*, void*>(scan)}};
}

// The values are `first`, `first + step` and so on, and come from no array.
template <class Key, class Value, class Op>
HostKernels plain_reduce_sequence(Planted planted, Value first, Value step, Op op) {
  const Value start = first + (planted.fault == Fault::starts_one_higher ? 1 : 0);
  const auto run = [=](const Key* keys, const void* /*values*/, Key* unique, Value* totals, int* count, unsigned items,
                       unsigned /*one*/) {
    *count = 0;
    for (unsigned i = 0; i < items; ++i) {
      const Value value = start + (step * static_cast<Value>(i));
      const bool starts = i == 0 || keys[i] != keys[i - 1];
      *count += starts ? 1 : 0;
      unique[*count - 1] = keys[i];
      totals[*count - 1] = starts ? value : op(totals[*count - 1], value);
    }
  };
  const HostKernel kernel = looking_back<const Key*, const void*, Key*, Value*, int*>(run);
  return {{"init", kernel}, {"main_v", kernel}};
}

template <class Key> HostKernels plain_lengths_alone(Planted planted) {
  const auto run = [=](const Key* keys, void* /*unique*/, int* lengths, int* count, void* /*unused*/, unsigned items,
                       unsigned /*one*/) {
    const std::span<const Key> all = planted.without_dropped(std::span(keys, items));
    *count = 0;
    for (auto start = all.begin(); start != all.end(); start += lengths[(*count)++]) {
      lengths[*count] =
          static_cast<int>(std::find_if(start, all.end(), [&](Key key) { return key != *start; }) - start);
    }
  };
  const HostKernel kernel = looking_back<const Key*, void*, int*, int*, void*>(run);
  return {{"init", kernel}, {"main_v", kernel}};
}

template <class Key> HostKernels plain_unique(Planted planted) {
  const auto reset = [](Grid /*grid*/, const Key* /*keys*/, Key* /*kept*/, int* count) { *count = 0; };
  const auto run = [=](Grid /*grid*/, const Key* keys, Key* kept, int* count, void* /*state*/, unsigned items,
                       int /*tiles*/, selection_part whole) {
    if (!whole.is_first || !whole.is_last || std::cmp_not_equal(whole.items, items)) {
      throw std::invalid_argument("the part is not the whole input");
    }
    const std::span<const Key> all = planted.without_dropped(std::span(keys, items));
    *count = static_cast<int>(std::unique_copy(all.begin(), all.end(), kept) - kept);
  };
  return {{"init", on_whole_grid<const Key*, Key*, int*>(reset)},
          {"main_v", on_whole_grid<const Key*, Key*, int*, void*, unsigned, int, selection_part>(run)}};
}

template <class Key, class Value> HostKernels plain_unique_by_key(Planted planted) {
  const auto run = [=](const Key* keys, const Value* values, Key* kept_keys, Value* kept_values, int* count,
                       unsigned items, unsigned /*one*/) {
    *count = 0;
    for (const Key* run_start = keys; run_start != keys + items; ++*count) {
      const Key* end = std::find_if(run_start, keys + items, [&](Key key) { return key != *run_start; });
      kept_keys[*count] = *run_start;
      kept_values[*count] = values[(planted.fault == Fault::takes_last_of_equals ? end - 1 : run_start) - keys];
      run_start = end;
    }
  };
  const HostKernel kernel = looking_back<const Key*, const Value*, Key*, Value*, int*>(run);
  return {{"init", kernel}, {"main_v", kernel}};
}

} // namespace primtune::testing
