// Sends the segmented radix sorts that have a row to that row. It follows whichever header has CUB's dispatch for them.
#pragma once

#include "../segmented_sort.cuh"
#include "call.cuh"
#include "sort_call.cuh"

#ifdef PRIMTUNE_TRIAL
#include "../trial/segmented_sort.cuh"
#elif PRIMTUNE_HAS_OWN_ROWS
#include "../own/segmented_sort.cuh"
#endif

namespace primtune::segmented_sort {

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

// What the native sort must do as this call of CUB's does.
template <class Chooser> struct by_radix {
  static int passes(int arch, int bits) { return ((bits - 1) / stock_digit_bits<Chooser>(arch)) + 1; }
  static int launches(int passes, ::cuda::std::int64_t /*segments*/) { return passes; }
};

// A call whose begins and ends differ in type takes only the native sort, and has no row of its own.
template <class Chooser, order_flag Order, class Key, class Value, class Offsets, class Ends, class Size,
          bool AreAlike = detail::are_same<Offsets, Ends>, class Offset = detail::element_t<Offsets>,
          class Plain =
              detail::rows_if<AreAlike && detail::is_offset<Offset>, rows<Key, Value, order_t<Order>, Offset>>,
          class Usual = with_classes_t<by_radix<Chooser>, Order, Key, Value, Offsets, Ends, Plain>>
using call_rows = detail::rows_if<
    detail::are_same<Size, int>,
    detail::if_t<AreAlike,
                 PRIMTUNE_OWN_OR(Usual, segmented_sort<by_radix<Chooser>, order_t<Order>, Key, Value, Offsets>),
                 Usual>>;

// A policy's digits were chosen for the whole key, and they set the number of passes.
template <class Chooser, class Key, class Value, class Offsets, class... Rows>
CUB_RUNTIME_FUNCTION bool is_as_measured(detail::rows<Rows...> /*rows*/, const arguments<Key, Value, Offsets>& call,
                                         cudaStream_t stream) {
  constexpr int key_bits = 8 * static_cast<int>(sizeof(Key));
  if (call.begin_bit != 0 || call.end_bit != key_bits) {
    return false;
  }
  // Each pass swaps the halves of a DoubleBuffer, and a program may count on the one that stock ends in.
  const auto last_half = [](int digit_bits) { return ((key_bits + digit_bits - 1) / digit_bits) % 2; };
  const bool ends_as_stock =
      !call.shows_its_half ||
      ((last_half(Rows::regular::RADIX_BITS) == last_half(stock_digit_bits<Chooser>(Rows::arch))) && ...);
  // A graph can be updated only to one with as many launches.
  return ends_as_stock && !detail::is_captured(stream);
}

// CUB's sort, with rows if they suit the call. `Cub::run` is its dispatch, given rows and offsets.
template <class Cub, class Chooser, class Order> struct with_suitable_rows {
  template <class Rows, class Count, class Key, class Value, class Offsets, class Ends>
  CUB_RUNTIME_FUNCTION static cudaError_t run(void* storage, size_t& bytes, Count items, cudaStream_t stream,
                                              Count segments, const arguments<Key, Value, Offsets, Ends>& call) {
    if constexpr (detail::has_rows<Rows> && detail::are_same<Offsets, Ends> &&
                  takes_policies<Key, Value, Order, Offsets>) {
      // This error sends the call to stock.
      return storage == nullptr || segmented_sort::is_as_measured<Chooser>(Rows{}, call, stream)
                 ? Cub::template run<Rows>(storage, bytes, items, segments, call, detail::raw(call.begins),
                                           detail::raw(call.ends), stream)
                 : cudaErrorInvalidValue;
    } else {
      return Cub::template run<detail::rows<>>(storage, bytes, items, segments, call, call.begins, call.ends, stream);
    }
  }
};

template <class Rows, class Cub, class Chooser, class Order, class Count, class Arguments>
CUB_RUNTIME_FUNCTION cudaError_t route(void* storage, size_t& bytes, Count items, Count segments, const Arguments& call,
                                       cudaStream_t stream) {
  using Sort = with_suitable_rows<Cub, Chooser, Order>;
  const auto through_cub = [&](auto taken, void* memory, size_t& size, Count count) {
    return Sort::template run<decltype(taken)>(memory, size, count, stream, segments, call);
  };
  return detail::route<detail::told_t<Rows, Sort>>(through_cub, storage, bytes, items, stream, segments, call);
}

template <class Stock, class Tuned> struct by_hub {
  template <class Rows, class Arguments, class Offsets, class Ends>
  CUB_RUNTIME_FUNCTION static cudaError_t run(void* storage, size_t& bytes, detail::sort_count items,
                                              detail::sort_count segments, const Arguments& call, Offsets begins,
                                              Ends ends, cudaStream_t stream) {
    using Cub = detail::if_t<detail::has_rows<Rows>, typename Tuned::template with<Rows>, Stock>;
    return Cub::Dispatch(storage, bytes, *call.keys, *call.values, items, segments, begins, ends, call.begin_bit,
                         call.end_bit, call.may_overwrite, stream);
  }
};

// A stock class whose Dispatch() goes by the rows. Unlike other calls', its buffers come by reference.
template <class Stock, class Tuned, class Hub, class Rows, class Order, class Key, class Value, class Offsets,
          class Ends>
struct handover : Stock {
  using Stock::Dispatch;
  using Stock::Stock;

