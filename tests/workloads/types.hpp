// A user's types, of each kind that primtune treats differently.
#pragma once

#include <cstdint>
#include <cuda_fp16.h>

namespace user {

struct Cell {
  std::int16_t x;
  std::int32_t y; // behind padding
};

__host__ __device__ inline bool operator==(const Cell& first, const Cell& second) {
  return first.x == second.x && first.y == second.y;
}

struct Best {
  double score;
  std::int32_t index;
};

// The adapters have a function of this name, and must not take this one for it.
void raw(Best* items) = delete;

// The first of the highest, so the order matters.
struct ArgMax {
  __host__ __device__ Best operator()(const Best& first, const Best& second) const {
    return second.score > first.score ? second : first;
  }
};

// It has an integer parameter, and so cannot be told from its name.
template <class T, int N> struct Vector {
  T of[N]; // NOLINT(modernize-avoid-c-arrays)
};

template <class T, int N> __host__ __device__ Vector<T, N> operator+(Vector<T, N> left, const Vector<T, N>& right) {
  for (int i = 0; i < N; ++i) {
    left.of[i] += right.of[i];
  }
  return left;
}

struct Nested {
  Vector<__half, 2> halves;
  bool flag;
  std::uint8_t small;
};

// Its numbers lie further apart than their own alignment asks.
struct Spaced {
  std::int32_t count;
  float2 point;
  Best best;
  std::int16_t last;
};

// A list in braces reaches only the first member of a union.
struct Either {
  union {
    std::int8_t narrow;
    double wide;
  };
};

class Hidden {
  [[maybe_unused]] float value_ = 0;
};

struct Huge {
  Vector<int, 128> of;
};

template <class T> struct Add {
  __host__ __device__ T operator()(T left, T right) const { return left + right; }
};

struct Subtract {
  __host__ __device__ float operator()(float left, float right) const { return left - right; }
};

struct Widen {
  __host__ __device__ double operator()(float left, float right) const { return static_cast<double>(left) + right; }
};

struct Scaled {
  float factor;
  __host__ __device__ float operator()(float left, float right) const { return factor * left * right; }
};

} // namespace user
