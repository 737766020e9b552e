#include "db/store.hpp"

#include "base/files/file_system.hpp"
#include "base/stop.hpp"
#include "db/samples.hpp"
#include "db/schema.hpp"

#include <fstream>

namespace primtune {
namespace {

constexpr std::string_view select_trials =
    "SELECT provenance, workload, form, stage, policy, plan, outcome, detail, registers, shared_bytes, spill_bytes, "
    "score, slowdown, samples, time_ms FROM trials";

// Of two records with one key, the greater stays. Samples beat a summary or their absence, and stock beats a row.
constexpr const char* upsert_trial = R"(
  INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
  ON CONFLICT (workload, provenance, time_ms, form, stage, policy, plan) DO UPDATE
  SET (outcome, detail, registers, shared_bytes, spill_bytes, score, slowdown, samples)
      = (?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)
  WHERE (?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15 != '[]', ?15)
        > (outcome, detail, registers, shared_bytes, spill_bytes, score, slowdown, samples != '[]', samples))";
constexpr const char* upsert_decision = R"(
  INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
  ON CONFLICT (workload, provenance, time_ms, form, search, policy) DO UPDATE
  SET (is_row, stock_policy, reason, copy_rate, comparison, definition) = (?6, ?8, ?9, ?10, ?11, ?12)
  WHERE (NOT ?6, instr(?11, '"summary"') = 0, ?8, ?9, ?10, ?11, ?12) >
        (NOT is_row, instr(comparison, '"summary"') = 0, stock_policy, reason, copy_rate, comparison, definition))";

// As upsert_decision orders them.
auto contents_of(const Decision& decision) {
  return std::tuple(!decision.is_row, !decision.is_summarised(), decision.stock_policy, decision.reason,
                    decision.copy_rate, dump(decision.comparison), decision.definition);
}

// For a value that is read from its text.
template <class Parse> auto parsed(const fs::path& path, const std::string& text, Parse parse) {
  try {
    return parse(text);
  } catch (const nlohmann::json::exception& error) {
    throw bad_input("database {} is damaged: {}", path.string(), cause_of(error));
  } catch (const Error& error) {
    throw bad_input("database {} is damaged: {}", path.string(), error.what());
  }
}

Samples parse_samples(const std::string& text) { return samples_from_json(nlohmann::json::parse(text)); }

const Provenance& provenance_at(const std::map<std::int64_t, Provenance>& all, std::int64_t id, const fs::path& path) {
  if (!all.contains(id)) {
    throw bad_input("database {} is damaged: a record has no provenance", path.string());
  }
  return all.at(id);
}

} // namespace

Store::Store(const fs::path& path, Mode mode) : path_(path), connection_(open_database(path, mode == Mode::create)) {}

void Store::add(const std::vector<Results>& results) {
  const std::scoped_lock lock(mutex_);
  sqlite::Transaction transaction(connection_);
  insert(results, false);
  transaction.commit();
}

Store::Merged Store::merge(const std::vector<Results>& results) {
  const std::scoped_lock lock(mutex_);
  sqlite::Transaction transaction(connection_);
  const Counts before = count_records();
  const std::int64_t written = insert(results, true);
  const Counts after = count_records();
  transaction.commit();
  const Counts added{after.trials - before.trials, after.decisions - before.decisions};
  return {added.trials, added.decisions, written - added.trials - added.decisions};
}

std::int64_t Store::insert(const std::vector<Results>& results, bool may_stop) {
  sqlite::Statement add_trial(connection_, upsert_trial);
  sqlite::Statement add_decision(connection_, upsert_decision);
  std::int64_t written = 0;
  const auto write = [&](sqlite::Statement& statement) {
    if (may_stop) {
      throw_if_stopping();
    }
    statement.step();
    written += connection_.changes();
  };
  for (const Results& group : results) {
    const std::int64_t id = provenance_id(group.provenance);
    for (const Trial& trial : group.trials) {
      write(add_trial.bind(trial.workload, id, trial.form, name_of(trial.stage), trial.policy, trial.plan,
                           trial.time_ms, name_of(trial.outcome), trial.detail, trial.resources.registers,
                           trial.resources.shared_bytes, trial.resources.spill_bytes, trial.score, trial.slowdown,
                           dump(trial.samples)));
    }
    for (const Decision& decision : group.decisions) {
      write(add_decision.bind(decision.workload, id, decision.form, name_of(decision.origin), decision.time_ms,
                              decision.is_row ? 1 : 0, decision.policy, decision.stock_policy, decision.reason,
                              static_cast<std::int64_t>(decision.copy_rate), dump(decision.comparison),
                              decision.definition));
    }
  }
  return written;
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
    all[id] = {parsed(path_, row.text(), parse_arch),
               row.text(),
               row.text(),
               parsed(path_, row.text(), parse_library_version),
               row.text(),
               row.text(),
               row.small_integer(),
               row.text(),
               row.text()};
  }
  return all;
}

