// Keys and values as the sort sees them: words to move, and an order of the keys.
#pragma once

#include "../warp.cuh"
#include "plan.hpp"

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::native::sort {

struct alignas(16) WideWord {
  unsigned long long low;
  unsigned long long high;
};

// A sort of keys alone has values of no bytes, which nothing touches.
template <int Bytes> struct WordOf {
  static_assert(Bytes <= 1);
  using type = unsigned char;
};
template <> struct WordOf<2> {
  using type = unsigned short;
};
template <> struct WordOf<4> {
  using type = unsigned;
};
template <> struct WordOf<8> {
  using type = unsigned long long;
};
template <> struct WordOf<16> {
  using type = WideWord;
};

enum class Number { natural, integer, floating };

template <int KeyBytes, Number Kind, int ValueBytes, bool IsDescending> struct Pairs {
  static_assert(KeyBytes <= 8);

  static constexpr int key_bytes = KeyBytes;
  static constexpr int value_bytes = ValueBytes;
  static constexpr int wider_bytes = KeyBytes < ValueBytes ? ValueBytes : KeyBytes;
  static constexpr bool has_values = ValueBytes != 0;

  using Key = typename WordOf<KeyBytes>::type;
  using Value = typename WordOf<ValueBytes>::type;
  using Code = typename WordOf<(KeyBytes < 4 ? 4 : KeyBytes)>::type; // it grows as keys come later

  static constexpr Code last_code = static_cast<Key>(~0ULL);

  static PRIMTUNE_DEVICE Code encode(Key key) { return key ^ flips((key & sign) != 0); }
  static PRIMTUNE_DEVICE Key decode(Code code) {
    return static_cast<Key>(code ^ flips(((code & sign) != 0) == IsDescending));
  }

  // As in CUB's radix sort, -0.0 has the digits of 0.0, whatever bits are sorted by.
  static PRIMTUNE_DEVICE Code compared(Code code) {
    return Kind == Number::floating && code == encode(sign) ? encode(0) : code;
  }

private:
  static constexpr Code sign = (last_code / 2) + 1;

  static PRIMTUNE_DEVICE Code flips(bool is_negative) {
    const Code ascending = Kind == Number::natural ? 0 : (Kind == Number::floating && is_negative ? last_code : sign);
    return IsDescending ? ascending ^ last_code : ascending;
  }
};

// Some neighbouring bits of a code.
template <class Pairs, class Result = typename Pairs::Code> class Field {
public:
  PRIMTUNE_DEVICE Field(int begin_bit, int end_bit)
      : shift_(begin_bit), mask_(~Result{0} >> ((8 * static_cast<int>(sizeof(Result))) - (end_bit - begin_bit))) {}

  PRIMTUNE_DEVICE Result of_code(typename Pairs::Code code) const {
    return static_cast<Result>(Pairs::compared(code) >> shift_) & mask_;
  }
  PRIMTUNE_DEVICE Result of_key(typename Pairs::Key key) const { return of_code(Pairs::encode(key)); }

private:
  int shift_;
  Result mask_;
};

template <class Pairs> PRIMTUNE_DEVICE Field<Pairs, unsigned> digit_of_pass(const Call& call, int pass) {
  const int begin_bit = call.begin_bit + (pass * digit_bits);
  return {begin_bit, min(begin_bit + digit_bits, call.end_bit)};
}

PRIMTUNE_DEVICE int passes_for(int bits) { return (bits + digit_bits - 1) / digit_bits; }

// Where a segment's items come from, and where they go.
template <class Pairs> struct Move {
  const typename Pairs::Key* keys;
  const typename Pairs::Value* values;
  typename Pairs::Key* keys_to;
  typename Pairs::Value* values_to;

  static PRIMTUNE_DEVICE Move between(const void* keys, const void* values, void* keys_to, void* values_to,
                                      long begin) {
    const long first_value = Pairs::has_values ? begin : 0;
    return {static_cast<const typename Pairs::Key*>(keys) + begin,
            static_cast<const typename Pairs::Value*>(values) + first_value,
            static_cast<typename Pairs::Key*>(keys_to) + begin,
            static_cast<typename Pairs::Value*>(values_to) + first_value};
  }

  // The two ends may be one array, so nothing may be written before all of the segment is read.
  static PRIMTUNE_DEVICE Move at_once(const Call& call, int begin) {
    return between(call.keys.in, call.values.in, call.keys.out, call.values.out, begin);
  }

  template <class Place> PRIMTUNE_DEVICE void item(Place from, Place to) const {
    keys_to[to] = keys[from];
    if constexpr (Pairs::has_values) {
      values_to[to] = values[from];
    }
  }

  PRIMTUNE_DEVICE void prefetch_values(Span part, int thread, int threads) const {
    constexpr int per_line = 128 / sizeof(typename Pairs::Value);
#pragma unroll 1
    for (int i = thread * per_line; Pairs::has_values && i < part.length; i += threads * per_line) {
      native::prefetch_line(values + part.begin + i);
    }
  }
};

// Passes go back and forth between the output and the spare array, and the last ends in the output. If the first would
// write over the input, that is copied to the other array before it.
template <class Pairs> class Passes {
public:
  PRIMTUNE_DEVICE Passes(const Call& call, int count) : call_(call), count_(count) {}

  PRIMTUNE_DEVICE bool starts_with_a_copy() const {
    return call_.keys.in == target(call_.keys, 0) || (Pairs::has_values && call_.values.in == target(call_.values, 0));
  }

  // The copy is pass -1.
  PRIMTUNE_DEVICE Move<Pairs> move(int pass, long begin) const {
    const bool reads_input = pass == (starts_with_a_copy() ? -1 : 0) || pass < 0;
    return Move<Pairs>::between(reads_input ? call_.keys.in : target(call_.keys, pass - 1),
                                reads_input ? call_.values.in : target(call_.values, pass - 1),
                                target(call_.keys, pass), target(call_.values, pass), begin);
  }

private:
  PRIMTUNE_DEVICE void* target(const Arrays& arrays, int pass) const {
    return ((count_ - pass) & 1) == 1 ? arrays.out : arrays.spare;
  }

  const Call& call_;
  int count_;
};

PRIMTUNE_DEVICE int bit_width(unsigned word) { return 32 - __clz(static_cast<int>(word)); }
PRIMTUNE_DEVICE int bit_width(unsigned long long word) {
  const auto high = static_cast<unsigned>(word >> 32U);
  return high != 0 ? 32 + bit_width(high) : bit_width(static_cast<unsigned>(word));
}

PRIMTUNE_DEVICE unsigned lanes_before() { return (1U << static_cast<unsigned>(lane())) - 1; }

} // namespace primtune::native::sort
// NOLINTEND(readability-redundant-typename)
