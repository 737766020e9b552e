// Seeded cases for the segmented sort, and what the standard library makes of them. A Machine runs them, and has:
// - Buffer<T>, made from contents and a random number, and read(), which gives an array's contents;
// - sort<Policy, Pairs>(request), which returns the half that holds the result;
// - takes_bits, whether it can sort by a range of them;
// - seeds, the number of cases of each kind; most_segments in a case; and most_tiles in a segment.
#pragma once

#ifndef __CUDACC__
#include "native/sort/emulated_instructions.hpp"
#endif

#include "native/sort/pairs.cuh"
#include "native/sort/policy.cuh"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace primtune::native::sort::testing {

// The input is in the first half.
struct Request {
  std::array<void*, 2> keys;
  std::array<void*, 2> values;
  const int* begins;
  const int* ends;
  int items;
  int segments;
  int begin_bit;
  int end_bit;
  bool may_overwrite;
  unsigned seed;
  int key_bytes;

  // As in CUB's radix sort, which swaps the halves for each digit. On a whole key, its other sort comes to the same.
  [[nodiscard]] std::size_t last_half() const {
    return may_overwrite ? static_cast<std::size_t>(divided_up(end_bit - begin_bit, key_bytes > 1 ? 6 : 5) % 2) : 1;
  }

  [[nodiscard]] Call call() const {
    const auto arrays = [&](const std::array<void*, 2>& halves) {
      return Arrays{halves[0], halves.at(last_half()), may_overwrite ? halves.at(1 - last_half()) : nullptr};
    };
    return {arrays(keys), arrays(values), items, segments, begin_bit, end_bit, 0, {}};
  }
};

enum class Lengths { short_ones, any, beyond_the_count };

template <class Machine, class Policy, class Pairs> class Case;

template <class Machine, class Policy, int KeyBytes, Number Kind, int ValueBytes, bool IsDescending>
class Case<Machine, Policy, Pairs<KeyBytes, Kind, ValueBytes, IsDescending>> {
  using Types = Pairs<KeyBytes, Kind, ValueBytes, IsDescending>;
  using Key = Types::Key;
  using Value = Types::Value;
  template <class T> using Buffer = Machine::template Buffer<T>;

  static constexpr int key_bits = 8 * KeyBytes;
  static constexpr std::uint64_t sign = 1ULL << (key_bits - 1);

public:
  Case(unsigned seed, Lengths lengths) : seed_(seed), lengths_(lengths), random_(seed) {
    if (Machine::takes_bits && seed % 3 == 2) {
      begin_bit_ = below(key_bits);
      end_bit_ = begin_bit_ + 1 + below(key_bits - begin_bit_);
    }
    make_segments();
  }

  // What is wrong, or nothing.
  std::string run() {
    const bool may_overwrite = seed_ % 2 == 1 || lengths_ == Lengths::beyond_the_count;
    const std::array key_halves{keys_, rubbish<Key>(keys_.size())};
    const std::array value_halves{rubbish<Value>(keys_.size()), rubbish<Value>(keys_.size())};
    const std::array<Buffer<Key>, 2> keys{{{key_halves[0], place()}, {key_halves[1], place()}}};
    const std::array<Buffer<Value>, 2> values{{{value_halves[0], place()}, {value_halves[1], place()}}};
    const Buffer<int> begins(begins_, place());
    const Buffer<int> ends(ends_, place());
    const int all = static_cast<int>(keys_.size());
    const Request request{{keys[0].data(), keys[1].data()},
                          {values[0].data(), values[1].data()},
                          begins.data(),
                          ends.data(),
                          lengths_ == Lengths::beyond_the_count ? 2 + (all >> (1 + (seed_ % 3 * 3))) : all,
                          static_cast<int>(begins_.size()),
                          begin_bit_,
                          end_bit_,
                          may_overwrite,
                          seed_,
                          KeyBytes};
    if (Machine::template sort<Policy, Types>(request) != request.last_half()) {
      return "the half";
    }
    const std::vector<std::size_t> origins = sorted_origins();
    if (!holds(keys, key_halves, origins, request)) {
      return "keys";
    }
    return ValueBytes == 0 || holds(values, value_halves, origins, request) ? "" : "values";
  }

private:
  static constexpr std::size_t in_no_segment = ~std::size_t{0};

  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  unsigned place() { return static_cast<unsigned>(below(1000)); }

  template <class T> std::vector<T> rubbish(std::size_t size) {
    std::vector<T> items(size);
    for (T& item : items) {
      const std::array words{random_(), random_()};
      std::memcpy(&item, words.data(), sizeof(T));
    }
    return items;
  }

  // Many lie beside a length at which the method changes.
  int draw_length(bool is_short) {
    const std::array borders{Policy::counted,
                             2 * warp_size,
                             Policy::longest_for_a_warp / 2,
                             Policy::longest_for_a_warp,
                             Policy::tile,
                             Policy::tile * (lengths_ == Lengths::any ? Machine::most_tiles : 4)};
    const int border = borders.at(static_cast<std::size_t>(is_short ? below(4) : 3 + below(3)));
    if (is_short && below(8) != 0) {
      return below(1 + (Policy::counted >> below(4)));
    }
    return below(2) == 0 ? border - 1 + below(3) : 1 + below(border);
  }

