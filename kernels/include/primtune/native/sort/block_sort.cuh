// A block sorts a segment of one tile in shared memory, a digit at a time. Keys take their first places along, and the
// values follow those at the end.
#pragma once

#include "ranks.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays, readability-redundant-typename): NVRTC has no std::array; users have C++17
namespace primtune::native::sort {

template <class Policy, class Pairs> class BlockSort {
  using Part = Ranks<Policy, Pairs>;
  using Key = typename Pairs::Key;
  using Value = typename Pairs::Value;

  struct Ordering {
    typename Part::Shared ranks;
    unsigned widths[Policy::warps];
    Key codes[Policy::tile];
    unsigned short origins[Pairs::has_values ? Policy::tile : 1];
  };

public:
  union Shared {
    Ordering ordering;
    Value values[Policy::tile];
  };

  static PRIMTUNE_DEVICE void sort(Shared& shared, const Call& call, Span segment) {
    const auto move = Move<Pairs>::at_once(call, segment.begin);
    Ordering& ordering = shared.ordering;
    Part part(segment.length);
    part.load_keys(move.keys);
    move.prefetch_values({0, segment.length}, static_cast<int>(threadIdx.x), Policy::threads);
    const int passes = passes_for(differing_bits(ordering, call, part, move.keys[0]));
    if constexpr (Pairs::has_values) {
      part.for_each_round([&](int round, int place) { part.tags[round] = static_cast<unsigned>(place) << 16U; });
    }
    for (int pass = 0; pass < passes; ++pass) {
      part.rank(ordering.ranks, digit_of_pass<Pairs>(call, pass));
      exchange(ordering, part);
    }
    part.for_each_item([&](int round, int place) { move.keys_to[place] = Pairs::decode(part.codes[round]); });
    if constexpr (Pairs::has_values) {
      Value values[Policy::items];
      part.load(move.values, values, Value{});
      __syncthreads();
      part.for_each_item([&](int round, int place) { shared.values[place] = values[round]; });
      __syncthreads();
      part.for_each_item(
          [&](int round, int place) { move.values_to[place] = shared.values[Part::high_half(part.tags[round])]; });
    }
  }

private:
  // Above so many, the keys are all alike, as small numbers in a wide type are.
  static PRIMTUNE_DEVICE int differing_bits(Ordering& shared, const Call& call, const Part& part, Key first_key) {
    const Field<Pairs> field(call.begin_bit, call.end_bit);
    const typename Pairs::Code first = field.of_key(first_key);
    typename Pairs::Code differences = 0;
    part.for_each_item([&](int round, int /*place*/) { differences |= field.of_code(part.codes[round]) ^ first; });
    const unsigned width = max_of_lanes(static_cast<unsigned>(bit_width(differences)));
    if (lane() == 0) {
      shared.widths[threadIdx.x / warp_size] = width;
    }
    __syncthreads();
    return static_cast<int>(max_of_lanes(shared.widths[lane() % Policy::warps]));
  }

  static PRIMTUNE_DEVICE void exchange(Ordering& shared, Part& part) {
    part.for_each_round([&](int round, int /*place*/) {
      const unsigned place = Part::low_half(part.tags[round]);
      shared.codes[place] = static_cast<Key>(part.codes[round]);
      if constexpr (Pairs::has_values) {
        shared.origins[place] = static_cast<unsigned short>(Part::high_half(part.tags[round]));
      }
    });
    __syncthreads();
    part.for_each_round([&](int round, int place) {
      part.codes[round] = shared.codes[place];
      part.tags[round] = Pairs::has_values ? static_cast<unsigned>(shared.origins[place]) << 16U : 0;
    });
  }
};

} // namespace primtune::native::sort
// NOLINTEND(modernize-avoid-c-arrays, readability-redundant-typename)
