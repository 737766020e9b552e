#include "model/arch.hpp"

namespace primtune {

Arch parse_arch(std::string_view text) {
  const std::string plain = lower(trim(text));
  std::string suggestion = ".";
  Strings known;
  for (const Platform* platform : platforms()) {
    if (const std::optional<int> number = platform->parse_arch(plain)) {
      return {*number, platform};
    }
    if (const std::optional<int> likely = platform->likely_arch(plain)) {
      suggestion = "; did you mean " + platform->arch_name(*likely) + "?";
    }
    known.push_back(platform->known_architectures);
  }
  throw bad_input("unknown architecture '{}'{} It is the compute capability, as `primtune doctor` shows, and not the "
                  "card's name. Known: {}",
                  printable(text), suggestion, join(known, ", and "));
}

Arch parse_typed_arch(std::string_view text) {
  const Arch arch = parse_arch(text);
  if (arch.platform->check_typed_arch != nullptr) {
    arch.platform->check_typed_arch(arch.number);
  }
  return arch;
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
