#pragma once

#include "tune/session.hpp"

namespace primtune {

// One workload's trials. A question that the database has answered for this provenance is not asked again, and a new
// answer is committed at once. Any number of threads may use it.
class TrialLog {
public:
  struct Question {
    std::string form;
    Stage stage;
    std::string policy;
    std::string plan;

    auto operator<=>(const Question&) const = default;
  };

  struct Answer {
    Measurement measurement;
    Resources resources;
  };

  TrialLog(Session& session, const Workload& workload);

  [[nodiscard]] bool knows(const Question& question);
  Trial recall(const Question& known);
  Trial answer(const Question& question, const std::function<Answer()>& attempt);

  // The samples that another version of the library gave for the question, in a trial with this `detail`.
  [[nodiscard]] const Samples* samples_elsewhere(const Question& question, const std::string& detail) const;

  // A fault in another trial takes the place of a question's good answer, from now on and in later runs.
  void overrule(const Question& known, const Trial& fault);

private:
  Session& session_;
  std::string workload_;
  Provenance provenance_;
  std::mutex mutex_;
  std::map<Question, Trial> known_;
  std::map<std::pair<Question, std::string>, Samples> elsewhere_;
};

// `baseline` says what the challenger is compared with: a row, or one of these builds of stock.
inline constexpr std::string_view jit_build = "JIT";
inline constexpr std::string_view shipped_build = "shipped";
std::string plan_of(const Job& job, std::string_view baseline);

// The answer for a variant that never reached the GPU.
TrialLog::Answer unbuilt(const Build& build);

std::int64_t now_ms();

} // namespace primtune
