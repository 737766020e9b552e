#include "measure/panel_jobs.hpp"

#include "base/hash.hpp"

namespace primtune {
namespace {

const Program& program_for(const Program& first, const std::string& condition) {
  const auto found = std::ranges::find(first.rest_of_panel, condition, &Program::condition);
  return found == first.rest_of_panel.end() ? first : *found;
}

} // namespace

Measurement measure_panel(const Job& job, const std::function<Measurement(const Job&)>& measure_one_call) {
  Strings conditions = mapped(job.challenger.rest_of_panel, &Program::condition);
  conditions.insert(conditions.begin(), "");
  Measurement whole{.samples = Samples(job.lists_launches ? 0 : job.cells.size())};
  Strings launches;
  for (const std::string& condition : conditions) {
    Job part = job;
    part.baseline = program_for(job.baseline, condition);
    part.challenger = program_for(job.challenger, condition);
    part.cells.clear();
    std::vector<std::size_t> places;
    for (const Cell& cell : job.cells) {
      part.input_items = std::max(part.input_items, cell.items);
      if (program_for(job.challenger, cell.condition).condition == condition) {
        part.cells.push_back(cell);
        places.push_back(static_cast<std::size_t>(&cell - job.cells.data()));
      }
    }
    if (part.cells.empty() && !job.cells.empty() && !part.challenger.is_only_repeated) {
      continue;
    }
    Measurement measurement = measure_one_call(part);
    if (measurement.outcome != Outcome::measured) {
      measurement.detail += condition.empty() ? "" : ", in the call '" + condition + "'";
      return measurement;
    }
    for (std::size_t i = 0; i < places.size() && !job.lists_launches; ++i) {
      whole.samples[places[i]] = std::move(measurement.samples.at(i));
    }
    if (!places.empty()) {
      launches.push_back(measurement.launches);
    }
  }
  if (job.lists_launches && std::ranges::none_of(launches, &std::string::empty)) {
    whole.launches = Hash().add(join(launches, " ")).short_hex();
  }
  return whole;
}

} // namespace primtune
