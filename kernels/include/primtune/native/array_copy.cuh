// A warp's copies between an array and shared memory, in the widest moves that the array's address allows. They touch
// no byte outside the array.
#pragma once

#include "banks.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
namespace primtune::native {

inline constexpr int word_bytes = sizeof(unsigned);
inline constexpr int bytes_per_round = warp_size * chunk_bytes;

PRIMTUNE_DEVICE bool is_chunk_aligned(const volatile void* array) {
  return reinterpret_cast<unsigned long long>(array) % chunk_bytes == 0;
}

PRIMTUNE_DEVICE void prefetch(const volatile void* array, int bytes) {
  constexpr int line_bytes = 128;
  for (int i = lane() * line_bytes; i < bytes; i += warp_size * line_bytes) {
    prefetch_line(static_cast<const volatile unsigned char*>(array) + i);
  }
}

// The words are cut from the aligned ones around them, except at the two ends, where those reach outside the array.
template <class Shared>
PRIMTUNE_DEVICE void copy_shifted(Shared shared, const unsigned char* array, int bytes, unsigned offset) {
  constexpr int batch = 8; // of loads that are on their way at once
  const auto* words = reinterpret_cast<const unsigned*>(array - offset);
  const int whole_words = bytes / word_bytes;
  const int edge = lane() < word_bytes ? lane() : (max(whole_words - 2, 0) * word_bytes) + lane();
  const unsigned char at_edge = edge < bytes ? array[edge] : 0;
  for (int first = 1 + lane(); first < whole_words - 1; first += batch * warp_size) {
    unsigned cut[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int word = min(first + (i * warp_size), whole_words - 2);
      cut[i] = __funnelshift_r(words[word], words[word + 1], 8 * offset);
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (const int word = first + (i * warp_size); word < whole_words - 1) {
        shared.template at<unsigned>(word * word_bytes) = cut[i];
      }
    }
  }
  if (edge < bytes) {
    shared.template at<unsigned char>(edge) = at_edge;
  }
}

// The bytes are there after wait_for_copies(). The array's address is a multiple of `Alignment`.
template <int MostBytes, int Alignment, class Shared>
PRIMTUNE_DEVICE void start_copying(Shared shared, const void* from, int bytes) {
  const auto* array = static_cast<const unsigned char*>(from);
  if (is_chunk_aligned(array) && bytes == MostBytes) {
#pragma unroll
    for (int round = 0; round < MostBytes; round += bytes_per_round) {
      const int i = round + (lane() * chunk_bytes);
      start_copy(&shared.template at<uint4>(i), array + i);
    }
    return;
  }
  if (const auto offset = static_cast<unsigned>(reinterpret_cast<unsigned long long>(array) % word_bytes);
      Alignment < word_bytes && offset != 0) {
    prefetch(array, bytes);
    copy_shifted(shared, array, bytes, offset);
    return;
  }
  const int in_chunks = is_chunk_aligned(array) ? bytes / chunk_bytes * chunk_bytes : 0;
  const int in_words = bytes / word_bytes * word_bytes;
  for (int i = lane() * chunk_bytes; i < in_chunks; i += bytes_per_round) {
    start_copy(&shared.template at<uint4>(i), array + i);
  }
  for (int i = in_chunks + (lane() * word_bytes); i < in_words; i += warp_size * word_bytes) {
    start_word_copy(&shared.template at<unsigned>(i), reinterpret_cast<const unsigned*>(array + i));
  }
  if (Alignment < word_bytes && in_words + lane() < bytes) {
    shared.template at<unsigned char>(in_words + lane()) = array[in_words + lane()];
  }
}

// It returns how many bytes it took, which is none if the array is not aligned.
template <int MostBytes, class Shared> PRIMTUNE_DEVICE int copy_whole_chunks(void* to, Shared shared, int bytes) {
  const int in_chunks = is_chunk_aligned(to) ? bytes / chunk_bytes * chunk_bytes : 0;
#pragma unroll
  for (int round = 0; round < MostBytes; round += bytes_per_round) {
    if (const int i = round + (lane() * chunk_bytes); i < in_chunks) {
      *reinterpret_cast<uint4*>(static_cast<unsigned char*>(to) + i) = shared.template at<uint4>(i);
    }
  }
  return in_chunks;
}

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays)
