// What `primtune record` needs of a platform.
#pragma once

#include "inspect/rows/prospects.hpp"
#include "record/injected/protocol.hpp"

namespace primtune {

// What a call ran.
enum class Took { stock, policy, own_kernel };

// A call of the library, as the names of its kernels tell it.
struct NamedCall {
  std::string identity; // the types that all of its kernels share
  std::string api;
  std::string types;                   // in a few words, for a call that is no workload
  std::map<std::string, Took> kernels; // mangled; those with which it begins, without their helpers
  bool counts_segments = false;

  std::optional<CompiledCall> compiled; // unless primtune does not tune its operation
  std::string workload;                 // empty unless a workload file can name it with no more said
  Strings forms;
  Obstacle obstacle;            // why it is no workload
  std::optional<Layout> layout; // where all the widths of its arrays are known
};

using Environment = std::map<std::string, std::string>;

struct Recorder {
  // The path of the library that goes into a program. It throws an Error with the remedy if there is none.
  fs::path (*library)();
  // What makes a program load the library. It throws an Error with the remedy if that cannot work.
  Environment (*environment)();
  // What a recorded program would use, for a person. It throws as environment() does.
  std::string (*describe)();
  injected::WatchPlan (*plan)(const std::string& kernel, const std::vector<std::size_t>& parameter_bytes);
  // Kernels that are not the library's are left out.
  std::vector<NamedCall> (*name_calls)(const Strings& kernels);
};

} // namespace primtune
