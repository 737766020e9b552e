#include "tune/confirming/shipped_build.hpp"

#include "codegen/headers.hpp"
#include "codegen/tunings.hpp"
#include "measure/gpu_access.hpp"

namespace primtune {

Build build_as_shipped(Builder& builder, const std::vector<Choice>& choices, bool has_fallback) {
  std::vector<Call> calls;
  Choices rows;
  for (const Choice& choice : choices) {
    const Call& call = calls.emplace_back(choice.call);
    if (!choice.row.empty()) {
      const RowKey key = RowKey::of(builder.arch(), builder.series(), call);
      // No score in the comment, so that equal rows share a cached binary.
      rows[key] = {key.call(definition_of(*call.workload.custom)), choice.row,
                   "a finalist of " + call.workload.name() + ": " + choice.row_text()};
    }
  }
  if (rows.empty()) {
    return builder.consumer(calls, {});
  }
  return builder.consumer(
      calls, {.headers = render_headers(rows), .opt_in = calls.front().workload.opt_in, .has_fallback = has_fallback});
}

// A winner from another version of the library was never held against this version's stock.
void ShippedBuild::add(const Tuning& tuning, const Choice& choice) {
  entries_.push_back(
      {choice, why_pruned(tuning.workload(), choice.row, tuning.stock.program.tile, builder_->series())});
}

Seconds ShippedBuild::build_ahead() const {
  const std::vector<Choice> choices = buildable();
  return Seconds(builder_->has_driver() && !choices.empty() ? build_as_shipped(*builder_, choices).seconds : 0);
}

const ShippedBuild::Entry* ShippedBuild::entry_for(const Call& call) const {
  const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.choice.call == call; });
  return found == entries_.end() ? nullptr : &*found;
}

const Choice* ShippedBuild::choice_for(const Call& call) const {
  const Entry* entry = entry_for(call);
  return entry == nullptr ? nullptr : &entry->choice;
}

Variant ShippedBuild::variant_for(const Tuning& tuning, const Call& call) const {
  const auto& [choice, reason] = *entry_for(call);
  const Row row = choice.row.with_crossover(0);
  if (reason) {
    return {{.outcome = Outcome::pruned, .log = *reason}};
  }
  if (!builder_->has_driver()) {
    return row.empty() ? tuning.stock
                       : builder_->variant(call, row.classes.front().candidate, tuning.stock.program.tile);
  }
  std::vector<Choice> choices = buildable();
  Build build = build_as_shipped(*builder_, choices);
  if (!build.succeeded()) {
    // The fault may be another call's.
    choices = {{call, row}};
    build = build_as_shipped(*builder_, choices);
  }
  const auto index = static_cast<std::size_t>(std::ranges::find(choices, call, &Choice::call) - choices.begin());
  Program program = library_program(build, index, call, row.empty() ? tuning.stock_row() : row);
  if (row.empty()) {
    if (!build.succeeded()) {
      throw missing("{} cannot build a plain program for {}:\n{}", builder_->platform().driver, call.workload.name(),
                    first_lines(build.log, 12));
    }
    program.policy.clear();
    std::ranges::for_each(program.rest_of_panel, [](Program& other) { other.policy.clear(); });
  } else if (build.succeeded() &&
             read_file(build.path).find(row_signature(builder_->arch(), call.workload, row)) == std::string::npos) {
    build = {.outcome = Outcome::compile_error, .log = "the adapters did not select the row"};
  }
  return {build, {}, program};
}

std::vector<Choice> ShippedBuild::buildable() const {
  std::vector<Choice> choices;
  for (const Entry& entry : entries_) {
    if (!entry.why_pruned) {
      choices.push_back({entry.choice.call, entry.choice.row.with_crossover(0)});
    }
  }
  return choices;
}

} // namespace primtune
