// How the look-back adds up the items that tiles have kept.
#pragma once

#include "../items.cuh"

namespace primtune::native {

struct AddCounts : Exact {
  template <class Offset> PRIMTUNE_DEVICE Offset operator()(Offset earlier, Offset later) const {
    return earlier + later;
  }
};

template <> struct AcrossLanes<AddCounts> {
  template <int MostLanes, class Offset> static PRIMTUNE_DEVICE Offset scan(Offset count, AddCounts join, int lanes) {
    return scan_lanes<MostLanes>(count, join, lanes);
  }

  // Only the last lane may have the count of more than a tile.
  template <class Offset> static PRIMTUNE_DEVICE Offset fold(Offset count, AddCounts /*join*/, int lanes) {
    const unsigned within_tiles = sum_of_lanes(lane() + 1 < lanes ? static_cast<unsigned>(count) : 0);
    return from_lane(count, lanes - 1) + within_tiles;
  }
};

} // namespace primtune::native
