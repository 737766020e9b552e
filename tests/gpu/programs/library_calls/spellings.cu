// Other spellings of calls that have exact rows.
#include "common.cuh"

namespace library_calls {
namespace {

template <class T> const T* numbers(const Operands& on) {
  if constexpr (std::is_same_v<T, float>) {
    return on.floats;
  } else {
    return reinterpret_cast<const T*>(on.longs);
  }
}

template <class T, class Op> cudaError_t scan(Operands on) {
  return cub::DeviceScan::InclusiveScan(on.storage, on.storage_bytes, numbers<T>(on), as<T>(on.first), Op{}, on.items,
                                        on.stream);
}

template <class T> cudaError_t thrusts_scan(Operands on) {
  thrust::inclusive_scan(policy_for(on), numbers<T>(on), numbers<T>(on) + on.items, as<T>(on.first));
  return cudaSuccess;
}

template <class T> cudaError_t scan_from_an_int(Operands on) {
  return cub::DeviceScan::ExclusiveScan(on.storage, on.storage_bytes, numbers<T>(on), as<T>(on.first),
                                        cuda::std::plus<>{}, 3, on.items, on.stream);
}

template <class T> cudaError_t inclusive_from_a_value(Operands on) {
  return cub::DeviceScan::InclusiveScanInit(on.storage, on.storage_bytes, numbers<T>(on), as<T>(on.first),
                                            cuda::std::plus<>{}, T{3}, on.items, on.stream);
}

template <class Key, class Length> cudaError_t encode(Operands on) {
  return cub::DeviceRunLengthEncode::Encode(on.storage, on.storage_bytes, reinterpret_cast<const Key*>(on.flags),
                                            as<Key>(on.first), as<Length>(on.second), as<Length>(on.second) + on.items,
                                            on.items, on.stream);
}

template <class Key, class Value, class Op> cudaError_t reduce_by_key(Operands on) {
  const void* keys = sizeof(Key) == 4 ? static_cast<const void*>(on.labels) : on.wide_labels;
  return cub::DeviceReduce::ReduceByKey(on.storage, on.storage_bytes, static_cast<const Key*>(keys), as<Key>(on.first),
                                        numbers<Value>(on), as<Value>(on.second), as<int>(on.second) + (2L * on.items),
                                        Op{}, on.items, on.stream);
}

} // namespace
} // namespace library_calls

LIBRARY_CALLS {
  using namespace library_calls;
  using cuda::std::plus;
  calls = {{"scan, plus<int>", 8, 0, scan<int, plus<int>>},
           {"scan, thrust::plus<float>", 8, 0, scan<float, thrust::plus<float>>},
           {"scan, plus<short>", 4, 0, scan<short, plus<short>>},
           {"scan, maximum<float>", 8, 0, scan<float, cuda::maximum<float>>},
           {"scan of long long", 16, 0, scan<long long, plus<>>},
           {"thrust::inclusive_scan of char", 2, 0, thrusts_scan<char>},
           {"scan of long from an int", 16, 0, scan_from_an_int<long>},
           {"scan of float from an int", 8, 0, scan_from_an_int<float>},
           {"InclusiveScanInit of int", 8, 0, inclusive_from_a_value<int>},
           {"InclusiveScanInit of long", 16, 0, inclusive_from_a_value<long>},
           {"encode of bool", 1, 9, encode<bool, long>},
           {"encode of char", 1, 5, encode<char, int>},
           {"reduce by key, plus<float>", 12, 12, reduce_by_key<long, float, plus<float>>},
           {"reduce by key of long long", 16, 16, reduce_by_key<long long, long long, plus<long long>>},
           {"reduce by key, maximum<int>", 8, 8, reduce_by_key<int, int, cuda::maximum<int>>}};
}
