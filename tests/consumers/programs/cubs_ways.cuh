// Types that allow what CUB's kernels do with them, and lack something that the native kernels would use.
#pragma once

#include <cuda/std/functional>

#include <iterator>

// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): the iterators are aggregates
template <class Self> struct OverInts {
  using value_type = int;
  using difference_type = long;
  using pointer = int*;
  using reference = int&;
  using iterator_category = std::random_access_iterator_tag;

  int* ints;

  __host__ __device__ int& operator*() const { return *ints; }
  template <class Index> __host__ __device__ int& operator[](Index i) const { return ints[i]; }
  template <class Index> __host__ __device__ Self operator+(Index i) const { return {{ints + i}}; }
  template <class Index> __host__ __device__ void operator+=(Index i) { ints += i; }
};

// With these two, a long is ambiguous.
struct TwoSubscripts : OverInts<TwoSubscripts> {
  __host__ __device__ int& operator[](int i) const { return ints[i]; }
  __host__ __device__ int& operator[](unsigned i) const { return ints[i]; }
};

struct TwoSums : OverInts<TwoSums> {
  __host__ __device__ TwoSums operator+(int i) const { return {{ints + i}}; }
  __host__ __device__ TwoSums operator+(unsigned i) const { return {{ints + i}}; }
};

// Only its body tells that it takes no long.
template <class Base> struct Forwarding : OverInts<Forwarding<Base>> {
  template <class Index> __host__ __device__ Forwarding operator+(Index i) const {
    return {{(Base{{this->ints}} + i).ints}};
  }
  template <class Index> __host__ __device__ int& operator[](Index i) const { return Base{{this->ints}}[i]; }
};

struct NotAsATemporary : OverInts<NotAsATemporary> {
  __host__ __device__ int& operator[](long i) const& { return ints[i]; }
  int& operator[](long i) && = delete;
};

// With these two, an unsigned number is ambiguous.
struct TwoAssignments : OverInts<TwoAssignments> {
  __host__ __device__ TwoAssignments operator*() const { return *this; }
  __host__ __device__ void operator=(int number) const { *ints = number; }
  __host__ __device__ void operator=(long number) const { *ints = static_cast<int>(number); }
};

struct OnlyByACast : OverInts<OnlyByACast> {
  __host__ __device__ OnlyByACast operator[](long i) const { return *this + i; }
  __host__ __device__ explicit operator int() const { return *ints; }
};

// To the host's compiler, both of these return void.
struct Deduced : OverInts<Deduced> {
  __device__ auto operator[](long i) const { return ints[i] / 2; }
  __device__ auto operator+(long i) const { return Deduced{{ints + i}}; }
};

// With a device lambda, it is an error to ask for the type of its subscript on the host.
template <class Function> struct Computed : OverInts<Computed<Function>> {
  Function function;

  __host__ __device__ auto operator[](long i) const { return cuda::std::invoke(function, this->ints[i]); }
  __host__ __device__ Computed operator+(long i) const { return {{this->ints + i}, function}; }
};

// NOLINTNEXTLINE(cppcoreguidelines-special-member-functions)
struct Unmovable {
  int x;

  Unmovable() = default;
  Unmovable(const Unmovable&) = default;
  Unmovable(Unmovable&&) = delete;
  Unmovable& operator=(const Unmovable&) = default;
};

struct Explicit {
  int x;

  __host__ __device__ explicit Explicit(int given = 0) : x(given) {}
};

struct ComparedIfNotConst {
  int x;

  // NOLINTNEXTLINE(readability-make-member-function-const)
  __host__ __device__ bool operator==(const ComparedIfNotConst& other) { return x == other.x; }
};

struct First {
  template <class T> __host__ __device__ T operator()(const T& first, const T& /*second*/) const { return first; }
};

template <class Function> struct OfConstantInts {
  __host__ __device__ auto operator()(const int& first, const int& second) const { return Function{}(first, second); }
  void operator()(int&, int&) const = delete;
};

struct Always {
  template <class T> __host__ __device__ bool operator()(const T& /*item*/) const { return true; }
};

// Given an unsigned 0, it would write 2^32 - 1.
struct OneLess {
  template <class Number> __host__ __device__ long operator()(Number number) const { return number - 1; }
};
