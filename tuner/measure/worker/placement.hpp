#pragma once

#include "model/launch_plan.hpp"

#include <cstddef>

namespace primtune {

inline constexpr std::uint64_t guard_bytes = 4096;

// Where a call's buffers lie in one block of memory, each between guard zones of its own.
class Placement {
public:
  enum class Part { inputs, outputs, all };

  Placement(const Layout& layout, Counts counts, Part part = Part::all) {
    for (std::size_t i = 0; i < layout.buffers.size(); ++i) {
      const BufferLayout& buffer = layout.buffers[i];
      if (part == Part::all || (part == Part::inputs) == buffer.is_input()) {
        element_bytes_.at(i) = static_cast<std::uint64_t>(buffer.element_bytes);
        bytes_.at(i) = element_bytes_.at(i) * buffer.elements(counts);
        offsets_.at(i) = total_ + guard_bytes;
        total_ += aligned(bytes_.at(i) + element_bytes_.at(i)) + (2 * guard_bytes);
      }
    }
  }

  [[nodiscard]] std::uint64_t total_bytes() const { return total_; }
  [[nodiscard]] std::uint64_t bytes(std::size_t buffer) const { return bytes_.at(buffer); }

  // Sets this part's pointers, each `shift` elements (0 or 1) past its aligned place.
  void point(Buffers& buffers, std::byte* block, std::uint64_t shift = 0) const {
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      if (element_bytes_.at(i) != 0) {
        buffers.at(i) = block + offsets_.at(i) + (shift * element_bytes_.at(i));
      }
    }
  }

private:
  using PerBuffer = std::array<std::uint64_t, max_buffers>;

  PerBuffer element_bytes_{};
  PerBuffer bytes_{};
  PerBuffer offsets_{};
  std::uint64_t total_ = 0;
};

} // namespace primtune
