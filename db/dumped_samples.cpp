#include "db/dumped_samples.hpp"

#include <charconv>

namespace primtune {
namespace {

// Each function consumes what it reads, and returns whether it was there.
class DumpReader {
public:
  explicit DumpReader(std::string_view text) : rest_(text) {}

  template <class Item> bool read(std::vector<Item>& items) {
    if (!skip("[")) {
      return false;
    }
    while (!skip("]")) {
      if ((!items.empty() && !skip(",")) || !read(items.emplace_back())) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

private:
  bool skip(std::string_view expected) {
    if (!rest_.starts_with(expected)) {
      return false;
    }
    rest_.remove_prefix(expected.size());
    return true;
  }

  bool read(std::integral auto& number) {
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    const auto length = static_cast<std::size_t>(end - rest_.data());
    // JSON has no leading zeros.
    if (error != std::errc{} || rest_.front() == '-' || (rest_.front() == '0' && length > 1)) {
      return false;
    }
    rest_.remove_prefix(length);
    return true;
  }

  bool read(Cell& cell) {
    return skip(R"({"items":)") && read(cell.items) && skip(R"(,"max_run":)") && read(cell.max_run) &&
           skip(R"(,"rounds":)") && read(cell.rounds) && skip(R"(,"weight":)") && read(cell.weight) && skip("}");
  }

  bool read(CellSamples& samples) {
    return skip(R"({"baseline":)") && read(samples.baseline) && skip(R"(,"bytes":)") && read(samples.bytes) &&
           skip(R"(,"cell":)") && read(samples.cell) && skip(R"(,"challenger":)") && read(samples.challenger) &&
           skip("}");
  }

  std::string_view rest_;
};

} // namespace

std::optional<Samples> read_as_dumped(std::string_view text) {
  DumpReader reader(text);
  Samples samples;
  if (reader.read(samples) && reader.is_at_end()) {
    return samples;
  }
  return std::nullopt;
}

} // namespace primtune
