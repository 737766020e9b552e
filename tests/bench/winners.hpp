#pragma once

#include "bench/timer.hpp"
#include "select/choices.hpp"

namespace primtune::benchmarks {

// What one database or export decided.
class Winners {
public:
  explicit Winners(const std::string& file);

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] const Choices& choices() const { return choices_; }

  // Throws an Error with the status `missing_environment` unless something was decided for this GPU and CCCL.
  void require_results_for(const Machine& machine) const;

  // The row, or stock if that stayed. Nothing if the form was never tuned.
  [[nodiscard]] std::optional<Choice> find(const Machine& machine, const Workload& workload, const Form& form) const;

private:
  std::string file_;
  Choices choices_;
};

// `patterns` select among the standard workloads and those of `files`. Twins go by their signed name, as rows do.
std::vector<Workload> select_among(const Strings& patterns, const std::vector<const Winners*>& files);

} // namespace primtune::benchmarks
