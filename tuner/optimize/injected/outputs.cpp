#include "optimize/injected/outputs.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

namespace primtune::injected {
namespace {

template <class T> T loaded(const unsigned char* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

double half_at(const unsigned char* bytes) {
  const auto bits = loaded<std::uint16_t>(bytes);
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) {
    size = fraction == 0 ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
  }
  return (bits >> 15) != 0 ? -size : size;
}

double brain_float_at(const unsigned char* bytes) {
  return std::bit_cast<float>(std::uint32_t{loaded<std::uint16_t>(bytes)} << 16U);
}

template <class T> double real_at(const unsigned char* bytes) { return loaded<T>(bytes); }

// Some bytes of each element that are, or may be, a floating-point number.
struct Real {
  std::size_t offset = 0;
  std::size_t bytes = 0;
  double (*value_at)(const unsigned char*) = nullptr;
  double tolerance = 0;
  double least_normal = 0;
  double largest = 0;
};

// A sum over 10^5 tiles may be rounded the same way at each of them, so these are far above one rounding.
std::vector<Real> reals_of(const trial::Output& output) {
  const Real single{0, 4, real_at<float>, 1.0 / 256, std::numeric_limits<float>::min()};
  const Real twice{0, 8, real_at<double>, 1e-9, std::numeric_limits<double>::min()};
  switch (output.numbers) {
  case trial::Numbers::f16:
    return {{0, 2, half_at, 1.0 / 16}};
  case trial::Numbers::bf16:
    return {{0, 2, brain_float_at, 1.0 / 8}};
  case trial::Numbers::f32:
    return {single};
  case trial::Numbers::f64:
    return {twice};
  default:
    break;
  }
  std::vector<Real> reals;
  for (Real real : {single, twice}) {
    const bool may_hold_it = output.numbers == trial::Numbers::mixed && output.alignment >= real.bytes;
    for (; may_hold_it && real.offset + real.bytes <= output.element_bytes; real.offset += real.bytes) {
      reals.push_back(real);
    }
  }
  return reals;
}

bool agree(const Real& real, bool is_certain, const unsigned char* expected, const unsigned char* found) {
  const double first = real.value_at(expected + real.offset);
  const double second = real.value_at(found + real.offset);
  // The bits of a small integer read as a subnormal number, and those of a negative one as NaN.
  if (!is_certain && real.largest < real.least_normal) {
    return false;
  }
  return std::abs(first - second) <= real.tolerance * real.largest ||
         (is_certain && std::isnan(first) && std::isnan(second));
}

} // namespace

std::optional<std::size_t> first_difference(const trial::Output& output, std::span<const unsigned char> expected,
                                            std::span<const unsigned char> found) {
  if (std::ranges::equal(expected, found)) {
    return std::nullopt;
  }
  const std::size_t width = output.element_bytes;
  std::vector<Real> reals = reals_of(output);
  for (Real& real : reals) {
    for (std::size_t at = real.offset; at < expected.size(); at += width) {
      const double size = std::abs(real.value_at(&expected[at]));
      real.largest = std::isfinite(size) ? std::max(real.largest, size) : real.largest;
    }
  }
  for (std::size_t at = 0; at < expected.size(); at += width) {
    std::uint64_t differing = 0; // a bit for each byte
    for (std::size_t i = 0; i < width; ++i) {
      differing |= ((expected[at + i] ^ found[at + i]) & output.value_bits[i]) != 0 ? std::uint64_t{1} << i : 0;
    }
    for (const Real& real : reals) {
      if (differing != 0 && agree(real, output.numbers != trial::Numbers::mixed, &expected[at], &found[at])) {
        differing &= ~(((std::uint64_t{1} << real.bytes) - 1) << real.offset);
      }
    }
    if (differing != 0) {
      return at / width;
    }
  }
  return std::nullopt;
}

} // namespace primtune::injected
