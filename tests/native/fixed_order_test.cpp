// Sums that round give the same bits however the blocks take turns.
#include "native/cases.hpp"
#include "native/scan_by_key/cases.hpp"

#include <gtest/gtest.h>

#include <set>
#include <source_location>

namespace primtune::native::testing {
namespace {

using Small = Policy<32, 4>;
constexpr unsigned many_tiles = 140;
constexpr unsigned many_items = (many_tiles * Small::tile) - 3;

std::vector<float> values_that_round() {
  std::mt19937 random(many_items); // NOLINT(bugprone-random-generator-seed,cert-msc51-cpp): every run needs the same
  std::vector<float> values(many_items);
  std::ranges::generate(values, [&] { return std::uniform_real_distribution<float>(0, 1)(random); });
  return values;
}

// `job_for` makes a job that writes to the array that it is given.
template <class JobFor> std::set<std::vector<float>> results_of(JobFor job_for) {
  std::set<std::vector<float>> results;
  for (const int resident_blocks : {1, 7, 70, 140}) {
    std::vector<float> out(many_items);
    auto job = job_for(out.data());
    using Shared = decltype(job)::template Shared<Small>;
    std::vector<Word> storage(std::size_t{many_tiles} * Small::entry_bytes / sizeof(Word));
    emulation::launch({many_tiles, Small::threads, resident_blocks, sizeof(Shared), results.size()}, [&](void* shared) {
      decltype(job)(job).template run<Small>(*static_cast<Shared*>(shared), storage.data());
    });
    results.insert(out);
  }
  return results;
}

struct TakenForExact : Sum, Exact {};

template <class Op> std::size_t different_scans() {
  const std::vector<float> values = values_that_round();
  return results_of([&](float* out) { return ArrayScan<float, Op>{values.data(), out, {}, {}, many_items}; }).size();
}

TEST(FixedOrder, GivesAScanOneResultWhereAnyOrderGivesSeveral) {
  EXPECT_EQ(different_scans<Sum>(), 1U);
  EXPECT_GT(different_scans<TakenForExact>(), 1U);
}

TEST(FixedOrder, GivesLongRunsOneResult) {
  const std::vector<float> values = values_that_round();
  std::vector<int> keys(many_items);
  std::fill(keys.begin() + 5000, keys.end(), 1);
  std::vector<int> unique(many_items);
  unsigned runs = 0;
  EXPECT_EQ(results_of([&](float* out) {
              return ArrayReduceByKey<int, float, Sum, unsigned, unsigned>{
                  keys.data(), unique.data(), values.data(), out, &runs, {}, {}, many_items};
            }).size(),
            1U);
  EXPECT_EQ(runs, 2U);
  EXPECT_EQ(
      results_of([&](float* out) {
        return ScanByKey<int, float, const int*, const float*, float*, BuiltIn<Equal>, BuiltIn<Sum>, FromFirstItem>{
            keys.data(), values.data(), out, {}, {}, {}, many_items};
      }).size(),
      1U);
}

// Any other grouping of its operands gives another value.
struct Mix {
  unsigned operator()(unsigned earlier, unsigned later) const { return std::rotl(earlier * 2654435761U, 7) + later; }
};

// As an operator is whose inlined copies round apart.
struct MixByPlace {
  unsigned operator()(unsigned earlier, unsigned later,
                      std::source_location at = std::source_location::current()) const {
    return Mix{}(earlier, later) + at.line();
  }
};

TEST(FixedOrder, MakesEachJoinAtOnePlaceInTheCodeWhoeverMakesIt) {
  constexpr unsigned tiles = 6 * warp_size;
  std::set<std::vector<unsigned>> results;
  for (const int resident_blocks : {1, 70, 6 * warp_size}) {
    std::vector<Word> storage(std::size_t{tiles} * Small::entry_bytes / sizeof(Word));
    std::vector<unsigned> prefixes(tiles);
    emulation::launch({tiles, warp_size, resident_blocks, chunk_bytes, 0}, [&](void* /*shared*/) {
      const FixedOrder<Small, unsigned, MixByPlace> order(storage.data());
      const auto tile = static_cast<int>(blockIdx.x);
      if (lane() == 0) {
        order.announce(tile, blockIdx.x);
      }
      MixByPlace mix;
      prefixes[blockIdx.x] = tile == 0 ? 0 : order.before(tile, blockIdx.x, lane() == 0, mix);
    });
    results.insert(prefixes);
  }
  EXPECT_EQ(results.size(), 1U);
}

TEST(FixedOrder, FoldsTheGroupsOneByOneFromWhicheverHasFinished) {
  using States = TileStates<unsigned, Small::entry_bytes>;
  constexpr int groups = 40;
  std::array<unsigned, groups> through{1};
  for (unsigned group = 1; group < groups; ++group) {
    through.at(group) = Mix{}(through.at(group - 1), group + 1);
  }
  for (int finished = groups - warp_size; finished < groups; ++finished) {
    std::vector<Word> storage(std::size_t{groups} * warp_size * Small::entry_bytes / sizeof(Word));
    unsigned found = 0;
    // At first no group within reach has finished, so the reader must wait for the second block.
    emulation::launch({2, warp_size, 2, chunk_bytes, 0}, [&](void* /*shared*/) {
      if (blockIdx.x == 0) {
        Mix mix;
        found = FixedOrder<Small, unsigned, Mix>(storage.data()).before(groups * warp_size, 0, false, mix);
      } else if (const States states(storage.data()); lane() == 0) {
        for (int group = 0; group < groups; ++group) {
          states.publish((group * warp_size) + warp_size - 1, States::own, static_cast<unsigned>(group) + 1);
        }
        states.publish((finished * warp_size) + warp_size - 1, States::inclusive,
                       through.at(static_cast<std::size_t>(finished)));
      }
    });
    EXPECT_EQ(found, through.back()) << finished;
  }
}

} // namespace
} // namespace primtune::native::testing
