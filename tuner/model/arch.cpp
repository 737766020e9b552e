#include "model/arch.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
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
  static const std::map<std::string, int> amd_cards{{"mi50", 0x906},   {"mi100", 0x908},  {"mi210", 0x90a},
                                                    {"mi250", 0x90a},  {"mi250x", 0x90a}, {"mi300", 0x942},
                                                    {"mi300a", 0x942}, {"mi300x", 0x942}, {"mi325x", 0x942}};
  if (amd_cards.contains(text)) {
    return Arch{amd_cards.at(text), Vendor::amd}.name();
  }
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

Arch parse_amd_arch(const std::string& text) {
  const std::string digits = text.substr(3, text.find(':') - 3);
  int number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
  // All but the last two digits are the generation, in decimal, which has yet to reach 20.
  const bool has_generation = (number >= 0x100 && number < 0xa00) || (number >= 0x1000 && number < 0x1a00);
  if (error != std::errc() || end != digits.data() + digits.size() || !has_generation || digits.size() > 4) {
    throw bad_input("unknown architecture '{}'. AMD's are written like gfx90a or gfx1030.", printable(text));
  }
  return {number, Vendor::amd};
}

} // namespace

std::string Arch::name() const {
  return vendor == Vendor::amd ? fmt::format("gfx{:x}", number) : fmt::format("sm_{}", number);
}

Family family_of(Arch arch, int series) {
  if (arch.vendor == Vendor::nvidia) {
    return Family::cub;
  }
  // rocPRIM 3 came with ROCm 6.
  return series < 300 ? Family::rocprim_5 : Family::rocprim_6;
}

Arch parse_arch(std::string_view text) {
  std::string digits = lower(trim(text));
  if (digits.starts_with("gfx")) {
    return parse_amd_arch(digits);
  }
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
                  "card's name. Known: {}, and AMD's, such as gfx90a",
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
