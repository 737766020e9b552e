// A warp's share of one input in shared memory. The marked items are packed where they lie, while the tile waits for
// its prefix, so that only a plain copy is left to do once it has that.
#pragma once

#include "../policy.cuh"
#include "../staging.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
namespace primtune::native::selection {

// CUB's unique by key indexes its outputs, and its other kernel moves and dereferences them. A program's may have only
// one of those operators, or an index that gives a copy. Thrust's own unique needs only the index.
template <class Iterator, class T>
PRIMTUNE_DEVICE auto write_at(Iterator& to, long i, T& item, int /*preferred*/) -> decltype(void(*(to + i) = item)) {
  *(to + i) = item;
}
template <class Iterator, class T> PRIMTUNE_DEVICE void write_at(Iterator& to, long i, T& item, long /*fallback*/) {
  to[i] = item;
}

// Calls `write` for 0 to `count`, whose places in an output begin at `first`. Each round starts at a multiple of 32
// places, since a sector that two rounds share is written twice.
template <class Write> PRIMTUNE_DEVICE void write_in_rounds(long first, int count, Write write) {
  int i = lane() - static_cast<int>(first & (warp_size - 1));
  if (i >= 0 && i < count) {
    write(i);
  }
#pragma unroll 4
  for (i += warp_size; i < count; i += warp_size) {
    write(i);
  }
}

template <class T, class Tile> class Column {
  static constexpr int span = Tile::items;
  static constexpr int per_chunk = Chunk<T>::size;
  static constexpr bool is_narrow = width_of<T> < word_bytes;
  static constexpr int few = 3; // marks in a span
  // With spans of one chunk, items lie in their order.
  using InOrder = Policy<warp_size, per_chunk, span * Tile::steps / per_chunk>;

public:
  PRIMTUNE_DEVICE Staged<T, Tile>& staged() { return memory_.loaded; }

  // Staged would fill a short share by reading its last item again. CUB's selections read each once, and the functor of
  // a transform, such as one that inserts into a set, may count on that.
  template <class Iterator> PRIMTUNE_DEVICE void start_load(Iterator from, int size) {
    if (is_array_of<Iterator, T> || size == warp_size * span * Tile::steps) {
      memory_.loaded.start_load(from, size);
      return;
    }
    constexpr int batch = width_of<T> <= 8 ? 8 : 2; // of loads that are on their way at once
#pragma unroll 1
    for (int first = lane(); first < size; first += batch * warp_size) {
      Slot<T> items[batch];
#pragma unroll
      for (int round = 0; round < batch; ++round) {
        if (const int i = first + (round * warp_size); i < size) {
          items[round].item = from[place(i)];
        }
      }
#pragma unroll
      for (int round = 0; round < batch; ++round) {
        if (const int i = first + (round * warp_size); i < size) {
          memory_.loaded.put(i, items[round].item);
        }
      }
    }
  }

  // Of the whole step from `start` of an aligned array, it copies only the chunks that hold a marked item.
  PRIMTUNE_DEVICE void start_loading_marked(const T* array, int start, unsigned marks) {
    constexpr int chunks_per_span = span * width_of<T> / chunk_bytes;
    const SpreadBytes<chunks_per_span> as_staged(reinterpret_cast<unsigned char*>(memory_.words));
#pragma unroll
    for (int round = 0; round < chunks_per_span; ++round) {
      const int byte = ((round * warp_size) + lane()) * chunk_bytes;
      const int i = byte / width_of<T>;
      if (((from_lane(marks, i / span) >> (i % span)) & ((1U << per_chunk) - 1)) != 0) {
        start_copy(&as_staged.template at<uint4>((start * width_of<T>)+byte),
                   reinterpret_cast<const unsigned char*>(array + start) + byte);
      }
    }
  }

  // Puts the marked items of the step from `start` after the `packed` of earlier steps. The whole warp calls it, step
  // by step. No item moves forward, and chunks trade places only within 128 bytes, so none is lost before it is read.
  PRIMTUNE_DEVICE void pack(int start, unsigned marks, int packed) {
    if constexpr (span > 2 * few && width_of<T> <= chunk_bytes) {
      if (__ballot_sync(all_lanes, __popc(marks) > few) == 0) {
        pack_few(start, marks, packed);
        return;
      }
    }
    if constexpr (is_narrow) {
      pack_spans(start, marks, packed);
    } else {
      pack_rounds(start, marks, packed);
    }
  }

  // The warp must meet at a barrier between packing and this.
  template <bool Indexes, class Iterator> PRIMTUNE_DEVICE void write(Iterator& to, long first, int count) {
    if constexpr (is_narrow && is_array_of<Iterator, T>) {
      write_words(reinterpret_cast<unsigned char*>(to + first), count * width_of<T>);
    } else {
      selection::write_in_rounds(first, count, [&](int i) {
        T item = memory_.packed[i];
        if constexpr (Indexes) {
          to[first + i] = item;
        } else {
          selection::write_at(to, first + i, item, 0);
        }
      });
    }
  }

private:
  // It touches only the marked items.
  PRIMTUNE_DEVICE void pack_few(int start, unsigned marks, int packed) {
    Slot<T> items[few];
    const int own = __popc(marks);
#pragma unroll
    for (int i = 0; i < few; ++i) {
      if (i < own) {
        const int highest = 31 - __clz(static_cast<int>(marks));
        items[i].item = memory_.loaded[start + (lane() * span) + highest];
        marks ^= 1U << highest;
      }
    }
    const int last = packed + static_cast<int>(sum_through_lane(static_cast<unsigned>(own))) - 1;
    __syncwarp();
#pragma unroll
    for (int i = 0; i < few; ++i) {
      if (i < own) {
        memory_.packed.put(last - i, items[i].item);
      }
    }
  }

  // A span of narrow items fits in a few registers.
  PRIMTUNE_DEVICE void pack_spans(int start, unsigned marks, int packed) {
    Chunk<T> chunks[span / per_chunk];
#pragma unroll
    for (int i = 0; i < span / per_chunk; ++i) {
      chunks[i] = memory_.loaded.chunk_at(start + (lane() * span) + (i * per_chunk));
    }
    const auto own = static_cast<unsigned>(__popc(marks));
    int next = packed + static_cast<int>(sum_through_lane(own) - own);
    __syncwarp();
#pragma unroll
    for (int i = 0; i < span; ++i) {
      if (((marks >> i) & 1U) != 0) {
        memory_.packed.put(next++, chunks[i / per_chunk][i % per_chunk]);
      }
    }
  }

  // Neighbouring lanes move neighbouring items, which lie in different banks.
  PRIMTUNE_DEVICE void pack_rounds(int start, unsigned marks, int packed) {
    constexpr int batch = width_of<T> <= chunk_bytes ? 4 : 2;
    const unsigned earlier_lanes = (1U << lane()) - 1;
#pragma unroll
    for (int done = 0; done < span; done += batch) {
      Slot<T> items[batch];
      int places[batch];
#pragma unroll
      for (int round = 0; round < batch && done + round < span; ++round) {
        const int i = ((done + round) * warp_size) + lane();
        const bool is_kept = ((from_lane(marks, i / span) >> (i % span)) & 1U) != 0;
        const unsigned kept = __ballot_sync(all_lanes, is_kept);
        items[round].item = memory_.loaded[start + i];
        places[round] = is_kept ? packed + __popc(kept & earlier_lanes) : -1;
        packed += __popc(kept);
      }
      __syncwarp();
#pragma unroll
      for (int round = 0; round < batch && done + round < span; ++round) {
        if (places[round] >= 0) {
          memory_.packed.put(places[round], items[round].item);
        }
      }
    }
  }

  // The words at the two ends are shared with other warps' items, and so are written as bytes.
  PRIMTUNE_DEVICE void write_words(unsigned char* array, int bytes) {
    const int lead = min(static_cast<int>((0 - reinterpret_cast<unsigned long long>(array)) % word_bytes), bytes);
    const int whole = (bytes - lead) / word_bytes;
    auto* words = reinterpret_cast<unsigned*>(array + lead);
    const int upper = lead > 0 ? 1 : 0;
    selection::write_in_rounds(reinterpret_cast<long>(words) / word_bytes, whole, [&](int i) {
      words[i] = __funnelshift_r(memory_.words[i], memory_.words[i + upper], static_cast<unsigned>(8 * lead));
    });
    if (const int edge = lane() < lead ? lane() : (whole * word_bytes) + lane(); edge < bytes) {
      array[edge] = reinterpret_cast<const unsigned char*>(memory_.words)[edge];
    }
  }

  union {
    Staged<T, Tile> loaded;
    Staged<T, InOrder> packed;
    unsigned words[sizeof(Staged<T, Tile>) / word_bytes];
  } memory_;
};

} // namespace primtune::native::selection
// NOLINTEND(modernize-avoid-c-arrays)
