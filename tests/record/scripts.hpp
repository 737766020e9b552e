// Steps for the made-up program, with the names and parameters that nvcc gave the kernels of gpu/programs/recorded.cu.
#pragma once

#include "support/sandbox.hpp"

#include <nlohmann/json.hpp>

namespace primtune::testing {

using nlohmann::json;

template <class... Each> json steps(const Each&... each) { return json::array({json(each)...}); }

inline json step(const std::string& what, json more = json::object()) {
  more["do"] = what;
  return more;
}

inline json repeat(int times, const json& what) { return step("repeat", {{"times", times}, {"steps", what}}); }

inline json capture(const std::string& graph, const json& what) {
  return step("capture", {{"graph", graph}, {"steps", what}});
}

// The first whose mangled name has all of these pieces.
inline std::string kernel_with(const Strings& pieces, const std::string& file = "recorded_3.0.txt") {
  for (const std::string& name : split(read_file(source_path("tests/kernel_names") / file), '\n')) {
    if (std::ranges::all_of(pieces, [&](const std::string& piece) { return name.find(piece) != std::string::npos; })) {
      return name;
    }
  }
  throw failure("{} has no kernel with {}", file, join(pieces, " and "));
}

inline json words(const std::vector<std::uint32_t>& each) { return {{"words", each}}; }
inline json word(std::uint32_t value) { return words({value}); }
inline json address(const std::string& array, std::uint32_t plus = 0) {
  return {{"words", {plus, 0}}, {"array", array}};
}

// `given` takes the place of some arguments. The others are null, and as wide as a pointer.
inline json launch(const std::string& kernel, std::uint64_t nanoseconds, std::size_t parameters,
                   const std::map<std::size_t, json>& given = {}, unsigned blocks = 1) {
  json arguments = json::array();
  for (std::size_t i = 0; i < parameters; ++i) {
    arguments.push_back(given.contains(i) ? given.at(i) : words({0, 0}));
  }
  return step("launch", {{"kernel", kernel}, {"ns", nanoseconds}, {"arguments", arguments}, {"blocks", blocks}});
}

inline json with(json launches, const json& more) {
  for (json& each : launches) {
    each.update(more);
  }
  return launches;
}

// Each value is repeated `each` times.
inline json array_of(const std::string& name, const std::vector<std::uint64_t>& values, int each = 1) {
  return step("array", {{"name", name}, {"width", 4}, {"values", values}, {"each", each}});
}

inline std::vector<std::uint64_t> multiples(std::uint64_t of, std::size_t count) {
  std::vector<std::uint64_t> values(count);
  std::ranges::generate(values, [=, next = std::uint64_t{0}]() mutable { return of * next++; });
  return values;
}

// Of `type`, as it is mangled. Its init kernel takes 1,000 ns of the time.
inline json scan(std::uint32_t items, std::uint64_t nanoseconds, const std::string& type = "i") {
  return steps(launch(kernel_with({"DeviceScanInitKernel"}), 1000, 2),
               launch(kernel_with({"DeviceScanKernelINS2_10policy_hubI" + type}), nanoseconds - 1000, 7,
                      {{6, word(items)}}, 1 + (items / 4096)));
}

inline json encode(const std::string& keys, std::uint32_t items, std::uint64_t nanoseconds) {
  return steps(
      launch(kernel_with({"DeviceCompactInitKernel"}), 1000, 3),
      launch(kernel_with({"DeviceReduceByKeyKernel"}), nanoseconds - 1000, 10, {{0, address(keys)}, {9, word(items)}}));
}

inline json another_kernel(std::uint64_t nanoseconds) { return launch("_Z6matmulPf", nanoseconds, 1); }

} // namespace primtune::testing
