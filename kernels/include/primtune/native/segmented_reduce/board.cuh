// Where a block offers work to the helpers of its launch: the parts of a huge segment, or a list of whole ones.
//
// Temporary storage may hold anything, and clearing it would take a second launch. So the board is a variable of the
// module, which starts as zeros and which every launch leaves so. Launches that run at once share it. Help is only ever
// an offer: an owner that finds no slot goes on alone, and it waits only for helpers that are at work.
#pragma once

#include "../warp.cuh"
#include "hardware.cuh"
#include "plan.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
namespace primtune::native::reduction {

inline constexpr int board_slots = warp_size;
inline constexpr int no_slot = -1;
// In the place of an offer's length. Its `first` is then the number of a segment, from which its list counts.
inline constexpr unsigned whole_segments = 0;

// A slot's state is one word: the launch that holds it, the blocks that are in it, and a count of tickets that ends at
// `most_parts`. It is 0 when free. Either count has room for all the blocks that a GPU runs at once.
struct SlotState {
  static constexpr unsigned count_bits = 14;
  static constexpr unsigned long long ticket = 1;
  static constexpr unsigned long long visitor = ticket << count_bits;

  unsigned long long word;

  // With only its owner in it, and nothing on offer. No launch's bits are those of a free slot.
  static PRIMTUNE_DEVICE SlotState held_by(unsigned long long launch) {
    return {(((2 * launch) + 1) << (2 * count_bits)) + visitor + most_parts};
  }

