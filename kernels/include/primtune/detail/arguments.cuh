// What the adapters need to tell whether a call is like the one that was measured.
#pragma once

#include "by_name.cuh"
#include "cccl.cuh"

namespace primtune::detail {

// Thrust's contiguous iterators become pointers. CUB applies load modifiers and vector loads to pointers only, so
// without this a row would run a kernel other than the one that was measured.
template <class Iterator> using raw_t = THRUST_NS_QUALIFIER::try_unwrap_contiguous_iterator_t<Iterator>;

template <class Argument> __host__ __device__ raw_t<Argument> raw(Argument argument) {
  return THRUST_NS_QUALIFIER::try_unwrap_contiguous_iterator(argument);
}

template <class First, class Second> inline constexpr bool are_same = ::cuda::std::is_same_v<First, Second>;

// Stands for the element of an iterator that is not contiguous; no row is keyed by it.
struct unmeasured {};

template <class Pointer> struct pointee {
  using type = unmeasured;
};
template <class T> struct pointee<T*> {
  using type = ::cuda::std::remove_const_t<T>;
};
template <class Iterator> using element_t = typename pointee<raw_t<Iterator>>::type;

// The element of two iterators, if it is the same.
template <class First, class Second>
using shared_element_t =
    if_t<::cuda::std::is_same_v<element_t<First>, element_t<Second>>, element_t<First>, unmeasured>;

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

// What every operation that finds runs requires of a call.
template <class RunCount, class Equality>
inline constexpr bool counts_equal_runs =
    is_integer<element_t<RunCount>> && ::cuda::std::is_same_v<Equality, ::cuda::std::equal_to<>>;

template <class Rows> using enable_for_rows = ::cuda::std::enable_if_t<has_rows<Rows>, int>;

} // namespace primtune::detail
