// The native kernels on an emulated GPU. tests/gpu runs the same cases on a real one.
#include "native/cases.hpp"
#include "native/fenced_buffer.hpp"
#include "native/iterator_cases.hpp"
#include "native/scan_by_key/cases.hpp"

#include <gtest/gtest.h>

namespace primtune::native::testing {
namespace {

struct EmulatedGpu {
  template <class T> using Buffer = FencedBuffer<T>;

  static constexpr unsigned seeds = 40;
  static constexpr std::size_t most_tiles = 6;

  template <class Policy, class Job> static void run(const Job& job, std::uint64_t seed) {
    using Shared = Job::template Shared<Policy>;
    const std::size_t tiles = tiles_for(job.items, Policy::tile);
    const Buffer<Word> storage(std::vector<Word>(tiles * Policy::entry_bytes / sizeof(Word)), 1);
    // A lone block has written its output before the next reads its input, which is the hard case for a call in place.
    const int few_blocks = seed % 3 == 0 ? 1 : 4;
    const int resident_blocks = tiles > most_tiles ? static_cast<int>(tiles) : few_blocks;
    emulation::launch(
        {static_cast<int>(tiles), Policy::threads, resident_blocks, sizeof(Shared), seed},
        [&](void* shared) { Job(job).template run<Policy>(*static_cast<Shared*>(shared), storage.data()); });
  }
};

using Emulated = Cases<EmulatedGpu>;

TEST(NativeKernels, ScanItemsOfEveryWidth) { EXPECT_EQ(Emulated::scans_of_every_width(), ""); }
TEST(NativeKernels, ScanInOrder) { EXPECT_EQ(Emulated::scans_that_do_not_commute(), ""); }
TEST(NativeKernels, EncodeIntegersByBitsAndFloatsByValue) { EXPECT_EQ(Emulated::encodings(), ""); }
TEST(NativeKernels, FindTheRunsOfTwoOrMore) { EXPECT_EQ(Emulated::long_runs(), ""); }
TEST(NativeKernels, ReduceEachRunInOrder) { EXPECT_EQ(Emulated::reductions_by_key(), ""); }

using WithIterators = IteratorCases<EmulatedGpu>;

TEST(NativeKernels, FoldOnlyNeighboursWithinTheInputAndWriteEachOutputOnce) {
  EXPECT_EQ(WithIterators::scans_of_structs(), "");
}
TEST(NativeKernels, LetATransformSeeTheAddressesOfItsArray) { EXPECT_EQ(WithIterators::scans_of_transforms(), ""); }
TEST(NativeKernels, CompareOnlyNeighboursAndReportTheLastKeyOfARun) {
  EXPECT_EQ(WithIterators::runs_by_an_equality(), "");
}

using ByKey = KeyedScanCases<EmulatedGpu>;

TEST(NativeScanByKey, SumsItemsOfEveryWidthAlsoOverItsKeysOrValues) { EXPECT_EQ(ByKey::sums_of_every_width(), ""); }
TEST(NativeScanByKey, ComparesAndFoldsInOrder) { EXPECT_EQ(ByKey::operators_that_do_not_commute(), ""); }
TEST(NativeScanByKey, NumbersTheItemsOfEachRun) { EXPECT_EQ(ByKey::numberings(), ""); }
TEST(NativeScanByKey, SeesOnlyNeighboursWithinTheInputAndWritesEachOutputOnce) {
  EXPECT_EQ(ByKey::users_iterators(), "");
}

TEST(NativeKernels, PrefetchLaterSharesUpToTheEndOfTheArray) {
  using Tile = Policy<64, 4>;
  constexpr unsigned ahead = (4U << 20U) / sizeof(int);
  constexpr std::size_t whole_shares = 5;
  constexpr unsigned share = Share<Tile, unsigned>::capacity;
  constexpr unsigned items = ahead + ((whole_shares + 1) * share) - 1;
  const FencedBuffer<int> array(std::vector<int>(items), 1);
  furthest_prefetch = 0;
  emulation::launch({8, Tile::threads, 4, chunk_bytes, 0}, [&](void* /*shared*/) {
    Share<Tile, unsigned>(items).prefetch_ahead<sizeof(int)>(array.data(), items);
  });
  EXPECT_EQ(furthest_prefetch, reinterpret_cast<std::uintptr_t>(array.data() + ahead + (whole_shares * share)) - 128);
}

template <std::size_t Bytes> bool passes_between_tiles() {
  using Carry = std::array<unsigned char, Bytes>;
  using States = TileStates<Carry, 64>;
  Carry carry{};
  std::iota(carry.begin(), carry.end(), 0xc1);
  std::array<Word, 8> entry{};
  bool is_whole = false;
  emulation::launch({1, warp_size, 1, chunk_bytes, 0}, [&](void* /*shared*/) {
    if (const States states(entry.data()); lane() == 0) {
      states.publish(0, States::own, carry);
      const Word first_word = entry[0];
      states.publish(0, States::inclusive, carry);
      is_whole = states.read(0).status == States::inclusive && states.read(0).carry == carry;
      entry[0] = first_word;
      is_whole = is_whole && states.read(0).status == (Bytes < sizeof(Word) ? States::own : States::empty);
    }
  });
  return is_whole;
}

TEST(NativeKernels, PassACarryOfAnySizeAndRefuseOneOfTwoWrites) {
  const auto passed = []<std::size_t... Sizes>(std::index_sequence<Sizes...>) {
    return std::vector{passes_between_tiles<Sizes + 1>()...};
  }(std::make_index_sequence<40>());
  EXPECT_EQ(passed, std::vector(40, true));
}

} // namespace
} // namespace primtune::native::testing
