// CUB includes this in place of its own header. With PRIMTUNE_NATIVE, it gives DeviceSegmentedSort the size classes of
// the segmented radix sort. Where those have a policy of that sort's, this one runs stock.
#pragma once
#pragma GCC system_header // #include_next is an extension, and consumers may build with -pedantic

#include_next <cub/device/dispatch/dispatch_segmented_sort.cuh>

#include "../../../primtune/detail/gate.cuh"

#if PRIMTUNE_ACTIVE && defined(PRIMTUNE_NATIVE)
#include "../../../primtune/detail/hide_macros.cuh"

#include "../../../primtune/detail/hub.cuh"
#include "../../../primtune/detail/sort_call.cuh"

namespace primtune::segmented_sort {

// What the native sort must do as this call of CUB's does. From sm_80 on, its digits have six bits; those of a key of
// one byte have four, which makes as many passes. With many segments it cannot be captured, so a graph may then have
// any shape that stays the same.
struct by_size {
  static int passes(int /*arch*/, int bits) { return ((bits - 1) / 6) + 1; }
  static int launches(int /*passes*/, ::cuda::std::int64_t segments) {
    return segments > native::sort::most_ungrouped_segments ? native::sort::most_launches : 1;
  }
};

template <order_flag Order, class Key, class Value, class Offsets, class Ends>
using rows_by_size = with_classes_t<by_size, Order, Key, Value, Offsets, Ends, detail::rows<>>;

// `run_stock` is CUB's dispatch, given the storage and an item count.
template <order_flag Order, class Stock, class Key, class Value, class Offsets, class Ends>
CUB_RUNTIME_FUNCTION cudaError_t route_by_size(Stock run_stock, void* storage, size_t& bytes,
                                               cub::DoubleBuffer<Key>& keys, cub::DoubleBuffer<Value>& values,
                                               ::cuda::std::int64_t items, ::cuda::std::int64_t segments,
                                               Offsets begins, Ends ends, bool may_overwrite, cudaStream_t stream) {
  const auto through_cub = [&](auto /*taken*/, void* memory, size_t& size, ::cuda::std::int64_t count) {
    return run_stock(memory, size, count);
  };
  const arguments<Key, Value, Offsets, Ends> call{&keys, &values, begins, ends, 0, 8 * sizeof(Key), may_overwrite};
  return detail::route<rows_by_size<Order, Key, Value, Offsets, Ends>>(through_cub, storage, bytes, items, stream,
                                                                       segments, call);
}

#if !PRIMTUNE_CCCL_HAS_SELECTORS
// A stock class whose Dispatch() goes by the size classes. The counts must have exactly CUB's types.
template <class Stock, order_flag Order, class Key, class Value, class Offset, class Offsets, class Ends>
struct handover_by_size : Stock {
  using Stock::Dispatch;
  using Stock::Stock;

  CUB_RUNTIME_FUNCTION static cudaError_t Dispatch(void* storage, size_t& bytes, cub::DoubleBuffer<Key>& keys,
                                                   cub::DoubleBuffer<Value>& values, detail::sorted_count<Offset> items,
                                                   detail::segment_count segments, Offsets begins, Ends ends,
                                                   bool may_overwrite, cudaStream_t stream) {
    const auto run_stock = [&](void* memory, size_t& size, ::cuda::std::int64_t count) {
      return Stock::Dispatch(memory, size, keys, values, static_cast<detail::sorted_count<Offset>>(count), segments,
                             begins, ends, may_overwrite, stream);
    };
    return segmented_sort::route_by_size<Order>(run_stock, storage, bytes, keys, values, items, segments, begins, ends,
                                                may_overwrite, stream);
  }
};
#endif

} // namespace primtune::segmented_sort

CUB_NAMESPACE_BEGIN

PRIMTUNE_TAG_SYMBOLS(DeviceSegmentedSort);

#if PRIMTUNE_CCCL_HAS_SELECTORS

namespace detail::segmented_sort {

// These exist only for calls that have size classes and the default selector. With its first six template arguments
// spelled out, only CUB's overload fits.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define PRIMTUNE_SORT_OVERLOAD(BEGINS, ENDS, ARE_SAME, ...)                                                            \
  template <SortOrder Order, class Offset, class Key, class Value, __VA_ARGS__,                                        \
            ::cuda::std::enable_if_t<::cuda::std::is_same_v<BEGINS, ENDS> == ARE_SAME, int> = 0,                       \
            ::primtune::detail::enable_for_rows<                                                                       \
                ::primtune::segmented_sort::rows_by_size<Order, Key, Value, BEGINS, ENDS>> = 0>                        \
  CUB_RUNTIME_FUNCTION cudaError_t dispatch(                                                                           \
      void* storage, size_t& bytes, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values, ::cuda::std::int64_t items,  \
      global_segment_offset_t segments, BEGINS begins, ENDS ends, bool may_overwrite, cudaStream_t stream,             \
      policy_selector_from_types<Key, Value> /*stock*/ = {}) {                                                         \
    const auto run_stock = [&](void* memory, size_t& size, ::cuda::std::int64_t count) {                               \
      return dispatch<Order, Offset, Key, Value, BEGINS, ENDS>(memory, size, keys, values, count, segments, begins,    \
                                                               ends, may_overwrite, stream);                           \
    };                                                                                                                 \
    return ::primtune::segmented_sort::route_by_size<Order>(run_stock, storage, bytes, keys, values, items, segments,  \
                                                            begins, ends, may_overwrite, stream);                      \
  }
// NOLINTEND(bugprone-macro-parentheses)

PRIMTUNE_FOR_EACH_KIND_OF_OFFSETS(PRIMTUNE_SORT_OVERLOAD)
#undef PRIMTUNE_SORT_OVERLOAD

} // namespace detail::segmented_sort

#else

namespace detail {

template <::primtune::segmented_sort::order_flag Order, class Key, class Value, class Offsets, class Ends>
using primtune_hub_with_classes_t = ::cuda::std::enable_if_t<
    ::primtune::detail::has_rows<::primtune::segmented_sort::rows_by_size<Order, Key, Value, Offsets, Ends>>,
    segmented_sort::policy_hub<Key, Value>>;

template <::primtune::segmented_sort::order_flag Order, class Key, class Value, class Offset, class Offsets, class Ends>
using primtune_sort_by_size_t = ::primtune::segmented_sort::handover_by_size<
    DispatchSegmentedSort<Order, Key, Value, Offset, Offsets, Ends,
                          ::primtune::detail::hub<segmented_sort::policy_hub<Key, Value>>>,
    Order, Key, Value, Offset, Offsets, Ends>;

} // namespace detail

// Matches only CUB's default hub, in a call that has size classes. Any other keeps CUB's own class, which is in the
// name of the kernel that groups its segments.
template <::primtune::segmented_sort::order_flag Order, class Key, class Value, class Offset, class Offsets, class Ends>
struct DispatchSegmentedSort<Order, Key, Value, Offset, Offsets, Ends,
                             detail::primtune_hub_with_classes_t<Order, Key, Value, Offsets, Ends>>
    : detail::primtune_sort_by_size_t<Order, Key, Value, Offset, Offsets, Ends> {
  using base = detail::primtune_sort_by_size_t<Order, Key, Value, Offset, Offsets, Ends>;
  using base::base;
};

#endif

CUB_NAMESPACE_END

#include "../../../primtune/detail/restore_macros.cuh"
#endif
