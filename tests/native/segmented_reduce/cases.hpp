// Seeded cases for the native segmented reduction, and what plain loops make of them. A Machine runs them, and has:
// - Buffer<T>, made from a size or from contents, and a random number;
// - run<Policy>(job, segments, random number);
// - seeds, the number of cases of each kind, and most_items, which bounds most of them.
#pragma once

#ifndef __CUDACC__
#include "native/segmented_reduce/emulated_instructions.hpp"
#endif

#include "native/cases.hpp"
#include "native/segmented_reduce/kernel.cuh"

#include <limits>

namespace primtune::native::testing {

struct PlacedItem {
  int key;
  short value;
};

// As CUB's iterator for ArgMin does.
struct WithPlaces {
  const short* items;
  long first = 0;

  PRIMTUNE_ANYWHERE WithPlaces operator+(long distance) const { return {items, first + distance}; }
  PRIMTUNE_ANYWHERE PlacedItem operator[](long distance) const {
    return {static_cast<int>(first + distance), items[first + distance]};
  }
};

} // namespace primtune::native::testing

namespace primtune::native::reduction {
template <> inline constexpr bool has_places<testing::WithPlaces, int> = true;
} // namespace primtune::native::reduction

namespace primtune::native::testing {

struct FirstLeast {
  PRIMTUNE_ANYWHERE PlacedItem operator()(PlacedItem one, PlacedItem other) const {
    return other.value < one.value || (other.value == one.value && other.key < one.key) ? other : one;
  }
};

// Takes a pair apart, since its padding may hold anything.
struct PackingPlaces {
  int* word;

