#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace primtune {

enum class Vendor { nvidia, amd };

// A GPU architecture: sm_90 is Arch{90}, and gfx90a is Arch{0x90a, Vendor::amd}.
struct Arch {
  int number = 0;
  Vendor vendor = Vendor::nvidia;

  [[nodiscard]] std::string name() const;
  // As the headers have it. For NVIDIA that is __CUDA_ARCH__: 900.
  [[nodiscard]] int macro_value() const { return vendor == Vendor::amd ? number : number * 10; }
  [[nodiscard]] std::string library_name() const { return vendor == Vendor::amd ? "rocPRIM" : "CCCL"; }

  auto operator<=>(const Arch&) const = default;
};

inline constexpr Arch oldest_native_arch{80};

// Takes sm_90, sm90, SM_90, 90, 9.0 and sm_90a alike, and gfx90a with or without its features, as in gfx90a:xnack-.
// Which AMD targets exist is for their compiler to say.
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

// The versions of a library that have the same kernels and axes, and whose policies so mean the same.
enum class Family { cub, rocprim_5, rocprim_6 };

Family family_of(Arch arch, int series);

LibraryVersion parse_library_version(std::string_view text);
// Takes 3.0 and 3.0.1 alike.
int parse_series(const std::string& text);
std::string series_name(int series);

} // namespace primtune
