#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace primtune {

// What a compiler cannot tell apart: an item count and an input shape.
struct Cell {
  std::uint64_t items = 0;
  int max_run = 0; // runs hold 1 to max_run items; 0 for a primitive without keys
  int weight = 0;  // in the score; a cell of weight 0 is only watched for a slowdown
  int rounds = 0;  // samples wanted of each side

  [[nodiscard]] std::string name() const;

  bool operator==(const Cell&) const = default;
};

// How much measuring a policy gets.
enum class Effort { screen, race, confirm };

inline constexpr std::uint64_t full_size = std::uint64_t{1} << 28U;

// The default cells, none of them larger than `largest`, which is a power of two.
std::vector<Cell> default_cells(bool keyed, Effort effort, std::uint64_t largest);

// The largest size whose buffers fit in `free_bytes`, beside what checking needs. 0 if not even a small one does.
std::uint64_t largest_size_for(std::uint64_t free_bytes, std::uint64_t input_bytes_per_item,
                               std::uint64_t output_bytes_per_item, bool keyed);

// The large odd size at which a policy's output is checked.
std::uint64_t large_check_size(Effort effort, std::uint64_t largest);

} // namespace primtune
