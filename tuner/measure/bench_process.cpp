#include "measure/bench_process.hpp"

#include "base/stop.hpp"
#include "measure/panel_jobs.hpp"

namespace primtune {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Arch, number, platform)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceInfo, card, uuid, driver, arch, free_bytes, copy_rate, multiprocessors,
                                   ordinal, visible_gpus)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Member, offset, bytes, kind)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DataFile, path, offset, items)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BufferLayout, name, role, element_bytes, is_folded, members, file, iterator)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layout, buffers, may_run_in_place, untuned_items, tolerance, initial_value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, kernel, threads, most_waves)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SizeRange, from, tile, repeats)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Program, path, policy, tile, launches, runtime_values, call_index, implementation,
                                   values, library_series, classes, classes_by, rounding, is_only_repeated,
                                   place_in_panel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, workload, operation, layout, form, harness, fixture, baseline, challenger,
                                   check_items, cells, input_items, may_reuse_baseline, lists_launches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, outcome, detail, samples, launches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Neighbours, listed, gaps_ns)

DeviceInfo BenchProcess::describe() {
  const std::scoped_lock lock(mutex_);
  return ask_outside_a_job(nullptr).get<DeviceInfo>();
}

Neighbours BenchProcess::look_for_neighbours(const std::string& harness) {
  const std::scoped_lock lock(mutex_);
  return ask_outside_a_job(harness).get<Neighbours>();
}

// Apart from any job, so that a GPU which cannot start is never held against a variant.
nlohmann::json BenchProcess::ask_outside_a_job(const nlohmann::json& question) {
  constexpr Seconds start_limit{120};
  nlohmann::json answer;
  if (worker_.request(question, answer, start_limit) != Delivery::answered) {
    throw missing("the GPU could not be started: its worker process ended or hung");
  }
  return answer;
}

Measurement BenchProcess::measure(const Job& job) {
  return measure_panel(job, [&](const Job& part) { return measure_one_call(part); });
}

Measurement BenchProcess::measure_one_call(const Job& job) {
  const nlohmann::json question = job;
  const std::scoped_lock lock(mutex_);
  throw_if_stopping();
  if (!worker_.is_running()) {
    ask_outside_a_job(nullptr);
  }
  nlohmann::json answer;
  const Delivery delivery = worker_.request(question, answer, time_limit_);
  if (delivery == Delivery::timed_out) {
    return {Outcome::timeout, fmt::format("no answer in {} s", time_limit_.count()), {}};
  }
  if (delivery == Delivery::died && was_ended_from_outside(worker_.last_exit_status())) {
    throw missing("the GPU's worker process was killed with status {}, perhaps for lack of memory; the same command "
                  "resumes",
                  worker_.last_exit_status());
  }
  if (delivery == Delivery::died) {
    return {Outcome::crash, fmt::format("the worker ended with status {}", worker_.last_exit_status()), {}};
  }
  auto measurement = answer.get<Measurement>();
  if (measurement.outcome == Outcome::crash || measurement.outcome == Outcome::timeout) {
    // A fault ruins the context for good.
    worker_.stop();
  }
  return measurement;
}

void serve_measurements(const std::function<std::unique_ptr<Bench>()>& make_bench) {
  std::unique_ptr<Bench> bench;
  serve([&](const nlohmann::json& request) {
    if (!bench) {
      bench = make_bench();
    }
    if (request.is_string()) {
      return nlohmann::json(bench->look_for_neighbours(request.get<std::string>()));
    }
    return request.is_null() ? nlohmann::json(bench->describe()) : nlohmann::json(bench->measure(request.get<Job>()));
  });
}

} // namespace primtune
