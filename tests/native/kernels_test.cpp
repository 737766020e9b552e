// The native kernels on an emulated GPU. tests/gpu runs the same cases on a real one.
#include "native/cases.hpp"
#include "native/fenced_buffer.hpp"
#include "native/iterator_cases.hpp"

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
    const int resident_blocks = tiles > most_tiles ? static_cast<int>(tiles) : 4;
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

} // namespace
} // namespace primtune::native::testing
