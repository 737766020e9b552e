#include "pipeline/precompile.hpp"

#include "base/parallel.hpp"
#include "pipeline/valid_policies.hpp"

#include <algorithm>

namespace primtune {
namespace {

std::vector<Policy> most_promising(const Task& task, const Policy& stock, int library_series, std::size_t limit) {
  const Primitive& primitive = *task.workload.primitive;
  // The details multiply the shapes by up to sixty, and are varied only when the limit has room for that.
  const double shapes =
      task.space.size_without(Axis::Role::runtime) / task.space.size() * task.space.size_without(Axis::Role::detail);
  const bool varies_details = static_cast<double>(limit) > shapes;
  std::vector<std::pair<double, Policy>> ranked;
  task.space.enumerate(
      task.space.clamp(stock),
      [&](const Axis& axis) {
        return axis.role == Axis::Role::shape || (varies_details && axis.role == Axis::Role::detail);
      },
      [&](const Policy& policy) {
        if (policy != stock) {
          ranked.emplace_back(primitive.prune(task.workload, policy, stock, library_series)
                                  ? 0
                                  : -primitive.prior(task.workload, policy),
                              policy);
        }
        return true;
      });
  std::ranges::sort(ranked);
  std::vector<Policy> policies;
  for (std::size_t i = 0; i < std::min(limit, ranked.size()); ++i) {
    policies.push_back(ranked[i].second);
  }
  std::ranges::sort(policies);
  return policies;
}

} // namespace

std::vector<CompiledWorkload> precompile(Builder& builder, const std::vector<Task>& tasks, std::size_t limit,
                                         Progress& progress) {
  const auto jobs = static_cast<std::size_t>(builder.jobs());
  for (const Task& task : tasks) {
    progress.expect(task.workload.name, static_cast<double>(limit));
  }
  std::vector<CompiledWorkload> compiled(tasks.size());
  parallel_for(tasks.size(), jobs, [&](std::size_t t) {
    const Task& task = tasks[t];
    const Variant stock = builder.stock(task.workload);
    builder.fixture(task.workload);
    const std::vector<Policy> policies = most_promising(task, stock.policy, builder.series(), limit);
    std::vector<Variant> variants(policies.size());
    builder.variants(task.workload, policies, stock.policy, RuntimeAxes::compiled_in,
                     [&](std::size_t i, const Variant& variant) {
                       variants[i] = variant;
                       progress.count_variant(task.workload.name, 0);
                     });
    // Fewer than the limit are all that there are.
    if (!variants.empty() && variants.size() < limit && task.space.clamp(stock.policy) != stock.policy &&
        std::ranges::all_of(variants, [](const Variant& each) { return each.build.outcome == Outcome::pruned; })) {
      throw no_valid_policy(task, task.space.format(variants.front().policy), variants.front().build.log);
    }
    progress.finish(task.workload.name, "compiled");
    compiled[t] = {task, stock, std::move(variants)};
  });
  return compiled;
}

} // namespace primtune
