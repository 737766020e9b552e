// Selections for logging_runtime.cpp. native_selections_test.cpp has their rows.
#include "launches.hpp"

#include <cub/device/device_partition.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/copy.h>
#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/remove.h>
#include <thrust/unique.h>

namespace {

namespace their = THRUST_NS_QUALIFIER;
using Select = CUB_NS_QUALIFIER::DeviceSelect;

template <int Words> struct Wide {
  int words[Words]; // NOLINT(modernize-avoid-c-arrays)

  __host__ __device__ bool operator==(const Wide& other) const { return words[0] == other.words[0]; }
};

struct Near {
  int distance;

  __host__ __device__ bool operator()(int earlier, int later) const { return later - earlier < distance; }
};

struct IsOdd {
  __host__ __device__ bool operator()(int item) const { return item % 2 != 0; }
};

struct Lending {
  using value_type = char;

  static char* allocate(std::ptrdiff_t /*bytes*/) { return of<char>(); }
  static void deallocate(char* /*memory*/, size_t /*bytes*/) {}
};

int* const ints = of<int>();

auto unique(int items, cudaStream_t stream = nullptr) {
  return [=](void* storage, size_t& bytes) { return Select::Unique(storage, bytes, ints, ints, ints, items, stream); };
}

void uniques() {
  make("unique", unique(many));
  make("one item", unique(1));
  make("one tile", unique(2));
  make("one tile in a graph", unique(2, captured_stream()));
  make("few tiles", unique(2000));
  make("few tiles in a narrow context", unique(2000, narrow_stream()));
  make("in stock's class", unique(2 * many));
  make("in a policy's class", unique(4 * many));
  const size_t stocks = CALL("no row", Select::Unique, of<short>(), of<short>(), ints, many);
  make("too little storage", unique(many), stocks);
  CALL("a plain row", Select::Unique, of<float>(), of<float>(), ints, many);
  CALL("iterators", Select::Unique, their::make_counting_iterator(0), their::make_discard_iterator(), ints, many);
  CALL("too wide", Select::Unique, of<Wide<9>>(), of<Wide<9>>(), ints, many);
  CALL("by key", Select::UniqueByKey, ints, of<long>(), ints, of<long>(), ints, many);
  CALL("by key with an equality", Select::UniqueByKey, ints, of<Wide<6>>(), ints, of<Wide<6>>(), ints, long{many},
       Near{3});
}

void selections() {
  const auto counted = their::make_counting_iterator(0L);
  CALL("if", Select::If, ints, ints, ints, many, IsOdd{});
  CALL("if not zero", Select::If, ints, ints, ints, many, cuda::std::identity{});
  CALL("flags", Select::Flagged, ints, of<bool>(), ints, ints, many);
  CALL("flags in a policy's class", Select::Flagged, ints, of<bool>(), ints, ints, 4L * many);
  CALL("flags in place", Select::Flagged, ints, of<bool>(), ints, many);
  CALL("flags in place in a policy's class", Select::Flagged, ints, of<bool>(), ints, 4L * many);
  CALL("indices", Select::Flagged, counted, of<char>(), of<long>(), ints, many);
  CALL("flags and a predicate", Select::FlaggedIf, counted, ints, of<long>(), ints, many, IsOdd{});
  CALL("partition", CUB_NS_QUALIFIER::DevicePartition::Flagged, ints, of<bool>(), ints, ints, long{many});
}

// It launches, and then fails to wait for the stream.
template <class Call> void through_thrust(const char* name, Call call) {
  std::printf("call %s\n", name);
  try {
    Lending allocator;
    call(their::cuda::par(allocator));
    std::printf("failed\n");
  } catch (const their::system_error& error) {
    std::printf("%s", error.code().value() == cudaErrorNotSupported ? "" : "failed\n");
  }
}

} // namespace

int main() {
  uniques();
  selections();
  const auto keys = their::device_pointer_cast(ints);
  const auto values = their::device_pointer_cast(of<long>());
  through_thrust("Thrust's unique", [&](auto on) { their::unique(on, keys, keys + many); });
  through_thrust("Thrust's unique in a policy's class", [&](auto on) { their::unique(on, keys, keys + (4L * many)); });
  through_thrust("Thrust's copy", [&](auto on) { their::unique_copy(on, keys, keys + many, keys, Near{3}); });
  through_thrust("Thrust's copy_if",
                 [&](auto on) { their::copy_if(on, values, values + many, keys, values, IsOdd{}); });
  through_thrust("Thrust's remove_if", [&](auto on) { their::remove_if(on, keys, keys + many, IsOdd{}); });
  through_thrust("Thrust's by key", [&](auto on) { their::unique_by_key(on, keys, keys + many, values); });
}
