// Items that cost nothing to make, as a counting iterator's do, are never staged. A warp lists the places of the marked
// ones, so that its lanes can write them side by side.
#pragma once

#include "../runs.cuh"
#include "column.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
namespace primtune::native::selection {

// It holds only for items of two bytes or more, so that a list never takes more memory than staging would.
template <class Iterator, class = void> inline constexpr bool is_made_of_places = false;

// The list has room for one step. The whole warp calls its functions, with the marks of each step and their number.
template <class T, class Tile> class PlaceList {
  using Marks = unsigned[Tile::steps];
  static constexpr int per_step = MarkList<Tile>::capacity;

public:
  // If they fit, all steps are listed while the tile waits for its prefix.
  PRIMTUNE_DEVICE void prepare(const Marks& marks, int count) {
    if (count > 0 && count <= per_step) {
      int listed = 0;
#pragma unroll
      for (int step = 0; step < Tile::steps; ++step) {
        listed += add(listed, marks, step);
      }
    }
  }

  // `from[start]` is the share's first item. The warp must meet at a barrier between preparing and this.
  template <class From, class To>
  PRIMTUNE_DEVICE void write(From& from, long start, [[maybe_unused]] const Marks& marks, int count, To& to,
                             long first) {
    const auto write_listed = [&](int listed) {
      selection::write_in_rounds(first, listed, [&](int i) {
        T item = from[start + list_[i]];
        selection::write_at(to, first + i, item, 0);
      });
      first += listed;
    };
    if constexpr (Tile::steps > 1) {
      if (count > per_step) {
#pragma unroll
        for (int step = 0; step < Tile::steps; ++step) {
          const int listed = add(0, marks, step);
          __syncwarp();
          write_listed(listed);
          __syncwarp();
        }
        return;
      }
    }
    write_listed(count);
  }

private:
  // It returns how many it added.
  PRIMTUNE_DEVICE int add(int listed, const Marks& marks, int step) {
    list_.add(listed, marks[step], (step * per_step) + (lane() * Tile::items));
    return count_in_warp(marks[step]);
  }

  MarkList<Tile> list_;
};

} // namespace primtune::native::selection
// NOLINTEND(modernize-avoid-c-arrays)
