#pragma once

#include "pipeline/journal.hpp"

namespace primtune {

// What the steps of tuning one workload share.
struct Contender {
  const Task& task;
  Variant stock;
  Journal journal;
};

// A policy put forward for one form of a workload.
struct Bid {
  Contender* contender = nullptr;
  Form form;
  Policy policy;

  [[nodiscard]] bool is_for_the_row_of(const Bid& other) const {
    return contender == other.contender && form.name == other.form.name;
  }
};

// Bids for different rows of one primitive, built exactly as they would ship: by nvcc, through generated headers and
// CUB's public API, all in one library. Without nvcc they are JIT builds. Nothing is built until it is asked for.
class Lineup {
public:
  enum class Policies { as_bid, stock };

  Lineup(Session& session, std::vector<Bid> bids, Policies policies = Policies::as_bid)
      : session_(&session), bids_(std::move(bids)), policies_(policies) {}

  [[nodiscard]] const std::vector<Bid>& bids() const { return bids_; }

  // For a caller with time to spare. It returns how long the build took.
  Seconds build_ahead() const; // NOLINT(modernize-use-nodiscard)

  // This lineup's own bid for the row that `bid` is for, or null.
  [[nodiscard]] const Bid* entry_for(const Bid& bid) const;

  // The build of that entry, which must be there.
  [[nodiscard]] Variant variant_for(const Bid& bid) const;

private:
  [[nodiscard]] std::optional<std::string> why_pruned(const Bid& bid) const;
  [[nodiscard]] std::vector<Bid> buildable() const;
  [[nodiscard]] Build library(const std::vector<Bid>& bids) const;

  Session* session_;
  std::vector<Bid> bids_;
  Policies policies_;
};

} // namespace primtune
