// What the engine knows of a maker of GPUs and its library. Each is described once, in platforms/.
#pragma once

#include "base/files/files.hpp"
#include "base/text.hpp"

#include <memory>

namespace primtune {

class Device;
struct Choice;
struct Compilers;
struct Recorder;
struct RowKey;

struct Platform {
  // Names, for messages and options.
  std::string vendor;
  std::string runtime;
  std::string library;
  std::string jit;        // compiles variants
  std::string driver;     // compiles consumers of the library's public API
  std::string monitor;    // lists the processes on a GPU
  Strings resource_names; // of registers and of shared memory
  std::string home_variable;
  std::string visibility_variable; // the usual way to choose among GPUs
  Strings more_visibility_variables;

  // Architectures go by number. The parsers take trimmed text in lower case.
  std::string (*arch_name)(int number) = nullptr;
  std::optional<int> (*parse_arch)(const std::string& text) = nullptr;  // none if it is another platform's
  std::optional<int> (*likely_arch)(const std::string& text) = nullptr; // for text that no platform takes
  // Throws if one that a user typed is well-formed, but seems not to exist. It may be null.
  void (*check_typed_arch)(int number) = nullptr;
  std::string known_architectures;
  int usual_arch = 0;
  int macro_scale = 1;    // from the number to its value in the headers
  std::string arch_flag;  // of the driver, up to the architecture's name
  std::string more_flags; // that a build needs for the rows, each with a space behind it
  // The driver's flags that put a directory of generated headers ahead of the library's.
  Strings (*include_flags)(const fs::path& directory) = nullptr;
  bool runs_older_code = false;

  // Versions of the library, as series.
  std::vector<int> generations{0}; // where each family begins
  std::vector<int> known_series;   // that the headers have adapters for; empty if they do not ask
  std::string borrowing_macro;     // lets a build take another version's rows; empty if versions differ too much

  const Compilers* compilers = nullptr;
  // Throws an Error with the remedy if there is no such GPU. The platform numbers the GPUs.
  std::unique_ptr<Device> (*open_device)(int ordinal) = nullptr;
  fs::path kernel_driver; // without this file the machine has none of its GPUs
  // An include root for these choices, which are all its own. Its files lack their banners.
  FileTree (*render_headers)(const std::map<RowKey, Choice>& choices) = nullptr;
  const Recorder* recorder = nullptr; // null if its programs cannot be recorded
};

const std::vector<const Platform*>& platforms();

// The one that is meant where nothing says which.
inline const Platform* default_platform() { return platforms().front(); }

// The versions of a library that have the same kernels and axes, and whose policies so mean the same.
struct Family {
  const Platform* platform = default_platform();
  int first_series = 0;

  bool operator==(const Family&) const = default;
};

inline Family family_of(const Platform* platform, int series) {
  return {platform, *std::prev(std::ranges::upper_bound(platform->generations, series))};
}

} // namespace primtune
