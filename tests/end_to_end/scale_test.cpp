// Ten times the records of a search of the standard suite. It prints the figures in docs/database.md.
#include "base/process.hpp"
#include "db/store.hpp"
#include "end_to_end/shipped_in_full.hpp"
#include "model/json.hpp"
#include "operations/common/inputs.hpp"
#include "support/made_up.hpp"
#include "support/sandbox.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <iostream>

namespace primtune::testing {
namespace {

double seconds_used_by_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
}

std::string keyed_samples_as_text(Effort effort) {
  Samples samples;
  for (const Cell& cell : runs_of_keys().cells(effort, full_size)) {
    const std::vector<std::int64_t> times(static_cast<std::size_t>(cell.rounds),
                                          8000 + static_cast<std::int64_t>(cell.items / 300));
    samples.push_back({cell, 8 * cell.items, times, times});
  }
  return dump(samples);
}

class Scale : public Sandbox {
protected:
  void SetUp() override {
    use_plain_programs();
#ifndef NDEBUG
    GTEST_SKIP() << "the limits are those of a release build";
#endif
  }

  // In processor time, which other work on the machine hardly changes.
  [[nodiscard]] double seconds_for(const std::string& label, const Strings& words) const {
    const double used = seconds_used_by_children();
    const Clock::time_point started = Clock::now();
    EXPECT_TRUE(exits(primtune(words), 0));
    const double seconds = seconds_used_by_children() - used;
    std::cout << fmt::format("{}: {:.2f} s, {:.2f} s on the processor\n", label,
                             Seconds(Clock::now() - started).count(), seconds);
    return seconds;
  }

  // One card's search of the standard suite on one CCCL. Later trials like its own fill it up to a full search's.
  [[nodiscard]] std::string one_copy() const {
    constexpr std::size_t trials_of_a_search = 3600;
    std::set<std::string> standard;
    for (const Workload& workload : standard_workloads()) {
      standard.insert(workload.name());
    }
    Results search;
    for (const auto& [provenance, trials, decisions] : shipped_in_full(true)) {
      const auto is_standard = [&](const auto& record) { return standard.contains(record.workload); };
      search.provenance = provenance;
      std::ranges::copy_if(trials, std::back_inserter(search.trials), is_standard);
      std::ranges::copy_if(decisions, std::back_inserter(search.decisions), is_standard);
    }
    EXPECT_GE(search.decisions.size(), 2 * standard.size());
    for (std::size_t i = 0; search.trials.size() < trials_of_a_search; ++i) {
      Trial later = search.trials.at(i);
      ++later.time_ms;
      search.trials.push_back(later);
    }
    write_results(path("one.json"), {search});
    return read_file(path("one.json"));
  }

  // Each copy is of another architecture, so that none replaces any and all make rows.
  [[nodiscard]] Strings ten_copies() const {
    const std::string shipped = one_copy();
    Strings files;
    for (const std::string arch : {"70", "75", "80", "86", "87", "89", "90", "100", "103", "120"}) {
      std::string copy = shipped;
      for (std::size_t at = copy.find("\"sm_90\""); at != std::string::npos; at = copy.find("\"sm_90\"", at + 1)) {
        copy.replace(at + 4, 2, arch);
      }
      write_file(path(files.emplace_back(arch + ".json")), copy);
    }
    return files;
  }

  // The made-up trials have none, and a user's do.
  void give_trials_samples() const {
    sqlite::Connection connection(path("primtune.db"), true);
    sqlite::Statement(connection, "UPDATE trials SET samples = CASE stage WHEN 'confirm' THEN ? WHEN 'race' THEN ? "
                                  "ELSE ? END WHERE outcome = 'measured' AND stage != 'stock'")
        .bind(keyed_samples_as_text(Effort::confirm), keyed_samples_as_text(Effort::race),
              keyed_samples_as_text(Effort::screen))
        .step();
    std::cout << fmt::format("{} trials and {} decisions in {} MB\n", connection.integer("SELECT count(*) FROM trials"),
                             connection.integer("SELECT count(*) FROM decisions"),
                             fs::file_size(path("primtune.db")) / 1'000'000);
  }
};

TEST_F(Scale, ImportIsLinearAndGenerateAndShowTakeUnderTwoSeconds) {
  const Strings files = ten_copies();
  const double one = seconds_for("import of 1 copy", {"import", "--db", "one.db", files[0]});
  const double ten = seconds_for("import of 10 copies", Strings{"import"} + files);
  EXPECT_LT(ten, 20 * one);
  ASSERT_TRUE(exits(primtune({"export", "-o", "ten.json"}), 0));
  EXPECT_LT(seconds_for("import of 10 copies in one file", {"import", "--db", "ten.db", "ten.json"}), 20 * one);

  give_trials_samples();
  for (const Strings& command : {Strings{"generate"}, Strings{"show"}, Strings{"show", "rbk.i32.i32.sum"}}) {
    // The best of three, if it takes that many.
    double seconds = 2;
    for (int tries = 0; tries < 3 && seconds >= 2; ++tries) {
      seconds = seconds_for(join(command, " "), command);
    }
    EXPECT_LT(seconds, 2) << join(command, " ");
  }
  EXPECT_THAT(read_file(path("generated/primtune/tuning_scan.cuh")), HasSubstr("template <> struct sm120_tuning<"));
}

} // namespace
} // namespace primtune::testing
