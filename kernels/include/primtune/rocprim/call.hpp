// What the adapters need to tell whether a call is like the one that was measured.
#pragma once

#include "knobs.hpp"

#include <string_view>

namespace primtune::detail {

// hipCUB's and rocThrust's types are known by name, so that neither library has to be there.
template <class T> constexpr bool is_named(std::string_view start) {
  const std::string_view signature = __PRETTY_FUNCTION__;
  return signature.substr(signature.find("T = ") + 4, start.size()) == start;
}

// Stands for an iterator that is not contiguous, or an operator that is not known; no row is keyed by it.
struct unmeasured {};

// rocThrust's contiguous iterators become pointers, so that a row runs the kernel that was measured.
template <class Iterator> auto raw(Iterator iterator) {
  if constexpr (is_named<Iterator>("thrust::detail::normal_iterator<")) {
    return detail::raw(iterator.base());
  } else if constexpr (is_named<Iterator>("thrust::device_ptr<")) {
    return iterator.get();
  } else {
    return iterator;
  }
}

template <class Pointer> struct pointee {
  using type = unmeasured;
};
template <class T> struct pointee<T*> {
  using type = if_t<::std::is_void_v<T>, unmeasured, ::std::remove_const_t<T>>;
};
template <class Iterator> using element_t = typename pointee<decltype(detail::raw(::std::declval<Iterator>()))>::type;

// The element of two iterators, if it is the same.
template <class First, class Second>
using shared_element_t = if_t<is_same<element_t<First>, element_t<Second>>, element_t<First>, unmeasured>;

// Whether a functor such as plus<T> or plus<void> applies its operation to T as it is.
template <class Op, class T> inline constexpr bool is_for = false;
template <template <class> class Functor, class Argument, class T>
inline constexpr bool is_for<Functor<Argument>, T> = is_same<Argument, T> || is_same<Argument, void>;

template <class Op, class T> constexpr bool is_one_of(const char* rocprim, const char* thrust, const char* hipcub) {
  return ((is_named<Op>(rocprim) || is_named<Op>(thrust)) && is_for<Op, T>) || is_named<Op>(hipcub);
}

template <class Op, class T, bool = is_named<Op>("hipcub::detail::convert_result_type_wrapper<")> struct tag_of {
  using type = if_t<is_one_of<Op, T>("rocprim::plus<", "thrust::plus<", "hipcub::Sum]"), sum,
                    if_t<is_one_of<Op, T>("rocprim::maximum<", "thrust::maximum<", "hipcub::Max]"), maximum,
                         if_t<is_one_of<Op, T>("rocprim::minimum<", "thrust::minimum<", "hipcub::Min]"), minimum,
                              if_t<is_same<Op, ::std::plus<T>>, std_plus<canonical_t<T>>, unmeasured>>>>;
};
template <class Op, class T> struct tag_of<Op, T, true> : tag_of<decltype(Op::op), T> {};
template <class Op, class T> using tag_t = typename tag_of<Op, T>::type;

// For the calls that accumulate in what the operator returns. Only a known operator is asked: a device lambda would be
// an error.
template <class Op, class Value> constexpr bool keeps_the_type() {
  if constexpr (is_same<tag_t<Op, Value>, unmeasured> || is_same<Value, unmeasured>) {
    return false;
  } else {
    return is_same<::std::decay_t<::std::invoke_result_t<Op, const Value&, const Value&>>, Value>;
  }
}

template <class Equality, class Key>
inline constexpr bool is_equality =
    is_one_of<Equality, Key>("rocprim::equal_to<", "thrust::equal_to<", "hipcub::Equality]");

template <class Rows> inline constexpr bool has_rows = false;
template <class Knobs, int... Arch, class... Tuning>
inline constexpr bool has_rows<rows<Knobs, at<Arch, Tuning>...>> = (is_row<Tuning> || ...);

// A caller that passes a config of its own keeps it.
template <class Config, class Rows, bool Condition = true>
using enable_for_rows =
    ::std::enable_if_t<is_same<Config, ::rocprim::default_config> && has_rows<Rows> && Condition, int>;

} // namespace primtune::detail

// Declares OVERLOADS(TYPE, TEMPLATE PARAMETERS...) for a first iterator that is a pointer, and for one that wraps one.
// Either is more specialised than rocPRIM's own function.
#define PRIMTUNE_FOR_CONTIGUOUS(OVERLOADS)                                                                             \
  OVERLOADS(Inner*, class Inner)                                                                                       \
  OVERLOADS(Wrapper<Inner>, template <class> class Wrapper, class Inner)
