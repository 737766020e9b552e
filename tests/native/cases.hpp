// Seeded cases for the native kernels, and what plain loops make of them. A Machine runs them, and has:
// - Buffer<T>, made from a size or from contents, and a random number;
// - run<Policy>(job, random number);
// - seeds, the number of cases of each kind, and most_tiles, the size of most of them.
#pragma once

#ifndef __CUDACC__
#include "native/emulated_hardware.hpp"
#endif

#include "native/launch_shape.hpp"
#include "native/policy.cuh"
#include "native/reduce_by_key.cuh"
#include "native/run_lengths.cuh"
#include "native/scan.cuh"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#ifdef __CUDACC__
#define PRIMTUNE_ANYWHERE __host__ __device__
#else
#define PRIMTUNE_ANYWHERE
#endif

namespace primtune::native::testing {

struct Sum {
  template <class T> PRIMTUNE_ANYWHERE T operator()(T first, T second) const { return static_cast<T>(first + second); }
};

struct Equal {
  template <class T> PRIMTUNE_ANYWHERE bool operator()(T first, T second) const { return first == second; }
};

// The jobs of calls on arrays, with a sum or with an operator of the user's.
template <class Op> using Marked = std::conditional_t<std::is_same_v<Op, Sum>, BuiltIn<Sum>, Op>;
template <class T, class Op, class Start = FromFirstItem> using ArrayScan = Scan<T, const T*, T*, Marked<Op>, Start>;
template <class Key, class Length, class Count, class Offset>
using ArrayEncode = RunLengths<Key, const Key*, BuiltIn<Equal>, EncodedRuns<Length, Key*, Length*, Count*>, Offset>;
template <class Key, class Length, class Count, class Offset>
using ArrayLongRuns = RunLengths<Key, const Key*, BuiltIn<Equal>, LongRuns<Length, Length*, Length*, Count*>, Offset>;
template <class Key, class Value, class Op, class Count, class Offset>
using ArrayReduceByKey =
    ReduceByKey<Key, Value, const Key*, Key*, const Value*, Value*, Count*, BuiltIn<Equal>, Marked<Op>, Offset>;

// x -> ax + b modulo 2^16, one after the other. It is associative but not commutative, so it shows a wrong order.
struct Compose {
  PRIMTUNE_ANYWHERE unsigned operator()(unsigned first, unsigned second) const {
    const unsigned factor = (second >> 16U) | 1U;
    return (((first >> 16U) | 1U) * factor << 16U) | (((first * factor) + second) & 0xffffU);
  }
};

// The kernels take it for one that reads arrays.
struct ComposeWithState : Compose {
  const int* array = nullptr;
};

// One seeded case: a size, the buffers' alignments, the inputs and the threads' order.
template <class Machine, class Policy> class Case {
public:
  static constexpr std::size_t tile = Policy::tile;

  explicit Case(unsigned seed) : random_(seed) {
    constexpr std::size_t share = tile * warp_size / Policy::threads;
    constexpr std::array edges{std::size_t{0}, std::size_t{1}, std::size_t{2}, share,   share + 1,
                               tile - 1,       tile,           tile + 1,       3 * tile};
    // Seed 0 has so many tiles at once that the look-back needs several windows.
    size = seed == 0 ? (80 * tile) + 5
                     : (seed <= edges.size() ? edges.at(seed - 1) : random_() % (Machine::most_tiles * tile));
  }

  // It chooses where a buffer lies, and so its alignment.
  unsigned place() { return static_cast<unsigned>(random_()); }

  template <class T> std::vector<T> values() {
    std::vector<T> made(size);
    // Sums of these are exact in floating point, and wide integers still carry into their upper words.
    std::ranges::generate(made, [&] {
      return std::is_floating_point_v<T> ? static_cast<T>(random_() % 8)
                                         : static_cast<T>(random_() >> (sizeof(T) == 8 ? 20 : 0));
    });
    return made;
  }

  template <class Key> std::vector<Key> keys() {
    constexpr std::array longest_runs{std::size_t{1}, std::size_t{2}, std::size_t{16}, std::size_t{256}, 3 * tile};
    const std::size_t longest = longest_runs.at(random_() % longest_runs.size());
    std::vector<Key> made;
    while (made.size() < size) {
      for (std::size_t left = 1 + (random_() % longest), kind = random_(); left > 0; --left) {
        made.push_back(key<Key>(kind));
      }
    }
    made.resize(size);
    return made;
  }

  template <class Job> void run(const Job& job) { Machine::template run<Policy>(job, random_()); }

  std::size_t size = 0;

private:
  // Integers differ in one or two bits, anywhere. Floats are equal with other bits, or unequal with the same.
  template <class Key> Key key(std::size_t kind) {
    if constexpr (std::is_floating_point_v<Key>) {
      return std::array<Key, 4>{random_() % 2 == 0 ? Key{0} : -Key{0}, NAN, 1, -1}.at(kind % 4);
    } else {
      return kind % 3 == 0 ? Key{0} : static_cast<Key>(Key{1} << (kind / 3 % (8 * sizeof(Key))));
    }
  }

  std::mt19937_64 random_;
};

// Each run's first place, and one past its last.
template <class Key> std::vector<std::pair<std::size_t, std::size_t>> runs_of(const std::vector<Key>& keys) {
  std::vector<std::pair<std::size_t, std::size_t>> runs;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || !(keys[i - 1] == keys[i])) {
      runs.emplace_back(i, i);
    }
    ++runs.back().second;
  }
  return runs;
}

