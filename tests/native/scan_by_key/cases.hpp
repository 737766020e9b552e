// Seeded cases for the native scan by key, on a Machine as native/cases.hpp describes it.
#pragma once

#include "native/iterator_cases.hpp"

#include "native/scan_by_key/kernel.cuh"
#include "native/scan_by_key/numbering.cuh"

#include <cstdlib>

namespace primtune::native::testing {

template <class T> struct Repeated {
  T value;

  PRIMTUNE_ANYWHERE T operator[](long /*distance*/) const { return value; }
};

// An initial value of a type of its own, which marks the fold that it was put in front of.
struct Opening {
  unsigned char mark;

  template <int Bytes> PRIMTUNE_ANYWHERE operator Stretch<Bytes>() const { // NOLINT(google-explicit-constructor)
    return {0, 0, {mark}};
  }
};

struct AppendOrOpen : Append {
  template <class T> PRIMTUNE_ANYWHERE T operator()(T& earlier, T& later) { return Append::operator()(earlier, later); }
  template <class T> PRIMTUNE_ANYWHERE T operator()(Opening& opening, T& later) {
    watch.require(later.begin < later.end && later.end < watch.items);
    later.filling[0] = opening.mark;
    return later;
  }
};

// A functor without state takes other paths through the kernel. It has nowhere to note a fault, so it stops.
PRIMTUNE_ANYWHERE inline void stop_unless(bool holds) {
  if (!holds) {
#ifdef __CUDA_ARCH__
    __trap();
#else
    std::abort();
#endif
  }
}

struct AppendOrStop {
  template <class T> PRIMTUNE_ANYWHERE T operator()(T& earlier, T& later) const {
    stop_unless(earlier.begin < earlier.end && earlier.end == later.begin && later.begin < later.end);
    later.begin = earlier.begin;
    return later;
  }
};

// Keys are places, and a run begins at each multiple of its length.
struct SameRunOrStop {
  static constexpr unsigned length = 700;

  template <class T> PRIMTUNE_ANYWHERE bool operator()(const T& earlier, const T& later) const {
    stop_unless(earlier.begin + 1 == later.begin);
    return later.begin % length != 0;
  }
};

// Keys are flags, of which an odd one begins a run. It tells which operand is the later.
struct IsNoHead {
  PRIMTUNE_ANYWHERE bool operator()(unsigned /*earlier*/, unsigned later) const { return later % 2 == 0; }
};

// What a plain loop makes of a scan by key.
template <class Key, class Value, class Equality, class Op, class Init>
std::vector<Value> scanned_by_key(const std::vector<Key>& keys, const std::vector<Value>& values, Equality equal, Op op,
                                  Init initial) {
  std::vector<Value> outputs;
  outputs.reserve(keys.size());
  Value running{};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const bool is_head = i == 0 || !equal(keys[i - 1], keys[i]);
    if constexpr (is_initial_value<Init>) {
      running = is_head ? initial : op(running, values[i - 1]);
    } else {
      running = is_head ? values[i] : op(running, values[i]);
    }
    outputs.push_back(running);
  }
  return outputs;
}

