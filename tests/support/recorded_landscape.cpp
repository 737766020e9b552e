#include "support/recorded_landscape.hpp"
#include "model/workload_names.hpp"
#include "search/ranking.hpp"

#include <sstream>

namespace primtune::testing {

RecordedLandscape::RecordedLandscape(const fs::path& file)
    : workload_(parse_workload(file.stem())), space_(workload_.library().space(workload_)) {
  const Strings lines = split(trim(read_file(file)), '\n');
  stock_ = space_.parse(lines.at(0));
  const Strings settings = split(lines.at(1), '|');
  const Strings build_axes = split(lines.at(2), ' ');
  std::vector<std::set<int>> values(space_.axes.size());
  for (std::size_t line = 3; line < lines.size(); ++line) {
    const Strings fields = split(lines[line], '|');
    const Strings build = split(fields.front(), ' ');
    for (std::size_t setting = 0; setting < settings.size(); ++setting) {
      Strings assignments = split(trim(settings[setting]), ' ');
      for (std::size_t i = 0; i < build_axes.size(); ++i) {
        assignments.push_back(build_axes[i] + "=" + build.at(i));
      }
      Estimate estimate{stock_, true};
      for (const std::string& assignment : assignments) {
        const Strings sides = split(assignment, '=');
        const std::size_t axis = space_.index_of(sides.at(0));
        values[axis].insert(estimate.policy[axis] = space_.axes[axis].parse(sides.at(1)));
      }
      std::istringstream(fields.at(setting + 1)) >> estimate.score >> estimate.slowdown;
      recorded_[estimate.policy] = estimate;
    }
  }
  for (std::size_t axis = 0; axis < values.size(); ++axis) {
    space_.axes[axis].values.assign(values[axis].begin(), values[axis].end());
  }
}

SearchProblem RecordedLandscape::problem(std::uint64_t seed) const { return {space_, stock_, {}, seed}; }

double RecordedLandscape::prior(const Policy& policy) const {
  return recorded_.contains(policy) ? workload_.library().prior(workload_, policy) : 0;
}

Policy RecordedLandscape::built_as(const Policy& policy) const {
  return workload_.library().built_as(policy, RuntimeAxes::left_open);
}

std::vector<Estimate> RecordedLandscape::measure(const std::vector<Policy>& policies, Stage stage) {
  std::vector<Estimate> estimates;
  for (const Policy& policy : policies) {
    asked.emplace_back(stage, policy);
    builds.insert(built_as(policy));
    estimates.push_back(recorded_.contains(policy) ? recorded_.at(policy) : Estimate{policy});
    // Only screenings were recorded, and their worst cell looks worse than a race's would.
    estimates.back().slowdown -= stage == Stage::race ? screening_allowance : 0;
  }
  return estimates;
}

std::vector<Policy> RecordedLandscape::policies() const {
  std::vector<Policy> all;
  std::ranges::transform(recorded_, std::back_inserter(all), [](const auto& entry) { return entry.first; });
  return all;
}

double RecordedLandscape::regret(const Policy& policy) const {
  const auto merit = [](const auto& entry) { return merit_of(entry.second, Stage::sweep, default_max_regression); };
  return merit(*std::ranges::max_element(recorded_, {}, merit)) - merit(*recorded_.find(policy));
}

} // namespace primtune::testing
