// Cases with users' iterators, operators and equalities, which note anything that they should never be asked.
#pragma once

#include "native/cases.hpp"

namespace primtune::native::testing {

// The fold of the items from `begin` up to `end`, in a struct of any size.
template <int Bytes> struct Stretch {
  unsigned begin;
  unsigned end;
  unsigned char filling[Bytes - 8]; // NOLINT(modernize-avoid-c-arrays): device code has no std::array

  PRIMTUNE_ANYWHERE static Stretch of(std::size_t begin, std::size_t end) {
    Stretch made{static_cast<unsigned>(begin), static_cast<unsigned>(end), {}};
    made.filling[Bytes - 9] = static_cast<unsigned char>(end);
    return made;
  }
};

struct Watch {
  std::size_t items;
  int* faults;

  PRIMTUNE_ANYWHERE void require(bool holds) const {
    if (!holds) {
      *faults = 1;
    }
  }
};

// It takes only neighbours within the input, and is not const, nor are its operands.
struct Append {
  Watch watch;

  template <class T> PRIMTUNE_ANYWHERE T operator()(T& earlier, T& later) {
    watch.require(earlier.begin < earlier.end && earlier.end == later.begin && later.begin < later.end &&
                  later.end <= watch.items);
    later.begin = earlier.begin;
    return later;
  }
};

// Keys are places, which are equal if the labels there are. So a run's first key is not its last.
struct SameLabel {
  Watch watch;
  const unsigned* labels;

  template <class T> PRIMTUNE_ANYWHERE bool operator()(const T& earlier, const T& later) {
    const bool are_neighbours = earlier.begin + 1 == later.begin && later.begin < watch.items;
    watch.require(are_neighbours);
    return are_neighbours && labels[earlier.begin] == labels[later.begin];
  }
};

template <class T> struct Places {
  Watch watch;
  long first = 0;

  PRIMTUNE_ANYWHERE Places operator+(long distance) { return {watch, first + distance}; }
  PRIMTUNE_ANYWHERE T operator[](long distance) {
    const auto place = static_cast<std::size_t>(first + distance);
    watch.require(place < watch.items);
    return T::of(place, place + 1);
  }
};

// It writes an array, and counts the writes to each place.
template <class T> struct Counted {
  T* array;
  unsigned char* writes;

  PRIMTUNE_ANYWHERE Counted operator+(long distance) { return {array + distance, writes + distance}; }
  PRIMTUNE_ANYWHERE Counted operator[](long distance) { return *this + distance; }
  PRIMTUNE_ANYWHERE void operator=(const T& item) { // NOLINT(misc-unconventional-assign-operator)
    *array = item;
    ++*writes;
  }
};

// A transform over an array, which finds its place from the address of the element.
template <class Source> struct Widened {
  const Source* array;
  const Source* start;

  PRIMTUNE_ANYWHERE Widened operator+(long distance) const { return {array + distance, start}; }
  PRIMTUNE_ANYWHERE unsigned operator[](long distance) const {
    return array[distance] + static_cast<unsigned>(&array[distance] - start);
  }
};

} // namespace primtune::native::testing

template <class Source> struct primtune::native::ArrayUnder<primtune::native::testing::Widened<Source>> {
  static constexpr bool exists = true;
  PRIMTUNE_ANYWHERE static const Source* of(const testing::Widened<Source>& transform) { return transform.array; }
};

