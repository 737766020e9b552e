// The native selection on an emulated GPU. tests/gpu runs the same cases on a real one.
#include "native/fenced_buffer.hpp"
#include "native/selection/cases.hpp"

#include <gtest/gtest.h>

namespace primtune::native::testing {
namespace {

struct SelectingGpu {
  template <class T> using Buffer = FencedBuffer<T>;

  static constexpr unsigned seeds = 20;
  static constexpr std::size_t most_tiles = 6;

  // With few blocks resident, earlier tiles have written before later ones read.
  template <class Policy, class Job> static void run(const Job& job, std::uint64_t seed) {
    using Shared = Job::template Shared<Policy>;
    const std::size_t tiles = tiles_for(job.items, Policy::tile);
    const Buffer<Word> storage(std::vector<Word>(tiles * Policy::entry_bytes / sizeof(Word)), 1);
    const auto resident_blocks =
        static_cast<int>(tiles > most_tiles ? std::min<std::size_t>(tiles, 81) : 1 + (seed % 4));
    emulation::launch(
        {static_cast<int>(tiles), Policy::threads, resident_blocks, sizeof(Shared), seed},
        [&](void* shared) { Job(job).template run<Policy>(*static_cast<Shared*>(shared), storage.data()); });
  }
};

using Selections = SelectionCases<SelectingGpu>;

TEST(NativeSelection, KeepsTheFirstOfEachRunAlsoInPlace) { EXPECT_EQ(Selections::uniques(), ""); }
TEST(NativeSelection, KeepsAValueWithItsKeyAlsoInPlace) { EXPECT_EQ(Selections::uniques_by_key(), ""); }
TEST(NativeSelection, KeepsWhatAPredicateAccepts) { EXPECT_EQ(Selections::predicates(), ""); }
TEST(NativeSelection, KeepsWhatItsFlagsSay) { EXPECT_EQ(Selections::flags(), ""); }
TEST(NativeSelection, ReadsEachFlagOnceAndListsThePlacesOfTheSetOnes) { EXPECT_EQ(Selections::places_of_flags(), ""); }
TEST(NativeSelection, MissesNoKeptItemWhereItSkipsTheOthers) { EXPECT_EQ(Selections::skipped_items(), ""); }
TEST(NativeSelection, CallsAFunctionOnceForEachItemOrPair) { EXPECT_EQ(Selections::counted_calls(), ""); }
TEST(NativeSelection, ReadsWithinTheInputAndWritesEachOutputOnce) { EXPECT_EQ(Selections::iterators(), ""); }

} // namespace
} // namespace primtune::native::testing
