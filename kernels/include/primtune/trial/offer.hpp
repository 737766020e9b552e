// What a trial build hands to primtune's library at each call. Both are compiled from this one file.
#pragma once

#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(modernize-avoid-c-arrays): the two sides may have different C++ libraries
namespace primtune::trial {

// It holds the path of the library, which has this function.
inline constexpr const char* library_variable = "PRIMTUNE_TRIAL_LIBRARY";
inline constexpr const char* entry_name = "primtune_take_offer";

// How two results are compared. The members of a `mixed` type are unknown, and some may be floating-point.
enum class Numbers : int { exact, f16, bf16, f32, f64, mixed };

inline constexpr std::size_t widest_output = 32;

struct Output {
  std::size_t element_bytes;
  std::size_t alignment;
  Numbers numbers;
  bool is_count;                           // it is one integer, the last output, and counts the elements of the others
  unsigned char value_bits[widest_output]; // those of an element that are not padding
};

inline constexpr int most_outputs = 3;
inline constexpr unsigned stock = 0;

struct Offer {
  // Of the build.
  const char* stamp; // tells these headers from any earlier ones
  const char* compiler;
  int library_version;
  const char* architectures;
  bool has_opt_in;

  // Of the call.
  const char* stem; // of its operation
  int widths[2];    // of its items, in the order of the operation's parameters; 0 if they cannot be copied as bytes
  std::uint64_t key;
  std::uint32_t name;
  bool rounds;         // its result may depend on the order in which items are folded
  bool takes_policies; // or else its library has a kernel that only a native one can replace
  bool has_other_rows;
  bool borrows_storage; // the program has not asked this call for a size, so no row of the call can get more

  // Of this time that it is made.
  std::uint64_t items;    // or segments, as `record` counts them
  std::uint64_t elements; // the most that it writes to an output
  std::size_t storage_bytes;
  void* stream;
  bool is_captured;

  int output_count;
  Output outputs[most_outputs];

  // Runs a candidate into scratch memory, by CUB's protocol, and returns its error. Without scratch it runs stock on
  // the program's own outputs, which is only for a capture that is never launched.
  int (*run)(const void* call, unsigned candidate, void* const* scratch, void* storage, std::size_t* bytes,
             void* stream);
  const void* call;
};

} // namespace primtune::trial
// NOLINTEND(modernize-avoid-c-arrays)