  CUB_RUNTIME_FUNCTION static cudaError_t Dispatch(void* storage, size_t& bytes, cub::DoubleBuffer<Key>& keys,
                                                   cub::DoubleBuffer<Value>& values, detail::sort_count items,
                                                   detail::sort_count segments, Offsets begins, Ends ends,
                                                   int begin_bit, int end_bit, bool may_overwrite,
                                                   cudaStream_t stream) {
    const arguments<Key, Value, Offsets, Ends> call{&keys, &values, begins, ends, begin_bit, end_bit, may_overwrite};
    return segmented_sort::route<Rows, by_hub<Stock, Tuned>, Hub, Order>(storage, bytes, items, segments, call, stream);
  }
};

} // namespace primtune::segmented_sort

CUB_NAMESPACE_BEGIN

PRIMTUNE_TAG_SYMBOLS(DeviceSegmentedRadixSort);

#if PRIMTUNE_CCCL_HAS_SELECTORS

namespace detail::segmented_radix_sort {

template <SortOrder Order, class Size, class Key, class Value> struct primtune_dispatch {
  template <class Rows, class Arguments, class Offsets, class Ends>
  CUB_RUNTIME_FUNCTION static cudaError_t run(void* storage, size_t& bytes, ::cuda::std::int64_t items,
                                              ::cuda::std::int64_t segments, const Arguments& call, Offsets begins,
                                              Ends ends, cudaStream_t stream) {
    namespace ours = ::primtune::detail;
    if constexpr (ours::has_rows<Rows>) {
      using Tuning = ours::sort_tuning<ours::selector<policy_selector_from_types<Key, Value, Size>, Rows>>;
      return segmented_radix_sort::dispatch<Order, Size>(storage, bytes, *call.keys, *call.values, items, segments,
                                                         begins, ends, call.begin_bit, call.end_bit, call.may_overwrite,
                                                         stream, identity_decomposer_t{}, Tuning{});
    } else {
      // With these arguments spelled out, only CUB's overload fits.
      return segmented_radix_sort::dispatch<Order, Size, Key, Value, Offsets, Ends>(
          storage, bytes, *call.keys, *call.values, items, segments, begins, ends, call.begin_bit, call.end_bit,
          call.may_overwrite, stream);
    }
  }
};

// These exist only for calls that have a row and the default selector.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define PRIMTUNE_SORT_OVERLOAD(BEGINS, ENDS, ARE_SAME, ...)                                                            \
  template <SortOrder Order, class Size, class Key, class Value, __VA_ARGS__,                                          \
            ::cuda::std::enable_if_t<::cuda::std::is_same_v<BEGINS, ENDS> == ARE_SAME, int> = 0,                       \
            ::primtune::detail::enable_for_rows<::primtune::segmented_sort::call_rows<                                 \
                policy_selector_from_types<Key, Value, Size>, Order, Key, Value, BEGINS, ENDS, Size>> = 0,             \
            class Stock = ::primtune::detail::stock_sort_tuning<policy_selector_from_types<Key, Value, Size>>,         \
            class Tuning = Stock, ::cuda::std::enable_if_t<::cuda::std::is_same_v<Tuning, Stock>, int> = 0>            \
  CUB_RUNTIME_FUNCTION cudaError_t dispatch(                                                                           \
      void* storage, size_t& bytes, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values, ::cuda::std::int64_t items,  \
      ::cuda::std::int64_t segments, BEGINS begins, ENDS ends, int begin_bit, int end_bit, bool may_overwrite,         \
      cudaStream_t stream, identity_decomposer_t /*decomposer*/ = {}, Tuning /*stock*/ = {}) {                         \
    namespace sort = ::primtune::segmented_sort;                                                                       \
    using Chooser = policy_selector_from_types<Key, Value, Size>;                                                      \
    const sort::arguments<Key, Value, BEGINS, ENDS> call{&keys,     &values, begins,       ends,                       \
                                                         begin_bit, end_bit, may_overwrite};                           \
    return sort::route<sort::call_rows<Chooser, Order, Key, Value, BEGINS, ENDS, Size>,                                \
                       primtune_dispatch<Order, Size, Key, Value>, Chooser, sort::order_t<Order>>(                     \
        storage, bytes, items, segments, call, stream);                                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

PRIMTUNE_FOR_EACH_KIND_OF_OFFSETS(PRIMTUNE_SORT_OVERLOAD)
#undef PRIMTUNE_SORT_OVERLOAD

} // namespace detail::segmented_radix_sort

#else

namespace detail {

template <class Hub, ::primtune::segmented_sort::order_flag Order, class Key, class Value, class Raw, class Size>
struct primtune_tuned_sort {
  template <class Rows>
  using with =
      DispatchSegmentedRadixSort<Order, Key, Value, Raw, Raw, Size, ::primtune::detail::overlay_hub<Hub, Rows>>;
};

template <class Hub, ::primtune::segmented_sort::order_flag Order, class Key, class Value, class Offsets, class Ends,
          class Size, class Rows = ::primtune::segmented_sort::call_rows<Hub, Order, Key, Value, Offsets, Ends, Size>,
          class Stock =
              DispatchSegmentedRadixSort<Order, Key, Value, Offsets, Ends, Size, ::primtune::detail::hub<Hub>>,
          class Tuned = primtune_tuned_sort<Hub, Order, Key, Value, ::primtune::detail::raw_t<Offsets>, Size>>
using primtune_segmented_sort_t = ::primtune::detail::if_t<
    ::primtune::detail::has_rows<Rows>,
    ::primtune::segmented_sort::handover<Stock, Tuned, Hub, Rows, ::primtune::segmented_sort::order_t<Order>, Key,
                                         Value, Offsets, Ends>,
    Stock>;

} // namespace detail

// Matches only CUB's default hub: a caller that passes its own keeps it.
template <::primtune::segmented_sort::order_flag Order, class Key, class Value, class Offsets, class Ends, class Size,
          class... Hub>
struct DispatchSegmentedRadixSort<Order, Key, Value, Offsets, Ends, Size, PRIMTUNE_SORT_HUB<Hub...>>
    : detail::primtune_segmented_sort_t<PRIMTUNE_SORT_HUB<Hub...>, Order, Key, Value, Offsets, Ends, Size> {
  using base = detail::primtune_segmented_sort_t<PRIMTUNE_SORT_HUB<Hub...>, Order, Key, Value, Offsets, Ends, Size>;
  using base::base;
};

#endif

CUB_NAMESPACE_END