  // They leave gaps and come in any order, and some end before they begin.
  void make_segments() {
    std::vector<int> lengths(
        static_cast<std::size_t>(1 + below(lengths_ == Lengths::short_ones ? Machine::most_segments : 10)));
    std::ranges::generate(lengths, [&] { return draw_length(true); });
    for (int i = 0; i < 4 && lengths_ != Lengths::short_ones; ++i) {
      lengths.push_back(draw_length(false));
    }
    lengths.push_back(2);
    std::ranges::shuffle(lengths, random_);
    std::vector<Span> segments;
    for (const int length : lengths) {
      add_keys(below(4) == 0 ? below(5) : 0);
      const int begin = static_cast<int>(keys_.size());
      segments.push_back({begin, length == 0 ? -below(begin + 1) : length});
      add_keys(length);
    }
    if (below(2) == 0) {
      std::ranges::shuffle(segments, random_);
    }
    for (const Span& segment : segments) {
      begins_.push_back(segment.begin);
      ends_.push_back(segment.begin + segment.length);
    }
  }

  // Some segments have ties, or keys that differ only in their lowest and highest bits. Others have the extremes: as
  // floating-point numbers, both zeros and NaNs of both signs.
  void add_keys(int count) {
    const std::array<std::uint64_t, 7> extremes{0, sign, 1, sign + 1, sign - 1, ~0ULL, sign - 2};
    const std::array<std::uint64_t, 5> varying{~0ULL, ~0ULL, random_() & random_() & random_(), sign | 0xf, 0x1ff};
    const std::uint64_t mask = varying.at(random_() % varying.size());
    const std::uint64_t base = random_();
    const int extreme_one_in = 1 + (below(3) * below(200));
    for (int i = 0; i < count; ++i) {
      const bool is_extreme = below(extreme_one_in) == 0;
      keys_.push_back(
          static_cast<Key>(is_extreme ? extremes.at(random_() % extremes.size()) : base ^ (random_() & mask)));
    }
  }

  // A key's place on the number line, counted from its start, and then only the bits that are sorted by.
  [[nodiscard]] std::uint64_t position(std::uint64_t key) const {
    const std::uint64_t magnitude = key % sign;
    std::uint64_t whole = key;
    if (Kind == Number::integer) {
      whole = key >= sign ? magnitude : sign + magnitude;
    } else if (Kind == Number::floating) {
      whole = key > sign ? sign - 1 - magnitude : sign + magnitude;
    }
    return whole << (64 - end_bit_) >> (64 - end_bit_ + begin_bit_);
  }

  [[nodiscard]] std::vector<std::size_t> sorted_origins() const {
    std::vector<std::size_t> origins(keys_.size(), in_no_segment);
    for (std::size_t i = 0; i < begins_.size(); ++i) {
      const auto first = origins.begin() + begins_[i];
      const auto last = origins.begin() + std::max(begins_[i], ends_[i]);
      std::iota(first, last, static_cast<std::size_t>(begins_[i]));
      std::stable_sort(first, last, [&](std::size_t left, std::size_t right) {
        return position(keys_[IsDescending ? right : left]) < position(keys_[IsDescending ? left : right]);
      });
    }
    return origins;
  }

  // The other half of a DoubleBuffer may hold anything within the segments.
  template <class T>
  static bool holds(const std::array<Buffer<T>, 2>& buffers, const std::array<std::vector<T>, 2>& before,
                    const std::vector<std::size_t>& origins, const Request& request) {
    const std::size_t last = request.last_half();
    std::array<std::vector<T>, 2> expected = before;
    const std::vector<T> other = Machine::read(buffers.at(1 - last).data(), origins.size());
    for (std::size_t i = 0; i < origins.size(); ++i) {
      if (origins[i] != in_no_segment) {
        expected.at(last)[i] = before[0][origins[i]];
        expected.at(1 - last)[i] = request.may_overwrite ? other[i] : before[0][i];
      }
    }
    return buffers[0].holds(expected[0]) && buffers[1].holds(expected[1]);
  }

  unsigned seed_;
  Lengths lengths_;
  std::mt19937_64 random_;
  int begin_bit_ = 0;
  int end_bit_ = key_bits;
  std::vector<Key> keys_;
  std::vector<int> begins_;
  std::vector<int> ends_;
};

// Each names the cases that fail.
template <class Machine> struct Cases {
  template <class Policy, int KeyBytes, Number Kind, int ValueBytes, bool IsDescending>
  static std::string of(Lengths lengths) {
    constexpr unsigned own_seeds = 1000 * ((32 * KeyBytes) + ValueBytes);
    std::string failures;
    for (unsigned seed = own_seeds; seed < own_seeds + Machine::seeds; ++seed) {
      const std::string fault =
          Case<Machine, Policy, Pairs<KeyBytes, Kind, ValueBytes, IsDescending>>(seed, lengths).run();
      failures += fault.empty() ? "" : "seed " + std::to_string(seed) + ": " + fault + "\n";
    }
    return failures;
  }

  static std::string of_every_width(Lengths lengths) {
    return of<Policy<256, 2, 1, 4, 16, 256>, 4, Number::integer, 4, false>(lengths) +
           of<Policy<288, 3, 1, 16, 32, 512>, 4, Number::floating, 8, true>(lengths) +
           of<Policy<256, 1, 1, 4, 64, 1024>, 8, Number::floating, 0, false>(lengths) +
           of<Policy<256, 2, 1, 8, 32, 512>, 2, Number::floating, 16, false>(lengths) +
           of<Policy<256, 2, 1, 4, 32, 512>, 1, Number::natural, 2, true>(lengths);
  }
};

} // namespace primtune::native::sort::testing
