// Sends the segmented radix sorts that have a row to that row. It follows whichever header has CUB's dispatch for them.
#pragma once

#include "../segmented_sort.cuh"
#include "route.cuh"

namespace primtune::segmented_sort {

using order_flag = decltype(PRIMTUNE_DESCENDING);

template <order_flag Order> using order_t = detail::if_t<Order == PRIMTUNE_DESCENDING, descending, ascending>;

template <order_flag Order, class Key, class Value, class Offsets, class Size,
          class Offset = detail::element_t<Offsets>>
using call_rows =
    detail::rows_if<detail::is_offset<Offset> && detail::are_same<Size, int>, rows<Key, Value, order_t<Order>, Offset>>;

// The bits in a digit of CUB's own sort on an architecture. Chooser is its hub or its selector.
#if PRIMTUNE_CCCL_HAS_SELECTORS
template <class Chooser> CUB_RUNTIME_FUNCTION int stock_digit_bits(int arch) {
  const auto [regular, alternate] = Chooser{}(detail::architecture{arch / 10});
  return regular.radix_bits;
}
#else
struct digit_reader {
  int bits = 1;

  template <class Policy> CUB_RUNTIME_FUNCTION cudaError_t Invoke() {
    bits = Policy::SegmentedPolicy::RADIX_BITS;
    return cudaSuccess;
  }
};

template <class Chooser> CUB_RUNTIME_FUNCTION int stock_digit_bits(int arch) {
  digit_reader reader;
  static_cast<void>(Chooser::MaxPolicy::Invoke(arch, reader));
  return reader.bits;
}
#endif

// A row's digits were chosen for the whole key, and they set the number of passes. The storage that a sort needs does
// not depend on its policy, so stock can answer every query.
template <class Key, class Chooser, class... Rows>
CUB_RUNTIME_FUNCTION detail::only_if as_measured(detail::rows<Rows...> /*rows*/, const void* storage, int begin_bit,
                                                 int end_bit, bool may_overwrite, cudaStream_t stream) {
  constexpr int key_bits = 8 * static_cast<int>(sizeof(Key));
  if (storage == nullptr || begin_bit != 0 || end_bit != key_bits) {
    return {false};
  }
  // Each pass swaps the halves of a DoubleBuffer, and a program may count on the one that stock ends in.
  const auto last_half = [](int digit_bits) { return ((key_bits + digit_bits - 1) / digit_bits) % 2; };
  const bool ends_as_stock =
      !may_overwrite ||
      ((last_half(Rows::regular::RADIX_BITS) == last_half(stock_digit_bits<Chooser>(Rows::arch))) && ...);
  // A graph can be updated only to one with as many launches.
  return {ends_as_stock && !detail::is_captured(stream)};
}

// A stock class whose Dispatch() goes by the rows. Unlike other calls', its buffers come by reference.
template <class Stock, class Tuned, class Hub, class Rows, class Key, class Value, class Offsets>
struct handover : Stock {
  using Stock::Dispatch;
  using Stock::Stock;

  CUB_RUNTIME_FUNCTION static cudaError_t Dispatch(void* storage, size_t& bytes, cub::DoubleBuffer<Key>& keys,
                                                   cub::DoubleBuffer<Value>& values, detail::sort_count items,
                                                   detail::sort_count segments, Offsets begins, Offsets ends,
                                                   int begin_bit, int end_bit, bool may_overwrite,
                                                   cudaStream_t stream) {
    const auto through_cub = [&](auto taken, void* memory, size_t& size, detail::sort_count count) {
      if constexpr (detail::has_rows<decltype(taken)>) {
        return Tuned::Dispatch(memory, size, keys, values, count, segments, detail::raw(begins), detail::raw(ends),
                               begin_bit, end_bit, may_overwrite, stream);
      } else {
        return Stock::Dispatch(memory, size, keys, values, count, segments, begins, ends, begin_bit, end_bit,
                               may_overwrite, stream);
      }
    };
    return detail::route<Rows>(through_cub, storage, bytes, items, stream, segments,
                               as_measured<Key, Hub>(Rows{}, storage, begin_bit, end_bit, may_overwrite, stream));
  }
};

} // namespace primtune::segmented_sort

CUB_NAMESPACE_BEGIN

