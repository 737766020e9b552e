#include "db/store.hpp"

#include "base/error.hpp"
#include "db/schema.hpp"
#include "model/json.hpp"

#include <algorithm>
#include <fstream>

namespace primtune {
namespace {

constexpr std::string_view select_trials =
    "SELECT provenance, workload, form, stage, policy, plan, outcome, detail, registers, shared_bytes, spill_bytes, "
    "score, slowdown, samples, time_ms FROM trials";
constexpr std::string_view trial_order = "ORDER BY workload, time_ms, form, stage, policy, plan";

fs::path checked(const fs::path& path, Store::Mode mode) {
  std::error_code error;
  if (mode == Store::Mode::existing && !fs::exists(path, error)) {
    throw bad_input("there is no database {}; run `primtune`, `primtune import FILE`, or name one with --db",
                    path.string());
  }
  if (mode == Store::Mode::create && path.has_parent_path()) {
    fs::create_directories(path.parent_path(), error);
  }
  return path;
}

Samples parse_samples(const std::string& text, const fs::path& path) {
  try {
    return nlohmann::json::parse(text).get<Samples>();
  } catch (const nlohmann::json::exception& error) {
    throw bad_input("database {}: damaged samples: {}", path.string(), error.what());
  }
}

const Provenance& provenance_at(const std::map<std::int64_t, Provenance>& all, std::int64_t id, const fs::path& path) {
  if (!all.contains(id)) {
    throw bad_input("database {}: a record has no provenance", path.string());
  }
  return all.at(id);
}

} // namespace

Store::Store(const fs::path& path, Mode mode) : path_(path), connection_(checked(path, mode), mode == Mode::create) {
  if (mode == Mode::existing && connection_.integer("SELECT count(*) FROM sqlite_master") == 0) {
    throw bad_input("{} is empty, and not a primtune database", path.string());
  }
  migrate(connection_, path);
}

void Store::add(const std::vector<Results>& results) {
  const std::scoped_lock lock(mutex_);
  sqlite::Transaction transaction(connection_);
  sqlite::Statement add_trial(connection_, "INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
                                           "ON CONFLICT (workload, provenance, time_ms, form, stage, policy, plan) "
                                           "DO UPDATE SET samples = excluded.samples WHERE samples = '[]'");
  sqlite::Statement add_decision(connection_,
                                 "INSERT OR IGNORE INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (const Results& group : results) {
    const std::int64_t id = provenance_id(group.provenance);
    for (const Trial& trial : group.trials) {
      add_trial
          .bind(trial.workload, id, trial.form, name_of(trial.stage), trial.policy, trial.plan, trial.time_ms,
                name_of(trial.outcome), trial.detail, trial.resources.registers, trial.resources.shared_bytes,
                trial.resources.spill_bytes, trial.score, trial.slowdown, dump(trial.samples))
          .step();
    }
    for (const Decision& decision : group.decisions) {
      add_decision
          .bind(decision.workload, id, decision.form, decision.search, decision.time_ms, decision.is_row ? 1 : 0,
                decision.policy, decision.stock_policy, decision.reason, static_cast<std::int64_t>(decision.copy_rate),
                dump(decision.comparison))
          .step();
    }
  }
  transaction.commit();
}

std::int64_t Store::provenance_id(const Provenance& provenance) {
  const auto with_values = [&](sqlite::Statement& statement) {
    statement
        .bind(provenance.arch.name(), provenance.card, provenance.compiler, provenance.library.name(),
              provenance.library_hash, provenance.kernel_hash, provenance.protocol, provenance.uuid, provenance.driver)
        .step();
  };
  sqlite::Statement insert(connection_, "INSERT OR IGNORE INTO provenances VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  with_values(insert);
  sqlite::Statement query(connection_, "SELECT id FROM provenances WHERE (arch, card, compiler, library, library_hash, "
                                       "kernel_hash, protocol, uuid, driver) = (?, ?, ?, ?, ?, ?, ?, ?, ?)");
  with_values(query);
  return query.integer();
}

std::map<std::int64_t, Provenance> Store::provenances() {
  std::map<std::int64_t, Provenance> all;
  sqlite::Statement row(connection_, "SELECT id, arch, card, compiler, library, library_hash, kernel_hash, protocol, "
                                     "uuid, driver FROM provenances");
  while (row.step()) {
    const std::int64_t id = row.integer();
    all[id] = {
        parse_arch(row.text()), row.text(), row.text(), parse_library_version(row.text()), row.text(), row.text(),
        row.small_integer(),    row.text(), row.text()};
  }
  return all;
}

std::vector<Sourced<Trial>> Store::read_trials(sqlite::Statement& query) {
  std::vector<Sourced<Trial>> trials;
  // Read once the query holds its snapshot, so that none of its provenances is missing.
  std::map<std::int64_t, Provenance> all;
  while (query.step()) {
    if (all.empty()) {
      all = provenances();
    }
    trials.push_back({provenance_at(all, query.integer(), path_),
                      {query.text(), query.text(), parse_stage(query.text()), query.text(), query.text(),
                       parse_outcome(query.text()), query.text(),
                       Resources{query.small_integer(), query.small_integer(), query.small_integer()}, query.real(),
                       query.real(), parse_samples(query.text(), path_), query.integer()}});
  }
  return trials;
}

std::vector<Sourced<Trial>> Store::trials(const std::string& workload) {
  const std::scoped_lock lock(mutex_);
  sqlite::Statement query(connection_, fmt::format("{} WHERE workload = ? {}", select_trials, trial_order));
  return read_trials(query.bind(workload));
}

std::vector<Sourced<Decision>> Store::decisions() {
  const std::scoped_lock lock(mutex_);
  sqlite::Statement row(connection_,
                        "SELECT provenance, workload, form, search, is_row, policy, stock_policy, reason, comparison, "
                        "copy_rate, time_ms FROM decisions JOIN provenances ON id = provenance "
                        "ORDER BY time_ms, workload, form, search, policy, card, uuid, library");
  std::vector<Sourced<Decision>> decisions;
  std::map<std::int64_t, Provenance> all;
  while (row.step()) {
    if (all.empty()) {
      all = provenances();
    }
    decisions.push_back({provenance_at(all, row.integer(), path_),
                         {row.text(), row.text(), row.text(), row.integer() != 0, row.text(), row.text(), row.text(),
                          parse_samples(row.text(), path_), static_cast<std::uint64_t>(row.integer()), row.integer()}});
  }
  return decisions;
}

std::vector<Results> Store::everything() {
  std::map<Provenance, Results> groups;
  for (Sourced<Decision>& decision : decisions()) {
    groups[decision.provenance].decisions.push_back(std::move(decision.record));
  }
  const std::scoped_lock lock(mutex_);
  sqlite::Statement query(connection_, fmt::format("{} {}", select_trials, trial_order));
  for (Sourced<Trial>& trial : read_trials(query)) {
    groups[trial.provenance].trials.push_back(std::move(trial.record));
  }
  std::vector<Results> results;
  for (auto& [provenance, group] : groups) {
    group.provenance = provenance;
    // By workload, as the trials are, so that a retune changes few lines of an export.
    std::ranges::stable_sort(group.decisions, {}, &Decision::workload);
    results.push_back(std::move(group));
  }
  return results;
}

Store::Counts Store::counts() {
  const std::scoped_lock lock(mutex_);
  return {connection_.integer("SELECT count(*) FROM trials"), connection_.integer("SELECT count(*) FROM decisions")};
}

bool is_sqlite_file(const fs::path& path) {
  constexpr std::string_view magic = "SQLite format 3";
  std::string start(magic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
  return start == magic;
}

} // namespace primtune
