#include "measure/bench.hpp"
#include "base/hash.hpp"
#include "fakes.hpp"
#include "gpus.hpp"
#include "model/inputs/segments.hpp"
#include "model/row.hpp"
#include "model/workload_names.hpp"
#include "search/strategy.hpp"
#include "support/recorded_landscape.hpp"

#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <random>

namespace primtune::fakes {
namespace {

class FakeBench final : public Bench {
public:
  explicit FakeBench(int ordinal) : gpu_(ordinal) {}

  DeviceInfo describe() override {
    if (settings_.arch == 0) {
      throw missing("no GPU was found: made up");
    }
    return {settings_.card,    gpu_.uuid, "none",       settings_.architecture(), settings_.free_bytes,
            3'000'000'000'000, 132,       gpu_.ordinal, gpu_.visible_gpus};
  }

  Measurement measure(const Job& job) override {
    const std::string& policy = job.challenger.policy;
    if (!settings_.log.empty()) {
      std::ofstream(settings_.log, std::ios::app)
          << getpid() << ' ' << job.workload << ' ' << job.form << ' ' << policy << '\n';
    }
    gpu_.take_time();
    for (const std::string& file : {job.harness, job.fixture, job.baseline.path, job.challenger.path}) {
      if (!file.empty() && !fs::exists(file)) {
        throw missing("cannot load {}", file);
      }
    }
    // A shipped build is only ever confirmed, and one with run-time values is only ever searched.
    if (job.may_reuse_baseline ? job.challenger.launches.empty() : !job.challenger.runtime_values.empty()) {
      throw failure("a search, and only a search, may reuse its baseline's times");
    }
    const bool is_timed = !job.cells.empty() && !job.lists_launches;
    const std::string text =
        text_of(job, job.challenger) +
        (!is_timed || !job.baseline.policy.empty() ? "" : "\n" + text_of(job, job.baseline) + " as baseline") +
        (!is_timed || job.baseline.policy.empty() || job.baseline.policy == policy ? "" : " against the row");
    if (strikes(settings_, settings_.worker_crash, text)) {
      std::abort();
    }
    if (strikes(settings_, settings_.worker_terminated, text)) {
      raise(SIGTERM);
    }
    if (strikes(settings_, settings_.hang, text)) {
      write_file("hung", std::to_string(getpid()));
      while (true) {
        pause();
      }
    }
    if (strikes(settings_, settings_.out_of_memory, text)) {
      throw missing("the GPU has no room: made up");
    }
    if (strikes(settings_, settings_.kernel_fault, text)) {
      return {Outcome::crash, "an illegal address, made up", {}};
    }
    if (!settings_.landscape.empty() && !policy.empty() && !recorded(job, job.challenger).works) {
      return {Outcome::pruned, "it was not recorded", {}};
    }
    const bool is_stock_wrong =
        settings_.wrong_stock || triggers(settings_.wrong_stock_in, fmt::format("{} {}", job.workload, job.form));
    if (strikes(settings_, settings_.wrong_output, text) ||
        (policy.empty() ? is_stock_wrong : job.form == settings_.wrong_form)) {
      return {Outcome::wrong_output, "made up", {}};
    }
    return {
        Outcome::measured, {}, is_timed ? sample(job) : Samples{}, job.lists_launches ? settings_.machine_code : ""};
  }

  Neighbours look_for_neighbours(const std::string& /*harness*/) override {
    const bool is_busy = looks_++ < settings_.busy_looks;
    return {settings_.idle_processes, collect_gaps([&] { return is_busy ? 2'100'000 : 32; })};
  }

private:
  static std::string text_of(const Job& job, const Program& program) {
    return program.policy.empty() ? fmt::format("stock {} {}", program.launches.empty() ? "nvcc" : "JIT", job.form)
                                  : program.policy;
  }

  Estimate recorded(const Job& job, const Program& program) {
    if (!landscape_) {
      landscape_ = std::make_unique<testing::RecordedLandscape>(settings_.landscape);
    }
    const Workload workload = parse_workload(job.workload);
    return landscape_->measure({workload.library().space(workload).parse(program.policy)}, Stage::screen).front();
  }

  Samples sample(const Job& job) {
    // The same question gets the same answer, whenever it is asked.
    std::mt19937_64 random(
        Hash()
            .add(job.workload)
            .add(job.challenger.policy)
            .add(job.baseline.policy)
            .add(fmt::format("{} {} {} {}", job.form, job.cells.size(), job.cells.front().rounds, job.check_items))
            .number());
    std::normal_distribution<double> noise(0, settings_.noise);
    Samples samples;
    for (const Cell& cell : job.cells) {
      CellSamples& taken = samples.emplace_back(CellSamples{cell, 8 * cell.items, {}, {}});
      const double baseline = time_ns(job, job.baseline, cell);
      const double challenger = time_ns(job, job.challenger, cell);
      for (int round = 0; round < (settings_.is_lopsided ? 2 : cell.rounds); ++round) {
        taken.baseline.push_back(std::llround(baseline * next_slowness() * std::exp(noise(random))));
        taken.challenger.push_back(std::llround(challenger * next_slowness() * std::exp(noise(random))));
      }
    }
    return samples;
  }

