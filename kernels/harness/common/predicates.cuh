// The predicates that selections are measured with. All of them keep what is not zero.
#pragma once

#include "stand_ins.cuh"

namespace primtune {

#if CUB_VERSION < 300100
using identity = ::cuda::std::__identity;
#else
using identity = ::cuda::std::identity;
#endif

struct is_not_zero {
  template <class T> __host__ __device__ bool operator()(const T& item) const { return item != 0; }
  template <class T, int Parts> __host__ __device__ bool operator()(const record<T, Parts>& item) const {
    return item.parts[0] != 0;
  }
};

// The native kernel goes another way with a predicate that has members, as a lambda with captures does.
struct is_not_zero_with_state : is_not_zero {
  int state = 0;
};

template <class Argument> struct predicate_of {
  static constexpr bool is_users = false;
  using type = identity;
};
template <class Class, class Work> struct predicate_of<stand_in<Class, Work>> {
  static constexpr bool is_users = true;
  static constexpr bool has_state = detail::is_same<Work, work::loop> || detail::is_same<Work, work::structs>;
  using type = detail::if_t<has_state, is_not_zero_with_state, is_not_zero>;
};

template <class Argument> using predicate_t = typename predicate_of<Argument>::type;

// A stand-in's predicate, or for an array what a kernel has in the place of one.
template <class Argument, class Otherwise>
using predicate_or_t = detail::if_t<predicate_of<Argument>::is_users, predicate_t<Argument>, Otherwise>;

} // namespace primtune
