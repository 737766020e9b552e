// The native segmented reduction on an emulated GPU. tests/gpu runs the same cases on a real one.
#include "native/fenced_buffer.hpp"
#include "native/segmented_reduce/cases.hpp"

#include <gtest/gtest.h>

#include <set>

namespace primtune::native::testing {
namespace {

template <class T> auto& slot_states() { return reduction::board_memory<Pieces<T>::count>.states; }

template <class T> bool board_is_clear() { return std::ranges::count(slot_states<T>(), 0) == reduction::board_slots; }

template <class Policy, class Job> using SharedOf = reduction::Shared<typename Policy::Kernel, Job>;

template <class Policy, class Job> void run_as(Job job, long long segments, unsigned long long launch, void* shared) {
  reduction::run_block(job, reduction::plan_for(segments, Policy::sharing, launch),
                       *static_cast<SharedOf<Policy, Job>*>(shared));
}

template <class Policy, class Job> emulation::Grid grid_for(long long segments, int resident, std::uint64_t seed) {
  const reduction::Plan plan = reduction::plan_for(segments, Policy::sharing, 0);
  return {static_cast<int>(plan.batches + plan.helpers), Policy::Kernel::threads, resident,
          sizeof(SharedOf<Policy, Job>), seed};
}

struct EmulatedSegments {
  template <class T> using Buffer = FencedBuffer<T>;

  static constexpr unsigned seeds = 16;
  static constexpr std::size_t most_items = 9000;

  template <class Policy, class Job> static void run(const Job& job, long long segments, std::uint64_t seed) {
    emulation::launch(grid_for<Policy, Job>(segments, 1 + static_cast<int>(seed % 7), seed),
                      [&](void* shared) { run_as<Policy>(job, segments, seed, shared); });
    EXPECT_TRUE(board_is_clear<typename Job::Total>());
  }
};

using Segmented = SegmentCases<EmulatedSegments>;

TEST(NativeSegmentedReduce, SumsSegmentsOfAnyLengthInAnyOrder) { EXPECT_EQ(Segmented::sums_of_every_width(), ""); }
TEST(NativeSegmentedReduce, FoldsShortSegmentsInOrderAsStockDoes) {
  EXPECT_EQ(Segmented::short_segments_in_order(), "");
}
TEST(NativeSegmentedReduce, CountsTheFirstExtremeFromItsSegmentsStart) {
  EXPECT_EQ(Segmented::places_of_the_least(), "");
}
TEST(NativeSegmentedReduce, GivesEachSegmentABlockWithoutBatches) { EXPECT_EQ(Segmented::a_block_for_each(), ""); }
TEST(NativeSegmentedReduce, HelpersWriteTheTotalsOfACrowdedBatch) { EXPECT_EQ(Segmented::crowded_batches(), ""); }
TEST(NativeSegmentedReduce, ReadsAndWritesEachPlaceOnceAndFoldsNothingElse) {
  EXPECT_EQ(Segmented::structs_through_iterators(), "");
}
TEST(NativeSegmentedReduce, SumsSegmentsOfOneSizeWithoutOffsets) { EXPECT_EQ(Segmented::segments_of_one_size(), ""); }

// Items whose sums round. They repeat at each multiple of `period`, and note which blocks read them.
struct Rounding {
  static inline std::set<unsigned> readers;

  long period;
  float scale = 1;
  long first = 0;

  Rounding operator+(long distance) const { return {period, scale, first + distance}; }
  float operator[](long distance) const {
    readers.insert(blockIdx.x);
    return scale / static_cast<float>(1 + ((first + distance) % period * 37 % 101));
  }
};

class HugeSegments : public ::testing::Test {
protected:
  using Few = Segmented::Few;
  using Job = reduction::Reduction<float, int, Rounding, float*, const int*, const int*, Sum, float>;

  void set_lengths(const std::vector<int>& lengths) {
    offsets_ = {0};
    std::partial_sum(lengths.begin(), lengths.end(), std::back_inserter(offsets_));
  }

  [[nodiscard]] long long count() const { return std::ssize(offsets_) - 1; }

  Job job_for(std::vector<float>& totals, Rounding items) const {
    totals.assign(offsets_.size() - 1, -1);
    return {offsets_.data(), offsets_.data() + 1, items, totals.data(), {}, 0};
  }

  template <class Policy = Few>
  std::vector<float> sums(int resident, std::uint64_t seed, const std::function<void()>& meanwhile = [] {}) const {
    std::vector<float> totals;
    const Job job = job_for(totals, {period_});
    Rounding::readers.clear();
    emulation::launch(grid_for<Policy, Job>(count(), resident, seed), [&](void* shared) {
      meanwhile();
      run_as<Policy>(job, count(), 1, shared);
    });
    return totals;
  }

  // Each has parts on offer.
  static void give_slots_to_another_launch() {
    std::ranges::fill(slot_states<float>(), reduction::SlotState::held_by(2).word - 5);
  }

  // As the last helper starts, when an owner has done some of its work alone.
  static void free_slots_late() {
    if (blockIdx.x == 4 && threadIdx.x == 0) {
      std::ranges::fill(slot_states<float>(), 0);
    }
  }

