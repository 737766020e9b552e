#include "verify/verify.hpp"

#include "base/parallel.hpp"
#include "codegen/tunings.hpp"
#include "measure/gpu_access.hpp"
#include "verify/batches.hpp"
#include "verify/build_probe.hpp"

namespace primtune {
namespace {

std::string signature_of(const RowReport& report) {
  return row_signature(report.key.arch, report.choice.call.workload, report.choice.row);
}

Build build_batch(Builder& builder, const std::vector<RowReport>& reports, const VerifyBatch& batch,
                  const ConsumerOptions& options) {
  const std::vector<Call> calls = mapped(batch.rows, [&](std::size_t row) { return reports[row].choice.call; });
  Build build = builder.consumer(calls, options);
  if (!build.succeeded()) {
    throw failure("the consumer does not compile:\n{}", first_lines(build.log, 20));
  }
  return build;
}

ConsumerOptions without_rows(ConsumerOptions options) {
  if (options.user_flags.empty()) {
    options.header_directory.reset();
    options.opt_in = nullptr;
  } else {
    options.user_flags.insert(options.user_flags.end(), {"-DPRIMTUNE_DISABLE", "-UPRIMTUNE_REPEATABLE"});
  }
  return options;
}

std::vector<VerifyBatch> batches_for(const std::vector<RowReport>& reports, bool with_stock, int jobs) {
  std::vector<BatchedRow> rows;
  rows.reserve(reports.size());
  for (const RowReport& report : reports) {
    const Workload& workload = report.choice.call.workload;
    rows.push_back({workload.operation->stem + workload.custom->sources_digest, signature_of(report)});
  }
  return make_verify_batches(rows, with_stock, static_cast<std::size_t>(jobs));
}

// A row that need not gain has no `max_regression`.
void run_on_gpu(Builder& builder, const VerifyingGpu& gpu, RowReport& report, Program stock, Program tuned,
                std::optional<double> max_regression) {
  Job job = make_job(builder, report.choice.call, Effort::confirm, gpu.device);
  Job stock_check = job;
  stock_check.cells.clear();
  stock.policy.clear();
  if (job.layout.watches_stocks_waves) {
    stock.tile = builder.stock(report.choice.call.workload).program.tile;
  }
  stock_check.challenger = job.baseline = std::move(stock);
  job.challenger = std::move(tuned);
  watch_wave_edges(job, gpu.device);
  // Both must equal the reference, and so each other.
  for (const Job* each : {&stock_check, &job}) {
    const Measurement measurement = each == &job && max_regression
                                        ? measure_until_clear(gpu.bench, job, *max_regression)
                                        : gpu.bench.measure(*each);
    if (measurement.outcome != Outcome::measured) {
      report.problem =
          fmt::format("{}{}: {}", each == &job ? "" : "stock: ", name_of(measurement.outcome), measurement.detail);
      return;
    }
    if (each == &job) {
      report.comparison = compare(measurement.samples);
      report.problem = max_regression ? refutation(*report.comparison, *max_regression).value_or("") : "";
    }
  }
}

void read_workgroup(RowReport& report, const std::string& binary) {
  const auto largest_block = report.key.arch.platform->compilers->largest_block;
  if (largest_block == nullptr) {
    return;
  }
  const auto& [implementation, policy] = report.choice.row.classes.front().candidate;
  const Launch main = implementation->program(policy, RuntimeAxes::compiled_in, {}).launches.back();
  report.workgroup = largest_block(binary, report.key.arch, main.kernel);
  if (report.workgroup < main.threads) {
    report.problem = fmt::format("the code object has no kernel of this row that takes {} threads", main.threads);
  }
}

// Each batch has a thread, so that the GPU starts on the first libraries while others are being built.
void check_batches(Builder& builder, std::vector<RowReport>& reports, const std::vector<VerifyBatch>& batches,
                   const ConsumerOptions& tuned, const BuildProbe& probe, const VerifyingGpu* gpu,
                   double max_regression) {
  const ConsumerOptions stock = without_rows(tuned);
  // Each is built by the first thread that asks for it.
  std::vector<std::shared_future<Build>> libraries;
  std::map<std::size_t, std::pair<std::size_t, std::size_t>> stock_calls; // by row: the batch, and the place in it
  for (std::size_t b = 0; b < batches.size(); ++b) {
    libraries.emplace_back(std::async(std::launch::deferred, [&, b] {
      return build_batch(builder, reports, batches[b], batches[b].is_stock ? stock : tuned);
    }));
    for (std::size_t call = 0; batches[b].is_stock && call < batches[b].rows.size(); ++call) {
      stock_calls[batches[b].rows[call]] = {b, call};
    }
  }
  parallel_for(batches.size(), batches.size(), [&](std::size_t b) {
    const Build& library = libraries[b].get();
    if (batches[b].is_stock) {
      return;
    }
    const std::string binary = read_file(library.path);
    for (std::size_t call = 0; call < batches[b].rows.size(); ++call) {
      const std::size_t row = batches[b].rows[call];
      RowReport& report = reports[row];
      report.is_selected = binary.find(signature_of(report)) != std::string::npos;
      report.problem =
          report.is_selected ? "" : "not selected: the headers do not hold this row; run `primtune generate`";
      if (report.is_selected) {
        read_workgroup(report, binary);
      }
      if (report.problem.empty() && gpu != nullptr) {
        const auto [stock_batch, stock_call] = stock_calls.at(row);
        run_on_gpu(builder, *gpu, report,
                   library_program(libraries[stock_batch].get(), stock_call, report.choice.call, report.choice.row),
                   library_program(library, call, report.choice.call, report.choice.row),
                   probe.binds(report.choice.call.workload) ? std::nullopt : std::optional(max_regression));
      }
    }
  });
}

} // namespace

Verification verify_rows(Builder& builder, const Choices& choices, const VerifySettings& settings,
                         const VerifyingGpu* gpu, Progress& progress) {
  ConsumerOptions tuned{.user_flags = settings.user_flags, .opt_in = settings.opt_in};
  // A user who gives include directories is showing their build's, and one added here would hide a fault in it.
  if (include_directories(settings.user_flags).empty()) {
    tuned.header_directory = settings.header_directory;
  }
  const BuildProbe probe = probe_build(builder, tuned);
  const ExpectedRows expected = expected_rows(probe, choices);

  Verification verification{build_problem(probe, choices, settings.header_directory), {}};
  if (verification.build_problem.empty() && settings.opt_in != nullptr && settings.opt_in != probe.opt_in) {
    verification.build_problem = "the build's flags lack -D" + settings.opt_in->macro;
  }
  for (const auto& [key, row] : expected.taken) {
    verification.rows.push_back({key, row, false, std::nullopt, "not selected"});
  }
  if (verification.build_problem.empty()) {
    const std::vector<VerifyBatch> batches = batches_for(verification.rows, gpu != nullptr, builder.jobs());
    progress.note(fmt::format("building {} rows in {} consumers with {} {}", verification.rows.size(), batches.size(),
                              builder.arch().library_name(), probe.library.name()));
    check_batches(builder, verification.rows, batches, tuned, probe, gpu, settings.max_regression);
  }
  for (const auto& [key, row] : expected.unconfirmed) {
    verification.rows.push_back(
        {key, row, false, std::nullopt,
         fmt::format("not confirmed on {} {}", key.arch.library_name(), series_name(key.series))});
  }
  if (verification.build_problem.empty() && !expected.unconfirmed.empty()) {
    verification.build_problem =
        unconfirmed_problem(probe, builder.arch(), fmt::format("{} of the rows", expected.unconfirmed.size()));
  }
  return verification;
}

} // namespace primtune
