#include "pipeline/verify.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "pipeline/build_probe.hpp"
#include "pipeline/gpu_access.hpp"
#include "primitives/registry.hpp"

#include <algorithm>

namespace primtune {
namespace {

// Rows that share one consumer library.
using Batch = std::vector<RowReport*>;

const Policy& policy_of(const RowReport& report) {
  if (!report.row.policy) {
    throw std::logic_error("only rows are verified");
  }
  return *report.row.policy;
}

std::string signature_of(const RowReport& report) {
  return report.row.workload.primitive->row_signature(report.slot.arch, policy_of(report));
}

// No two rows of a batch have the same policy, so a policy found in its binary proves which call took it.
std::vector<Batch> make_batches(std::vector<RowReport>& reports, std::size_t jobs) {
  const std::size_t capacity = std::max<std::size_t>(4, (reports.size() + jobs - 1) / jobs);
  std::vector<Batch> batches;
  for (RowReport& report : reports) {
    auto batch = std::ranges::find_if(batches, [&](const Batch& candidate) {
      return candidate.size() < capacity &&
             candidate.front()->row.workload.primitive == report.row.workload.primitive &&
             std::ranges::none_of(
                 candidate, [&](const RowReport* other) { return signature_of(*other) == signature_of(report); });
    });
    (batch == batches.end() ? batches.emplace_back() : *batch).push_back(&report);
  }
  return batches;
}

Build build_batch(Builder& builder, const Batch& batch, const ConsumerOptions& options) {
  std::vector<ConsumerCall> calls;
  for (const RowReport* report : batch) {
    calls.push_back({report->row.workload, parse_form(report->row.workload, report->slot.form)});
  }
  Build build = builder.consumer(calls, options);
  if (!build.succeeded()) {
    throw failure("the consumer does not compile:\n{}", first_lines(build.log, 20));
  }
  return build;
}

void run_on_gpu(Builder& builder, const VerifyingGpu& gpu, RowReport& report, Program stock, Program tuned,
                double max_regression) {
  const Workload& workload = report.row.workload;
  Job job = make_job(builder, workload, parse_form(workload, report.slot.form), Effort::confirm,
                     largest_size(workload, gpu.device));
  Job stock_check = job;
  stock_check.cells.clear();
  stock.policy.clear();
  stock_check.challenger = job.baseline = std::move(stock);
  job.challenger = std::move(tuned);
  // Both must equal the reference, and so each other.
  for (const Job* each : {&stock_check, &job}) {
    const Measurement measurement = gpu.bench.measure(*each);
    if (measurement.outcome != Outcome::measured) {
      report.problem =
          fmt::format("{}{}: {}", each == &job ? "" : "stock: ", name_of(measurement.outcome), measurement.detail);
      return;
    }
    if (each == &job) {
      report.comparison = compare(measurement.samples);
      report.problem = refutation(*report.comparison, max_regression).value_or("");
    }
  }
}

} // namespace

Verification verify_rows(Builder& builder, const Choices& choices, const VerifySettings& settings,
                         const VerifyingGpu* gpu, Progress& progress) {
  ConsumerOptions tuned{.user_flags = settings.user_flags};
  // A user who gives include directories is showing their build's, and one added here would hide a fault in it.
  if (!names_include_directories(settings.user_flags)) {
    tuned.header_directory = settings.header_directory;
  }
  const BuildProbe probe = probe_build(builder, tuned);
  const int series = rows_series(probe, choices);

  Verification verification{build_problem(probe, choices, settings.header_directory), {}};
  for (const auto& [slot, row] : rows_among(choices)) {
    if (slot.series == series) {
      verification.rows.push_back({slot, row, false, std::nullopt, "not selected"});
    }
  }
  if (!verification.build_problem.empty()) {
    return verification;
  }

  ConsumerOptions stock = tuned;
  if (stock.user_flags.empty()) {
    stock.header_directory.reset();
  } else {
    stock.user_flags.emplace_back("-DPRIMTUNE_DISABLE");
  }
  const std::vector<Batch> batches = make_batches(verification.rows, static_cast<std::size_t>(builder.jobs()));
  progress.note(fmt::format("building {} rows in {} consumers with CCCL {}", verification.rows.size(), batches.size(),
                            probe.cccl.name()));
  parallel_for(batches.size(), batches.size(), [&](std::size_t b) {
    const Build library = build_batch(builder, batches[b], tuned);
    const std::string binary = read_file(library.path);
    for (std::size_t i = 0; i < batches[b].size(); ++i) {
      RowReport& report = *batches[b][i];
      report.is_selected = binary.find(signature_of(report)) != std::string::npos;
      report.problem =
          report.is_selected ? "" : "not selected: the headers do not hold this row; run `primtune generate`";
      if (report.is_selected && gpu != nullptr) {
        const Workload& workload = report.row.workload;
        run_on_gpu(builder, *gpu, report,
                   library_program(build_batch(builder, batches[b], stock), i, workload, policy_of(report)),
                   library_program(library, i, workload, policy_of(report)), settings.max_regression);
      }
    }
  });
  return verification;
}

} // namespace primtune
