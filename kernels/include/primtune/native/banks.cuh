// Where a warp's bytes lie in shared memory, so that its lanes do not wait for each other's banks.
#pragma once

#include "items.cuh"

namespace primtune::native {

// Each lane reads a span of `SpanChunks` neighbouring chunks. If that number is even, the spans start in the same few
// banks, so the chunks of each 128 bytes trade places in a pattern that differs between those spans.
template <int SpanChunks> class SpreadBytes {
  static constexpr int chunks_per_row = 8;
  static constexpr int even_factor = SpanChunks & -SpanChunks;
  static constexpr unsigned patterns = even_factor < chunks_per_row ? even_factor : chunks_per_row;
  static constexpr unsigned chunks_per_pattern = even_factor < chunks_per_row ? chunks_per_row : even_factor;

public:
  explicit PRIMTUNE_DEVICE SpreadBytes(unsigned char* bytes) : bytes_(bytes) {}

  // The bytes of one chunk stay together.
  template <class T> PRIMTUNE_DEVICE T& at(int place) const {
    static_assert(sizeof(T) <= chunk_bytes);
    const auto byte = static_cast<unsigned>(place);
    return *reinterpret_cast<T*>(bytes_ + (byte ^ ((byte / chunks_per_pattern) & ((patterns - 1) * chunk_bytes))));
  }

private:
  unsigned char* bytes_;
};

} // namespace primtune::native
