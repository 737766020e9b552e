#include "tune/precompile.hpp"

#include "base/parallel.hpp"
#include "model/panel.hpp"
#include "tune/valid_policies.hpp"

namespace primtune {
namespace {

std::vector<Policy> most_promising(const Workload& workload, const SearchSpace& searched, const Variant& stock,
                                   int library_series, std::size_t limit) {
  const Implementation& implementation = *searched.implementation;
  const Policy own = searched.implementation == stock.candidate.implementation ? stock.candidate.policy : Policy{};
  // The details multiply the shapes by up to sixty, and are varied only when the limit has room for that.
  const double shapes = searched.space.size_without(Axis::Role::runtime) / searched.space.size() *
                        searched.space.size_without(Axis::Role::detail);
  const bool varies_details = static_cast<double>(limit) > shapes;
  std::vector<std::pair<double, Policy>> ranked;
  searched.space.enumerate(
      searched.space.clamp(own),
      [&](const Axis& axis) {
        return axis.role == Axis::Role::shape || (varies_details && axis.role == Axis::Role::detail);
      },
      [&](const Policy& policy) {
        if (policy != own) {
          ranked.emplace_back(implementation.prune(workload, policy, stock.program.tile, library_series)
                                  ? 0
                                  : -implementation.prior(workload, policy),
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
    progress.expect(task.workload.name(), static_cast<double>(limit));
  }
  std::vector<CompiledWorkload> compiled(tasks.size());
  parallel_for(tasks.size(), jobs, [&](std::size_t t) {
    const Task& task = tasks[t];
    const Variant stock = builder.stock(task.workload);
    builder.fixture(task.workload);
    std::vector<Variant> all;
    for (const SearchSpace& searched : task.spaces) {
      const std::vector<Policy> policies = most_promising(task.workload, searched, stock, builder.series(), limit);
      const std::size_t first = all.size();
      all.resize(first + policies.size());
      builder.variants(panel_of(Call::first_of(task.workload), Effort::screen), *searched.implementation, policies,
                       stock.program.tile, RuntimeAxes::compiled_in, [&](std::size_t i, const Variant& variant) {
                         all[first + i] = variant;
                         progress.count_variant(task.workload.name(), 0);
                       });
    }
    // Fewer than the limit are all that there are.
    if (!all.empty() && all.size() < limit && !task.holds(stock.candidate) &&
        std::ranges::all_of(all, [](const Variant& each) { return each.build.outcome == Outcome::pruned; })) {
      throw no_valid_policy(task, format_row(task.workload, Row::of(all.front().candidate)), all.front().build.log);
    }
    progress.finish(task.workload.name(), "compiled");
    compiled[t] = {task.workload, stock, std::move(all)};
  });
  return compiled;
}

} // namespace primtune