// Records are sorted here and not by SQLite, which would copy their samples to a temporary file.
std::vector<Sourced<Trial>> Store::read_trials(sqlite::Statement& query) {
  const std::map<std::int64_t, Provenance> all = provenances();
  std::vector<Sourced<Trial>> trials;
  while (query.step()) {
    throw_if_stopping();
    trials.push_back({provenance_at(all, query.integer(), path_),
                      {query.text(), query.text(), parsed(path_, query.text(), parse_stage), query.text(), query.text(),
                       parsed(path_, query.text(), parse_outcome), query.text(),
                       Resources{query.small_integer(), query.small_integer(), query.small_integer()}, query.real(),
                       query.real(), parsed(path_, query.text(), parse_samples), query.integer()}});
  }
  std::ranges::sort(trials, {}, [](const Sourced<Trial>& trial) {
    const Trial& record = trial.record;
    return std::tuple_cat(std::tie(record.workload, record.time_ms, record.form), std::tuple(name_of(record.stage)),
                          std::tie(record.policy, record.plan, trial.provenance));
  });
  return trials;
}

Decisions Store::stored_decisions() {
  const std::map<std::int64_t, Provenance> all = provenances();
  sqlite::Statement row(connection_, "SELECT provenance, workload, form, search, is_row, policy, stock_policy, reason, "
                                     "comparison, copy_rate, time_ms, definition FROM decisions");
  Decisions decisions;
  while (row.step()) {
    decisions.push_back({provenance_at(all, row.integer(), path_),
                         {row.text(), row.text(), parse_origin(row.text()), row.integer() != 0, row.text(), row.text(),
                          row.text(), parsed(path_, row.text(), parse_samples),
                          static_cast<std::uint64_t>(row.integer()), row.integer(), row.text()}});
  }
  sort_oldest_first(decisions);
  return decisions;
}

std::vector<Sourced<Trial>> Store::trials(const std::string& workload) {
  const std::scoped_lock lock(mutex_);
  const sqlite::Transaction snapshot(connection_, sqlite::Transaction::Purpose::reading);
  sqlite::Statement query(connection_, fmt::format("{} WHERE workload = ?", select_trials));
  return read_trials(query.bind(workload));
}

Decisions Store::decisions() {
  const std::scoped_lock lock(mutex_);
  const sqlite::Transaction snapshot(connection_, sqlite::Transaction::Purpose::reading);
  return stored_decisions();
}

std::vector<Results> Store::everything() {
  const std::scoped_lock lock(mutex_);
  const sqlite::Transaction snapshot(connection_, sqlite::Transaction::Purpose::reading);
  std::map<Provenance, Results> groups;
  for (Sourced<Decision>& decision : stored_decisions()) {
    groups[decision.provenance].decisions.push_back(std::move(decision.record));
  }
  sqlite::Statement query(connection_, std::string(select_trials));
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

Store::Counts Store::count_records() {
  return {connection_.integer("SELECT count(*) FROM trials"), connection_.integer("SELECT count(*) FROM decisions")};
}

std::optional<std::string> Store::warning() const {
  const std::optional<std::string> kind = network_file_system(path_);
  if (!kind) {
    return std::nullopt;
  }
  return fmt::format(
      "warning: {} is on {}, where locks may not reach other machines. It is safe only while one machine "
      "at a time uses it: give each a --db of its own, and merge them with `primtune import`.",
      path_.string(), *kind);
}

void sort_oldest_first(Decisions& decisions) {
  const auto key = [](const Sourced<Decision>& decision) {
    const Decision& record = decision.record;
    return std::tuple_cat(std::tie(record.time_ms, record.workload, record.form), std::tuple(name_of(record.origin)),
                          std::tie(record.policy, decision.provenance));
  };
  std::ranges::sort(decisions, [&](const Sourced<Decision>& first, const Sourced<Decision>& second) {
    const auto order = key(first) <=> key(second);
    return order != 0 ? order < 0
                      : first.record != second.record && contents_of(first.record) < contents_of(second.record);
  });
}

bool is_sqlite_file(const fs::path& path) {
  constexpr std::string_view magic = "SQLite format 3";
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) {
    return false; // and what is read from a pipe would be lost
  }
  std::string start(magic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
  return start == magic;
}

} // namespace primtune
