// Seeded cases for the native selection, on a Machine as native/cases.hpp describes it.
#pragma once

#include "native/iterator_cases.hpp"
#include "native/selection/kernel.cuh"

namespace primtune::native::testing {

using selection::Compaction;
using selection::FirstOfRun;
using selection::IsSet;
using selection::None;
using selection::Where;

// An item that knows where it came from and where its tests are counted, so that a function needs no state.
struct Traced {
  unsigned char* calls;
  unsigned place;
  unsigned label;
};

// With a member, the kernel takes a function for one that reads arrays.
struct NoState {};
struct SomeState {
  const int* array = nullptr;
};

// A call on anything but neighbours spoils the count.
template <class State> struct SameTrace : State {
  PRIMTUNE_ANYWHERE bool operator()(Traced& earlier, Traced& later) {
    unsigned char& calls = later.calls[later.place];
    calls = static_cast<unsigned char>(calls + (earlier.place + 1 == later.place ? 1 : 2));
    return earlier.label == later.label;
  }
};

// It returns no bool, and changes its item.
template <class State> struct TakeLabel : State {
  PRIMTUNE_ANYWHERE unsigned operator()(Traced& item) {
    ++item.calls[item.place];
    const unsigned label = item.label;
    item.label = 0;
    return label;
  }
};

struct IsOdd {
  template <class T> PRIMTUNE_ANYWHERE bool operator()(const T& item) const { return item % 2 != 0; }
};

// An output that is written by moving it. Its index gives a copy.
template <class T> struct Moved {
  T* array;

  PRIMTUNE_ANYWHERE Moved operator+(long distance) const { return {array + distance}; }
  PRIMTUNE_ANYWHERE T& operator*() const { return *array; }
  PRIMTUNE_ANYWHERE T operator[](long distance) const { return array[distance]; }
};

// Flags that are set only the first time that they are read, as by a transform that inserts into a set.
struct Inserting {
  unsigned char* is_new;

  PRIMTUNE_ANYWHERE Inserting operator+(long distance) const { return {is_new + distance}; }
  PRIMTUNE_ANYWHERE unsigned char operator[](long distance) const {
    const unsigned char was_new = is_new[distance];
    is_new[distance] = 0;
    return was_new;
  }
};

// Its items are their places, times three.
struct Tripled {
  Watch watch;

  PRIMTUNE_ANYWHERE long operator[](long place) const {
    const auto index = static_cast<std::size_t>(place);
    watch.require(index < watch.items);
    return 3 * place;
  }
};

} // namespace primtune::native::testing

template <>
inline constexpr bool primtune::native::selection::is_made_of_places<primtune::native::testing::Tripled> = true;

namespace primtune::native::testing {

// Each test returns the cases that failed, a line for each.
template <class Machine> class SelectionCases {
public:
  static std::string uniques() {
    return unique<Policy<64, 32, 2>, unsigned char>() + unique<Policy<32, 16, 3>, signed char>() +
           unique<Policy<32, 24, 2>, short>() + unique<Policy<96, 8>, unsigned>() + unique<Policy<32, 4, 3>, float>() +
           unique<Policy<32, 3, 2>, __uint128_t>();
  }

  static std::string uniques_by_key() {
    return unique_by_key<Policy<32, 16>, unsigned char, unsigned long, unsigned>() +
           unique_by_key<Policy<64, 8, 2>, double, short, unsigned long>();
  }

  static std::string predicates() {
    return select_if<Policy<32, 32, 2>, unsigned char>() + select_if<Policy<64, 6>, unsigned long>();
  }

  static std::string flags() {
    return flagged<Policy<32, 16, 2>, unsigned char, unsigned, BuiltIn<IsSet>>() +
           flagged<Policy<64, 16>, unsigned short, unsigned char, BuiltIn<IsSet>>() +
           flagged<Policy<32, 8>, unsigned, short, IsOdd>();
  }

  static std::string places_of_flags() { return listed<Policy<64, 16, 3>>() + listed<Policy<32, 32>>(); }

  // Only past the first 4 MiB are dropped items left unread.
  static std::string skipped_items() {
    return skipping<Policy<32, 16, 2>, __uint128_t>() + skipping<Policy<32, 32, 8>, unsigned>() +
           skipping<Policy<32, 32, 8>, unsigned short>() + skipping<Policy<32, 16, 12>, unsigned char>();
  }

  static std::string counted_calls() {
    return traced<Policy<64, 4, 2>, FirstOfRun<SameTrace<NoState>>>() +
           traced<Policy<32, 7, 2>, FirstOfRun<SameTrace<SomeState>>>() +
           traced<Policy<32, 5>, Where<TakeLabel<NoState>>>() + traced<Policy<64, 3, 2>, Where<TakeLabel<SomeState>>>();
  }

  static std::string iterators() {
    return through_iterators<Policy<64, 3, 2>, Stretch<24>>() + through_iterators<Policy<32, 4>, Stretch<16>>();
  }

private:
  template <class T> using Buffer = Machine::template Buffer<T>;

  template <class T> static std::vector<T> kept(const std::vector<T>& items, const std::vector<std::size_t>& places) {
    std::vector<T> found(places.size());
    std::ranges::transform(places, found.begin(), [&](std::size_t place) { return items[place]; });
    return found;
  }

  template <class Key> static std::vector<std::size_t> starts_of_runs(const std::vector<Key>& keys) {
    const auto runs = runs_of(keys);
    std::vector<std::size_t> places(runs.size());
    std::ranges::transform(runs, places.begin(), [](const auto& run) { return run.first; });
    return places;
  }

  template <class T, class Predicate>
  static std::vector<std::size_t> places_where(const std::vector<T>& items, Predicate predicate) {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (predicate(items[i])) {
        places.push_back(i);
      }
    }
    return places;
  }

