// Which arguments of CUB's and Thrust's kernels hold what, in CCCL 2.8 to 3.5. A test holds CUB's against its sources.
#pragma once

#include "base/text.hpp"
#include "record/injected/protocol.hpp"

namespace primtune {

struct KernelRule {
  static constexpr int none = -1;
  static constexpr int grid = -2; // a block for each

  std::string kernel;                  // or Thrust's agent
  std::vector<std::size_t> parameters; // how many it has in the versions that this rule is for; empty for all
  std::string api;                     // empty where `inspect` knows it

  // Places among the parameters.
  int count = none; // of the items, or of the segments if it has offsets
  int keys = none;
  int offsets = none;   // where segments begin; where they end comes next
  int first_bit = none; // of a pass; its bits come next

  // As in a WatchPlan.
  bool is_prelude = false;
  std::string continues;
  std::string leaves;

  // Further places, in a selection.
  int flags = none;
  int kept_count = none;

  // A kernel of primtune's own has its arguments in structs. One with offsets takes a job that begins with those, and
  // then a struct of `shape_bytes` that holds the count of segments.
  bool is_native = false;
  std::size_t shape_bytes = 0;
  injected::Field segments;
};

const std::vector<KernelRule>& kernel_rules();

// With another number of parameters a kernel is from an unknown version, and has none.
const KernelRule* rule_for(const std::string& kernel, std::size_t parameters);

// Any of the kernel's, for what is the same in all of them.
const KernelRule* any_rule_for(const std::string& kernel);

} // namespace primtune
