#include "bench/libraries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace primtune::benchmarks {
namespace {

// The fewest batches that the rules allow. A form's first policy goes to layer 1, its second to layer 2, and so on.
std::vector<Batch> largest_batches(const std::vector<Entrant>& entrants) {
  std::set<std::string> seen;
  std::map<std::pair<std::string, std::string>, int> policies_of_form;
  std::map<std::pair<std::string, int>, Batch> by_primitive_and_layer;
  for (const Entrant& entrant : entrants) {
    if (seen.insert(key_of(entrant)).second) {
      const int layer = entrant.policy ? ++policies_of_form[{entrant.workload.name, entrant.form.name}] : 0;
      by_primitive_and_layer[{entrant.workload.primitive->description().prefix, layer}].push_back(entrant);
    }
  }
  std::vector<Batch> batches;
  batches.reserve(by_primitive_and_layer.size());
  for (const auto& [key, batch] : by_primitive_and_layer) {
    batches.push_back(batch);
  }
  return batches;
}

std::vector<Batch> split_evenly(const std::vector<Batch>& wholes, std::size_t capacity) {
  std::vector<Batch> parts;
  for (const Batch& whole : wholes) {
    const std::size_t first = parts.size();
    const std::size_t count = (whole.size() + capacity - 1) / capacity;
    parts.resize(first + count);
    for (std::size_t i = 0; i < whole.size(); ++i) {
      parts[first + (i % count)].push_back(whole[i]);
    }
  }
  return parts;
}

} // namespace

std::string key_of(const Entrant& entrant) {
  const auto& [workload, form, policy] = entrant;
  return fmt::format("{} {} {}", workload.name, form.name,
                     policy ? workload.primitive->space(workload).format(*policy) : "stock");
}

std::vector<Batch> make_batches(const std::vector<Entrant>& entrants, std::size_t jobs) {
  const std::vector<Batch> wholes = largest_batches(entrants);
  for (std::size_t capacity = 1;; ++capacity) {
    std::vector<Batch> batches = split_evenly(wholes, capacity);
    if (batches.size() <= std::max(jobs, wholes.size())) {
      return batches;
    }
  }
}

Build build_library(Builder& builder, const Batch& batch) {
  Build build = build_as_shipped(builder, batch, /*has_fallback=*/true);
  if (!build.succeeded()) {
    return build;
  }
  const std::string binary = read_file(build.path);
  for (const auto& [workload, form, policy] : batch) {
    if (policy && binary.find(workload.primitive->row_signature(builder.arch(), *policy)) == std::string::npos) {
      return {.outcome = Outcome::compile_error, .log = "the adapters did not select the row for " + workload.name};
    }
  }
  return build;
}

} // namespace primtune::benchmarks
