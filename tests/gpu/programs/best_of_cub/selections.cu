// Uniques and selections. Those with a functor take class rows.
#include "calls.hpp"

#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

namespace best_of_cub {
namespace {

using Select = cub::DeviceSelect;

int* count_of(const Operands& on) { return reinterpret_cast<int*>(static_cast<uint4*>(on.out) + on.items); }

template <class T> const T* values_of(const Operands& on) { return reinterpret_cast<const T*>(on.longs); }

template <class T> Call unique(const char* task) {
  const auto run = [](Operands on) {
    return Select::Unique(on.storage, on.storage_bytes, static_cast<const T*>(on.keys), static_cast<T*>(on.out),
                          count_of(on), on.items, on.stream);
  };
  return {task, "", Kind::on_runs, sizeof(T), sizeof(T), run, sizeof(T)};
}

template <class T> Call unique_by_key(const char* task) {
  const auto run = [](Operands on) {
    T* const out = static_cast<T*>(on.out);
    return Select::UniqueByKey(on.storage, on.storage_bytes, static_cast<const T*>(on.keys), values_of<T>(on), out,
                               out + on.items, count_of(on), on.items, on.stream);
  };
  return {task, "", Kind::on_runs, 2 * sizeof(T), 2 * sizeof(T), run, sizeof(T)};
}

struct IsPositive {
  template <class T> __host__ __device__ bool operator()(T item) const { return item > 0; }
};

template <class T, class Predicate> Call select(const char* task) {
  const auto run = [](Operands on) {
    return Select::If(on.storage, on.storage_bytes, static_cast<const T*>(on.keys), static_cast<T*>(on.out),
                      count_of(on), on.items, Predicate{}, on.stream);
  };
  return {task, "", Kind::selection, sizeof(T), sizeof(T), run, sizeof(T)};
}

template <class T> Call flagged(const char* task) {
  const auto run = [](Operands on) {
    return Select::Flagged(on.storage, on.storage_bytes, values_of<T>(on), static_cast<const std::int8_t*>(on.keys),
                           static_cast<T*>(on.out), count_of(on), on.items, on.stream);
  };
  return {task, "", Kind::selection, 1, sizeof(T), run, 1, sizeof(T)};
}

cudaError_t indices(Operands on) {
  return Select::Flagged(on.storage, on.storage_bytes, thrust::counting_iterator<std::int64_t>(0),
                         static_cast<const std::int8_t*>(on.keys), static_cast<std::int64_t*>(on.out), count_of(on),
                         on.items, on.stream);
}

} // namespace
} // namespace best_of_cub

BEST_OF_CUB_CALLS {
  using namespace best_of_cub;
  using NotZero = cuda::std::identity;
  calls = {unique<std::int8_t>("unique i8"),
           unique<std::int16_t>("unique i16"),
           unique<std::int32_t>("unique i32"),
           unique<std::int64_t>("unique i64"),
           unique_by_key<std::int32_t>("unique by key, i32"),
           unique_by_key<std::int64_t>("unique by key, i64"),
           select<std::int8_t, NotZero>("nonzero i8"),
           select<std::int16_t, NotZero>("nonzero i16"),
           select<std::int32_t, NotZero>("nonzero i32"),
           select<std::int64_t, NotZero>("nonzero i64"),
           select<std::int8_t, IsPositive>("positive i8"),
           select<std::int16_t, IsPositive>("positive i16"),
           select<std::int32_t, IsPositive>("positive i32"),
           select<std::int64_t, IsPositive>("positive i64"),
           flagged<std::int8_t>("flagged i8"),
           flagged<std::int16_t>("flagged i16"),
           flagged<std::int32_t>("flagged i32"),
           flagged<std::int64_t>("flagged i64"),
           {"indices of set flags", "", Kind::selection, 1, 8, indices, 1}};
}
