#include "record/injected/samples.hpp"

#include <cstring>

namespace primtune::injected {
namespace {

void add_whole(Lengths& lengths, std::uint64_t length) {
  ++lengths.whole;
  lengths.whole_items += length;
  lengths.empty += length == 0 ? 1 : 0;
  lengths.longest = std::max(lengths.longest, length);
  lengths.squares += static_cast<double>(length) * static_cast<double>(length);
}

} // namespace

std::vector<Window> windows_of(std::uint64_t elements, std::uint64_t room) {
  constexpr std::uint64_t parts = 4;
  if (elements <= room) {
    return {{0, elements}};
  }
  const std::uint64_t each = room / parts;
  std::vector<Window> windows;
  windows.reserve(parts);
  for (std::uint64_t part = 0; part < parts; ++part) {
    windows.push_back({(elements - each) * part / (parts - 1), each});
  }
  return windows;
}

Lengths lengths_of_runs(std::span<const std::byte> copy, std::size_t key_bytes, const std::vector<Window>& windows) {
  Lengths lengths{.samples = 1};
  const std::byte* key = copy.data();
  for (const Window& window : windows) {
    bool saw_its_start = window.first == 0;
    std::uint64_t length = 0;
    for (std::uint64_t i = 1; i <= window.count; ++i, key += key_bytes) {
      ++length;
      if (i == window.count ? &window == &windows.back() : std::memcmp(key, key + key_bytes, key_bytes) != 0) {
        ++lengths.ends;
        if (saw_its_start) {
          add_whole(lengths, length);
        }
        saw_its_start = true;
        length = 0;
      }
    }
    lengths.items += window.count;
  }
  return lengths;
}

Lengths share_of_flags(std::span<const std::byte> copy, std::size_t flag_bytes) {
  Lengths lengths{.samples = 1, .items = copy.size() / flag_bytes};
  for (std::size_t at = 0; at < copy.size(); at += flag_bytes) {
    const std::span<const std::byte> flag = copy.subspan(at, flag_bytes);
    lengths.ends += std::ranges::count(flag, std::byte{0}) == std::ssize(flag) ? 0U : 1U;
  }
  return lengths;
}

Lengths share_of_count(std::span<const std::byte> copy, std::uint64_t items) {
  std::uint64_t kept = 0;
  std::memcpy(&kept, copy.data(), std::min(copy.size(), sizeof kept));
  // The last part of a call that was split gives the count of all its parts.
  return kept <= items ? Lengths{.samples = 1, .items = items, .ends = kept} : Lengths{};
}

Lengths lengths_of_segments(std::span<const std::byte> copy, std::size_t offset_bytes, std::uint64_t segments,
                            bool adjacent) {
  // No array is this long, and offsets that say so were not yet written.
  constexpr std::uint64_t most_items = std::uint64_t{1} << 40U;
  const std::size_t seen = copy.size() / offset_bytes / 2;
  const auto distance = [&](std::size_t from_segment, std::size_t to_segment) {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::memcpy(&begin, &copy[from_segment * offset_bytes], offset_bytes);
    std::memcpy(&end, &copy[(seen + to_segment) * offset_bytes], offset_bytes);
    return end > begin ? end - begin : 0;
  };
  Lengths lengths{.samples = 1, .ends = seen};
  for (std::size_t segment = 0; segment < seen; ++segment) {
    add_whole(lengths, distance(segment, segment));
  }
  lengths.items = lengths.whole_items;
  const double call_items =
      adjacent ? static_cast<double>(distance(0, seen - 1))
               : static_cast<double>(lengths.items) * static_cast<double>(segments) / static_cast<double>(seen);
  if (lengths.longest > most_items || lengths.items > most_items || call_items > static_cast<double>(most_items)) {
    return {};
  }
  lengths.call_items = static_cast<std::uint64_t>(call_items);
  return lengths;
}

} // namespace primtune::injected
