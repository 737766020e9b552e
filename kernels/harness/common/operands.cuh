// How a call reads and writes one of a workload's types. The buffers always hold arrays, so one reference serves every
// kind of iterator.
#pragma once

#include "iterators.cuh"

#include <primtune/detail/spelling/iterators.cuh>

#ifndef __CUDACC_RTC__
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#endif

namespace primtune {

// No address has its top bits set, which the compiler cannot know.
template <class T> __host__ __device__ T hidden_zero(const void* buffer) {
  return static_cast<T>(reinterpret_cast<u64>(buffer) >> 60U);
}

template <class T> struct operand {
  using item = T;

  __host__ __device__ static const T* input(const void* buffer, u64 /*items*/) { return static_cast<const T*>(buffer); }
  __host__ __device__ static T* output(void* buffer) { return static_cast<T*>(buffer); }
};

// A consumer has Thrust's iterators, which rows are for. A JIT build has ones that do the same.
template <class T> struct operand<constant<T>> : operand<T> {
  __host__ __device__ static auto input([[maybe_unused]] const void* buffer, u64 /*items*/) {
#ifdef __CUDACC_RTC__
    return placed<T, same_number<T>>{{ 1 + hidden_zero<T>(buffer) }};
#else
    return THRUST_NS_QUALIFIER::constant_iterator<T>(1);
#endif
  }
};

template <class T> struct operand<counting<T>> : operand<T> {
  __host__ __device__ static auto input([[maybe_unused]] const void* buffer, u64 /*items*/) {
#ifdef __CUDACC_RTC__
    return placed<T, own_place<T>>{{ hidden_zero<T>(buffer) }};
#else
    return THRUST_NS_QUALIFIER::counting_iterator<T>(0);
#endif
  }
};

template <class T> struct operand<discarded<T>> : operand<T> {
  __host__ __device__ static auto output(void* /*buffer*/) {
#ifdef __CUDACC_RTC__
    return placed<T, dropping<T>>{};
#else
    return THRUST_NS_QUALIFIER::discard_iterator<>();
#endif
  }
};

template <class T> struct detail::kind_of_iterator<placed<T, same_number<T>>> {
  using type = constant<T>;
};

template <class Argument> using item_t = typename operand<Argument>::item;
template <class Argument> using input_t = decltype(operand<Argument>::input(nullptr, 0));
template <class Argument> using output_t = decltype(operand<Argument>::output(nullptr));

// The type in which CUB counts the items of a scan or a reduction.
template <class Offset>
using unsigned_count_t = detail::if_t<detail::is_same<Offset, offset32>, u32, unsigned long long>;

} // namespace primtune
