// Iterators as users write them. Thrust's do not compile under NVRTC in every version.
#pragma once

#include "types.cuh"

#include <cuda/std/iterator>

namespace primtune {

// What random access needs, for an iterator whose `at` gives the reference at a place.
template <class Item, class Access> struct placed {
  using value_type = Item;
  using reference = typename Access::reference;
  using pointer = void;
  using difference_type = long;
  using iterator_category = ::cuda::std::random_access_iterator_tag;

  Access access;
  long first = 0;

  __host__ __device__ placed operator+(long distance) const { return {access, first + distance}; }
  __host__ __device__ placed& operator+=(long distance) { return *this = *this + distance; }
  __device__ reference operator[](long distance) const { return access.at(first + distance); }
  __device__ reference operator*() const { return access.at(first); }
};

template <class T> struct same_number {
  using reference = T;
  T number;

  __device__ T at(long /*place*/) const { return number; }
};

template <class T> struct own_place {
  using reference = T;
  T start;

  __device__ T at(long place) const { return start + static_cast<T>(place); }
};

template <class T> struct dropping {
  struct reference {
    __device__ void operator=(const T& /*item*/) const {} // NOLINT(misc-unconventional-assign-operator)
  };

  __device__ reference at(long /*place*/) const { return {}; }
};

} // namespace primtune
