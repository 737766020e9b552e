#pragma once

#include "model/platform.hpp"

#include <compare>
#include <string_view>
#include <tuple>

namespace primtune {

// A GPU architecture. sm_90 is Arch{90}.
struct Arch {
  int number = 0;
  const Platform* platform = default_platform();

  [[nodiscard]] std::string name() const { return platform->arch_name(number); }
  // As the headers have it: 900 for sm_90.
  [[nodiscard]] int macro_value() const { return number * platform->macro_scale; }
  [[nodiscard]] const std::string& library_name() const { return platform->library; }

  bool operator==(const Arch&) const = default;
  auto operator<=>(const Arch& other) const {
    return std::tie(number, platform->vendor) <=> std::tie(other.number, other.platform->vendor);
  }
};

// Any that is well-formed, since stored results may come from a machine with a newer compiler.
Arch parse_arch(std::string_view text);
// For the command line, where an architecture that nothing here knows is likelier a slip.
Arch parse_typed_arch(std::string_view text);

// The version of the library whose kernels are tuned.
struct LibraryVersion {
  int major = 0;
  int minor = 0;
  int patch = 0;

  [[nodiscard]] std::string name() const;
  // Rows hold for a minor version, numbered as in the headers: 3.1 is 301.
  [[nodiscard]] int series() const { return (major * 100) + minor; }

  // As the libraries' macros pack it: 3.1.2 is 300102.
  static LibraryVersion from_number(int value) { return {value / 100000, value / 100 % 1000, value % 100}; }

  auto operator<=>(const LibraryVersion&) const = default;
};

LibraryVersion parse_library_version(std::string_view text);
// Takes 3.0 and 3.0.1 alike.
int parse_series(const std::string& text);
std::string series_name(int series);

} // namespace primtune
