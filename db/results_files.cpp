#include "db/results_files.hpp"

#include "base/stop.hpp"
#include "db/exchange.hpp"
#include "db/store.hpp"
#include "db/summaries.hpp"
#include "model/row.hpp"
#include "model/workload_names.hpp"
#include "search/comparison.hpp"

#include <cmath>
#include <limits>

namespace primtune {
namespace {

// Runs `check`, and says where it failed.
template <class Check> void check_in(const fs::path& source, std::string_view place, Check check) {
  try {
    check();
  } catch (const Error& error) {
    throw bad_input("{}, in {}: {}", source.string(), printable(place.substr(0, 200)), error.what());
  }
}

void check_range(std::string_view field, std::int64_t value, std::int64_t most) {
  if (value < 0 || value > most) {
    throw bad_input("'{}' is not from 0 to {}", field, most);
  }
}

// A stock policy is only ever shown, and may hold values that no search would.
template <class Record> void check_names(const Workload& workload, const Record& record, bool has_policy) {
  parse_call(workload, record.form);
  if (has_policy && parse_row(workload, record.policy).empty()) {
    throw bad_input("it has no policy");
  }
}

void check_library(const Provenance& provenance) {
  // In the headers, 0 stands for every version that has no rows.
  if (provenance.library.series() == 0) {
    throw bad_input("there is no library of version {}", provenance.library.name());
  }
}

// Any other bytes would come back changed from an export.
void check_utf8(std::string_view field, const std::string& text, std::size_t longest) {
  if (text.size() > longest) {
    throw bad_input("'{}' is longer than {} bytes", field, longest);
  }
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; });
  if (!is_ascii && nlohmann::json::parse(dump(text)) != text) {
    throw bad_input("'{}' is not UTF-8", field);
  }
}

// Text that may end up in a comment or on a terminal. A backslash, or its trigraph, would join the next line to it.
void check_line(std::string_view field, const std::string& text) {
  check_utf8(field, text, 1000);
  const auto is_unsafe = [](unsigned char letter) { return letter < ' ' || letter == 0x7F || letter == '\\'; };
  if (std::ranges::any_of(text, is_unsafe) || text.find("?\?/") != std::string::npos) {
    throw bad_input("'{}' holds a control character or a backslash: {}", field, printable(text));
  }
}

constexpr std::int64_t end_of_year_9999_ms = 253'402'300'799'999;

void check_imported(const Provenance& provenance) {
  check_library(provenance);
  check_line("card", provenance.card);
  check_line("compiler", provenance.compiler);
  check_line("library_hash", provenance.library_hash);
  check_line("kernel_hash", provenance.kernel_hash);
  check_line("uuid", provenance.uuid);
  check_line("driver", provenance.driver);
  check_range("protocol", provenance.protocol, std::numeric_limits<int>::max());
}

void check_imported(const Trial& trial, Family family) {
  check_names(recorded_workload(trial.workload, family), trial, trial.stage != Stage::stock);
  check_line("policy", trial.policy);
  check_line("plan", trial.plan);
  check_utf8("detail", trial.detail, 100'000);
  check_range("time_ms", trial.time_ms, end_of_year_9999_ms);
  const auto& [registers, shared_bytes, spill_bytes] = trial.resources;
  if (std::min({registers, shared_bytes, spill_bytes}) < 0) {
    throw bad_input("a trial's resources are negative");
  }
  if (!std::isfinite(trial.score + trial.slowdown) || std::min(trial.score, trial.slowdown) < 0) {
    throw bad_input("a trial's score or slowdown is negative or infinite");
  }
}

void check_imported(const Decision& decision) {
  check_line("search", decision.origin.search);
  check_line("stock_policy", decision.stock_policy);
  check_line("reason", decision.reason);
  check_range("time_ms", decision.time_ms, end_of_year_9999_ms);
  check_range("copy_rate", static_cast<std::int64_t>(decision.copy_rate), std::numeric_limits<std::int64_t>::max());
  // Another card's winner need only be no slower here, and a summary may round that gain away.
  if (decision.is_row && compare(decision.comparison).score <= 1 - (1 / parts_of_a_speedup)) {
    throw bad_input("by its own samples, the row is no faster than stock");
  }
}

// For a file that is not a database.
std::vector<Results> read_export_file(const fs::path& path) {
  const std::string text = read_file(path);
  if (text.empty()) {
    throw bad_input("{} is empty, and not a primtune database or export", path.string());
  }
  return is_summary_index(text) ? read_summaries(text, path) : read_export(text, path);
}

} // namespace

void validate(const Provenance& provenance, const Decision& decision, const fs::path& source) {
  check_in(source, "a record of " + decision.workload, [&] {
    const Workload workload = workload_of(provenance, decision);
    check_names(workload, decision, decision.is_row || !decision.policy.empty());
    if (workload.opt_in != nullptr && provenance.arch < workload.opt_in->oldest) {
      throw bad_input("there are no {} kernels for {}", workload.opt_in->name, provenance.arch.name());
    }
    // A new decision is dated after every other, so there must be later dates than any that can be imported.
    check_range("time_ms", decision.time_ms, 2 * end_of_year_9999_ms);
  });
  if (decision.is_row && decision.comparison.empty()) {
    throw bad_input("{}: the row for {} has no comparison with stock", source.string(), decision.workload);
  }
}

std::vector<Results> read_results(const fs::path& path) {
  std::vector<Results> results =
      is_sqlite_file(path) ? Store(path, Store::Mode::existing).everything() : read_export_file(path);
  for (const Results& group : results) {
    check_in(path, "a provenance", [&] { check_imported(group.provenance); });
    for (const Trial& trial : group.trials) {
      throw_if_stopping();
      check_in(path, "a record of " + trial.workload, [&] { check_imported(trial, group.provenance.family()); });
    }
    for (const Decision& decision : group.decisions) {
      validate(group.provenance, decision, path);
      check_in(path, "a record of " + decision.workload, [&] { check_imported(decision); });
    }
  }
  return results;
}

Decisions read_decisions(const std::vector<fs::path>& paths) {
  Decisions decisions;
  for (const fs::path& path : paths) {
    const std::size_t first = decisions.size();
    std::error_code ignored;
    if (is_sqlite_file(path) || (path.extension() != ".json" && !fs::exists(path, ignored))) {
      std::ranges::move(Store(path, Store::Mode::existing).decisions(), std::back_inserter(decisions));
    } else {
      for (Results& group : read_export_file(path)) {
        for (Decision& decision : group.decisions) {
          decisions.push_back({group.provenance, std::move(decision)});
        }
      }
    }
    for (std::size_t i = first; i < decisions.size(); ++i) {
      check_in(path, "a provenance", [&] { check_library(decisions[i].provenance); });
      validate(decisions[i].provenance, decisions[i].record, path);
    }
  }
  sort_oldest_first(decisions);
  return decisions;
}

} // namespace primtune