  PRIMTUNE_ANYWHERE PackingPlaces operator+(long distance) const { return {word + distance}; }
  PRIMTUNE_ANYWHERE PackingPlaces operator*() const { return *this; }
  // NOLINTNEXTLINE(misc-unconventional-assign-operator)
  PRIMTUNE_ANYWHERE void operator=(PlacedItem item) const { *word = (item.key * 100) + item.value; }
};

// Of the widest class. An operand that was never read from the input has a count of 0, and spoils the total.
struct WideSums {
  std::array<unsigned, 7> sums;
  unsigned count;
};

struct AddWideSums {
  PRIMTUNE_ANYWHERE WideSums operator()(WideSums& one, WideSums& other) const {
    auto* sums = reinterpret_cast<unsigned*>(&one);
    for (int i = 0; i < 7; ++i) {
      sums[i] += reinterpret_cast<unsigned*>(&other)[i];
    }
    one.count = one.count == 0 || other.count == 0 ? 0 : one.count + other.count;
    return one;
  }
};

// Counts how often each place is read or written.
template <class T> struct Tallying {
  T* items;
  int* uses;

  PRIMTUNE_ANYWHERE Tallying operator+(long distance) const { return {items + distance, uses + distance}; }
  PRIMTUNE_ANYWHERE T& operator*() const { return (*this)[0]; }
  PRIMTUNE_ANYWHERE T& operator[](long distance) const {
    ++uses[distance];
    return items[distance];
  }
};

// Places count from the middle of the items where offsets have a sign.
template <class Index> struct Segments {
  std::vector<Index> begins;
  std::vector<Index> ends;
  std::size_t items = 0;
  long origin = 0;

  [[nodiscard]] long long count() const { return std::ssize(begins); }

  // Of each segment, from `start`.
  template <class Total, class Item, class Op>
  std::vector<Total> folded(const std::vector<Item>& values, Total start, Op op) const {
    std::vector<Total> totals(begins.size(), start);
    for (std::size_t i = 0; i < begins.size(); ++i) {
      for (long place = static_cast<long>(begins[i]); place < static_cast<long>(ends[i]); ++place) {
        Total item = values.at(static_cast<std::size_t>(origin + place));
        totals[i] = op(totals[i], item);
      }
    }
    return totals;
  }
};

template <class Machine> class SegmentCases {
public:
  // The parts are small so that few items make a huge segment.
  using Few = reduction::Policy<64, 8, 4, 2, 16, 2, 3, 64>;
  using Spread = reduction::Policy<96, 11, 3, 1, 16, 5, 2, 128>;
  using Crowded = reduction::Policy<64, 8, 4, 2, 16, 2, 3, 256>;
  using OfAClass = reduction::Policy<256, 9, 2, 1, 0, 2, 1, 256>;
  using Unbatched = reduction::Policy<64, 8, 4, 0, 16, 2, 3, 64>;

  static std::string sums_of_every_width() {
    return each_seed("bytes", sum<Few, unsigned char, int, int>) +
           each_seed("shorts", sum<Spread, short, short, unsigned>) +
           each_seed("floats", sum<Few, float, float, long>) + each_seed("doubles", sum<Spread, double, double, short>);
  }

  static std::string a_block_for_each() {
    return each_seed("unbatched sums", sum<Unbatched, short, int, long>) +
           each_seed("unbatched places", least_of_any<Unbatched>);
  }

  static std::string short_segments_in_order() { return each_seed("order", compose); }
  static std::string places_of_the_least() { return each_seed("places", least_of_any<Few>); }
  static std::string crowded_batches() { return each_seed("crowded", least_of_long_ones); }
  static std::string structs_through_iterators() { return each_seed("structs", tally); }
  static std::string segments_of_one_size() { return each_seed("one size", sum_by_size); }

  // Lengths on either side of each limit between the ways to reduce a segment. Unless they are `in_a_row`, the
  // segments overlap, leave gaps and come in any order, and some end before they begin.
  template <class Index, class Policy>
  static Segments<Index> segments_for(std::mt19937_64& random, bool in_a_row, std::size_t longest = ~0U) {
    constexpr std::array counts{1, 2, 3, 8, 15, 40, 129, 300, 700};
    const int count = counts.at(random() % counts.size());
    const reduction::Plan plan = reduction::plan_for(count, Policy::sharing, 0);
    constexpr auto piece = static_cast<std::size_t>(Policy::Kernel::piece);
    constexpr auto threads = static_cast<std::size_t>(Policy::Kernel::threads);
    const std::array<std::size_t, 10> limits{1,
                                             4,
                                             piece,
                                             32,
                                             32 * piece,
                                             threads,
                                             4 * (threads + 2),
                                             plan.warp_limit,
                                             plan.huge,
                                             std::size_t{11} * plan.huge};
    const std::size_t usual = limits.at(random() % 6);
    std::size_t room = std::min<std::size_t>(Machine::most_items, std::numeric_limits<Index>::max());
    std::vector<std::size_t> lengths(static_cast<std::size_t>(count));
    for (std::size_t& length : lengths) {
      const bool is_rare = random() % lengths.size() < 4;
      length = is_rare ? limits.at(random() % limits.size()) - 1 + (random() % 3) : random() % (usual + 1);
      length = std::min({length, longest, room});
      room -= length;
    }
    std::ranges::shuffle(lengths, random);
    Segments<Index> made{.items = std::reduce(lengths.begin(), lengths.end())};
    made.origin = std::is_signed_v<Index> && !in_a_row ? static_cast<long>(made.items / 2) : 0;
    std::size_t next = 0;
    for (const std::size_t length : lengths) {
      const std::size_t begin = in_a_row ? std::exchange(next, next + length) : random() % (made.items - length + 1);
      made.begins.push_back(static_cast<Index>(static_cast<long>(begin) - made.origin));
      made.ends.push_back(static_cast<Index>(static_cast<long>(begin + length) - made.origin));
      if (!in_a_row && random() % 9 == 0) {
        std::swap(made.begins.back(), made.ends.back());
      }
    }
    return made;
  }

  template <class Policy, class T, class Index, class In, class Out, class Op, class Init>
  static void run(const Segments<Index>& segments, In in, Out out, Op op, Init init, std::mt19937_64& random) {
    const Buffer<Index> begins(segments.begins, place_by(random));
    const Buffer<Index> ends(segments.ends, place_by(random));
    using Job = reduction::Reduction<T, Index, In, Out, const Index*, const Index*, Op, Init>;
    Machine::template run<Policy>(Job{begins.data(), ends.data(), in + segments.origin, out, op, init},
                                  segments.count(), random());
  }

  template <class T> static std::vector<T> values_under(std::size_t count, unsigned limit, std::mt19937_64& random) {
    std::vector<T> values(count);
    std::ranges::generate(values, [&] { return static_cast<T>(random() % limit); });
    return values;
  }

private:
  template <class T> using Buffer = Machine::template Buffer<T>;

  static unsigned place_by(std::mt19937_64& random) { return static_cast<unsigned>(random()); }

  static std::string each_seed(const std::string& name, bool (*holds)(std::mt19937_64&)) {
    std::string failures;
    for (unsigned seed = 0; seed < Machine::seeds; ++seed) {
      std::mt19937_64 random(seed + (1000 * name.size()));
      failures += holds(random) ? "" : name + " " + std::to_string(seed) + "\n";
    }
    return failures;
  }

  template <class Policy, class Item, class T, class Index> static bool sum(std::mt19937_64& random) {
    const auto segments = segments_for<Index, Policy>(random, random() % 2 == 0);
    const auto values = values_under<Item>(segments.items, 8, random);
    const Buffer<Item> in(values, place_by(random));
    const Buffer<T> out(segments.begins.size(), place_by(random));
    run<Policy, T>(segments, static_cast<const Item*>(in.data()), out.data(), Sum{}, T{3}, random);
    return out.holds(segments.folded(values, T{3}, Sum{}));
  }

  static bool sum_by_size(std::mt19937_64& random) {
    const auto size = static_cast<int>(1 + (random() % (random() % 2 == 0 ? 70 : 3000)));
    Segments<long> segments;
    for (const std::size_t most = random() % Machine::most_items; segments.items <= most;) {
      segments.begins.push_back(static_cast<long>(segments.items));
      segments.items += static_cast<std::size_t>(size);
      segments.ends.push_back(static_cast<long>(segments.items));
    }
    const auto values = values_under<int>(segments.items, 1000, random);
    const Buffer<int> in(values, place_by(random));
    const Buffer<int> out(segments.begins.size(), place_by(random));
    using reduction::Multiples;
    using Job = reduction::Reduction<int, long, int*, int*, Multiples, Multiples, Sum, int>;
    Machine::template run<Few>(Job{{size, 0}, {size, 1}, in.data(), out.data(), {}, 3}, segments.count(), random());
    return out.holds(segments.folded(values, 3, Sum{}));
  }

  static bool compose(std::mt19937_64& random) {
    const auto segments = segments_for<int, OfAClass>(random, false, reduction::longest_in_order);
    const auto values = values_under<unsigned>(segments.items, ~0U, random);
    const Buffer<unsigned> in(values, place_by(random));
    const Buffer<unsigned> out(segments.begins.size(), place_by(random));
    run<OfAClass, unsigned>(segments, in.data(), out.data(), Compose{}, 0x70005U, random);
    return out.holds(segments.folded(values, 0x70005U, Compose{}));
  }

  template <class Policy> static bool least_of_any(std::mt19937_64& random) {
    return least<Policy>(segments_for<int, Policy>(random, random() % 2 == 0), random);
  }

  // They overlap. Of the long ones, most take one block, and some are huge.
  static bool least_of_long_ones(std::mt19937_64& random) {
    const int count = random() % 2 == 0 ? 8 : 70;
    const reduction::Plan plan = reduction::plan_for(count, Crowded::sharing, 0);
    Segments<int> segments{.items = std::size_t{3} * plan.huge};
    for (int i = 0; i < count; ++i) {
      const bool is_long = count == 8 || random() % 6 == 0;
      const auto length = static_cast<int>(is_long ? (plan.huge / 2) + (random() % (plan.huge * 5 / 8)) : random() % 9);
      segments.begins.push_back(static_cast<int>(random() % plan.huge));
      segments.ends.push_back(segments.begins.back() + length);
    }
    return least<Crowded>(segments, random);
  }

  template <class Policy> static bool least(const Segments<int>& segments, std::mt19937_64& random) {
    const auto values = values_under<short>(segments.items, 90, random);
    std::vector<int> expected;
    for (std::size_t i = 0; i < segments.begins.size(); ++i) {
      const auto first = values.begin() + segments.origin + segments.begins[i];
      const auto last = first + std::max(0, segments.ends[i] - segments.begins[i]);
      const auto found = std::min_element(first, last);
      expected.push_back(first == last ? 100 - 7 : (static_cast<int>(found - first) * 100) + *found);
    }
    const Buffer<short> in(values, place_by(random));
    const Buffer<int> out(expected.size(), place_by(random));
    Segments<int> from_zero = segments;
    from_zero.origin = 0;
    run<Policy, PlacedItem>(from_zero, WithPlaces{in.data() + segments.origin}, PackingPlaces{out.data()}, FirstLeast{},
                            reduction::OnlyIfEmpty<PlacedItem>{{1, -7}}, random);
    return out.holds(expected);
  }

  static bool tally(std::mt19937_64& random) {
    const auto segments = segments_for<unsigned long long, Spread>(random, true);
    std::vector<WideSums> values(segments.items, {{}, 1});
    for (WideSums& value : values) {
      std::ranges::generate(value.sums, [&] { return place_by(random); });
    }
    const std::size_t count = segments.begins.size();
    const Buffer<WideSums> in(values, place_by(random));
    const Buffer<WideSums> out(count, place_by(random));
    const Buffer<int> reads(std::vector<int>(values.size()), 0);
    const Buffer<int> writes(std::vector<int>(count), 0);
    constexpr WideSums start{{5}, 1};
    run<Spread, WideSums>(segments, Tallying<WideSums>{in.data(), reads.data()},
                          Tallying<WideSums>{out.data(), writes.data()}, AddWideSums{}, start, random);
    return out.holds(segments.folded(values, start, AddWideSums{})) && reads.holds(std::vector(values.size(), 1)) &&
           writes.holds(std::vector(count, 1));
  }
};

} // namespace primtune::native::testing
