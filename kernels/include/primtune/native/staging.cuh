// A warp's items wait in shared memory, and not in registers, so that many tiles can be on their way at once.
#pragma once

#include "hardware.cuh"
#include "warp.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
namespace primtune::native {

inline constexpr int chunk_bytes = 16;

// What one instruction moves.
template <class T> struct Chunk {
  static constexpr int size = chunk_bytes / sizeof(T);
  T items[size];

  static PRIMTUNE_DEVICE Chunk at(const T* aligned) {
    const uint4 words = *reinterpret_cast<const uint4*>(aligned);
    Chunk chunk;
    memcpy(static_cast<void*>(&chunk), &words, chunk_bytes);
    return chunk;
  }

  PRIMTUNE_DEVICE void put(T* aligned) const {
    uint4 words;
    memcpy(&words, items, chunk_bytes);
    *reinterpret_cast<uint4*>(aligned) = words;
  }
};

// The part of the input that is this warp's. In the last tile it may be short or empty.
template <class Policy, class Offset> struct Share {
  static constexpr int capacity = warp_size * Policy::items * Policy::steps;

  Offset begin;
  int size;
  bool reaches_the_end;

  explicit PRIMTUNE_DEVICE Share(Offset items) {
    // It can pass the largest Offset.
    const auto start = ((1ULL * blockIdx.x * (Policy::threads / warp_size)) + warp()) * capacity;
    begin = start < items ? static_cast<Offset>(start) : items;
    reaches_the_end = items - begin <= capacity;
    size = reaches_the_end ? static_cast<int>(items - begin) : capacity;
  }
};

PRIMTUNE_DEVICE bool is_first_warp() { return blockIdx.x == 0 && warp() == 0; }

template <class Policy> PRIMTUNE_DEVICE bool is_last_thread() {
  return blockIdx.x + 1 == gridDim.x && threadIdx.x + 1 == Policy::threads;
}

template <class T, int Capacity> class Staged {
  static constexpr int per_chunk = Chunk<T>::size;
  static constexpr int per_round = warp_size * per_chunk;
  static_assert(chunk_bytes % sizeof(T) == 0 && Capacity % per_round == 0, "each thread must have whole chunks");

public:
  PRIMTUNE_DEVICE T* items() { return reinterpret_cast<T*>(bytes_); }
  PRIMTUNE_DEVICE const T* items() const { return reinterpret_cast<const T*>(bytes_); }

  // They are there after wait_for_staging(), with zeros past `size`.
  PRIMTUNE_DEVICE void start_load(const T* from, int size) {
    if (is_aligned(from) && size == Capacity) {
#pragma unroll
      for (int round = 0; round < Capacity; round += per_round) {
        start_copy(items() + round + (lane() * per_chunk), from + round + (lane() * per_chunk));
      }
      return;
    }
    const int in_chunks = is_aligned(from) ? size / per_chunk * per_chunk : 0;
    for (int i = lane() * per_chunk; i < Capacity; i += per_round) {
      if (i < in_chunks) {
        start_copy(items() + i, from + i);
      } else {
        *reinterpret_cast<uint4*>(items() + i) = uint4{};
      }
    }
    __syncwarp();
    const int loaded = is_aligned(from) ? in_chunks : load_by_words(from, size);
    for (int i = loaded + lane(); i < size; i += warp_size) {
      items()[i] = from[i];
    }
  }

  PRIMTUNE_DEVICE void store(T* to, int size) const {
    __syncwarp();
    const int in_chunks = is_aligned(to) ? size / per_chunk * per_chunk : 0;
#pragma unroll
    for (int round = 0; round < Capacity; round += per_round) {
      if (const int i = round + (lane() * per_chunk); i < in_chunks) {
        *reinterpret_cast<uint4*>(to + i) = *reinterpret_cast<const uint4*>(items() + i);
      }
    }
    for (int i = in_chunks + lane(); i < size; i += warp_size) {
      to[i] = items()[i];
    }
  }

private:
  static PRIMTUNE_DEVICE bool is_aligned(const T* global) {
    return reinterpret_cast<unsigned long long>(global) % chunk_bytes == 0;
  }

  // For input that is not aligned, of which it returns how many items it took. Narrow items are
  // cut from the aligned words around them, except at the two ends, where those reach outside the input.
  PRIMTUNE_DEVICE int load_by_words(const T* from, int size) {
    constexpr int word_bytes = sizeof(unsigned);
    const auto offset = static_cast<unsigned>(reinterpret_cast<unsigned long long>(from) % word_bytes);
    const auto* words = reinterpret_cast<const unsigned*>(reinterpret_cast<const unsigned char*>(from) - offset);
    auto* staged = reinterpret_cast<unsigned*>(bytes_);
    const int whole_words = size * static_cast<int>(sizeof(T)) / word_bytes;
    if (sizeof(T) >= word_bytes || offset == 0) {
      for (int i = lane(); i < whole_words; i += warp_size) {
        start_word_copy(staged + i, words + i);
      }
      return whole_words * word_bytes / static_cast<int>(sizeof(T));
    }
    constexpr int per_word = sizeof(T) >= word_bytes ? 1 : word_bytes / sizeof(T);
    constexpr int batch = 8; // of loads that are on their way at once
    const int edge = lane() < per_word ? lane() : (max(whole_words - 2, 0) * per_word) + lane();
    const T at_edge = edge < size ? from[edge] : T{};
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
          staged[word] = cut[i];
        }
      }
    }
    if (edge < size) {
      items()[edge] = at_edge;
    }
    return size;
  }

  alignas(chunk_bytes) unsigned char bytes_[Capacity * sizeof(T)];
};

PRIMTUNE_DEVICE void wait_for_staging() {
  wait_for_copies();
  __syncwarp();
}

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays)
