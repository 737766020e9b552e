// Which parts of a call's arrays are looked at, and the lengths or the share of kept items that they show.
#pragma once

#include "record/injected/protocol.hpp"

#include <span>

namespace primtune::injected {

// Of an array, in elements.
struct Window {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

// The whole array if there is room for it. Otherwise a few parts, from its very start to its very end.
std::vector<Window> windows_of(std::uint64_t elements, std::uint64_t room);

// `copy` holds the windows one after the other.
Lengths lengths_of_runs(std::span<const std::byte> copy, std::size_t key_bytes, const std::vector<Window>& windows);

Lengths share_of_flags(std::span<const std::byte> copy, std::size_t flag_bytes);

// `copy` holds the count that a call of so many items wrote.
Lengths share_of_count(std::span<const std::byte> copy, std::uint64_t items);

// `copy` holds the windows of where the segments begin, and then those of where they end.
// Segments that are `adjacent` each begin where the last one ends, which gives the call's exact size.
Lengths lengths_of_segments(std::span<const std::byte> copy, std::size_t offset_bytes, std::uint64_t segments,
                            bool adjacent);

} // namespace primtune::injected