  double next_slowness() { return 1 + (settings_.drift * std::sin(samples_taken_++ / 500.0)); }

  [[nodiscard]] double penalty_in(const Cell& cell) const {
    const bool is_named = !settings_.slow_cells.empty() && cell.name().ends_with(settings_.slow_cells);
    return is_named && cell.items < settings_.slow_below ? 4 : 1;
  }

  [[nodiscard]] double time_ns(const Job& job, Program program, const Cell& cell) {
    if ((!job.workload.starts_with("native_") && !job.workload.starts_with("grouped_")) || program.policy.empty()) {
      return cubs_time_ns(job, program, cell);
    }
    const Workload workload = parse_workload(job.workload);
    Row row = parse_row(workload, program.policy);
    const std::uint64_t value = workload.operation->chooses_by.at(row.by).of(cell);
    std::erase_if(row.classes, [&](const SizeClass& each) { return each.from > value; });
    const Candidate& candidate = row.classes.back().candidate;
    if (candidate.is_stock() || candidate.implementation == &workload.library()) {
      program.policy = candidate.is_stock() ? "" : format_row(workload.plain(), Row::of(candidate));
      return cubs_time_ns(job, program, cell);
    }
    if (candidate.name() == "quick") { // to start, and slow to stream
      return 1000 + (static_cast<double>(cell.items) / 100);
    }
    if (candidate.name() == "grouped") { // which pays with many segments, whatever their lengths
      return cubs_time_ns(job, {}, cell) * (segment_count(cell) >= 3000 ? 0.5 : 2);
    }
    // A larger tile starts later and streams faster.
    const double tile = candidate.tile();
    const bool is_slowed = program.launches.empty() && triggers(settings_.slow_in_nvcc, program.policy);
    return (settings_.native_start_ns + (tile / 8) +
            (static_cast<double>(cell.items) / 300 * (1 + (1000 / tile)) / settings_.native_speed)) *
           (is_slowed ? 2 : 1) * (tile > settings_.slow_above_tile ? penalty_in(cell) : 1);
  }

  // A smooth hill around 256 threads and `best_items`, with a little to gain from the delay.
  [[nodiscard]] double cubs_time_ns(const Job& job, const Program& program, const Cell& cell) {
    const double far_from_best = 8000 + (static_cast<double>(cell.items) / 300);
    if (!settings_.landscape.empty()) {
      return far_from_best / (program.policy.empty() ? 1 : recorded(job, program).score);
    }
    std::map<std::string, double> policy{{"threads", 128}, {"items", 6}, {"l2_ns", 450}};
    for (const std::string& part : program.policy.empty() ? Strings{} : split(program.policy, ' ')) {
      const Strings sides = split(part, '=');
      policy[sides.at(0)] = static_cast<double>(parse_integer(sides.at(1)).value_or(0));
    }
    if (static_cast<double>(cell.items) < policy["from"]) {
      return cubs_time_ns(job, {}, cell);
    }
    const bool is_odd = job.form == settings_.odd_form && !program.policy.empty();
    const double distance = std::pow(std::log(policy["threads"] / 256.0), 2) +
                            (4 * std::pow(std::log(policy["items"] / (is_odd ? 7 : settings_.best_items)), 2)) +
                            (0.2 * std::pow((policy["l2_ns"] - 900) / 1000.0, 2));
    const bool is_hurt =
        !program.policy.empty() && ((settings_.hurts_small_inputs && cell.items < 100000) ||
                                    cell.items == settings_.slow_tile_count * static_cast<std::uint64_t>(program.tile));
    const bool is_slowed = program.launches.empty() && triggers(settings_.slow_in_nvcc, program.policy);
    return far_from_best * (1 - (settings_.best_gain * (is_slowed ? 0.5 : 1) * std::exp(-distance))) *
           (is_hurt || (is_odd && policy["items"] > 11) ? 1.5 : 1) * (program.policy.empty() ? 1 : penalty_in(cell));
  }

  Gpu gpu_;
  Settings settings_ = gpu_.settings;
  std::unique_ptr<testing::RecordedLandscape> landscape_;
  int samples_taken_ = 0;
  int looks_ = 0;
};

} // namespace

std::unique_ptr<Bench> make_bench(int ordinal) { return std::make_unique<FakeBench>(ordinal); }

} // namespace primtune::fakes
