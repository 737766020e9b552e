// A block takes one tile of a long segment through one stage. The first stage counts the digits of every pass, and
// each later one is a pass that reads and writes the items once.
#pragma once

#include "digit_states.cuh"
#include "ranks.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays, readability-redundant-typename): NVRTC has no std::array; users have C++17
namespace primtune::native::sort {

template <class Policy, class Pairs> class TilePasses {
  static_assert(Policy::tile < DigitStates::above_any_count);

  using Part = Ranks<Policy, Pairs>;
  using Key = typename Pairs::Key;
  using Value = typename Pairs::Value;

  struct Scattering {
    typename Part::Shared ranks;
    int shifts[digit_values]; // from a place in the ordered tile to one in the segment
    union {
      Key codes[Policy::tile];
      Value values[Policy::tile];
    };
  };

public:
  union Shared {
    unsigned histograms[Pairs::key_bytes * digit_values];
    Scattering scattering;
  };

  PRIMTUNE_DEVICE TilePasses(const Call& call, const Tile& tile, unsigned number)
      : call_(call), tile_(tile), number_(number), first_(static_cast<int>(number - tile.first_tile) * Policy::tile),
        passes_(passes_for(call.end_bit - call.begin_bit)) {}

  PRIMTUNE_DEVICE void count(Shared& shared) const {
    const Passes<Pairs> passes(call_, passes_);
    const Move<Pairs> copy = passes.move(-1, tile_.segment.begin + first_);
    Part part(length());
    part.load_keys(copy.keys);
    for_each_count([&](int i) { shared.histograms[i] = 0; });
    if (has_a_digit()) {
      DigitStates(call_.lists, -1).post_end(number_, 0);
    }
    __syncthreads();
    for (int pass = 0; pass < passes_; ++pass) {
      const auto digit = digit_of_pass<Pairs>(call_, pass);
      unsigned* counts = shared.histograms + (pass * digit_values);
      part.for_each_item([&](int round, int /*place*/) { atomicAdd(counts + digit.of_code(part.codes[round]), 1U); });
    }
    __syncthreads();
    for_each_count([&](int i) {
      if (shared.histograms[i] != 0) {
        atomicAdd(histograms() + i, shared.histograms[i]);
      }
    });
    if (passes.starts_with_a_copy()) {
      part.for_each_item([&](int round, int place) { copy.keys_to[place] = Pairs::decode(part.codes[round]); });
      if constexpr (Pairs::has_values) {
        Value values[Policy::items];
        part.load(copy.values, values, Value{});
        part.for_each_item([&](int round, int place) { copy.values_to[place] = values[round]; });
      }
    }
  }

  PRIMTUNE_DEVICE void scatter(Scattering& shared, int pass) const {
    const Move<Pairs> move = Passes<Pairs>(call_, passes_).move(pass, tile_.segment.begin);
    const auto digit = digit_of_pass<Pairs>(call_, pass);
    Part part(length());
    part.load_keys(move.keys + first_);
    move.prefetch_values({first_, length()}, static_cast<int>(threadIdx.x), Policy::threads);
    order(shared, part, digit, pass);
    part.for_each_item([&](int round, int place) {
      const typename Pairs::Code code = shared.codes[place];
      const unsigned own = digit.of_code(code);
      move.keys_to[shared.shifts[own] + place] = Pairs::decode(code);
      part.tags[round] += own << 16U;
    });
    if constexpr (Pairs::has_values) {
      Value values[Policy::items];
      part.load(move.values + first_, values, Value{});
      __syncthreads();
      part.for_each_item(
          [&](int round, int /*place*/) { shared.values[Part::low_half(part.tags[round])] = values[round]; });
      __syncthreads();
      part.for_each_item([&](int round, int place) {
        move.values_to[shared.shifts[Part::high_half(part.tags[round])] + place] = shared.values[place];
      });
    }
  }

private:
  PRIMTUNE_DEVICE int length() const { return min(tile_.segment.length - first_, int{Policy::tile}); }

  PRIMTUNE_DEVICE unsigned* histograms() const {
    return call_.lists.histograms + (1ULL * tile_.long_segment * Pairs::key_bytes * digit_values);
  }

  template <class Work> PRIMTUNE_DEVICE void for_each_count(Work work) const {
    for (auto i = static_cast<int>(threadIdx.x); i < passes_ * digit_values; i += Policy::threads) {
      work(i);
    }
  }

  // It leaves the codes in shared memory in the digit's order, with the shifts. Only a segment's last tile is filled
  // up, so nothing reads the counts that are too high.
  PRIMTUNE_DEVICE void order(Scattering& shared, Part& part, const Field<Pairs, unsigned>& digit, int pass) const {
    const DigitStates states(call_.lists, pass);
    const bool is_first = number_ == tile_.first_tile;
    unsigned start = 0;
    if (is_first) {
      const unsigned* counts = histograms() + (pass * digit_values);
      start = sum_before_digit(has_a_digit() ? counts[threadIdx.x] : 0, shared.ranks.warp_totals);
    }
    const Bucket bucket = part.rank(shared.ranks, digit);
    if (has_a_digit() && !is_first) {
      states.post_count(number_, bucket.count);
    }
    part.for_each_round(
        [&](int round, int /*place*/) { shared.codes[part.tags[round]] = static_cast<Key>(part.codes[round]); });
    if (has_a_digit()) {
      start = is_first ? start : states.look_back(number_, tile_.first_tile);
      states.post_end(number_, start + bucket.count);
      shared.shifts[threadIdx.x] = static_cast<int>(start - bucket.start);
    }
    __syncthreads();
  }

  const Call& call_;
  Tile tile_;
  unsigned number_;
  int first_; // its first item in the segment
  int passes_;
};

} // namespace primtune::native::sort
// NOLINTEND(modernize-avoid-c-arrays, readability-redundant-typename)
