#include "kernels/include/primtune/native/cache_room.hpp"

#include <gtest/gtest.h>

namespace primtune::testing {
namespace {

TEST(CacheRoom, ResidentBlocksLeaveTheCacheItsShareWhateverTheyNeed) {
  for (int threads = 32; threads <= 1024; threads += 32) {
    for (int needed = 16; needed <= 48 * 1024; needed += 16) {
      const int padded = native::padded_for_the_cache(threads, needed);
      const int blocks = std::min({32, 2048 / threads, 228 * 1024 / (padded + 1024)});
      ASSERT_TRUE(needed <= padded && padded <= 48 * 1024 && blocks * (padded + 1024) <= 196 * 1024)
          << threads << " threads need " << needed << " bytes, and get " << padded;
    }
  }
}

TEST(CacheRoom, BlocksThatLeaveItAlreadyAreNotPadded) {
  EXPECT_EQ(native::padded_for_the_cache(256, 20 * 1024), 20 * 1024);
  EXPECT_EQ(native::padded_for_the_cache(256, 46 * 1024), 46 * 1024);
}

} // namespace
} // namespace primtune::testing