  [[nodiscard]] PRIMTUNE_DEVICE bool is_of(unsigned long long launch) const {
    return visitors() > 0 && (word ^ held_by(launch).word) >> (2 * count_bits) == 0;
  }
  [[nodiscard]] PRIMTUNE_DEVICE int visitors() const { return static_cast<int>(word / visitor % visitor); }
  // It is negative once tickets have been asked for in vain.
  [[nodiscard]] PRIMTUNE_DEVICE int parts_left() const { return most_parts - static_cast<int>(word % visitor); }
};

template <int Words> struct BoardMemory {
  unsigned long long states[board_slots];
  long firsts[board_slots];
  unsigned long long lengths[board_slots];
  unsigned totals[board_slots][Words][most_parts];
};

template <int Words> __device__ BoardMemory<Words> board_memory;

// A launch's view of the board. A whole warp calls claim() and join(), and one thread calls the others.
template <class T> class Board {
public:
  explicit PRIMTUNE_DEVICE Board(unsigned long long launch) : launch_(launch) {}

  // A few slots are kept for the segments that would take longest alone.
  [[nodiscard]] PRIMTUNE_DEVICE int claim(int parts, bool has_tried) const {
    constexpr int for_any = 24;
    const auto usual = static_cast<int>(blockIdx.x % for_any);
    if (!has_tried && try_to_claim(usual)) {
      return usual;
    }
    const unsigned free = __ballot_sync(all_lanes, state(lane()).word == 0 && (lane() < for_any || parts >= 128));
    const unsigned later = free & (all_lanes << static_cast<unsigned>(usual));
    const int slot = __ffs(static_cast<int>(later != 0 ? later : free)) - 1;
    return free != 0 && try_to_claim(slot) ? slot : no_slot;
  }

  // Offers the last so many parts of a segment, or so many segments of a list.
  PRIMTUNE_DEVICE void offer(int slot, long first, unsigned long long length, int parts) const {
    fence();
    memory().firsts[slot] = first;
    memory().lengths[slot] = length;
    fence();
    add(slot, 0 - static_cast<unsigned long long>(parts));
  }

  // How many parts there were left, with the one that is now the caller's. It must be in the slot, and have seen some.
  [[nodiscard]] PRIMTUNE_DEVICE int take_part(int slot) const { return add(slot, SlotState::ticket).parts_left(); }

  // Once no part is left. After it, every total can be read, and the slot can take another offer.
  PRIMTUNE_DEVICE void wait_for_helpers(int slot) const {
    SlotState now = state(slot);
    while (now.visitors() > 1) {
      sleep_for(pause_ns);
      now = state(slot);
    }
    fence();
    add(slot, static_cast<unsigned long long>(static_cast<long long>(now.parts_left())));
  }

  PRIMTUNE_DEVICE void release(int slot) const {
    fence();
    add(slot, 0 - SlotState::held_by(launch_).word);
  }

  // Enters a slot that has parts on offer. It gives up when the launch holds none, but not before it has taken
  // `patience` looks, since an owner may have only just started.
  [[nodiscard]] PRIMTUNE_DEVICE int join(int& patience) const {
    while (true) {
      const SlotState seen = state(lane());
      const bool is_ours = seen.is_of(launch_);
      const unsigned through = sum_through_lane(is_ours ? static_cast<unsigned>(max(seen.parts_left(), 0)) : 0);
      patience -= patience > 0 ? 1 : 0;
      if (const unsigned all = from_lane(through, warp_size - 1); all > 0) {
        // Each aims at another part, so few come too late, and the first slots are soon free for other segments.
        const int slot =
            __ffs(static_cast<int>(__ballot_sync(all_lanes, through > (gridDim.x - blockIdx.x) % all))) - 1;
        if (__ballot_sync(all_lanes, lane() == 0 && enter(slot)) != 0) {
          return slot;
        }
      } else if (__ballot_sync(all_lanes, is_ours) == 0 && patience == 0) {
        return no_slot;
      } else {
        sleep_for(pause_ns);
      }
    }
  }

  PRIMTUNE_DEVICE void leave(int slot) const {
    fence();
    add(slot, 0 - SlotState::visitor);
  }

  [[nodiscard]] PRIMTUNE_DEVICE long first(int slot) const { return memory().firsts[slot]; }
  [[nodiscard]] PRIMTUNE_DEVICE unsigned long long length(int slot) const { return memory().lengths[slot]; }

  // A list lies where an offer of parts has its totals.
  PRIMTUNE_DEVICE void list(int slot, int entry, int segment) const {
    memory().totals[slot][0][entry] = static_cast<unsigned>(segment);
  }
  [[nodiscard]] PRIMTUNE_DEVICE unsigned listed(int slot, int entry) const { return memory().totals[slot][0][entry]; }

  PRIMTUNE_DEVICE void set_total(int slot, int part, const T& total) const {
    const auto pieces = Pieces<T>::of(total);
    for (int i = 0; i < words; ++i) {
      memory().totals[slot][i][part] = pieces.words[i];
    }
  }

  [[nodiscard]] PRIMTUNE_DEVICE T total(int slot, int part) const {
    Pieces<T> pieces;
    for (int i = 0; i < words; ++i) {
      pieces.words[i] = memory().totals[slot][i][part];
    }
    return pieces.value();
  }

private:
  static constexpr int words = Pieces<T>::count;
  static constexpr unsigned pause_ns = 100;

  // Other multiprocessors write it, so the L1 cache must not answer.
  static PRIMTUNE_DEVICE volatile BoardMemory<words>& memory() { return board_memory<words>; }

  static PRIMTUNE_DEVICE SlotState state(int slot) {
    SlotState now{};
    load_word(board_memory<words>.states + slot, now.word);
    return now;
  }

  static PRIMTUNE_DEVICE SlotState add(int slot, unsigned long long amount) {
    return {add_to_word(board_memory<words>.states + slot, amount)};
  }

  [[nodiscard]] PRIMTUNE_DEVICE bool try_to_claim(int slot) const {
    const unsigned long long held = SlotState::held_by(launch_).word;
    return __ballot_sync(all_lanes, lane() == 0 && set_word_if_zero(board_memory<words>.states + slot, held) == 0) != 0;
  }

  // The slot may have changed hands since it was seen. With a visitor in it, its offer stands.
  [[nodiscard]] PRIMTUNE_DEVICE bool enter(int slot) const {
    if (const SlotState found = add(slot, SlotState::visitor); found.is_of(launch_) && found.parts_left() > 0) {
      fence();
      return true;
    }
    add(slot, 0 - SlotState::visitor);
    return false;
  }

  unsigned long long launch_;
};

} // namespace primtune::native::reduction
// NOLINTEND(modernize-avoid-c-arrays)
