// A warp's items wait in shared memory, and not in registers, so that many tiles can be on their way at once.
#pragma once

#include "array_copy.cuh"
#include "items.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
namespace primtune::native {

template <class T, class Policy> class Staged {
  static constexpr int capacity = warp_size * Policy::items * Policy::steps;
  static constexpr int per_chunk = Chunk<T>::size;
  static constexpr int moves = sizeof(Chunk<T>) / chunk_bytes;
  static_assert(Policy::items % per_chunk == 0, "each thread must have whole chunks");

public:
  PRIMTUNE_DEVICE Chunk<T> chunk_at(int first) {
    uint4 words[moves];
#pragma unroll
    for (int i = 0; i < moves; ++i) {
      words[i] = bytes().template at<uint4>(byte_of(first) + (i * chunk_bytes));
    }
    Chunk<T> chunk;
    memcpy(static_cast<void*>(&chunk), words, sizeof(words));
    return chunk;
  }

  PRIMTUNE_DEVICE void put_chunk(int first, const Chunk<T>& chunk) {
    uint4 words[moves];
    memcpy(words, static_cast<const void*>(&chunk), sizeof(words));
#pragma unroll
    for (int i = 0; i < moves; ++i) {
      bytes().template at<uint4>(byte_of(first) + (i * chunk_bytes)) = words[i];
    }
  }

  PRIMTUNE_DEVICE T operator[](int i) {
    if constexpr (moves > 1) {
      return chunk_at(i)[0];
    } else {
      return bytes().template at<Slot<T>>(byte_of(i)).item;
    }
  }

  PRIMTUNE_DEVICE void put(int i, T item) {
    if constexpr (moves > 1) {
      put_chunk(i, {{{item}}});
    } else {
      bytes().template at<Slot<T>>(byte_of(i)).item = item;
    }
  }

  // They are there after wait_for_staging(). Past `size` the slots may hold anything.
  template <class Iterator> PRIMTUNE_DEVICE void start_load(Iterator from, int size) {
    if constexpr (is_array_of<Iterator, T>) {
      native::start_copying<capacity * sizeof(T), alignof(T)>(bytes(), from, size * static_cast<int>(sizeof(T)));
    } else if constexpr (ArrayUnder<Iterator>::exists) {
      evaluate_over(ArrayUnder<Iterator>::of(from), from, size);
    } else {
      evaluate<1>(from, size);
    }
  }

  template <class Iterator> PRIMTUNE_DEVICE void store(Iterator to, int size) {
    __syncwarp();
    int stored = 0;
    if constexpr (is_array_of<Iterator, T>) {
      stored = native::copy_whole_chunks<capacity * sizeof(T)>(to, bytes(), size * static_cast<int>(sizeof(T))) /
               static_cast<int>(sizeof(T));
    }
#pragma unroll 4
    for (int i = stored + lane(); i < size; i += warp_size) {
      T item = (*this)[i];
      to[place(i)] = item;
    }
  }

private:
  static PRIMTUNE_DEVICE int byte_of(int item) { return item * width_of<T>; }
  PRIMTUNE_DEVICE auto bytes() { return SpreadBytes<Policy::items * width_of<T> / chunk_bytes>(bytes_); }

  // The iterator still reads its array itself, since a functor may take an element's address.
  template <class Element, class Iterator>
  PRIMTUNE_DEVICE void evaluate_over(const volatile Element* array, Iterator from, int size) {
    native::prefetch(array, size * static_cast<int>(sizeof(Element)));
    if constexpr (per_chunk > 1 && is_scalar<Element>) {
      if (size == capacity && native::is_chunk_aligned(array)) {
        evaluate<per_chunk>(from, size);
        return;
      }
    }
    evaluate<1>(from, size);
  }

  // In a round each lane takes `Width` neighbours. A batch of rounds has no test between its loads, so they overlap.
  template <int Width, class Iterator> PRIMTUNE_DEVICE void evaluate(Iterator from, int size) {
    constexpr int per_round = warp_size * Width;
    constexpr int rounds = capacity / per_round;
    // As few batches as the registers allow, and of one size, since each waits for memory once.
    constexpr int most_items = Width > 4 ? 32 : 20;
    constexpr int most_rounds = (most_items * width_of<T> <= 96 ? most_items : 96 / width_of<T>) / Width;
    constexpr int batches = (rounds + most_rounds - 1) / most_rounds;
    constexpr int batch = (rounds + batches - 1) / batches;
    constexpr int last_batch = rounds % batch;
    constexpr int in_whole_batches = capacity - (last_batch * per_round);
#pragma unroll 1
    for (int first = 0; first < min(size, in_whole_batches); first += batch * per_round) {
      evaluate_batch<Width, batch>(from, first + (lane() * Width), size);
    }
    if constexpr (last_batch > 0) {
      if (in_whole_batches < size) {
        evaluate_batch<Width, last_batch>(from, in_whole_batches + (lane() * Width), size);
      }
    }
  }

  template <int Width, int Rounds, class Iterator>
  PRIMTUNE_DEVICE void evaluate_batch(Iterator from, int first, int size) {
    if constexpr (Width == 1) {
      T items[Rounds];
#pragma unroll
      for (int round = 0; round < Rounds; ++round) {
        // Past the end a lane takes the last item again, as CUB's take the first.
        items[round] = from[place(min(first + (round * warp_size), size - 1))];
      }
#pragma unroll
      for (int round = 0; round < Rounds; ++round) {
        put(first + (round * warp_size), items[round]);
      }
    } else {
      constexpr int read = Width * sizeof(*ArrayUnder<Iterator>::of(from));
      Iterator own = from + place(first);
      native::make_opaque(own);
      native::assume_aligned<(read % chunk_bytes == 0 ? chunk_bytes : read & -read)>(ArrayUnder<Iterator>::of(own));
      Chunk<T> chunks[Rounds];
#pragma unroll
      for (int i = 0; i < Rounds * Width; ++i) {
        chunks[i / Width][i % Width] = own[place((i / Width * warp_size * Width) + (i % Width))];
      }
#pragma unroll
      for (int round = 0; round < Rounds; ++round) {
        put_chunk(first + (round * warp_size * Width), chunks[round]);
      }
    }
  }

  alignas(chunk_bytes) unsigned char bytes_[capacity * width_of<T>];
};

PRIMTUNE_DEVICE void wait_for_staging() {
  wait_for_copies();
  __syncwarp();
}

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays)