PRIMTUNE_TAG_SYMBOLS(DeviceSegmentedRadixSort);

#if PRIMTUNE_CCCL_HAS_SELECTORS

namespace detail::segmented_radix_sort {

// More specialised than CUB's overload, and exists only for calls that have a row and the default selector.
template <
    SortOrder Order, class Size, class Key, class Value, class Offsets,
    ::primtune::detail::enable_for_rows<::primtune::segmented_sort::call_rows<Order, Key, Value, Offsets, Size>> = 0,
    class Stock = ::primtune::detail::stock_sort_tuning<policy_selector_from_types<Key, Value, Size>>,
    class Tuning = Stock, ::cuda::std::enable_if_t<::cuda::std::is_same_v<Tuning, Stock>, int> = 0>
CUB_RUNTIME_FUNCTION cudaError_t dispatch(void* storage, size_t& bytes, DoubleBuffer<Key>& keys,
                                          DoubleBuffer<Value>& values, ::cuda::std::int64_t items,
                                          ::cuda::std::int64_t segments, Offsets begins, Offsets ends, int begin_bit,
                                          int end_bit, bool may_overwrite, cudaStream_t stream,
                                          identity_decomposer_t decomposer = {}, Tuning /*stock*/ = {}) {
  namespace ours = ::primtune::detail;
  using Rows = ::primtune::segmented_sort::call_rows<Order, Key, Value, Offsets, Size>;
  using Selector = ::primtune::segmented_sort::selector<Key, Value, ::primtune::segmented_sort::order_t<Order>,
                                                        ours::element_t<Offsets>>;
  const auto through_cub = [&](auto taken, void* memory, size_t& size, ::cuda::std::int64_t count) {
    if constexpr (ours::has_rows<decltype(taken)>) {
      return dispatch<Order, Size>(memory, size, keys, values, count, segments, ours::raw(begins), ours::raw(ends),
                                   begin_bit, end_bit, may_overwrite, stream, decomposer,
                                   ours::sort_tuning<Selector>{});
    } else {
      // Only CUB's overload takes a type as its sixth template argument.
      return dispatch<Order, Size, Key, Value, Offsets, Offsets>(memory, size, keys, values, count, segments, begins,
                                                                 ends, begin_bit, end_bit, may_overwrite, stream);
    }
  };
  return ours::route<Rows>(through_cub, storage, bytes, items, stream, segments,
                           ::primtune::segmented_sort::as_measured<Key, policy_selector_from_types<Key, Value, Size>>(
                               Rows{}, storage, begin_bit, end_bit, may_overwrite, stream));
}

} // namespace detail::segmented_radix_sort

#else

namespace detail {

template <class Hub, ::primtune::segmented_sort::order_flag Order, class Key, class Value, class Offsets, class Size,
          class Rows = ::primtune::segmented_sort::call_rows<Order, Key, Value, Offsets, Size>,
          class Stock =
              DispatchSegmentedRadixSort<Order, Key, Value, Offsets, Offsets, Size, ::primtune::detail::hub<Hub>>,
          class Raw = ::primtune::detail::raw_t<Offsets>,
          class Tuned =
              DispatchSegmentedRadixSort<Order, Key, Value, Raw, Raw, Size, ::primtune::detail::overlay_hub<Hub, Rows>>>
using primtune_segmented_sort_t =
    ::primtune::detail::if_t<::primtune::detail::has_rows<Rows>,
                             ::primtune::segmented_sort::handover<Stock, Tuned, Hub, Rows, Key, Value, Offsets>, Stock>;

} // namespace detail

// Matches only CUB's default hub: a caller that passes its own keeps it.
template <::primtune::segmented_sort::order_flag Order, class Key, class Value, class Offsets, class Size, class... Hub>
struct DispatchSegmentedRadixSort<Order, Key, Value, Offsets, Offsets, Size, PRIMTUNE_SORT_HUB<Hub...>>
    : detail::primtune_segmented_sort_t<PRIMTUNE_SORT_HUB<Hub...>, Order, Key, Value, Offsets, Size> {
  using base = detail::primtune_segmented_sort_t<PRIMTUNE_SORT_HUB<Hub...>, Order, Key, Value, Offsets, Size>;
  using base::base;
};

#endif

CUB_NAMESPACE_END
