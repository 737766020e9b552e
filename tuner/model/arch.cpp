#include "model/arch.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>

namespace primtune {

std::string Arch::name() const { return fmt::format("sm_{}", number); }

Arch parse_arch(std::string_view text) {
  constexpr std::array known{70, 72, 75, 80, 86, 87, 88, 89, 90, 100, 101, 103, 110, 120, 121};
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
  if (number && std::ranges::count(known, *number) != 0) {
    return {static_cast<int>(*number)};
  }
  Strings names;
  for (const int candidate : known) {
    names.push_back(Arch{candidate}.name());
  }
  const int closest = *std::ranges::min_element(known, {}, [&](int candidate) {
    return std::abs(static_cast<double>(candidate) - static_cast<double>(number.value_or(0)));
  });
  throw bad_input("unknown architecture '{}'; did you mean {}? It is the compute capability, as `primtune doctor` "
                  "shows, and not the card's name. Known: {}",
                  printable(text), number ? Arch{closest}.name() : nearest(text, names), join(names, ", "));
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
