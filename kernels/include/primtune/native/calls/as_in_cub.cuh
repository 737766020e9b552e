// A program's iterators and functors may allow only what CUB's kernels do with them. The native kernels move and index
// by a long, count in unsigned numbers and may change operands, so these wrappers turn that into CUB's ways.
//
// What is wrapped depends only on a type's name. The host's compiler cannot tell what a type allows, if a device lambda
// is behind it.
#pragma once

#include "../../detail/arguments.cuh"
#include "../items.cuh"

#if PRIMTUNE_CCCL_HAS_ITERATORS
#include <cuda/__iterator/transform_iterator.h>
#endif

THRUST_NAMESPACE_BEGIN
template <class> class zip_iterator;
template <class, class> class permutation_iterator;
template <class, class> class transform_output_iterator;
THRUST_NAMESPACE_END

namespace primtune {
template <class, class> struct placed;
}

namespace primtune::native::as_in_cub {

// These take a long as they are. The kernels tell some of them by their types, and Thrust's then share one kernel
// between its two widths of count. `placed` is the tuner's own.
template <class Iterator>
inline constexpr bool takes_a_long =
    is_pointer<Iterator> || !detail::are_same<detail::kind_t<Iterator>, detail::unmeasured>;
template <class... Types> inline constexpr bool takes_a_long<THRUST_NS_QUALIFIER::transform_iterator<Types...>> = true;
template <class... Types> inline constexpr bool takes_a_long<THRUST_NS_QUALIFIER::zip_iterator<Types...>> = true;
template <class... Types>
inline constexpr bool takes_a_long<THRUST_NS_QUALIFIER::permutation_iterator<Types...>> = true;
template <class... Types>
inline constexpr bool takes_a_long<THRUST_NS_QUALIFIER::transform_output_iterator<Types...>> = true;
template <class... Types> inline constexpr bool takes_a_long<placed<Types...>> = true;
#if PRIMTUNE_CCCL_HAS_ITERATORS
template <class... Types> inline constexpr bool takes_a_long<::cuda::transform_iterator<Types...>> = true;
#endif

// It holds the moved iterator, since an element may refer to that. A further move starts from the first one again.
template <class Origin, class Position, class Item> struct Moved {
  Origin& origin;
  long distance;
  Position position;

  PRIMTUNE_DEVICE auto operator+(long further) const { return origin + (distance + further); }
  PRIMTUNE_DEVICE decltype(auto) operator[](long i) {
    const auto index = static_cast<int>(i);
    if constexpr (detail::are_same<Item, void>) {
      return position[index];
    } else if constexpr (::cuda::std::is_assignable_v<Item&, decltype(position[index])>) {
      Item item;
      item = position[index];
      return item;
    } else {
      return static_cast<Item>(position[index]);
    }
  }
  PRIMTUNE_DEVICE decltype(auto) operator*() { return *position; }
};

// CUB moves an iterator by its `Offset`, and then indexes by an int. One that it does not move it indexes by `Offset`.
// It assigns an input's elements to an `Item`, or with some policies constructs that from them.
template <class Offset, class Item, class Wrapped> struct Iterator {
  Wrapped wrapped;

  PRIMTUNE_DEVICE auto operator+(long distance) {
    using Position = ::cuda::std::decay_t<decltype(wrapped + Offset{})>;
    return Moved<Iterator, Position, Item>{*this, distance, wrapped + static_cast<Offset>(distance)};
  }
  PRIMTUNE_DEVICE decltype(auto) operator[](long i) { return wrapped[static_cast<Offset>(i)]; }
};

template <class Offset, class Item = void, class Given> auto iterator(const Given& given) {
  if constexpr (takes_a_long<Given>) {
    return given;
  } else {
    return Iterator<Offset, Item, Given>{given};
  }
}

// An output of counts or offsets. A functor behind it sees their type.
template <class Offset, class Wrapped> struct Numbers {
  Wrapped wrapped;

  struct Element {
    Wrapped& wrapped;
    Offset index;

    // NOLINTNEXTLINE(misc-unconventional-assign-operator)
    PRIMTUNE_DEVICE void operator=(Offset number) const { wrapped[Offset{index}] = number; }
  };

  PRIMTUNE_DEVICE Element operator[](long i) { return {wrapped, static_cast<Offset>(i)}; }
  PRIMTUNE_DEVICE Numbers& operator*() { return *this; }
  PRIMTUNE_DEVICE void operator=(Offset number) { *wrapped = number; } // NOLINT(misc-unconventional-assign-operator)
};

template <class Offset, class Given> auto numbers(const Given& given) {
  if constexpr (detail::is_number<detail::pointee_t<Given>>) {
    return given;
  } else {
    return Numbers<Offset, Given>{given};
  }
}

// CUB compares keys, and folds values by key, as constants. Only an initial value may have a type of its own.
template <class Wrapped> struct OnConstants {
  Wrapped wrapped;

  template <class First, class Second> PRIMTUNE_DEVICE decltype(auto) operator()(First& first, Second& second) {
    if constexpr (detail::are_same<const First, const Second>) {
      return wrapped(static_cast<const First&>(first), static_cast<const Second&>(second));
    } else {
      return wrapped(first, second);
    }
  }
};

template <bool IsBuiltIn, class Given> auto on_constants(const Given& given) {
  if constexpr (IsBuiltIn) {
    return given;
  } else {
    return OnConstants<Given>{given};
  }
}

template <class Key, class Given> auto equality(const Given& given) {
  return as_in_cub::on_constants<(detail::is_number<Key> && detail::is_plain_equality<Given, Key>)>(given);
}

template <class Value, class Given> auto fold_by_key(const Given& given) {
  return as_in_cub::on_constants<(detail::is_number<Value> && detail::is_known_operator<Given, Value>)>(given);
}

} // namespace primtune::native::as_in_cub

namespace primtune::native {

template <class Wrapped>
inline constexpr bool may_read_arrays<as_in_cub::OnConstants<Wrapped>> = may_read_arrays<Wrapped>;

} // namespace primtune::native
