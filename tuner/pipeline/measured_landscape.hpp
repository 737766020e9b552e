#pragma once

#include "pipeline/journal.hpp"
#include "search/strategy.hpp"

#include <future>

namespace primtune {

// Some sizes that have a search to themselves.
struct Band {
  std::vector<Cell> screened;
  // A race has every size, and its estimate counts these.
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  bool is_small = false;
};

// The landscape of a workload's first form, by JIT builds on the GPU.
class MeasuredLandscape final : public Landscape {
public:
  MeasuredLandscape(Session& session, Journal& journal, const Task& task, const Variant& stock,
                    std::optional<Band> band = std::nullopt);

  [[nodiscard]] double prior(const Policy& policy) const override;
  [[nodiscard]] Policy built_as(const Policy& policy) const override;
  void prepare_sweep(const std::vector<Policy>& policies) override;
  std::vector<Estimate> measure(const std::vector<Policy>& policies, Stage stage) override;

  // Of a policy that has been measured.
  Trial trial(const Policy& policy, Stage stage);

  // For a policy that another workload's kernel stands for, which `build` gives.
  Trial race(const Policy& policy, const std::function<Variant()>& build);

private:
  [[nodiscard]] Estimate estimate(const Policy& policy, Stage stage);
  [[nodiscard]] Journal::Question question(const Policy& policy, Stage stage) const;
  [[nodiscard]] Journal::Answer attempt(const Variant& variant, Stage stage) const;
  void report(const Trial& trial) const;

  Session& session_;
  Journal& journal_;
  const Task& task_;
  const Variant& stock_;
  std::optional<Band> band_;
  Form form_;
  Job screening_;
  Job racing_;
  std::future<void> preparing_;
};

std::unique_ptr<Search> make_search(SearchKind kind, const SearchProblem& problem, Landscape& landscape);

// It concerns one workload or one of its forms, and does not end the run.
class StockFailure : public std::runtime_error {
public:
  StockFailure(const std::string& message, bool is_always_wrong)
      : std::runtime_error(message), is_always_wrong_(is_always_wrong) {}

  // Whether it ran to its end each time, with wrong output. A crash or a hang may as well be the machine's.
  [[nodiscard]] bool is_always_wrong() const { return is_always_wrong_; }

private:
  bool is_always_wrong_;
};

// Checks a stock program as any variant is checked, and throws a StockFailure if nothing can be compared with it.
void check_stock(Session& session, Journal& journal, Job job, const Form& form, const Program& stock,
                 const std::string& policy);

} // namespace primtune
