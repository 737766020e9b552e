#include "bench/libraries.hpp"

#include "codegen/tunings.hpp"
#include "tune/confirming/shipped_build.hpp"

namespace primtune::benchmarks {
namespace {

// The fewest batches that the rules allow. A call's first row goes to layer 1, its second to layer 2, and so on.
std::vector<Batch> largest_batches(const std::vector<Choice>& sides) {
  std::set<std::string> seen;
  std::map<std::pair<std::string, std::string>, int> rows_of_call;
  std::map<std::tuple<bool, std::string, int>, Batch> by_operation_and_layer;
  for (const Choice& side : sides) {
    if (seen.insert(key_of(side)).second) {
      const Workload& workload = side.call.workload;
      const int layer = side.row.empty() ? 0 : ++rows_of_call[{workload.name(), side.call.form.name}];
      by_operation_and_layer[{workload.has_size_classes(), workload.operation->prefix, layer}].push_back(side);
    }
  }
  std::vector<Batch> batches;
  batches.reserve(by_operation_and_layer.size());
  for (const auto& [key, batch] : by_operation_and_layer) {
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

std::string key_of(const Choice& side) {
  return fmt::format("{} {} {}", side.call.workload.name(), side.call.form.name,
                     side.row.empty() ? "stock" : side.row_text());
}

std::vector<Batch> make_batches(const std::vector<Choice>& sides, std::size_t jobs) {
  const std::vector<Batch> wholes = largest_batches(sides);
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
  for (const Choice& side : batch) {
    const Workload& workload = side.call.workload;
    if (!side.row.empty() && binary.find(row_signature(builder.arch(), workload, side.row)) == std::string::npos) {
      return {.outcome = Outcome::compile_error, .log = "the adapters did not select the row for " + workload.name()};
    }
  }
  return build;
}

} // namespace primtune::benchmarks
