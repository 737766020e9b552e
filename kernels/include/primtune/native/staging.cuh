// A warp's items wait in shared memory, and not in registers, so that many tiles can be on their way at once.
#pragma once

#include "array_copy.cuh"
#include "items.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
namespace primtune::native {

template <class T, int Capacity> class Staged {
  static constexpr int per_chunk = Chunk<T>::size;
  static_assert(Capacity % (warp_size * per_chunk) == 0, "each thread must have whole chunks");

public:
  PRIMTUNE_DEVICE Slot<T>* slots() { return reinterpret_cast<Slot<T>*>(bytes_); }
  PRIMTUNE_DEVICE const Slot<T>* slots() const { return reinterpret_cast<const Slot<T>*>(bytes_); }

  // They are there after wait_for_staging(). Past `size` the slots may hold anything.
  template <class Iterator> PRIMTUNE_DEVICE void start_load(Iterator from, int size) {
    if constexpr (is_array_of<Iterator, T>) {
      start_copying<Capacity * sizeof(T), alignof(T)>(bytes_, from, size * static_cast<int>(sizeof(T)));
    } else {
      if constexpr (ArrayUnder<Iterator>::exists) {
        // The iterator still reads its array itself, since a functor may take an element's address.
        const auto* array = ArrayUnder<Iterator>::of(from);
        prefetch(array, size * static_cast<int>(sizeof(*array)));
        if (per_chunk > 1 && size == Capacity && is_chunk_aligned(array)) {
          evaluate<per_chunk>(from, size);
          return;
        }
      }
      evaluate<1>(from, size);
    }
  }

  template <class Iterator> PRIMTUNE_DEVICE void store(Iterator to, int size) const {
    __syncwarp();
    int stored = 0;
    if constexpr (is_array_of<Iterator, T>) {
      stored = copy_whole_chunks<Capacity * sizeof(T)>(to, bytes_, size * static_cast<int>(sizeof(T))) /
               static_cast<int>(sizeof(T));
    }
#pragma unroll 4
    for (int i = stored + lane(); i < size; i += warp_size) {
      T item = slots()[i].item;
      to[place(i)] = item;
    }
  }

private:
  // In a round each lane takes `Width` neighbours. A batch of rounds has no test between its loads, so they overlap.
  template <int Width, class Iterator> PRIMTUNE_DEVICE void evaluate(Iterator from, int size) {
    constexpr int per_round = warp_size * Width;
    constexpr int rounds = Capacity / per_round;
    // As few batches as the registers allow, and of one size, since each waits for memory once.
    constexpr int most_items = Width > 4 ? 32 : 20;
    constexpr int most_rounds = (most_items * width_of<T> <= 96 ? most_items : 96 / width_of<T>) / Width;
    constexpr int batches = (rounds + most_rounds - 1) / most_rounds;
    constexpr int batch = (rounds + batches - 1) / batches;
    constexpr int last_batch = rounds % batch;
    constexpr int in_whole_batches = Capacity - (last_batch * per_round);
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
        slots()[first + (round * warp_size)].item = items[round];
      }
    } else {
      constexpr int bytes = Width * sizeof(*ArrayUnder<Iterator>::of(from));
      Iterator own = from + place(first);
      make_opaque(own);
      assume_aligned<(bytes % chunk_bytes == 0 ? chunk_bytes : bytes & -bytes)>(ArrayUnder<Iterator>::of(own));
      Chunk<T> chunks[Rounds];
#pragma unroll
      for (int i = 0; i < Rounds * Width; ++i) {
        chunks[i / Width][i % Width] = own[place((i / Width * warp_size * Width) + (i % Width))];
      }
#pragma unroll
      for (int round = 0; round < Rounds; ++round) {
        chunks[round].put(slots() + first + (round * warp_size * Width));
      }
    }
  }

  alignas(Chunk<T>::moves* chunk_bytes) unsigned char bytes_[Capacity * width_of<T>];
};

PRIMTUNE_DEVICE void wait_for_staging() {
  wait_for_copies();
  __syncwarp();
}

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays)
