#pragma once

#include "support/sandbox.hpp"

namespace primtune::testing {

// A workload file with the given entries, that defines the types of tests/workloads/types.hpp.
inline std::string with_test_types(const std::string& workloads) {
  const auto section = [](const Strings& names) {
    Strings entries;
    for (const std::string& name : names) {
      entries.push_back("\"" + lower(name.substr(0, name.find('<'))) + R"(": {"header": "types.hpp", "type": "user::)" +
                        name + "\"}");
    }
    return "{" + join(entries, ", ") + "}";
  };
  return R"({"include_paths": [")" + source_path("tests/workloads").string() + R"("], "types": )" +
         section({"Cell", "Best", "Vector<float, 3>", "Nested", "Spaced", "Hidden", "Huge", "Either"}) +
         R"(, "operators": )" + section({"ArgMax", "Add<float>", "Subtract", "Widen", "Scaled"}) +
         R"(, "workloads": [)" + workloads + "]}";
}

// A .npy file. `dictionary` is its header's.
inline std::string npy_file(const std::string& dictionary, const std::string& data, char version = 1) {
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>((dictionary.size() + 1) % 256);
  length[1] = static_cast<char>((dictionary.size() + 1) / 256);
  return std::string("\x93NUMPY") + version + '\0' + length + dictionary + "\n" + data;
}

template <class T> std::string bytes_of_values(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

} // namespace primtune::testing
