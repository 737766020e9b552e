// Calls that take the size classes of rows_with_classes(), and one that must not. On a GPU it checks their results on
// both sides of each crossover.
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/device_ptr.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/reduce.h>

#include <cstdio>

#ifdef WITH_CLASS_CALLS
#include "class_calls.cuh"
#endif

namespace {

#ifdef THRUST_CUB_WRAPPED_NAMESPACE
namespace cub = THRUST_CUB_WRAPPED_NAMESPACE::cub;
namespace thrust = THRUST_CUB_WRAPPED_NAMESPACE::thrust;
#endif

constexpr int run = 5;

// Memory that both sides see, so that the program has no kernels but those of the calls.
template <class T> class Managed {
public:
  explicit Managed(size_t size) { cudaMallocManaged(&items_, size * sizeof(T)); }
  Managed(const Managed&) = delete;
  Managed& operator=(const Managed&) = delete;
  ~Managed() { cudaFree(items_); }

  T* data() const { return items_; }

  // Whether the first `count` are first, first + step and so on.
  bool rises(int count, int first, int step) const {
    bool is_right = cudaDeviceSynchronize() == cudaSuccess;
    for (int i = 0; i < count; ++i) {
      is_right = is_right && items_[i] == first + (i * step);
      items_[i] = -1;
    }
    return is_right;
  }

private:
  T* items_ = nullptr;
};

template <class Call> bool call_twice(const Call& call) {
  size_t bytes = 0;
  const bool has_size = call(nullptr, bytes) == cudaSuccess;
  const Managed<char> storage(bytes);
  return has_size && call(storage.data(), bytes) == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
}

#ifdef FROM_A_KERNEL
__global__ void scan_from_a_kernel(char* storage, size_t bytes, int* in, int* out, int items) {
  cub::DeviceScan::ExclusiveScan(storage, bytes, in, out, cuda::std::plus<>{}, 7, items);
}
#endif

bool holds_for(int runs) {
  const int items = runs * run;
  const Managed<int> keys(items);
  const Managed<int> ones(items);
  const Managed<int> first(items);
  const Managed<int> second(items);
  const Managed<long> lengths(items);
  const Managed<int> count(1);
  for (int i = 0; i < items; ++i) {
    keys.data()[i] = i / run;
    ones.data()[i] = 1;
  }
  const cuda::std::plus<> sum;
  bool holds = call_twice([&](void* storage, size_t& bytes) {
    return cub::DeviceScan::ExclusiveScan(storage, bytes, ones.data(), first.data(), sum,
                                          cub::FutureValue<int>(ones.data()), items);
  });
  holds = holds && first.rises(items, 1, 1) && call_twice([&](void* storage, size_t& bytes) {
            const auto backwards = thrust::make_reverse_iterator(ones.data() + items);
            return cub::DeviceScan::ExclusiveScan(storage, bytes, backwards, first.data(), sum, 3, items);
          });
  holds = holds && first.rises(items, 3, 1) && call_twice([&](void* storage, size_t& bytes) {
            return cub::DeviceRunLengthEncode::Encode(storage, bytes, keys.data(), first.data(), lengths.data(),
                                                      count.data(), items);
          });
  holds = holds && count.rises(1, runs, 0) && first.rises(runs, 0, 1) && lengths.rises(runs, run, 0);
  holds = holds && call_twice([&](void* storage, size_t& bytes) {
            return cub::DeviceRunLengthEncode::NonTrivialRuns(storage, bytes, keys.data(), first.data(), second.data(),
                                                              count.data(), items);
          });
  holds = holds && count.rises(1, runs, 0) && first.rises(runs, 0, run) && second.rises(runs, run, 0);
#ifdef FROM_A_KERNEL
  size_t bytes = 0;
  cub::DeviceScan::ExclusiveScan(nullptr, bytes, ones.data(), first.data(), sum, 7, items);
  const Managed<char> storage(bytes);
  scan_from_a_kernel<<<1, 1>>>(storage.data(), bytes, ones.data(), first.data(), items);
  holds = holds && first.rises(items, 7, 1);
#endif
  const auto on_device = [](const Managed<int>& memory) { return thrust::device_pointer_cast(memory.data()); };
  const auto ends = thrust::reduce_by_key(on_device(keys), on_device(keys) + items, on_device(ones), on_device(first),
                                          on_device(second));
  return holds && ends.first == on_device(first) + runs && ends.second == on_device(second) + runs &&
         first.rises(runs, 0, 1) && second.rises(runs, run, 0);
}

} // namespace

int main() {
  for (const int runs : {1, 199, 200, 250, 399, 400, 519, 520, 100001}) {
    if (!holds_for(runs)) {
      std::printf("wrong with %d runs\n", runs);
      return 1;
    }
  }
  return 0;
}
