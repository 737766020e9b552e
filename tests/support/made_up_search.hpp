// A made-up search, small enough that a test can say what each plot of it must show.
#pragma once

#include "support/made_up.hpp"

#include <fmt/format.h>

namespace primtune::testing {

inline std::string stored_tile(int threads, int items, int l2_ns = 900) {
  return MadeUpRow{"scan.i32.sum", "",
                   fmt::format("{} {} direct default raking none 0 {} direct", threads, items, l2_ns)}
      .policy();
}

inline Trial scan_trial(int second, Stage stage, const std::string& policy, double score) {
  return {.workload = "scan.i32.sum",
          .form = "inclusive.offset32",
          .stage = stage,
          .policy = policy,
          .plan = "plan",
          .score = score,
          .time_ms = std::int64_t{1000} * second};
}

inline Trial failed_scan_trial(int second, const std::string& policy, Outcome outcome, const std::string& detail) {
  Trial trial = scan_trial(second, Stage::screen, policy, 0);
  trial.outcome = outcome;
  trial.detail = detail;
  return trial;
}

// Stock is 128x15. The row is 256x19, at 1.25x, and is decided after 100 seconds.
inline Results made_up_search() {
  Results results =
      made_up_results({{"scan.i32.sum", "inclusive.offset32", "256 19 direct default raking none 0 900 direct"}});
  results.decisions[0].stock_policy = stored_tile(128, 15);
  results.decisions[0].time_ms = 100'000;
  results.trials = {scan_trial(10, Stage::stock, stored_tile(128, 15), 0),
                    scan_trial(11, Stage::screen, stored_tile(128, 15, 500), 1.01),
                    scan_trial(12, Stage::screen, stored_tile(128, 19), 0.88),
                    scan_trial(13, Stage::screen, stored_tile(256, 19), 1.22),
                    scan_trial(14, Stage::screen, stored_tile(256, 19, 500), 1.1),
                    failed_scan_trial(15, stored_tile(256, 21), Outcome::crash, "misaligned address"),
                    failed_scan_trial(16, stored_tile(512, 21), Outcome::pruned, "too much shared memory"),
                    scan_trial(17, Stage::sweep, stored_tile(256, 19, 100), 1.3),
                    scan_trial(18, Stage::sweep, stored_tile(512, 15), 1.06),
                    scan_trial(19, Stage::race, stored_tile(256, 19), 1.24),
                    scan_trial(20, Stage::race, stored_tile(256, 19, 100), 1.2),
                    scan_trial(30, Stage::confirm, stored_tile(256, 19), 1.25)};
  return results;
}

} // namespace primtune::testing