  // An input and its output, which are one array in half of the cases.
  template <class T> class Arrays {
  public:
    template <class One>
    Arrays(One& one, const std::vector<T>& items, const std::vector<std::size_t>& places)
        : is_in_place_(one.place() % 2 == 0), in_(items, one.place()), apart_(places.size(), one.place()),
          expected_(kept(items, places)) {
      if (is_in_place_) {
        expected_.insert(expected_.end(), items.begin() + std::ssize(places), items.end());
      }
    }

    [[nodiscard]] const T* in() const { return in_.data(); }
    [[nodiscard]] T* out() const { return (is_in_place_ ? in_ : apart_).data(); }
    [[nodiscard]] bool is_right() const { return (is_in_place_ ? in_ : apart_).holds(expected_); }

  private:
    bool is_in_place_;
    Buffer<T> in_;
    Buffer<T> apart_;
    std::vector<T> expected_;
  };

  template <class T, class Rule, class One>
  static bool keeps(One& one, const std::vector<T>& items, const std::vector<std::size_t>& places) {
    const Arrays<T> arrays(one, items, places);
    const Buffer<unsigned long> count(1, one.place());
    one.run(Compaction<T, None, const T*, T*, None, None, unsigned long*, Rule, unsigned long>{
        arrays.in(), arrays.out(), {}, {}, count.data(), {}, one.size});
    return count.holds({places.size()}) && arrays.is_right();
  }

  template <class Policy, class Key> static std::string unique() {
    return for_each_case<Machine, Policy>([](auto& one) {
      const auto keys = one.template keys<Key>();
      return keeps<Key, FirstOfRun<BuiltIn<Equal>>>(one, keys, starts_of_runs(keys));
    });
  }

  template <class Policy, class T> static std::string select_if() {
    return for_each_case<Machine, Policy>([](auto& one) {
      const auto items = one.template values<T>();
      return keeps<T, Where<IsOdd>>(one, items, places_where(items, IsOdd{}));
    });
  }

  template <class Policy, class Key, class Value, class Offset> static std::string unique_by_key() {
    return for_each_case<Machine, Policy>([](auto& one) {
      const auto labels = one.template keys<Key>();
      const auto places = starts_of_runs(labels);
      const Arrays<Key> keys(one, labels, places);
      const Arrays<Value> values(one, one.template values<Value>(), places);
      const Buffer<unsigned long> count(1, one.place());
      using Rule = FirstOfRun<BuiltIn<Equal>>;
      one.run(Compaction<Key, Value, const Key*, Key*, const Value*, Value*, unsigned long*, Rule, Offset>{
          keys.in(), keys.out(), values.in(), values.out(), count.data(), {}, static_cast<Offset>(one.size)});
      return count.holds({places.size()}) && keys.is_right() && values.is_right();
    });
  }

  // Flags come in runs, so some tiles keep all and some none.
  template <class Policy, class Flag, class T, class Predicate> static std::string flagged() {
    return for_each_case<Machine, Policy>([](auto& one) {
      const auto flags = one.template keys<Flag>();
      const auto places =
          places_where(flags, [](Flag flag) { return std::is_same_v<Predicate, IsOdd> ? flag % 2 != 0 : flag != 0; });
      const Buffer<Flag> in(flags, one.place());
      const Arrays<T> items(one, one.template values<T>(), places);
      const Buffer<unsigned long> count(1, one.place());
      one.run(Compaction<Flag, T, const Flag*, None, const T*, T*, unsigned long*, Where<Predicate>, unsigned long>{
          in.data(), {}, items.in(), items.out(), count.data(), {}, one.size});
      return count.holds({places.size()}) && items.is_right();
    });
  }

  template <class Policy> static std::string listed() {
    return for_each_case<Machine, Policy>([](auto& one) {
      auto flags = one.template keys<unsigned char>();
      // A warp lists all of its steps at once only if few flags are set.
      const std::size_t one_in = 1 + (one.place() % 6);
      std::ranges::for_each(flags, [&](unsigned char& flag) { flag = one.place() % one_in == 0 ? flag : 0; });
      const auto places = places_where(flags, [](unsigned char flag) { return flag != 0; });
      std::vector<long> expected(places.size());
      std::ranges::transform(places, expected.begin(), [](std::size_t place) { return 3 * static_cast<long>(place); });
      const Buffer<int> faults(std::vector{0}, 0);
      const Buffer<unsigned char> in(flags, one.place());
      const Buffer<long> out(places.size(), one.place());
      const Buffer<unsigned char> writes(std::vector<unsigned char>(places.size()), 1);
      const Buffer<unsigned long> count(1, 0);
      one.run(Compaction<unsigned char, long, Inserting, None, Tripled, Counted<long>, unsigned long*,
                         Where<BuiltIn<IsSet>>, unsigned long>{
          {in.data()}, {}, {{one.size, faults.data()}}, {out.data(), writes.data()}, count.data(), {}, one.size});
      return count.holds({places.size()}) && out.holds(expected) && faults.holds({0}) &&
             writes.holds(std::vector<unsigned char>(places.size(), 1));
    });
  }

