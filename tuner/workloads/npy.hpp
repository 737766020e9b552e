// The header of NumPy's .npy files, versions 1 to 3.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace primtune {

inline constexpr std::string_view npy_magic = "\x93NUMPY";
inline constexpr std::size_t longest_npy_header = 1U << 16U;

struct NpyHeader {
  struct Field {
    char kind = 0; // NumPy's: b, i, u, f, V and so on
    std::uint64_t bytes = 0;
    std::uint64_t count = 1;
  };

  std::uint64_t data_offset = 0;
  std::string dtype;         // as the file has it
  std::vector<Field> fields; // of an element, padding too; one unless the dtype is structured
  std::vector<std::uint64_t> shape;
  bool is_fortran_order = false;
};

// `start` is the start of the file. Throws an Error with the cause, also for data that is big-endian.
NpyHeader parse_npy_header(std::string_view start);

} // namespace primtune
