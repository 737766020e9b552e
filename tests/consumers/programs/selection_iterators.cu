// Selections as libraries write them, which must compile with a class row. Each has a native kernel of its own.
#include <cub/device/device_select.cuh>
#include <thrust/copy.h>
#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/remove.h>
#include <thrust/tuple.h>
#include <thrust/unique.h>

struct IsNotZero {
  __host__ __device__ bool operator()(float item) const { return item != 0; }
};

struct Doubled {
  __host__ __device__ long operator()(int item) const { return 2L * item; }
};

struct FirstIsOdd {
  template <class Pair> __host__ __device__ bool operator()(const Pair& pair) const {
    return thrust::get<0>(pair) % 2 != 0;
  }
};

// Its call is not const, and has side effects.
struct Claims {
  int* owners;

  __device__ bool operator()(int row) { return atomicCAS(owners + row, 0, 1) == 0; }
};

void selections(int* ints, long* longs, const float* floats, void* storage, size_t& bytes, int size) {
  const auto on = thrust::device;
  const auto rows = thrust::make_counting_iterator(0);
  const auto pairs = thrust::make_zip_iterator(thrust::device_pointer_cast(ints), thrust::device_pointer_cast(ints));
  const auto gathered = thrust::make_permutation_iterator(thrust::device_pointer_cast(ints), ints);
  const auto nowhere = thrust::make_discard_iterator();

  cub::DeviceSelect::Flagged(storage, bytes, thrust::make_counting_iterator(0L),
                             thrust::make_transform_iterator(floats, IsNotZero{}), longs, ints, size);
  cub::DeviceSelect::If(storage, bytes, rows, ints, nowhere, size, Claims{ints});
  thrust::copy_if(on, rows, rows + size, ints, [floats] __device__(int row) { return floats[row] > 0; });
  thrust::copy_if(on, gathered, gathered + size, thrust::make_transform_output_iterator(longs, Doubled{}),
                  [] __device__(int item) { return item; });
  thrust::remove_if(on, pairs, pairs + size, FirstIsOdd{});
  thrust::remove_copy_if(on, pairs, pairs + size, floats, pairs, IsNotZero{});
  thrust::unique(on, pairs, pairs + size);
  thrust::unique_copy(on, rows, rows + size, longs,
                      [floats] __device__(int earlier, int later) { return floats[earlier] == floats[later]; });
  thrust::unique_by_key_copy(on, pairs, pairs + size, rows, nowhere, ints);
}
