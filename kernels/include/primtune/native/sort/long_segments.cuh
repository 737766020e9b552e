// The kernel that sorts the listed segments. Blocks draw numbered tickets: one for each medium segment, and then one
// for each stage of each tile. A block waits only for lower tickets, which running blocks hold, so any number of blocks
// may be resident. One launch thus makes all passes, and ends at once if the lists are empty.
#pragma once

#include "block_sort.cuh"
#include "policy.cuh"
#include "tile_passes.cuh"

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::native::sort {

template <class Policy, class Pairs> class LongSegments {
  enum Stage : int { none = -2, whole_segment = -1, counting = 0 }; // and then the passes

  struct Task {
    Tile tile;
    unsigned number;
    int stage;
  };

  struct Listed {
    unsigned medium;
    unsigned tiles;
  };

public:
  struct Shared {
    Task task;
    Listed listed;
    union {
      typename BlockSort<Policy, Pairs>::Shared whole;
      typename TilePasses<Policy, Pairs>::Shared tile;
    };
  };

  static PRIMTUNE_DEVICE void run(Shared& shared, const Call& call) {
    wait_for_previous_kernel();
    if (threadIdx.x == 0) {
      const Counters& counters = *call.lists.counters;
      shared.listed = {min(counters.medium_segments, call.lists.most_medium), counters.tiles};
    }
    for (;;) {
      if (threadIdx.x == 0) {
        shared.task = next_task(call, shared.listed);
      }
      __syncthreads();
      const Task task = shared.task;
      if (task.stage == none) {
        return;
      }
      if (task.stage == whole_segment) {
        BlockSort<Policy, Pairs>::sort(shared.whole, call, task.tile.segment);
      } else if (const TilePasses<Policy, Pairs> tile(call, task.tile, task.number); task.stage == counting) {
        tile.count(shared.tile);
      } else {
        tile.scatter(shared.tile.scattering, task.stage - 1);
      }
      __syncthreads();
      // Another warp than the first does it, which meanwhile draws the next ticket.
      if (threadIdx.x == warp_size && task.stage != whole_segment) {
        fence();
        atomicAdd(call.lists.finished + task.tile.long_segment, 1U);
      }
    }
  }

private:
  // It returns once the task may start.
  static PRIMTUNE_DEVICE Task next_task(const Call& call, Listed listed) {
    const Lists& lists = call.lists;
    const auto [medium, tiles] = listed;
    const unsigned tickets = medium + (tiles * static_cast<unsigned>(1 + passes_for(call.end_bit - call.begin_bit)));
    const unsigned ticket = blockIdx.x < tickets ? atomicAdd(&lists.counters->tickets, 1U) : tickets;
    if (ticket >= tickets) {
      return {{}, 0, none};
    }
    if (ticket < medium) {
      return {{lists.medium[ticket], 0, 0}, 0, whole_segment};
    }
    const unsigned stage = (ticket - medium) / tiles;
    const unsigned number = (ticket - medium) % tiles;
    const Tile tile = lists.tiles[number];
    if (stage != counting) {
      const auto of_segment = static_cast<unsigned>(((tile.segment.length - 1) / Policy::tile) + 1);
      while (read_posted(lists.finished + tile.long_segment) < stage * of_segment) {
        sleep_for(100);
      }
      fence();
    }
    return {tile, number, static_cast<int>(stage)};
  }
};

} // namespace primtune::native::sort
// NOLINTEND(readability-redundant-typename)
