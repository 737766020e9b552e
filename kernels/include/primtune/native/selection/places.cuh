// Items that cost nothing to make, as a counting iterator's do, are never staged. A warp lists the places of the marked
// ones, a step at a time, so that its lanes can write them side by side.
#pragma once

#include "../runs.cuh"
#include "column.cuh"

namespace primtune::native::selection {

// It holds only for items of two bytes or more, so that a list never takes more memory than staging would.
template <class Iterator, class = void> inline constexpr bool is_made_of_places = false;

template <class T, class Tile> class PlaceList {
public:
  // `from[start]` is the step's first item. It returns how many it wrote. The whole warp calls it.
  template <class From, class To>
  PRIMTUNE_DEVICE int write(From& from, long start, unsigned marks, To& to, long first) {
    const int count = count_in_warp(marks);
    if (count > 0) {
      list_.add(0, marks, lane() * Tile::items);
      __syncwarp();
      for (int i = lane(); i < count; i += warp_size) {
        T item = from[start + list_[i]];
        selection::write_at(to, first + i, item, 0);
      }
      __syncwarp();
    }
    return count;
  }

private:
  MarkList<Tile> list_;
};

} // namespace primtune::native::selection
