// With a user's operator, nobody knows in advance which inputs would show a fault.
#pragma once

#include "measure/worker/workspace.hpp"

namespace primtune {

// What the check would make of leaving out one tile, for each of many.
struct Sensitivity {
  int tiles = 0;
  int caught = 0;
  int tolerated = 0; // the result changes, but within the tolerance

  // Under an operator such as max, most tiles change nothing, and leaving those out is no fault.
  [[nodiscard]] bool is_enough() const { return 20 * caught >= tiles && caught > tolerated; }
};

// `with` and `without` hold the running total after each tile.
Sensitivity judge_dropped_tiles(const BufferLayout& values, double tolerance, std::span<const unsigned char> with,
                                std::span<const unsigned char> without);

// The first recipe, or the user's own values, under which the check catches a dropped tile. Throws if there is none.
Recipe choose_recipe(Workspace& workspace, Job job);

} // namespace primtune
