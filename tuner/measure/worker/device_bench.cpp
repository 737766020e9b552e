#include "measure/bench.hpp"
#include "measure/worker/check.hpp"
#include "measure/worker/launches.hpp"
#include "measure/worker/repeats.hpp"
#include "measure/worker/sensitivity.hpp"
#include "measure/worker/timing.hpp"

#include <set>

namespace primtune {
namespace {

class DeviceBench final : public Bench {
public:
  explicit DeviceBench(std::unique_ptr<Device> device)
      : device_(std::move(device)), workspace_(*device_), timer_(workspace_) {}

  DeviceInfo describe() override {
    workspace_.forget_blocks();
    DeviceInfo info = device_->info();
    info.copy_rate = measure_copy_rate(workspace_, info.free_bytes);
    return info;
  }

  Measurement measure(const Job& asked) override {
    try {
      Job job = asked;
      if (!recipes_.contains(job.workload)) {
        recipes_.emplace(job.workload, choose_recipe(workspace_, job));
      }
      job.recipe = recipes_.at(job.workload);
      const Program& program = job.challenger;
      const std::string entry = program.launches.empty()
                                    ? fmt::format("{} {}", program.call_index, program.place_in_panel)
                                    : program.launches.back().kernel;
      const auto binary = std::tuple(program.path, entry, job.check_items);
      if (const auto wrong = check(job, checked_.contains(binary) ? Thoroughness::quick : Thoroughness::full)) {
        // It may have written anywhere, kept inputs included.
        workspace_.forget_blocks();
        return {Outcome::wrong_output, *wrong, {}};
      }
      checked_.insert(binary);
      if (job.lists_launches) {
        return {.launches = job.cells.empty() ? "" : digest_of_launches(workspace_, job)};
      }
      return {Outcome::measured, {}, job.cells.empty() ? Samples{} : timer_.time(job)};
    } catch (const KernelFault& fault) {
      return {fault.outcome(), fault.what(), {}};
    }
  }

  Neighbours look_for_neighbours(const std::string& harness) override {
    Neighbours neighbours{device_->other_processes(),
                          collect_gaps([&] { return measure_longest_gap(workspace_, harness); })};
    if (neighbours.is_time_slicing()) {
      timer_.forget_baselines();
    }
    return neighbours;
  }

private:
  std::optional<std::string> check(const Job& job, Thoroughness thoroughness) {
    const std::optional<std::string> wrong =
        job.challenger.is_only_repeated ? std::nullopt : find_wrong_output(workspace_, job, thoroughness);
    return wrong || thoroughness == Thoroughness::quick ? wrong : find_varying_output(workspace_, job);
  }

  std::unique_ptr<Device> device_;
  Workspace workspace_;
  Timer timer_;
  std::map<std::string, Recipe> recipes_;
  std::set<std::tuple<std::string, std::string, std::uint64_t>> checked_;
};

} // namespace

std::unique_ptr<Bench> make_device_bench(const Platform* platform, int ordinal) {
  return make_device_bench(open_device(platform, ordinal));
}

std::unique_ptr<Bench> make_device_bench(std::unique_ptr<Device> device) {
  return std::make_unique<DeviceBench>(std::move(device));
}

} // namespace primtune
