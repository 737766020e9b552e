#pragma once

#include "db/store.hpp"
#include "support/sandbox.hpp"

#include <fmt/format.h>

#include <set>

namespace primtune::testing {

// Tunes two pairs of related workloads on a recorded landscape, with other noise for each workload.
class Replaying : public Sandbox {
protected:
  static Strings search() {
    return split("--only rle.i16.i32 --only rle.i32.i32 --only rle.f16.i32 --only rle.f32.i32 --jobs 2 "
                 "--set threads=64,96,128,192,256 --set items=7..15,17..19 --set load=direct,warp_transpose "
                 "--set modifier=default --set scan=warp_scans --set delay=none --set l2_ns=960",
                 ' ');
  }

  // `settings` are further members of the JSON object.
  static std::string replayed(const std::string& settings = R"("gpus": 1)") {
    return fmt::format(R"({{"landscape": "{}", {}}})", source_path("tests/landscapes/rle.i16.i32.txt").string(),
                       settings);
  }

  // Into whole.db and whole/, on one GPU and in one piece.
  void tune_whole(const Strings& more = {}) const {
    ASSERT_TRUE(exits(fake(search() + more + Strings{"--db", "whole.db", "--out", "whole"}, replayed()), 0));
    ASSERT_GE(occurrences(read_file(path("whole/primtune/tuning_run_length_encode.cuh")), "int items = "), 4U);
  }

  [[nodiscard]] std::vector<Results> everything(const fs::path& database) const {
    return Store(path(database), Store::Mode::create).everything();
  }

  // Each trial, without when and where it was made.
  [[nodiscard]] std::multiset<std::string> trials(const fs::path& database) const {
    std::multiset<std::string> all;
    for (const Results& results : everything(database)) {
      for (const Trial& trial : results.trials) {
        all.insert(
            join({trial.workload, trial.form, name_of(trial.stage), trial.policy, std::to_string(trial.score)}, " "));
      }
    }
    return all;
  }
};

} // namespace primtune::testing