namespace primtune::native::testing {

// A struct that is as wide as a word, and may lie at any address.
struct FourBytes {
  unsigned char of[4]; // NOLINT(modernize-avoid-c-arrays)
};
struct AddEnds {
  PRIMTUNE_ANYWHERE FourBytes operator()(FourBytes earlier, FourBytes later) const {
    later.of[0] = static_cast<unsigned char>(earlier.of[0] + later.of[0]);
    later.of[3] = earlier.of[3];
    return later;
  }
};

// Each test returns the cases that failed, a line for each.
template <class Machine> class IteratorCases {
public:
  static std::string scans_of_structs() {
    return scan<Policy<96, 5>, Stretch<12>>() + scan<Policy<64, 6, 1, 64>, Stretch<24>>() +
           scan<Policy<32, 12>, Stretch<16>>() + scan_of_bytes<Policy<32, 12>>();
  }

  static std::string scans_of_transforms() {
    return widening_scan<Policy<64, 20>, unsigned char>() + widening_scan<Policy<32, 36>, unsigned>();
  }

  static std::string runs_by_an_equality() {
    return encode<Policy<64, 7, 3>>() + encode<Policy<32, 32, 2>>() + reduce_by_key<Policy<96, 3>, Stretch<16>>() +
           reduce_by_key<Policy<64, 12>, Stretch<12>>() + reduce_by_key<Policy<32, 6, 1, 64>, Stretch<32>>();
  }

private:
  template <class T> using Buffer = Machine::template Buffer<T>;
  using Key = Stretch<12>;

  // An output, of which each place must be written once.
  template <class T> struct Output {
    Buffer<T> array;
    Buffer<unsigned char> writes;

    Output(std::size_t size, unsigned place) : array(size, place), writes(std::vector<unsigned char>(size), 1) {}
    [[nodiscard]] Counted<T> iterator() const { return {array.data(), writes.data()}; }
    [[nodiscard]] bool holds(const std::vector<T>& expected) const {
      return array.holds(expected) && writes.holds(std::vector<unsigned char>(expected.size(), 1));
    }
  };

  template <class Policy, class T> static std::string scan() {
    return for_each_case<Machine, Policy>([](auto& one) {
      std::vector<T> expected;
      expected.reserve(one.size);
      for (std::size_t i = 0; i < one.size; ++i) {
        expected.push_back(T::of(0, i + 1));
      }
      const Buffer<int> faults(std::vector{0}, 0);
      const Watch watch{one.size, faults.data()};
      const Output<T> out(one.size, one.place());
      one.run(Scan<T, Places<T>, Counted<T>, Append, FromFirstItem>{{watch}, out.iterator(), {watch}, {}, one.size});
      return out.holds(expected) && faults.holds({0});
    });
  }

  template <class Policy> static std::string scan_of_bytes() {
    return for_each_case<Machine, Policy>([](auto& one) {
      const std::size_t lead = one.size % 4;
      std::vector<unsigned char> bytes(lead + (one.size * sizeof(FourBytes)));
      std::ranges::generate(bytes, [&] { return static_cast<unsigned char>(one.place()); });
      std::vector<FourBytes> expected(one.size);
      const auto* items = reinterpret_cast<const FourBytes*>(bytes.data() + lead);
      std::inclusive_scan(items, items + one.size, expected.begin(), AddEnds{});
      const Buffer<unsigned char> in(bytes, one.place());
      const Buffer<FourBytes> out(one.size, one.place());
      one.run(ArrayScan<FourBytes, AddEnds>{
          reinterpret_cast<const FourBytes*>(in.data() + lead), out.data(), {}, {}, one.size});
      return out.holds(expected);
    });
  }

  template <class Policy, class Source> static std::string widening_scan() {
    return for_each_case<Machine, Policy>([](auto& one) {
      const auto values = one.template values<Source>();
      std::vector<unsigned long> expected;
      unsigned total = 0;
      expected.reserve(one.size);
      for (std::size_t i = 0; i < one.size; ++i) {
        expected.push_back(total += values[i] + static_cast<unsigned>(i));
      }
      const Buffer<Source> in(values, one.place());
      const Buffer<unsigned long> out(one.size, one.place());
      one.run(Scan<unsigned, Widened<Source>, unsigned long*, BuiltIn<Sum>, FromFirstItem>{
          {in.data(), in.data()}, out.data(), {}, {}, one.size});
      return out.holds(expected);
    });
  }

  template <class Policy> static std::string encode() {
    return for_each_case<Machine, Policy>([](auto& one) {
      const auto labels = one.template keys<unsigned>();
      std::vector<Key> last_keys;
      std::vector<long> lengths;
      for (const auto& [begin, end] : runs_of(labels)) {
        last_keys.push_back(Key::of(end - 1, end));
        lengths.push_back(-3 * static_cast<long>(end - begin));
      }
      const Buffer<int> faults(std::vector{0}, 0);
      const Watch watch{one.size, faults.data()};
      const Buffer<unsigned> in(labels, one.place());
      const Output<Key> unique(lengths.size(), one.place());
      const Output<long> totals(lengths.size(), one.place());
      const Buffer<unsigned> runs(1, 0);
      one.run(
          RunLengths<Key, Places<Key>, SameLabel, EncodedRuns<long, Counted<Key>, Counted<long>, unsigned*>, unsigned>{
              {watch},
              {watch, in.data()},
              {unique.iterator(), totals.iterator(), runs.data(), -3},
              static_cast<unsigned>(one.size)});
      return unique.holds(last_keys) && totals.holds(lengths) && runs.holds({static_cast<unsigned>(lengths.size())}) &&
             faults.holds({0});
    });
  }

  template <class Policy, class T> static std::string reduce_by_key() {
    return for_each_case<Machine, Policy>([](auto& one) {
      const auto labels = one.template keys<unsigned>();
      std::vector<Key> last_keys;
      std::vector<T> stretches;
      for (const auto& [begin, end] : runs_of(labels)) {
        last_keys.push_back(Key::of(end - 1, end));
        stretches.push_back(T::of(begin, end));
      }
      const Buffer<int> faults(std::vector{0}, 0);
      const Watch watch{one.size, faults.data()};
      const Buffer<unsigned> in(labels, one.place());
      const Output<Key> unique(stretches.size(), one.place());
      const Output<T> totals(stretches.size(), one.place());
      const Buffer<unsigned long> runs(1, 0);
      one.run(ReduceByKey<Key, T, Places<Key>, Counted<Key>, Places<T>, Counted<T>, unsigned long*, SameLabel, Append,
                          unsigned long>{
          {watch}, unique.iterator(), {watch}, totals.iterator(), runs.data(), {watch, in.data()}, {watch}, one.size});
      return unique.holds(last_keys) && totals.holds(stretches) && runs.holds({stretches.size()}) && faults.holds({0});
    });
  }
};

} // namespace primtune::native::testing
