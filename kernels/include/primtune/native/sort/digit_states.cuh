// What the tiles of a long segment tell each other about a digit: how many items have it in one tile, or where the
// next tile's go. A state is one word, so a reader needs no fence.
#pragma once

#include "instructions.cuh"
#include "plan.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
namespace primtune::native::sort {

// A pass leaves only ends behind, and those carry its parity, so the next pass can use the same words.
class DigitStates {
public:
  static constexpr unsigned above_any_count = 1U << 16U;

  PRIMTUNE_DEVICE DigitStates(const Lists& lists, int pass)
      : states_(lists.states + threadIdx.x), parity_(static_cast<unsigned>(pass) << 31U) {}

  PRIMTUNE_DEVICE void post_count(unsigned tile, unsigned count) const { post(at(tile), count); }
  PRIMTUNE_DEVICE void post_end(unsigned tile, unsigned end) const { post(at(tile), parity_ + above_any_count + end); }

  // Where the tile's items of this digit go. The segment's first tile posts no count, so the search stops there.
  PRIMTUNE_DEVICE unsigned look_back(unsigned tile, unsigned first_tile) const {
    constexpr unsigned at_once = 4;
    unsigned start = 0;
    for (;;) {
      unsigned states[at_once];
#pragma unroll
      for (unsigned i = 0; i < at_once; ++i) {
        states[i] = read_posted(at(tile - min(i + 1, tile - first_tile)));
      }
#pragma unroll
      for (const unsigned state : states) {
        if (state < above_any_count) {
          start += state;
          --tile;
        } else if ((state ^ parity_) >> 31U == 0) {
          return start + (state - parity_ - above_any_count);
        } else {
          break;
        }
      }
    }
  }

private:
  static_assert(most_items + (2ULL * above_any_count) < 1ULL << 31U);

  PRIMTUNE_DEVICE unsigned* at(unsigned tile) const { return states_ + (1ULL * tile * digit_values); }

  unsigned* states_;
  unsigned parity_;
};

} // namespace primtune::native::sort
// NOLINTEND(modernize-avoid-c-arrays)
