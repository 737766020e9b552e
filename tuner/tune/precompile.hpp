#pragma once

#include "base/progress.hpp"
#include "compile/builder.hpp"
#include "workloads/task.hpp"

namespace primtune {

struct CompiledWorkload {
  Workload workload;
  Variant stock;
  std::vector<Variant> variants;
};

// Compiles, for each task, stock, the reference, and the `limit` most promising policies that need a build of their
// own. Where the space is no larger than that, it is all of them, pruned ones included.
std::vector<CompiledWorkload> precompile(Builder& builder, const std::vector<Task>& tasks, std::size_t limit,
                                         Progress& progress);

} // namespace primtune
