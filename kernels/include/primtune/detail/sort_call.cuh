// What the adapters of CUB's two segmented sorts share: a call's arguments, and its size classes.
#pragma once

#include "route.cuh"

#include <cub/util_type.cuh>

#ifdef PRIMTUNE_NATIVE
#include "../native/calls/segmented_sort.cuh"
#endif

namespace primtune {
struct ascending;
struct descending;
} // namespace primtune

namespace primtune::segmented_sort {

using order_flag = decltype(PRIMTUNE_DESCENDING);

template <order_flag Order> using order_t = detail::if_t<Order == PRIMTUNE_DESCENDING, descending, ascending>;

// Those that route() is given after the count of segments.
template <class Key, class Value, class Begins, class Ends = Begins> struct arguments {
  cub::DoubleBuffer<Key>* keys;
  cub::DoubleBuffer<Value>* values;
  Begins begins;
  Ends ends;
  int begin_bit;
  int end_bit;
  bool may_overwrite;
  bool shows_its_half = may_overwrite; // to the program. A trial keeps this, though it may not overwrite.
};

#ifdef PRIMTUNE_NATIVE
// The values of the workload whose rows a call takes.
template <class Key, class Value, class Order, class Offsets,
          class Classes = native::segmented_sort::lookup<Key, Value, Order, Offsets>>
using measured_value_t =
    detail::if_t<detail::has_rows<typename Classes::rows>, typename Classes::value, detail::canonical_t<Value>>;

template <class Api, order_flag Order, class Key, class Value, class Offsets, class Ends, class Plain>
using with_classes_t =
    detail::classed_t<native::segmented_sort::job<Api, Order == PRIMTUNE_DESCENDING, Offsets, Ends>,
                      typename native::segmented_sort::lookup<Key, Value, order_t<Order>, Offsets>::rows, Plain>;
#else
template <class Key, class Value, class Order, class Offsets> using measured_value_t = detail::canonical_t<Value>;

template <class Api, order_flag Order, class Key, class Value, class Offsets, class Ends, class Plain>
using with_classes_t = Plain;
#endif

// CUB's policies were measured on pairs of the row's types, with offsets in an array.
template <class Key, class Value, class Order, class Offsets>
inline constexpr bool takes_policies =
    detail::is_offset<detail::element_t<Offsets>> &&
    detail::are_same<measured_value_t<Key, Value, Order, Offsets>, detail::canonical_t<Value>>;

} // namespace primtune::segmented_sort
