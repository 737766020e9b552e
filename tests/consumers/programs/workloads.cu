// A program that knows only CUB's and Thrust's public API. ENTRY names its function.
#include "workloads.hpp"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/device_vector.h>
#include <thrust/scan.h>

#include <functional>
#include <random>
#include <stdexcept>

namespace {

constexpr int items = 3'000'017;

template <class T> using Vector = thrust::device_vector<T>;

template <class T> T* raw(Vector<T>& vector) { return thrust::raw_pointer_cast(vector.data()); }

template <class T, class Make> Vector<T> make(Make next) {
  std::vector<T> host(items);
  for (T& value : host) {
    value = static_cast<T>(next());
  }
  return host;
}

template <class T> std::vector<double> read(const Vector<T>& vector, int count = items) {
  std::vector<T> host(count);
  thrust::copy_n(vector.begin(), count, host.begin());
  return {host.begin(), host.end()};
}

// The two-call protocol, with storage of exactly the size asked for.
template <class Call> void call_twice(Call call) {
  size_t bytes = 0;
  call(nullptr, bytes);
  Vector<char> storage(bytes, 0x55);
  if (call(raw(storage), bytes) != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) {
    throw std::runtime_error("a call to CUB failed");
  }
}

void scan(std::mt19937& random, Outputs& outputs) {
  auto integers = make<int>([&] { return random() % 100; });
  Vector<int> sums(items);
  call_twice([&](void* at, size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(at, bytes, raw(integers), raw(sums), items);
  });
  outputs.exact["inclusive sum"] = read(sums);

  Vector<int> start(1, 7);
  call_twice([&](void* at, size_t& bytes) {
    return cub::DeviceScan::ExclusiveScan(at, bytes, integers.begin(), sums.begin(), cuda::std::plus<>{},
                                          cub::FutureValue<int>(raw(start)), std::int64_t{items});
  });
  outputs.exact["exclusive sum from a future value"] = read(sums);

  thrust::exclusive_scan(integers.begin(), integers.end(), sums.begin());
  outputs.exact["Thrust's exclusive scan"] = read(sums);

  Vector<float> totals(items);
  const auto sum_floats = [&](Vector<float> values) {
    call_twice([&](void* at, size_t& bytes) {
      return cub::DeviceScan::InclusiveScan(at, bytes, raw(values), raw(totals), std::plus<float>{},
                                            items); // NOLINT(modernize-use-transparent-functors)
    });
    return read(totals);
  };
  int previous = 0;
  outputs.exact["float sum that is exact"] = sum_floats(make<float>([&] {
    const int before = previous;
    previous = static_cast<int>(random() % 1000);
    return previous - before;
  }));
  outputs.rounded["float sum"] = sum_floats(make<float>([&] { return std::generate_canonical<float, 24>(random); }));
}

void find_runs(std::mt19937& random, Outputs& outputs) {
  int key = 0;
  auto keys = make<int>([&] { return key += random() % 9 == 0 ? 1 : 0; });
  auto values = make<float>([&] { return 1 + std::generate_canonical<float, 24>(random); });
  Vector<int> unique(items);
  Vector<int> lengths(items);
  Vector<std::int64_t> long_lengths(items);
  Vector<float> totals(items);
  Vector<int> count(1);

  call_twice([&](void* at, size_t& bytes) {
    return cub::DeviceRunLengthEncode::Encode(at, bytes, raw(keys), raw(unique), raw(long_lengths), raw(count), items);
  });
  outputs.exact["encode's keys"] = read(unique, count[0]);
  outputs.exact["encode's lengths"] = read(long_lengths, count[0]);

  call_twice([&](void* at, size_t& bytes) {
    return cub::DeviceRunLengthEncode::NonTrivialRuns(at, bytes, raw(keys), raw(unique), raw(lengths), raw(count),
                                                      items);
  });
  outputs.exact["non-trivial runs' offsets"] = read(unique, count[0]);
  outputs.exact["non-trivial runs' lengths"] = read(lengths, count[0]);

  call_twice([&](void* at, size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(at, bytes, raw(keys), raw(unique), raw(values), raw(totals), raw(count),
                                          std::plus<float>{}, items); // NOLINT(modernize-use-transparent-functors)
  });
  outputs.exact["reduce-by-key's keys"] = read(unique, count[0]);
  outputs.rounded["reduce-by-key's sums"] = read(totals, count[0]);
}

} // namespace

Outputs ENTRY() {
  std::mt19937 random(1);
  Outputs outputs;
  scan(random, outputs);
  find_runs(random, outputs);
  return outputs;
}
