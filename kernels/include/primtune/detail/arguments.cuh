// What the adapters need to tell whether a call is like the one that was measured.
#pragma once

#include "by_name.cuh"
#include "cccl.cuh"
#include "spelling/libraries.cuh"

namespace primtune::detail {

// Thrust is asked about no other argument. It would dereference a pointer, which may be to a function or to void, and
// deduce the type of a subscript, which may call a functor that only the device can compile.
template <class Argument, class = void>
inline constexpr bool may_be_contiguous = THRUST_NS_QUALIFIER::proclaim_contiguous_iterator<Argument>::value;
template <class Argument>
inline constexpr bool may_be_contiguous<Argument, decltype(void(::cuda::std::declval<Argument&>().operator->()))> =
    true;

// Thrust's contiguous iterators become pointers. CUB applies load modifiers and vector loads to pointers only, so
// without this a row would run a kernel other than the one that was measured.
template <class Argument, bool = may_be_contiguous<Argument>> struct unwrapping {
  using type = Argument;
};
template <class Argument> struct unwrapping<Argument, true> {
  using type = THRUST_NS_QUALIFIER::try_unwrap_contiguous_iterator_t<Argument>;
};
template <class Argument> using raw_t = typename unwrapping<Argument>::type;

// An argument that is no contiguous iterator is copied, since it may be an initial value that cannot be moved.
template <class Argument> __host__ __device__ raw_t<Argument> raw(const Argument& argument) {
  if constexpr (are_same<raw_t<Argument>, Argument>) {
    return argument;
  } else {
    return THRUST_NS_QUALIFIER::try_unwrap_contiguous_iterator(argument);
  }
}

// The element of a contiguous iterator, and that of two if it is the same.
template <class Iterator> using element_t = pointee_t<raw_t<Iterator>>;
template <class First, class Second> using shared_element_t = shared_pointee_t<raw_t<First>, raw_t<Second>>;

// The keys and the values of a call that finds runs, as its rows are keyed. Keys of bool are bytes to compare.
template <class Keys, class Key = element_t<Keys>> using compared_t = if_t<are_same<Key, bool>, u8, Key>;

template <class Keys, class Unique>
using keys_argument_t = if_t<are_same<kind_t<Unique>, discarded<void>>, discarded<compared_t<Keys>>,
                             if_t<are_same<element_t<Keys>, element_t<Unique>>, compared_t<Keys>, unmeasured>>;

template <class Values, class Totals, class T = element_t<Totals>>
using values_argument_t = if_t<are_same<kind_t<Values>, constant<T>> || are_same<kind_t<Values>, counting<T>>,
                               kind_t<Values>, shared_element_t<Values, Totals>>;

template <class T, class = void> inline constexpr bool is_known_by_name = false;
template <class T> inline constexpr bool is_known_by_name<T, decltype(void(user_key<T>::spelling_start))> = true;

template <class T> __host__ __device__ bool spelling_starts_with(const char* expected) {
  const char* name = __PRETTY_FUNCTION__;
  while (*name != '\0' && *name != '=') {
    ++name;
  }
  for (; *expected != '\0' && *name == *expected; ++name) {
    ++expected;
  }
  return *expected == '\0';
}

// Whether a user's operator, or the items at a pointer, are in the namespace of the type that was measured. Only the
// compiler's spelling tells that. nvcc's passes may spell a name differently, so this chooses which kernel is launched,
// and never which are compiled.
template <class Argument> __host__ __device__ bool is_as_measured() {
  using T = ::cuda::std::remove_const_t<::cuda::std::remove_pointer_t<Argument>>;
  if constexpr (is_known_by_name<T>) {
    return detail::spelling_starts_with<T>(user_key<T>::spelling_start);
  } else {
    return true;
  }
}

// Segments were measured with offsets of these widths.
template <class T> inline constexpr bool is_offset = are_same<canonical_t<T>, i32> || are_same<canonical_t<T>, i64>;

// A template argument of CUB's dispatch functions, which take Unset for "work it out".
template <class Given, class Unset, class Otherwise> using given_or_t = if_t<are_same<Given, Unset>, Otherwise, Given>;

template <bool Condition, class Rows> using rows_if = if_t<Condition, Rows, rows<>>;

// What every operation that finds runs requires of a call. Given the key, the equality may name that type.
template <class RunCount, class Equality, class Key = unmeasured>
inline constexpr bool counts_equal_runs = is_integer<element_t<RunCount>> && is_plain_equality<Equality, Key>;

template <class Rows> using enable_for_rows = ::cuda::std::enable_if_t<has_rows<Rows>, int>;

} // namespace primtune::detail

// The types of its offsets are what makes an overload of a segmented call more specialised than CUB's: one for both, or
// else a pointer or a template for the begins. `DECLARE` gets both types, whether they are the same, and the
// parameters.
#define PRIMTUNE_FOR_EACH_KIND_OF_OFFSETS(DECLARE)                                                                     \
  DECLARE(Offsets, Offsets, true, class Offsets)                                                                       \
  DECLARE(Begin*, Ends, false, class Begin, class Ends)                                                                \
  DECLARE(Iterator<Types...>, Ends, false, template <class...> class Iterator, class... Types, class Ends)
