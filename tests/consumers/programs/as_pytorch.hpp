#pragma once

#include <cstddef>
#include <cstdint>

enum class Operation : std::uint8_t {
  cumsum_i8,
  cumsum_i32,
  cumsum_i64,
  cumsum_f32,
  cumsum_f64,
  unique_i8,
  unique_i32,
  unique_i64,
  unique_f32
};

// Device memory, enough of each.
struct Tensors {
  const void* input;
  void* output;
  std::int64_t* counts; // the number of runs, and then their lengths
  void* scratch;
  std::size_t scratch_bytes;
};

// as_pytorch.cu, compiled with the generated headers and without. False if CUB reports an error.
bool run_tuned(Operation operation, const Tensors& tensors, std::int64_t items);
bool run_stock(Operation operation, const Tensors& tensors, std::int64_t items);
