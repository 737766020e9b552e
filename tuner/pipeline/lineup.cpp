#include "pipeline/lineup.hpp"

#include "base/error.hpp"
#include "pipeline/gpu_access.hpp"
#include "pipeline/shipped_build.hpp"

#include <algorithm>

namespace primtune {

Seconds Lineup::build_ahead() const {
  const std::vector<Bid> bids = buildable();
  return Seconds(session_->builder.has_driver() && !bids.empty() ? library(bids).seconds : 0);
}

const Bid* Lineup::entry_for(const Bid& bid) const {
  const auto found = std::ranges::find_if(bids_, [&](const Bid& own) { return own.is_for_the_row_of(bid); });
  return found == bids_.end() ? nullptr : &*found;
}

Variant Lineup::variant_for(const Bid& bid) const {
  const auto is_wanted = [&](const Bid& other) { return other.is_for_the_row_of(bid); };
  const Bid& own = *entry_for(bid);
  const Contender& contender = *own.contender;
  const Workload& workload = contender.task.workload;
  if (const auto reason = why_pruned(own)) {
    return {{.outcome = Outcome::pruned, .log = *reason}, own.policy, {}};
  }
  if (!session_->builder.has_driver()) {
    return policies_ == Policies::stock
               ? contender.stock
               : session_->builder.variant(workload, own.policy, contender.stock.policy, RuntimeAxes::compiled_in);
  }
  std::vector<Bid> bids = buildable();
  Build build = library(bids);
  if (!build.succeeded()) {
    // The fault may be another bid's.
    bids = {own};
    build = library(bids);
  }
  const auto index = static_cast<std::size_t>(std::ranges::find_if(bids, is_wanted) - bids.begin());
  Program program = library_program(build, index, workload, own.policy);
  if (policies_ == Policies::stock) {
    if (!build.succeeded()) {
      throw missing("{} cannot build a plain program for {}:\n{}", session_->builder.toolchain().driver_name,
                    workload.name, first_lines(build.log, 12));
    }
    program.policy.clear();
  } else if (const std::string signature = workload.primitive->row_signature(session_->provenance.arch, own.policy);
             build.succeeded() && read_file(build.path).find(signature) == std::string::npos) {
    build = {.outcome = Outcome::compile_error, .log = "the adapters did not select the row"};
  }
  return {build, own.policy, program};
}

// A winner from another version of the library was never held against this version's stock.
std::optional<std::string> Lineup::why_pruned(const Bid& bid) const {
  const Workload& workload = bid.contender->task.workload;
  return policies_ == Policies::stock
             ? std::nullopt
             : workload.primitive->prune(workload, bid.policy, bid.contender->stock.policy, session_->builder.series());
}

std::vector<Bid> Lineup::buildable() const {
  std::vector<Bid> bids = bids_;
  std::erase_if(bids, [&](const Bid& bid) { return why_pruned(bid).has_value(); });
  return bids;
}

Build Lineup::library(const std::vector<Bid>& bids) const {
  std::vector<CallWithPolicy> calls;
  calls.reserve(bids.size());
  for (const auto& [contender, form, policy] : bids) {
    calls.push_back(
        {contender->task.workload, form, policies_ == Policies::as_bid ? std::optional(policy) : std::nullopt});
  }
  return build_as_shipped(session_->builder, calls);
}

} // namespace primtune
