#pragma once

#include "db/sqlite.hpp"
#include "model/records.hpp"

#include <mutex>

namespace primtune {

// The results database. No record is ever removed. Any number of threads and processes may use it.
class Store {
public:
  enum class Mode { existing, create }; // only `create` may write

  Store(const fs::path& path, Mode mode);

  // All or nothing, and committed on return. The result does not depend on the order in which records are added: one
  // that is already there gains samples that it lacked, and of two that share a key, their contents decide which stays.
  void add(const std::vector<Results>& results);
  void add(const Provenance& provenance, const Trial& trial) { add({{provenance, {trial}, {}}}); }

  struct Merged {
    std::int64_t trials = 0; // that are new
    std::int64_t decisions = 0;
    std::int64_t changed = 0; // of those that were there
  };
  // The same for many records. A request to stop ends it, with none added.
  Merged merge(const std::vector<Results>& results);

  // These come in an order that depends only on their contents: oldest first.
  std::vector<Sourced<Trial>> trials(const std::string& workload);
  Decisions decisions();
  std::vector<Results> everything();

  // For a writer to pass on, if the file is where locks cannot be relied on.
  [[nodiscard]] std::optional<std::string> warning() const;

private:
  struct Counts {
    std::int64_t trials = 0;
    std::int64_t decisions = 0;
  };

  // It returns how many records it added or changed.
  std::int64_t insert(const std::vector<Results>& results, bool may_stop);
  Counts count_records();
  std::int64_t provenance_id(const Provenance& provenance);
  std::map<std::int64_t, Provenance> provenances();
  std::vector<Sourced<Trial>> read_trials(sqlite::Statement& query);
  Decisions stored_decisions();

  std::mutex mutex_;
  fs::path path_;
  sqlite::Connection connection_;
};

// Ties are broken by contents, so every reader agrees on which is the newest.
void sort_oldest_first(Decisions& decisions);

// Not while another thread uses a Store of the same file: closing a file releases all of a process's locks on it.
bool is_sqlite_file(const fs::path& path);

} // namespace primtune