// It returns the cases that failed, a line for each.
template <class Machine, class Policy, class Check> std::string for_each_case(Check check) {
  std::string failures;
  for (unsigned seed = 0; seed < Machine::seeds; ++seed) {
    if (Case<Machine, Policy> one(seed); !check(one)) {
      failures += std::to_string(one.size) + " items in tiles of " + std::to_string(Policy::tile) + ", seed " +
                  std::to_string(seed) + "\n";
    }
  }
  return failures;
}

template <class Machine> class Cases {
public:
  static std::string scans_of_every_width() {
    return scan<Policy<64, 48>, signed char, Sum>() + scan<Policy<96, 8>, short, Sum>(FromValue<short, false>{7}) +
           scan<Policy<32, 6>, double, Sum>() + scan<Policy<256, 3>, __uint128_t, Sum>();
  }

  static std::string scans_that_do_not_commute() {
    return scan<Policy<96, 4>, unsigned, Compose>() +
           scan<Policy<32, 12, 1, 128, 500>, unsigned, Compose>(FromValue<unsigned, false>{0x12355678U}) +
           scan<Policy<64, 8>, unsigned, Compose>(FromValue<unsigned, true>{0x12355678U}) +
           scan<Policy<64, 12>, unsigned, ComposeWithState>(FromValue<unsigned, false>{0x12355678U}) +
           scan<Policy<32, 64>, unsigned, ComposeWithState>(FromValue<unsigned, true>{0x12355678U});
  }

  static std::string encodings() {
    return encode<Policy<64, 32, 2>, unsigned char>() + encode<Policy<32, 24, 3>, unsigned short, unsigned long>() +
           encode<Policy<96, 12>, unsigned>() + encode<Policy<32, 1, 2>, __uint128_t>() +
           encode<Policy<64, 4, 2>, float>();
  }

  static std::string long_runs() {
    return non_trivial_runs<Policy<64, 16, 3>, unsigned char>() +
           non_trivial_runs<Policy<32, 32>, unsigned short, unsigned long>() +
           non_trivial_runs<Policy<96, 2, 2>, double>();
  }

  static std::string reductions_by_key() {
    return reduce_by_key<Policy<96, 8>, unsigned short, unsigned, Compose>() +
           reduce_by_key<Policy<32, 32>, unsigned char, unsigned, Compose, unsigned long>() +
           reduce_by_key<Policy<64, 32>, unsigned char, unsigned, ComposeWithState>() +
           reduce_by_key<Policy<64, 4>, float, double, Sum>();
  }

private:
  template <class T> using Buffer = Machine::template Buffer<T>;

  template <class Policy, class T, class Op, class Start = FromFirstItem> static std::string scan(Start start = {}) {
    return for_each_case<Machine, Policy>([&](auto& one) {
      const auto values = one.template values<T>();
      std::vector<T> expected(values.size());
      const auto fold = [](T earlier, T later) { return static_cast<T>(Op{}(earlier, later)); };
      if constexpr (!Start::has_value) {
        std::inclusive_scan(values.begin(), values.end(), expected.begin(), fold);
      } else if constexpr (Start::is_inclusive) {
        std::inclusive_scan(values.begin(), values.end(), expected.begin(), fold, start.given);
      } else {
        std::exclusive_scan(values.begin(), values.end(), expected.begin(), start.given, fold);
      }
      const Buffer<T> in(values, one.place());
      const Buffer<T> apart(values.size(), one.place());
      const Buffer<T>& out = one.size % 3 == 0 ? in : apart;
      one.run(ArrayScan<T, Op, Start>{in.data(), out.data(), {}, start, one.size});
      return out.holds(expected);
    });
  }

  template <class Policy, class Key, class Offset = unsigned> static std::string encode() {
    return for_each_case<Machine, Policy>([&](auto& one) {
      const auto keys = one.template keys<Key>();
      std::vector<Key> unique;
      std::vector<int> lengths;
      for (const auto& [begin, end] : runs_of(keys)) {
        unique.push_back(keys[end - 1]);
        lengths.push_back(static_cast<int>(end - begin));
      }
      const Buffer<Key> in(keys, one.place());
      const Buffer<Key> unique_out(unique.size(), one.place());
      const Buffer<int> lengths_out(unique.size(), one.place());
      const Buffer<unsigned long> runs(1, one.place());
      one.run(ArrayEncode<Key, int, unsigned long, Offset>{
          in.data(), {}, {unique_out.data(), lengths_out.data(), runs.data(), 1}, static_cast<Offset>(one.size)});
      return runs.holds({unique.size()}) && unique_out.holds(unique) && lengths_out.holds(lengths);
    });
  }

  template <class Policy, class Key, class Offset = unsigned> static std::string non_trivial_runs() {
    return for_each_case<Machine, Policy>([&](auto& one) {
      const auto keys = one.template keys<Key>();
      std::vector<unsigned long> starts;
      std::vector<unsigned long> lengths;
      for (const auto& [begin, end] : runs_of(keys)) {
        if (end - begin > 1) {
          starts.push_back(begin);
          lengths.push_back(end - begin);
        }
      }
      const Buffer<Key> in(keys, one.place());
      const Buffer<unsigned long> starts_out(starts.size(), one.place());
      const Buffer<unsigned long> lengths_out(starts.size(), one.place());
      const Buffer<unsigned long> runs(1, one.place());
      one.run(ArrayLongRuns<Key, unsigned long, unsigned long, Offset>{
          in.data(), {}, {starts_out.data(), lengths_out.data(), runs.data()}, static_cast<Offset>(one.size)});
      return runs.holds({starts.size()}) && starts_out.holds(starts) && lengths_out.holds(lengths);
    });
  }

  template <class Policy, class Key, class Value, class Op, class Offset = unsigned>
  static std::string reduce_by_key() {
    return for_each_case<Machine, Policy>([&](auto& one) {
      const auto keys = one.template keys<Key>();
      const auto values = one.template values<Value>();
      std::vector<Key> unique;
      std::vector<Value> aggregates;
      for (const auto& [begin, end] : runs_of(keys)) {
        unique.push_back(keys[end - 1]);
        aggregates.push_back(std::accumulate(&values[begin] + 1, values.data() + end, values[begin], Op{}));
      }
      const Buffer<Key> keys_in(keys, one.place());
      const Buffer<Value> values_in(values, one.place());
      const Buffer<Key> unique_out(unique.size(), one.place());
      const Buffer<Value> aggregates_out(unique.size(), one.place());
      const Buffer<unsigned long> runs(1, one.place());
      one.run(ArrayReduceByKey<Key, Value, Op, unsigned long, Offset>{keys_in.data(),
                                                                      unique_out.data(),
                                                                      values_in.data(),
                                                                      aggregates_out.data(),
                                                                      runs.data(),
                                                                      {},
                                                                      {},
                                                                      static_cast<Offset>(one.size)});
      return runs.holds({unique.size()}) && unique_out.holds(unique) && aggregates_out.holds(aggregates);
    });
  }
};

} // namespace primtune::native::testing
