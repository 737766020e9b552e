// Both of CUB's segmented sorts of pairs.
#include "calls.hpp"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

namespace best_of_cub {
namespace {

template <class Key, const Key* Operands::* Keys, class Value, const Value* Operands::* Values> struct Pairs {
  static Value* values_out(const Operands& on) { return static_cast<Value*>(on.out); }
  static Key* keys_out(const Operands& on) { return reinterpret_cast<Key*>(values_out(on) + on.items); }

  static cudaError_t by_radix(Operands on) {
    return cub::DeviceSegmentedRadixSort::SortPairs(on.storage, on.storage_bytes, on.*Keys, keys_out(on), on.*Values,
                                                    values_out(on), on.items, on.segments, on.offsets, on.offsets + 1,
                                                    0, 8 * sizeof(Key), on.stream);
  }

  static cudaError_t by_size(Operands on) {
    return cub::DeviceSegmentedSort::StableSortPairs(on.storage, on.storage_bytes, on.*Keys, keys_out(on), on.*Values,
                                                     values_out(on), on.items, on.segments, on.offsets, on.offsets + 1,
                                                     on.stream);
  }

  static void list(const char* task, std::vector<Call>& calls) {
    calls.push_back({task, "DeviceSegmentedRadixSort", Kind::sort, 0, 0, by_radix});
    calls.push_back({task, "DeviceSegmentedSort", Kind::sort, 0, 0, by_size});
  }
};

} // namespace
} // namespace best_of_cub

BEST_OF_CUB_CALLS {
  using namespace best_of_cub;
  Pairs<float, &Operands::random_floats, std::int64_t, &Operands::longs>::list("f32 with i64", calls);
  Pairs<std::int32_t, &Operands::random_ints, std::int32_t, &Operands::ints>::list("i32 with i32", calls);
}
