#include "model/arch.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace primtune {
namespace {

constexpr std::array known_architectures{70, 72, 75, 80, 86, 87, 88, 89, 90, 100, 101, 103, 110, 120, 121};

Strings architecture_names() {
  Strings names;
  for (const int number : known_architectures) {
    names.push_back(Arch{number}.name());
  }
  return names;
}

// `number` is what the text has in the place of the 90 in sm_90, if that is a number.
std::optional<std::string> likely_architecture(const std::string& text, std::optional<std::int64_t> number) {
  static const std::map<std::string, int> cards{{"v100", 70},  {"t4", 75},     {"a30", 80},   {"a100", 80},
                                                {"a10", 86},   {"a40", 86},    {"l4", 89},    {"l40", 89},
                                                {"l40s", 89},  {"h100", 90},   {"h200", 90},  {"gh200", 90},
                                                {"b200", 100}, {"gb200", 100}, {"b300", 103}, {"gb300", 103}};
  if (cards.contains(text)) {
    return Arch{cards.at(text)}.name();
  }
  // A larger number is a card's, like 4090.
  if (number && *number >= 0 && *number < 200) {
    return Arch{std::ranges::min(known_architectures, {}, [&](int known) { return std::abs(known - *number); })}.name();
  }
  if (text.starts_with('s') || text.starts_with("compute")) {
    return nearest(text, architecture_names());
  }
  return std::nullopt;
}

} // namespace

std::string Arch::name() const { return fmt::format("sm_{}", number); }

Arch parse_arch(std::string_view text) {
  std::string digits = lower(trim(text));
  for (const std::string_view prefix : {"sm_", "sm"}) {
    if (digits.starts_with(prefix)) {
      digits.erase(0, prefix.size());
      break;
    }
  }
  if (digits.ends_with('a') || digits.ends_with('f')) {
    digits.pop_back();
  }
  if (digits.size() >= 3 && digits[digits.size() - 2] == '.') {
    digits.erase(digits.size() - 2, 1);
  }
  const auto number = parse_integer(digits);
  if (number && std::ranges::count(known_architectures, *number) != 0) {
    return {static_cast<int>(*number)};
  }
  const std::optional<std::string> likely = likely_architecture(lower(trim(text)), number);
  throw bad_input("unknown architecture '{}'{} It is the compute capability, as `primtune doctor` shows, and not the "
                  "card's name. Known: {}",
                  printable(text), likely ? "; did you mean " + *likely + "?" : ".", join(architecture_names(), ", "));
}

std::string LibraryVersion::name() const { return fmt::format("{}.{}.{}", major, minor, patch); }

LibraryVersion parse_library_version(std::string_view text) {
  std::vector<int> numbers;
  const Strings parts = split(text, '.');
  for (const std::string& part : parts) {
    if (const auto number = parse_integer(part); number && *number >= 0 && *number < 100) {
      numbers.push_back(static_cast<int>(*number));
    }
  }
  if (parts.size() != 3 || numbers.size() != 3) {
    throw bad_input("'{}' is not a version such as 3.0.1", printable(text));
  }
  return {numbers[0], numbers[1], numbers[2]};
}

int parse_series(const std::string& text) {
  return parse_library_version(std::ranges::count(text, '.') == 1 ? text + ".0" : text).series();
}

std::string series_name(int series) { return fmt::format("{}.{}", series / 100, series % 100); }

} // namespace primtune
