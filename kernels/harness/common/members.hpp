// Comparing elements member by member. Host and device both compile this file.
#pragma once

#include "arguments.hpp"

#if defined(__CUDACC__) || defined(__HIP__)
#define PRIMTUNE_FUNCTION __device__ inline
#else
#define PRIMTUNE_FUNCTION inline
#endif

namespace primtune {

PRIMTUNE_FUNCTION bool is_real(Member member) {
  return member.kind != Scalar::integer && member.kind != Scalar::boolean;
}

PRIMTUNE_FUNCTION unsigned long long bits_of(const unsigned char* bytes, int count) {
  unsigned long long bits = 0;
  for (int i = count - 1; i >= 0; --i) {
    bits = (bits << 8U) | bytes[i];
  }
  return bits;
}

// Of a floating-point member.
PRIMTUNE_FUNCTION double value_of(const unsigned char* element, Member member) {
  unsigned long long bits = bits_of(element + member.offset, member.bytes);
  if (member.kind == Scalar::f64) {
    return __builtin_bit_cast(double, bits);
  }
  if (member.kind != Scalar::f16) {
    return __builtin_bit_cast(float, static_cast<unsigned>(member.kind == Scalar::bf16 ? bits << 16U : bits));
  }
  // The same digits as a float's, with the exponent's bias then made up for; the top exponent stays the top one.
  const bool is_special = (bits & 0x7C00U) == 0x7C00U;
  bits = ((bits & 0x8000U) << 16U) | ((bits & 0x7FFFU) << 13U) | (is_special ? 0x7F800000U : 0);
  return __builtin_bit_cast(float, static_cast<unsigned>(bits)) * 0x1p112;
}

PRIMTUNE_FUNCTION double magnitude(double value) { return value < 0 ? -value : value; }

PRIMTUNE_FUNCTION bool is_finite(double value) { return magnitude(value) <= 0x1.fffffffffffffp1023; }

// Integers must be equal. A floating-point member may be off by `tolerance` times its scale.
PRIMTUNE_FUNCTION bool is_close(const unsigned char* first, const unsigned char* second, Members members,
                                const double* scales, double tolerance) {
  for (int i = 0; i < members.count; ++i) {
    const Member member = members.list[i];
    bool is_equal = true;
    for (int byte = member.offset; byte < member.offset + member.bytes; ++byte) {
      is_equal = is_equal && first[byte] == second[byte];
    }
    const bool is_near =
        is_equal ||
        (is_real(member) && magnitude(value_of(first, member) - value_of(second, member)) <= tolerance * scales[i]);
    if (!is_near) {
      return false;
    }
  }
  return true;
}

} // namespace primtune
