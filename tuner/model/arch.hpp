#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace primtune {

// A GPU architecture: sm_90 is Arch{90}.
struct Arch {
  int number = 0;

  [[nodiscard]] std::string name() const;
  // As __CUDA_ARCH__ has it: 900.
  [[nodiscard]] int macro_value() const { return number * 10; }

  auto operator<=>(const Arch&) const = default;
};

// Takes sm_90, sm90, SM_90, 90, 9.0 and sm_90a alike.
Arch parse_arch(std::string_view text);

// The version of the library whose kernels are tuned.
struct LibraryVersion {
  int major = 0;
  int minor = 0;
  int patch = 0;

  [[nodiscard]] std::string name() const;
  // Rows hold for a minor version, numbered as in the headers: 3.1 is 301.
  [[nodiscard]] int series() const { return (major * 100) + minor; }

  static LibraryVersion from_cub_macro(int value) { return {value / 100000, value / 100 % 1000, value % 100}; }

  auto operator<=>(const LibraryVersion&) const = default;
};

LibraryVersion parse_library_version(std::string_view text);
// Takes 3.0 and 3.0.1 alike.
int parse_series(const std::string& text);
std::string series_name(int series);

} // namespace primtune
