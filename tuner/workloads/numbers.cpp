#include "workloads/numbers.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

namespace primtune {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// The groups of digits, if `separator` sets off thousands as in 12,345,678.
std::optional<Strings> thousands(std::string_view text, char separator) {
  const Strings groups = split(text, separator);
  const bool fits = groups.size() > 1 && !text.starts_with('0') && std::ranges::all_of(groups, [&](const auto& group) {
                      return std::ranges::all_of(group, is_digit) && !group.empty() &&
                             (&group == &groups.front() ? group.size() <= 3 : group.size() == 3);
                    });
  return fits ? std::optional(groups) : std::nullopt;
}

// The digits alone, if the separators can only be those of thousands.
std::optional<std::string> without_thousands_separators(std::string_view text) {
  const auto has_leading_zero = [](const std::string& group) { return group.starts_with('0'); };
  const auto is_power_of_two = [&](const std::string& group) {
    return !has_leading_zero(group) && std::has_single_bit(std::stoul(group));
  };
  // Commas are the usual ones, but 128,256 is likelier a list.
  if (const auto groups = thousands(text, ','); groups && !std::ranges::all_of(*groups, is_power_of_two)) {
    return join(*groups, "");
  }
  // No entry of a list starts with 0, as the 048 of 1 048 576 does.
  if (const auto groups = thousands(text, ' '); groups && std::ranges::any_of(*groups, has_leading_zero)) {
    return join(*groups, "");
  }
  // A single point may be a decimal one.
  if (const auto groups = thousands(text, '.'); groups && groups->size() > 2) {
    return join(*groups, "");
  }
  return std::nullopt;
}

bool has_several_numbers(std::string_view text) {
  constexpr std::string_view separators = " \t\r\n,;";
  for (std::size_t at = text.find_first_of(separators, 1); at != std::string_view::npos;
       at = text.find_first_of(separators, at + 1)) {
    const std::size_t next = text.find_first_not_of(separators, at);
    if (next != std::string_view::npos && is_digit(text[next]) &&
        std::isalnum(static_cast<unsigned char>(text[at - 1])) != 0) {
      return true;
    }
  }
  return false;
}

} // namespace

bool is_ambiguous_count(std::string_view text) {
  const std::string number = trim(text);
  return !without_thousands_separators(number) && (has_several_numbers(number) || thousands(number, '.'));
}

std::optional<std::uint64_t> parse_count(std::string_view text) {
  if (is_ambiguous_count(text)) {
    return std::nullopt;
  }
  std::string digits = without_thousands_separators(trim(text)).value_or(lower(trim(text)));
  std::erase_if(digits, [](char letter) { return letter == ' ' || letter == '_' || letter == '\''; });
  for (const std::string_view power : {"2^", "2**", "1<<"}) {
    if (digits.starts_with(power)) {
      const auto exponent = parse_integer(digits.substr(power.size()));
      return exponent && *exponent >= 0 && *exponent < 63 ? std::optional(std::uint64_t{1} << *exponent) : std::nullopt;
    }
  }
  double scale = 1;
  const std::size_t unit_at = digits.size() - (digits.ends_with('i') ? 2 : 1);
  if (const std::size_t unit =
          unit_at < digits.size() ? std::string_view("kmg").find(digits[unit_at]) : std::string::npos;
      unit != std::string::npos) {
    scale = std::exp2(10 * static_cast<double>(unit + 1));
    digits.resize(unit_at);
  }
  const double value = parse_real(digits).value_or(-1) * scale;
  return value >= 0 && value < 0x1p53 && value == std::floor(value) ? std::optional(static_cast<std::uint64_t>(value))
                                                                    : std::nullopt;
}

std::optional<double> parse_real(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

} // namespace primtune
