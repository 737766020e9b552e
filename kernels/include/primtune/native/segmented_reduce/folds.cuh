// Folding items in a thread, and threads' totals in a warp. An operator has no identity to pad with, so each of these
// is given at least one item. An iterator is read once for each.
#pragma once

#include "hardware.cuh"
#include "job.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays,readability-redundant-typename): NVRTC has no std::array, and users have C++17
namespace primtune::native::reduction {

template <class Job> using TotalOf = typename Job::Total;

template <int Stride, class Element, int Count, class Iterator>
PRIMTUNE_DEVICE void load_elements(Element (&elements)[Count], Iterator& from, int span) {
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    if (i * Stride < span) {
      elements[i] = from[place(i * Stride)];
    }
  }
}

// Of the `span` elements at `from`, every Stride-th, of which there are at most `Count`. All are on their way at once.
// With none, the result means nothing.
template <class Element, int Count, int Stride, class Job, class Iterator, class Convert>
PRIMTUNE_DEVICE TotalOf<Job> fold_round(Job& job, Iterator from, int span, Convert total_of) {
  // Left undefined, those that are not loaded would hold their registers throughout the kernel.
  Element elements[Count]{};
  make_opaque(span); // or the first load would be moved down to its use
  // An iterator's code would be a branch for each item, and then their loads would not overlap.
  if (!is_pointer<Iterator> && Stride > 1 && span > (Count - 1) * Stride) {
    reduction::load_elements<Stride>(elements, from, Count * Stride);
  } else {
    reduction::load_elements<Stride>(elements, from, span);
  }
  // This branch also keeps the assembler from waiting for the first elements before it asks for the last.
  make_opaque(span);
  if (span <= 0) {
    return TotalOf<Job>{};
  }
  TotalOf<Job> total = total_of(elements[0]);
#pragma unroll
  for (int i = 1; i < Count; ++i) {
    if constexpr (Job::keys_are_places) {
      elements[i].key = elements[0].key + (i * Stride); // as it is, but now it needs no register while the loads last
    }
    if (i * Stride < span) {
      total = job.fold(total, total_of(elements[i]));
    }
  }
  return total;
}

// Of the `length` elements at `from`, every Stride-th from the one at `own`, which is less than either number.
//
// All lanes take the same number of rounds. If some left early, ptxas 13.0 could let them overwrite a register that the
// warp shares, while the others still load through it.
template <class Element, int Count, int Stride, class Job, class Iterator, class Length, class Convert>
PRIMTUNE_DEVICE TotalOf<Job> fold_rounds(Job& job, Iterator from, Length length, int own, Convert total_of) {
  constexpr Length reach = Count * Stride;
  auto start = from + place(own);
  TotalOf<Job> total{};
#pragma unroll 1
  for (Length done = 0;; done += reach) {
    const int span = static_cast<int>(min(length - done, reach)) - own; // the last round may have none for this lane
    if (const auto round = reduction::fold_round<Element, Count, Stride>(job, start + place(done), span, total_of);
        done == 0) {
      total = round;
    } else if (span > 0) {
      total = job.fold(total, round);
    }
    if (length - done <= reach) {
      return total;
    }
  }
}

struct AsItIs {
  template <class T> PRIMTUNE_DEVICE T operator()(const T& item) const { return item; }
};

// These two are of the input's items from `first`.
template <int Count, int Stride, class Job> PRIMTUNE_DEVICE TotalOf<Job> fold_items(Job& job, long first, int span) {
  return reduction::fold_round<TotalOf<Job>, Count, Stride>(job, job.in + first, span, AsItIs{});
}

template <int Loads, int Stride, class Job, class Length>
PRIMTUNE_DEVICE TotalOf<Job> fold_stripe(Job& job, long first, Length length, int own) {
  return reduction::fold_rounds<TotalOf<Job>, Loads, Stride>(job, job.in + first, length, own, AsItIs{});
}

template <class In> inline constexpr bool has_vectors = false;
template <class Item> inline constexpr bool has_vectors<Item*> = is_scalar<Item> && sizeof(Item) < chunk_bytes;
template <class Item> inline constexpr bool has_vectors<const Item*> = has_vectors<Item*>;
template <class Item> inline constexpr bool has_vectors<volatile Item*> = false;
template <class Item> inline constexpr bool has_vectors<const volatile Item*> = false;

template <class Item, class Job> PRIMTUNE_DEVICE TotalOf<Job> fold_chunk(Job& job, uint4 bytes) {
  Chunk<Item> chunk;
  memcpy(static_cast<void*>(&chunk), &bytes, chunk_bytes);
  TotalOf<Job> total{};
  total = chunk[0];
#pragma unroll
  for (int i = 1; i < Chunk<Item>::size; ++i) {
    TotalOf<Job> item{};
    item = chunk[i];
    total = job.fold(total, item);
  }
  return total;
}

// Each thread has a whole chunk of an array that is this long, whatever its alignment.
template <int Threads, class In> inline constexpr unsigned fewest_for_vectors = 0;
template <int Threads, class Item>
inline constexpr unsigned fewest_for_vectors<Threads, Item*> = (Threads + 2) * (chunk_bytes / sizeof(Item));

// This thread's share of an array. The chunks start at a sector, and a few threads take an item from either end.
template <int Loads, int Threads, class Job, class Item, class Length>
PRIMTUNE_DEVICE TotalOf<Job> fold_vectors(Job& job, const Item* array, Length length) {
  constexpr unsigned sector = 2 * chunk_bytes;
  constexpr unsigned per_chunk = Chunk<Item>::size;
  // They take the registers that `Loads` items would.
  constexpr int count = ((Loads * (sizeof(Item) < 4 ? 4 : static_cast<int>(sizeof(Item)))) - 1) / chunk_bytes + 1;
  const auto head = static_cast<unsigned>((0 - reinterpret_cast<unsigned long long>(array)) % sector / sizeof(Item));
  const Length chunks = (length - head) / per_chunk;
  const bool has_an_end = threadIdx.x < head + static_cast<unsigned>((length - head) % per_chunk);
  TotalOf<Job> end{};
  if (has_an_end) {
    end = array[threadIdx.x + (threadIdx.x < head ? 0 : chunks * per_chunk)];
  }
  const TotalOf<Job> total = reduction::fold_rounds<uint4, count, Threads>(
      job, reinterpret_cast<const uint4*>(array + head), chunks, static_cast<int>(threadIdx.x),
      [&](uint4 chunk) { return reduction::fold_chunk<Item>(job, chunk); });
  return has_an_end ? job.fold(total, end) : total;
}

// Each lane gets the fold of `lanes` values from its own on, in order. None asks for more than `most`.
template <class Job> PRIMTUNE_DEVICE TotalOf<Job> fold_onwards(Job& job, TotalOf<Job> value, int lanes, int most) {
#pragma unroll
  for (int distance = 1; distance < warp_size; distance *= 2) {
    if (distance >= most) {
      break;
    }
    auto later = Pieces<TotalOf<Job>>::of(value);
    for (unsigned& word : later.words) {
      word = from_later_lane(word, distance);
    }
    if (distance < lanes) {
      value = job.fold(value, later.value());
    }
  }
  return value;
}

} // namespace primtune::native::reduction
// NOLINTEND(modernize-avoid-c-arrays,readability-redundant-typename)
