// The segmented sort on an emulated GPU. tests/gpu runs the same cases on a real one.
#include "native/fenced_buffer.hpp"
#include "native/sort/cases.hpp"
#include "native/sort/emulated_kernels.hpp"

#include <gtest/gtest.h>

namespace primtune::native::sort::testing {
namespace {

struct EmulatedSort {
  template <class T> using Buffer = native::testing::FencedBuffer<T>;

  static constexpr bool takes_bits = true;
  static constexpr unsigned seeds = 4;
  static constexpr int most_tiles = 6;
  static constexpr int most_segments = 150;

  template <class T> static std::vector<T> read(const T* array, std::size_t size) { return {array, array + size}; }

  template <class Policy, class Pairs> static std::size_t sort(const Request& request) {
    return sort_by<Policy, Pairs>(request, request.begins, request.ends);
  }

  template <class Policy, class Pairs, class Offset>
  static std::size_t sort_by(const Request& request, const Offset* begins, const Offset* ends) {
    const auto plan_in = [&](void* storage) {
      return plan_for(request.call(), sizes_of<Policy, Pairs>, !request.may_overwrite, storage);
    };
    const Buffer<char> storage(plan_in(nullptr).storage_bytes + (request.seed % 256), 1);
    Call call = plan_in(storage.data() + (request.seed % 256)).call;
    *call.lists.counters = {}; // NOLINT(clang-analyzer-core.CallAndMessage): only a plan without storage has none
    // The plan would give each of so few segments a warp of its own.
    call.segments_per_warp = request.seed % 4 == 0 ? 5 : warp_size;
    emulate<ShortSegments<Policy, Pairs>>(
        {divided_up(call.segments, short_warps * call.segments_per_warp), short_threads}, request.seed, call, begins,
        ends);
    if (const auto blocks = static_cast<int>(plan_in(nullptr).long_blocks); blocks != 0) {
      const int resident = request.seed % 4 == 0 ? 1 : 7;
      emulate<LongSegments<Policy, Pairs>>({std::min(blocks, 8), Policy::threads, resident}, request.seed, call);
    }
    return request.last_half();
  }
};

TEST(NativeSort, SortsShortSegmentsStablyAndLeavesTheGaps) {
  EXPECT_EQ(Cases<EmulatedSort>::of_every_width(Lengths::short_ones), "");
}

TEST(NativeSort, SortsSegmentsOfAnyLengthWithOneResidentBlockOrSeveral) {
  EXPECT_EQ(Cases<EmulatedSort>::of_every_width(Lengths::any), "");
}

TEST(NativeSort, SortsSegmentsThatHoldMoreItemsThanTheCallSays) {
  using Small = Policy<256, 2, 1, 4, 16, 256>;
  EXPECT_EQ((Cases<EmulatedSort>::of<Small, 1, Number::integer, 4, false>(Lengths::beyond_the_count)), "");
}

// The arrays are passed as if they began far earlier, and the offsets count from there.
struct FarOffsets : EmulatedSort {
  template <class Policy, class Pairs> static std::size_t sort(const Request& request) {
    const long distance = request.seed % 2 == 0 ? 1L << 33U : static_cast<long>(most_items) - 40;
    Request far = request;
    for (const std::size_t half : {0U, 1U}) {
      far.keys.at(half) = static_cast<Pairs::Key*>(request.keys.at(half)) - distance;
      far.values.at(half) = static_cast<Pairs::Value*>(request.values.at(half)) - distance;
    }
    const auto moved = [&](const int* offsets) {
      std::vector<long> wide(offsets, offsets + request.segments);
      std::ranges::for_each(wide, [&](long& offset) { offset += distance; });
      return wide;
    };
    return sort_by<Policy, Pairs>(far, moved(request.begins).data(), moved(request.ends).data());
  }
};

TEST(NativeSort, SortsSegmentsWhoseOffsetsPass32BitsWhateverTheCallsCountIs) {
  using Small = Policy<256, 2, 1, 4, 16, 256>;
  EXPECT_EQ((Cases<FarOffsets>::of<Small, 1, Number::natural, 2, true>(Lengths::beyond_the_count)), "");
}

constexpr Sizes usual{4, 8, 512, 4096, 512};

Plan plan_of(int items, int segments) {
  return plan_for({{}, {}, items, segments, 0, 32, 0, {}}, usual, false, nullptr);
}

TEST(NativeSort, StorageGrowsWithBothCountsAndByLittle) {
  for (int items = 2; items < 1'000'000'000; items += 1 + (items / 3)) {
    for (int segments = 1; segments < 1'000'000'000; segments *= 7) {
      const auto bytes = plan_of(items, segments).storage_bytes;
      EXPECT_LE(plan_of(items - 1, segments).storage_bytes, bytes);
      EXPECT_LE(bytes, plan_of(items, segments + 1).storage_bytes);
      EXPECT_LE(bytes, 2048 + (2ULL * static_cast<unsigned>(items)));
    }
  }
}

TEST(NativeSort, TheGridCoversEverySegmentAndOneKernelDoesWhereAWarpCan) {
  for (const int items : {2, 512, 513, 1 << 24, 2'000'000'000}) {
    for (const int segments : {1, 500, 4097, 1 << 23, std::numeric_limits<int>::max()}) {
      const Plan plan = plan_of(items, segments);
      EXPECT_LE(plan.call.segments_per_warp, warp_size);
      EXPECT_GE(1LL * plan.short_blocks * short_warps * plan.call.segments_per_warp, segments);
      EXPECT_EQ(plan.long_blocks == 0, items <= usual.longest_for_a_warp);
    }
  }
}

} // namespace
} // namespace primtune::native::sort::testing
