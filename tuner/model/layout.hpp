// The buffers of a call.
#pragma once

#include "model/types/types.hpp"

#include <algorithm>

namespace primtune {

// Elements as they lie in memory, from some offset in a file.
struct DataFile {
  std::string path; // empty for none
  std::uint64_t offset = 0;
  std::uint64_t items = 0;
};

// How large a call is.
struct Counts {
  std::uint64_t items = 0;
  std::uint64_t segments = 0;
};

struct BufferLayout {
  // Offsets are an input too. A total is the one result of a whole input.
  enum class Role { input, item_output, run_output, run_count, offsets, segment_output, total };

  std::string name;
  Role role = Role::input;
  int element_bytes = 0;
  bool is_folded = false; // it holds the operator's operands or results
  // Where a user's type or operator is involved, or an element has padding. Otherwise it must have exactly the
  // reference's bytes.
  std::vector<Member> members;
  DataFile file; // that is timed in place of made-up input
  // With any other kind the call never touches the buffer, which holds what the reference reads or writes.
  IteratorKind iterator = IteratorKind::array;

  [[nodiscard]] bool is_input() const { return role == Role::input || role == Role::offsets; }
  [[nodiscard]] bool is_single() const { return role == Role::run_count || role == Role::total; }

  // The most that it may hold.
  [[nodiscard]] std::uint64_t elements(Counts counts) const {
    if (role == Role::offsets || role == Role::segment_output) {
      return counts.segments + (role == Role::offsets ? 1 : 0);
    }
    return is_single() ? 1 : counts.items;
  }
};

struct Layout {
  std::vector<BufferLayout> buffers; // the inputs first
  bool may_run_in_place = false;     // the last buffer may be the one before it
  std::uint64_t untuned_items = 0;   // up to this many, the library may launch a kernel that takes no row
  bool watches_stocks_waves = false; // as well as the challenger's
  // Where a user's type or operator is folded.
  double tolerance = 0;
  std::vector<unsigned char> initial_value;

  // The place of the first such buffer.
  [[nodiscard]] std::optional<std::size_t> find(BufferLayout::Role role) const {
    const auto found = std::ranges::find(buffers, role, &BufferLayout::role);
    return found == buffers.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - buffers.begin()));
  }

  [[nodiscard]] bool has_segments() const { return find(BufferLayout::Role::offsets).has_value(); }

  [[nodiscard]] std::uint64_t bytes_per_item(bool of_inputs) const {
    std::uint64_t bytes = 0;
    for (const BufferLayout& buffer : buffers) {
      if (!buffer.is_single() && buffer.is_input() == of_inputs) {
        bytes += static_cast<std::uint64_t>(buffer.element_bytes);
      }
    }
    return bytes;
  }
};

} // namespace primtune
