// Applies a rule to a warp's staged items, and gives each lane a bit for each item of its span. A user's function is
// called once for each item or pair of neighbours, and never past the end.
#pragma once

#include "../staging.cuh"
#include "rules.cuh"

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::native::selection {

template <class T, class Policy, class Rule> class Marker {
  using Function = typename Rule::Function;
  static constexpr int span = Policy::items;
  static constexpr int per_chunk = Chunk<T>::size;
  static constexpr bool goes_by_words = is_built_in<Function> && sizeof(T) <= 2 && !__is_class(T);
  // CUB writes an item as its predicate left it.
  static constexpr bool may_change_items = !Rule::compares && !is_built_in<Function>;
  static_assert(span <= 32);

public:
  // The first lane brings the item before the warp's `size` items, unless they open the input.
  PRIMTUNE_DEVICE Marker(Staged<T, Policy>& staged, Rule& rule, int size, bool opens_the_input, Pieces<T> before)
      : staged_(staged), rule_(rule), before_(before), first_asked_(Rule::compares && opens_the_input ? 1 : 0),
        size_(size) {}

  // Of the step whose first item is `start`. The whole warp calls it.
  PRIMTUNE_DEVICE unsigned marks(int start) {
    const int first = start + (lane() * span);
    unsigned found = 0;
    if constexpr (goes_by_words) {
      found = by_words(first);
    } else if constexpr (!may_read_arrays<Function>) {
      found = along_span(first);
    } else {
      // Without a test before each call, the loads that the function makes overlap.
      const bool asks_all = start >= first_asked_ && start + (warp_size * span) <= size_;
      found = asks_all ? side_by_side<true>(start) : side_by_side<false>(start);
    }
    const int present = min(size_ - first, span);
    return present > 0 ? (found | (first < first_asked_ ? 1U : 0U)) & (all_lanes >> (32 - present)) : 0;
  }

private:
  PRIMTUNE_DEVICE bool is_asked(int i) const { return is_built_in<Function> || (i >= first_asked_ && i < size_); }

  PRIMTUNE_DEVICE T item_before(int i) { return Rule::compares && i > 0 ? staged_[i - 1] : before_.value(); }

  PRIMTUNE_DEVICE unsigned along_span(int first) {
    unsigned found = 0;
    T previous = item_before(first);
#pragma unroll
    for (int done = 0; done < span; done += per_chunk) {
      auto chunk = staged_.chunk_at(first + done);
#pragma unroll
      for (int i = 0; i < per_chunk; ++i) {
        if (is_asked(first + done + i) && rule_(previous, chunk[i])) {
          found |= 1U << (done + i);
        }
        previous = chunk[i];
      }
      if constexpr (may_change_items) {
        staged_.put_chunk(first + done, chunk);
      }
    }
    return found;
  }

  // Narrow integers are set, or differ from their neighbours, exactly when their bits do.
  PRIMTUNE_DEVICE unsigned by_words(int first) {
    constexpr unsigned item_bits = 8 * sizeof(T);
    constexpr unsigned per_word = word_bytes / sizeof(T);
    constexpr unsigned top_bits = sizeof(T) == 1 ? 0x80808080U : 0x80008000U;
    // Multiplying by it lines the items' top bits up at the top of the word.
    constexpr unsigned gather = sizeof(T) == 1 ? 0x00204081U : 0x00008001U;
    unsigned found = 0;
    unsigned previous = Pieces<T>::of(item_before(first)).words[0] << (32 - item_bits);
#pragma unroll
    for (int done = 0; done < span; done += per_chunk) {
      const auto chunk = Pieces<Chunk<T>>::of(staged_.chunk_at(first + done));
#pragma unroll
      for (const unsigned word : chunk.words) {
        const unsigned bits = Rule::compares ? word ^ __funnelshift_l(previous, word, item_bits) : word;
        const unsigned nonzero = (((bits & ~top_bits) + ~top_bits) | bits) & top_bits;
        found = __funnelshift_r(found, (nonzero * gather) >> (32 - per_word), per_word);
        previous = word;
      }
    }
    return found >> (32 - span);
  }

  // Neighbouring lanes take neighbouring items, so that what the function reads of an array coalesces.
  template <bool AsksAll> PRIMTUNE_DEVICE unsigned side_by_side(int start) {
    unsigned of_round = 0; // each lane keeps the bits of one
#pragma unroll
    for (int round = 0; round < span; ++round) {
      const int i = start + (round * warp_size) + lane();
      T previous = item_before(i);
      T item = staged_[i];
      const unsigned found = __ballot_sync(all_lanes, (AsksAll || is_asked(i)) && rule_(previous, item));
      of_round = lane() == round ? found : of_round;
      if constexpr (may_change_items) {
        staged_.put(i, item);
      }
    }
    const int round = lane() * span / warp_size;
    const unsigned low = from_lane(of_round, round);
    return __funnelshift_r(low, from_lane(of_round, round + 1), lane() * span % warp_size);
  }

  Staged<T, Policy>& staged_;
  Rule& rule_;
  Pieces<T> before_;
  int first_asked_;
  int size_;
};

} // namespace primtune::native::selection
// NOLINTEND(readability-redundant-typename)