// Each test returns the cases that failed, a line for each.
template <class Machine> class KeyedScanCases {
public:
  static std::string sums_of_every_width() {
    return on_arrays<Policy<64, 32>, unsigned char, signed char, Sum>() +
           on_arrays<Policy<96, 8>, unsigned short, unsigned, Sum>(7U) +
           on_arrays<Policy<32, 4>, float, double, Sum>() +
           on_arrays<Policy<64, 1>, __uint128_t, __uint128_t, Sum>(__uint128_t{3});
  }

  static std::string operators_that_do_not_commute() {
    return on_arrays<Policy<96, 4>, unsigned, unsigned, Compose>(0x12355678U) +
           on_arrays<Policy<32, 32>, unsigned char, unsigned, ComposeWithState>() +
           on_arrays<Policy<32, 12, 1, 128, 500>, unsigned, unsigned, ComposeWithState, IsNoHead>(0x12355678U);
  }

  static std::string numberings() {
    return numbering<Policy<64, 32>, unsigned char, int>() + numbering<Policy<32, 6>, unsigned long, int>(5) +
           numbering<Policy<96, 12>, unsigned, unsigned>() + numbering<Policy<32, 8>, unsigned short, long>(-9L) +
           numbering<Policy<32, 16>, unsigned, unsigned char>() + numbering<Policy<32, 3>, __uint128_t, __int128_t>();
  }

  static std::string users_iterators() {
    return watched<Policy<96, 3>, Stretch<16>>() + watched<Policy<64, 12>, Stretch<12>>(Opening{0x5b}) +
           watched<Policy<32, 6, 1, 64>, Stretch<32>>(Opening{0x5b}) + watched_numbering<Policy<64, 7>>() +
           without_state<Policy<64, 3>>();
  }

private:
  template <class T> using Buffer = Machine::template Buffer<T>;
  using Place = Stretch<12>;

  // The buffer of keys, on every third turn, if it can hold the outputs.
  template <class Key, class Value>
  static const Buffer<Value>* keys_or(std::size_t turn, const Buffer<Key>* keys, const Buffer<Value>* other) {
    if constexpr (std::is_same_v<Key, Value>) {
      return turn % 3 == 0 ? keys : other;
    } else {
      return other;
    }
  }

  template <class Policy, class Key, class Value, class Op, class Equality = BuiltIn<Equal>, class Init = FromFirstItem>
  static std::string on_arrays(Init initial = {}) {
    return for_each_case<Machine, Policy>([&](auto& one) {
      const auto keys = one.template keys<Key>();
      const auto values = one.template values<Value>();
      const Buffer<Key> keys_in(keys, one.place());
      const Buffer<Value> values_in(values, one.place());
      const Buffer<Value> apart(one.size, one.place());
      const unsigned turn = one.place();
      const Buffer<Value>& out = *keys_or(turn, &keys_in, turn % 3 == 1 ? &values_in : &apart);
      one.run(ScanByKey<Key, Value, const Key*, const Value*, Value*, Equality, Marked<Op>, Init>{
          keys_in.data(), values_in.data(), out.data(), {}, {}, initial, one.size});
      return out.holds(scanned_by_key(keys, values, Equality{}, Op{}, initial));
    });
  }

  template <class Policy, class Key, class Value, class Init = FromFirstItem>
  static std::string numbering(Init initial = {}) {
    return for_each_case<Machine, Policy>([&](auto& one) {
      const auto keys = one.template keys<Key>();
      const auto step = static_cast<Value>(one.place() % 2 == 0 ? 1 : -3);
      const Buffer<Key> keys_in(keys, one.place());
      const Buffer<Value> apart(one.size, one.place());
      const Buffer<Value>& out = *keys_or(0, &keys_in, &apart);
      one.run(NumberRuns<Key, Value, const Key*, Repeated<Value>, Value*, BuiltIn<Equal>, BuiltIn<Sum>, Init>{
          keys_in.data(), {step}, out.data(), {}, {}, initial, one.size});
      return out.holds(scanned_by_key(keys, std::vector(one.size, step), Equal{}, Sum{}, initial));
    });
  }

  // `make` is given a watch, the equality and the output, and returns the job.
  template <class T, class One, class Make>
  static bool writes_once(One& one, const std::vector<unsigned>& labels, const std::vector<T>& expected, Make make) {
    const Buffer<int> faults(std::vector{0}, 0);
    const Watch watch{one.size, faults.data()};
    const Buffer<unsigned> in(labels, one.place());
    const Buffer<T> out(one.size, one.place());
    const Buffer<unsigned char> writes(std::vector<unsigned char>(one.size), 1);
    one.run(make(watch, SameLabel{watch, in.data()}, Counted<T>{out.data(), writes.data()}));
    return out.holds(expected) && writes.holds(std::vector<unsigned char>(one.size, 1)) && faults.holds({0});
  }

  template <class Policy, class T, class Init = FromFirstItem> static std::string watched(Init initial = {}) {
    return for_each_case<Machine, Policy>([&](auto& one) {
      const auto labels = one.template keys<unsigned>();
      std::vector<T> expected;
      for (const auto& [begin, end] : runs_of(labels)) {
        for (std::size_t i = begin; i < end; ++i) {
          if constexpr (is_initial_value<Init>) {
            expected.push_back(i == begin ? T(initial) : T::of(begin, i));
            expected.back().filling[0] = initial.mark;
          } else {
            expected.push_back(T::of(begin, i + 1));
          }
        }
      }
      return writes_once(one, labels, expected, [&](Watch watch, SameLabel equal, Counted<T> out) {
        return ScanByKey<Place, T, Places<Place>, Places<T>, Counted<T>, SameLabel, AppendOrOpen, Init>{
            {watch}, {watch}, out, equal, {{watch}}, initial, one.size};
      });
    });
  }

  template <class Policy> static std::string without_state() {
    return for_each_case<Machine, Policy>([](auto& one) {
      std::vector<Place> expected;
      expected.reserve(one.size);
      for (std::size_t i = 0; i < one.size; ++i) {
        expected.push_back(Place::of(i - (i % SameRunOrStop::length), i + 1));
      }
      return writes_once(one, {}, expected, [&](Watch watch, SameLabel /*equal*/, Counted<Place> out) {
        return ScanByKey<Place, Place, Places<Place>, Places<Place>, Counted<Place>, SameRunOrStop, AppendOrStop,
                         FromFirstItem>{{watch}, {watch}, out, {}, {}, {}, one.size};
      });
    });
  }

  template <class Policy> static std::string watched_numbering() {
    return for_each_case<Machine, Policy>([](auto& one) {
      const auto labels = one.template keys<unsigned>();
      const auto expected = scanned_by_key(labels, std::vector(one.size, 2L), Equal{}, Sum{}, 1L);
      return writes_once(one, labels, expected, [&](Watch watch, SameLabel equal, Counted<long> out) {
        return NumberRuns<Place, long, Places<Place>, Repeated<long>, Counted<long>, SameLabel, BuiltIn<Sum>, long>{
            {watch}, {2}, out, equal, {}, 1, one.size};
      });
    });
  }
};

} // namespace primtune::native::testing
