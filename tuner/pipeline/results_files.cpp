#include "pipeline/results_files.hpp"

#include "base/error.hpp"
#include "db/exchange.hpp"
#include "db/store.hpp"
#include "primitives/registry.hpp"

#include <algorithm>

namespace primtune {
namespace {

void validate_samples(const Samples& samples) {
  const auto is_time = [](std::int64_t nanoseconds) { return nanoseconds > 0; };
  for (const CellSamples& cell : samples) {
    if (cell.baseline.empty() || cell.baseline.size() != cell.challenger.size() || cell.cell.weight < 0 ||
        !std::ranges::all_of(cell.baseline, is_time) || !std::ranges::all_of(cell.challenger, is_time)) {
      throw bad_input("the samples of cell {} are not pairs of positive times", cell.cell.name());
    }
  }
  if (!samples.empty() && std::ranges::none_of(samples, [](const CellSamples& cell) { return cell.cell.weight > 0; })) {
    throw bad_input("no cell has a weight");
  }
}

// A stock policy is only ever shown, and may hold values that no search would.
template <class Record>
void validate_record(Family family, const Record& record, bool has_policy, const Samples& samples,
                     const fs::path& source) {
  try {
    const Workload workload = parse_workload(record.workload, family);
    parse_form(workload, record.form);
    if (has_policy) {
      static_cast<void>(workload.primitive->space(workload).parse(record.policy));
    }
    validate_samples(samples);
  } catch (const Error& error) {
    throw bad_input("{}, in a record of {}: {}", source.string(), printable(record.workload), error.what());
  }
}

// For a file that is not a database.
std::vector<Results> read_export_file(const fs::path& path) {
  const std::string text = read_file(path);
  if (text.empty()) {
    throw bad_input("{} is empty, and not a primtune database or export", path.string());
  }
  return read_export(text, path);
}

} // namespace

void validate(const Provenance& provenance, const Decision& decision, const fs::path& source) {
  validate_record(provenance.family(), decision, decision.is_row || !decision.policy.empty(), decision.comparison,
                  source);
  if (decision.is_row && decision.comparison.empty()) {
    throw bad_input("{}: the row for {} has no comparison with stock", source.string(), decision.workload);
  }
}

std::vector<Results> read_results(const fs::path& path) {
  std::vector<Results> results =
      is_sqlite_file(path) ? Store(path, Store::Mode::existing).everything() : read_export_file(path);
  for (const Results& group : results) {
    for (const Trial& trial : group.trials) {
      validate_record(group.provenance.family(), trial, trial.stage != Stage::stock, trial.samples, path);
    }
    for (const Decision& decision : group.decisions) {
      validate(group.provenance, decision, path);
    }
  }
  return results;
}

std::vector<Sourced<Decision>> read_decisions(const std::vector<fs::path>& paths) {
  std::vector<Sourced<Decision>> decisions;
  for (const fs::path& path : paths) {
    const std::size_t first = decisions.size();
    std::error_code ignored;
    if (is_sqlite_file(path) || (path.extension() != ".json" && !fs::exists(path, ignored))) {
      std::ranges::move(Store(path, Store::Mode::existing).decisions(), std::back_inserter(decisions));
    } else {
      for (Results& group : read_export_file(path)) {
        for (Decision& decision : group.decisions) {
          decisions.push_back({group.provenance, std::move(decision)});
        }
      }
    }
    for (std::size_t i = first; i < decisions.size(); ++i) {
      validate(decisions[i].provenance, decisions[i].record, path);
    }
  }
  sort_oldest_first(decisions);
  return decisions;
}

void sort_oldest_first(std::vector<Sourced<Decision>>& decisions) {
  std::ranges::sort(decisions, {}, [](const Sourced<Decision>& decision) {
    const Decision& record = decision.record;
    return std::tie(record.time_ms, record.workload, record.form, record.search, record.policy, decision.provenance);
  });
}

} // namespace primtune