  long period_ = 1L << 30U;

private:
  std::vector<int> offsets_;
};

TEST_F(HugeSegments, GiveTheSameBitsWhoeverFoldsTheirParts) {
  set_lengths({9000, 5, 700, 1300});
  const std::vector<float> by_owners = sums(1, 0);
  EXPECT_EQ(Rounding::readers.size(), 2);
  EXPECT_NEAR(by_owners[0], 9000 * 5.1973 / 101, 1);
  for (unsigned seed = 0; seed < 3; ++seed) {
    EXPECT_EQ(sums(5, seed), by_owners);
    EXPECT_GT(Rounding::readers.size(), 2);
  }
  give_slots_to_another_launch();
  EXPECT_EQ(sums(5, 0), by_owners);
  EXPECT_EQ(Rounding::readers.size(), 2);
  EXPECT_EQ(std::ranges::count(slot_states<float>(), reduction::SlotState::held_by(2).word - 5),
            reduction::board_slots);
  EXPECT_EQ(sums(3, 0, free_slots_late), by_owners);
  EXPECT_TRUE(Rounding::readers.contains(4));
  EXPECT_TRUE(board_is_clear<float>());
}

TEST_F(HugeSegments, AreFoundAmongMoreSegmentsThanAHelperReads) {
  std::vector<int> lengths(2100);
  lengths[2090] = 70000; // more than the most parts hold at their least size
  set_lengths(lengths);
  const std::vector<float> totals = sums(8, 1);
  EXPECT_NEAR(totals[2090], 70000 * 5.1973 / 101, 1);
  EXPECT_EQ(std::ranges::count(totals, 0.0F), 2099);
  EXPECT_EQ(Rounding::readers.size(), 1 + Few::sharing.helpers);
}

TEST_F(HugeSegments, AreSharedOutWithoutBatchesToo) {
  set_lengths({9000, 5, 0, 1300});
  const std::vector<float> by_owners = sums<Segmented::Unbatched>(1, 0);
  EXPECT_EQ(Rounding::readers.size(), 3);
  EXPECT_NEAR(by_owners[0], 9000 * 5.1973 / 101, 1);
  EXPECT_EQ(sums<Segmented::Unbatched>(7, 1), by_owners);
  EXPECT_GT(Rounding::readers.size(), 3);
  EXPECT_TRUE(board_is_clear<float>());
}

TEST_F(HugeSegments, AndLongNeighboursAreSharedOutWithTheSameBits) {
  // They are all in the first batch, and none is huge.
  std::vector<int> lengths(200);
  std::iota(lengths.begin() + 20, lengths.begin() + 60, 4100);
  set_lengths(lengths);
  const std::vector<float> by_owner = sums<Segmented::Crowded>(1, 0);
  EXPECT_EQ(Rounding::readers.size(), 1);
  EXPECT_NEAR(by_owner[59], 4139 * 5.1973 / 101, 1);
  for (unsigned seed = 0; seed < 2; ++seed) {
    EXPECT_EQ(sums<Segmented::Crowded>(5, seed), by_owner);
    EXPECT_EQ(Rounding::readers.size(), 1 + Segmented::Crowded::sharing.helpers);
    EXPECT_TRUE(board_is_clear<float>());
  }
  give_slots_to_another_launch();
  EXPECT_EQ(sums<Segmented::Crowded>(5, 0), by_owner);
  EXPECT_EQ(Rounding::readers.size(), 1);
  EXPECT_EQ(sums<Segmented::Crowded>(3, 0, free_slots_late), by_owner);
  EXPECT_TRUE(Rounding::readers.contains(4));
  EXPECT_TRUE(board_is_clear<float>());
}

TEST_F(HugeSegments, OfTwoLaunchesShareTheBoardAndNoParts) {
  // The last two are offered whole.
  set_lengths({2000, 777, 300, 500});
  const std::vector<float> alone = sums(1, 0);
  for (unsigned seed = 0; seed < 4; ++seed) {
    std::array<std::vector<float>, 2> totals;
    const std::array jobs{job_for(totals[0], {period_, 1}), job_for(totals[1], {period_, -1})};
    // Each block is in one launch and then in the other.
    emulation::launch(grid_for<Few, Job>(count(), 5, seed), [&](void* shared) {
      for (const unsigned turn : {0U, 1U}) {
        const unsigned launch = (blockIdx.x + turn) % 2;
        run_as<Few>(jobs.at(launch), count(), launch, shared);
        __syncthreads();
      }
    });
    std::ranges::transform(totals[1], totals[1].begin(), std::negate());
    EXPECT_EQ(totals, (std::array{alone, alone}));
    EXPECT_TRUE(board_is_clear<float>());
  }
}

TEST_F(HugeSegments, AndAllOthersRoundAlikeWhateverTheirNeighboursAre) {
  for (const int length : {4, 7, 30, 200, 300, 2500}) {
    period_ = length + 3;
    set_lengths({length, 3, length, 1, 2, length, 3 + (4 * (length + 3)), length, 0, 3, length, 3, length, 3, length});
    const std::vector<float> totals = sums(3, 0);
    for (const std::size_t same : {2U, 5U, 7U, 10U, 12U, 14U}) {
      EXPECT_EQ(totals.at(same), totals.front()) << length;
    }
  }
}

TEST(NativeSegmentedPlan, GivesEverySegmentToOneBatchThatFitsItsBlock) {
  constexpr reduction::Sharing sharing{256, 4, 2048, 256, 8192};
  for (const long long segments : {1LL, 2048LL, 2049LL, 20000LL, 600000LL, 1LL << 31U, most_segments(sharing)}) {
    const reduction::Plan plan = reduction::plan_for(segments, sharing, 0);
    EXPECT_LE(plan.per_block, 1024);
    EXPECT_GE(plan.per_warp * 8, plan.per_block);
    EXPECT_EQ(plan.batches, ((segments - 1) / plan.per_block) + 1);
    EXPECT_LE(plan.batches + plan.helpers, std::numeric_limits<int>::max());
    EXPECT_LT(plan.warp_limit, plan.helped);
    EXPECT_LE(plan.helped, plan.huge);
  }
}

} // namespace
} // namespace primtune::native::testing