  // In place, with a share of set flags that changes along the input.
  template <class Policy, class T> static std::string skipping() {
    constexpr std::size_t unskipped = (4U << 20U) / (1 + sizeof(T));
    constexpr std::array one_in{1000U, 100U, 2U, 1U};
    Case<Machine, Policy> one(1);
    one.size = unskipped + (9 * Policy::tile) + 3;
    std::vector<unsigned char> flags(one.size);
    for (std::size_t i = unskipped - Policy::tile; i < one.size; ++i) {
      flags[i] = one.place() % one_in.at(i / Policy::tile % one_in.size()) == 0 ? 1 : 0;
    }
    const auto items = one.template values<T>();
    std::vector<T> expected = kept(items, places_where(flags, [](unsigned char flag) { return flag != 0; }));
    const std::size_t set = expected.size();
    expected.insert(expected.end(), items.begin() + std::ssize(expected), items.end());
    const Buffer<unsigned char> in(flags, 0);
    const Buffer<T> array(items, 0);
    const Buffer<unsigned long> count(1, 0);
    one.run(
        Compaction<unsigned char, T, const unsigned char*, None, const T*, T*, unsigned long*, Where<BuiltIn<IsSet>>,
                   unsigned long>{in.data(), {}, array.data(), array.data(), count.data(), {}, one.size});
    return count.holds({set}) && array.holds(expected) ? "" : "items of " + std::to_string(sizeof(T)) + " bytes\n";
  }

  template <class Policy, class Rule> static std::string traced() {
    return for_each_case<Machine, Policy>([](auto& one) {
      const auto labels = one.template keys<unsigned>();
      const Buffer<unsigned char> calls(std::vector<unsigned char>(one.size), 1);
      std::vector<Traced> items(one.size);
      for (std::size_t i = 0; i < one.size; ++i) {
        items[i] = {calls.data(), static_cast<unsigned>(i), labels[i]};
      }
      const auto places =
          Rule::compares ? starts_of_runs(labels) : places_where(labels, [](unsigned label) { return label != 0; });
      std::vector<Traced> expected = kept(items, places);
      for (Traced& item : expected) {
        item.label = Rule::compares ? item.label : 0;
      }
      std::vector<unsigned char> once(one.size, 1);
      std::fill_n(once.begin(), Rule::compares && one.size > 0 ? 1 : 0, 0);
      const Buffer<Traced> in(items, one.place());
      const Buffer<Traced> out(places.size(), one.place());
      const Buffer<unsigned long> count(1, 0);
      one.run(Compaction<Traced, None, const Traced*, Moved<Traced>, None, None, unsigned long*, Rule, unsigned>{
          in.data(), {out.data()}, {}, {}, count.data(), {}, static_cast<unsigned>(one.size)});
      return count.holds({places.size()}) && out.holds(expected) && calls.holds(once);
    });
  }

  template <class Policy, class T> static std::string through_iterators() {
    return for_each_case<Machine, Policy>([](auto& one) {
      using Key = Stretch<12>;
      const auto labels = one.template keys<unsigned>();
      std::vector<Key> first_keys;
      std::vector<T> first_values;
      for (const std::size_t place : starts_of_runs(labels)) {
        first_keys.push_back(Key::of(place, place + 1));
        first_values.push_back(T::of(place, place + 1));
      }
      const std::size_t runs = first_keys.size();
      const Buffer<int> faults(std::vector{0}, 0);
      const Watch watch{one.size, faults.data()};
      const Buffer<unsigned> in(labels, one.place());
      const Buffer<Key> keys(runs, one.place());
      const Buffer<T> values(runs, one.place());
      const Buffer<unsigned char> writes(std::vector<unsigned char>(2 * runs), 1);
      const Buffer<unsigned long> count(1, 0);
      using Job = Compaction<Key, T, Places<Key>, Counted<Key>, Places<T>, Counted<T>, unsigned long*,
                             FirstOfRun<SameLabel>, unsigned long>;
      one.run(Job{{watch},
                  {keys.data(), writes.data()},
                  {watch},
                  {values.data(), writes.data() + runs},
                  count.data(),
                  {{watch, in.data()}},
                  one.size});
      return keys.holds(first_keys) && values.holds(first_values) && count.holds({runs}) && faults.holds({0}) &&
             writes.holds(std::vector<unsigned char>(2 * runs, 1));
    });
  }
};

} // namespace primtune::native::testing
