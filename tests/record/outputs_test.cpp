// How a trial tells a wrong output from one that is rounded differently.
#include "optimize/injected/outputs.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <limits>

namespace primtune::testing {
namespace {

using trial::Numbers;

template <class T>
std::optional<std::size_t> difference(Numbers numbers, const std::vector<T>& expected, const std::vector<T>& found,
                                      std::size_t padding = 0) {
  trial::Output output{sizeof(T), alignof(T), numbers, {}};
  std::memset(output.value_bits, 0xFF, sizeof(T) - padding);
  const auto bytes_of = [](const std::vector<T>& all) {
    return std::span(reinterpret_cast<const unsigned char*>(all.data()), all.size() * sizeof(T));
  };
  return injected::first_difference(output, bytes_of(expected), bytes_of(found));
}

TEST(OptimizeOutputs, IntegersMustBeEqual) {
  EXPECT_EQ(difference<int>(Numbers::exact, {1, 1 << 30}, {1, 1 << 30}), std::nullopt);
  EXPECT_EQ(difference<int>(Numbers::exact, {1, 1 << 30}, {1, (1 << 30) + 1}), 1);
}

TEST(OptimizeOutputs, RealsMayRoundButNoMore) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  EXPECT_EQ(difference<float>(Numbers::f32, {1000, 0.001F, nan}, {1000.01F, -0.002F, -nan}), std::nullopt);
  EXPECT_EQ(difference<float>(Numbers::f32, {infinity, 1000, 500}, {infinity, 1000, 510}), 2);
  EXPECT_EQ(difference<float>(Numbers::f32, {1, 2}, {1, nan}), 1);
  EXPECT_EQ(difference<double>(Numbers::f64, {1, 2}, {1 + 1e-13, 2 + 1e-6}), 1);
  // 1 and 2, against the number after 1, and 3.
  EXPECT_EQ(difference<std::uint16_t>(Numbers::f16, {0x3C00, 0x4000}, {0x3C01, 0x4200}), 1);
  EXPECT_EQ(difference<std::uint16_t>(Numbers::bf16, {0x3F80, 0x4000}, {0x3F81, 0x4040}), 1);
}

TEST(OptimizeOutputs, AStructsRealsMayRoundAndItsPaddingIsIgnored) {
  struct Mixed {
    double total;
    int count;
    int padding;
  };
  EXPECT_EQ(difference<Mixed>(Numbers::mixed, {{0.1, 100'000, 1}}, {{0.1 + 1e-15, 100'000, 2}}, 4), std::nullopt);
  EXPECT_EQ(difference<Mixed>(Numbers::mixed, {{0.1, 100'000, 0}}, {{0.1, 100'001, 0}}, 4), 0);
  EXPECT_EQ(difference<Mixed>(Numbers::mixed, {{0.1, -5, 0}}, {{0.1, -6, 0}}, 4), 0);
  EXPECT_EQ(difference<Mixed>(Numbers::mixed, {{0.1, 1, 0}}, {{0.2, 1, 0}}, 4), 0);
}

} // namespace
} // namespace primtune::testing
