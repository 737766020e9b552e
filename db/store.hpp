#pragma once

#include "db/sqlite.hpp"
#include "model/records.hpp"

#include <map>
#include <mutex>

namespace primtune {

// The results database. Records are only ever added. Any number of threads may use it.
class Store {
public:
  enum class Mode { existing, create };

  Store(const fs::path& path, Mode mode);

  // All or nothing, and committed on return. A record that is already there stays, and gains samples that it lacked.
  void add(const std::vector<Results>& results);
  void add(const Provenance& provenance, const Trial& trial) { add({{provenance, {trial}, {}}}); }

  // These come in an order that depends only on their contents: oldest first.
  std::vector<Sourced<Trial>> trials(const std::string& workload);
  std::vector<Sourced<Decision>> decisions();
  std::vector<Results> everything();

  struct Counts {
    std::int64_t trials = 0;
    std::int64_t decisions = 0;
  };
  Counts counts();

private:
  std::int64_t provenance_id(const Provenance& provenance);
  std::map<std::int64_t, Provenance> provenances();
  std::vector<Sourced<Trial>> read_trials(sqlite::Statement& query);

  std::mutex mutex_;
  fs::path path_;
  sqlite::Connection connection_;
};

bool is_sqlite_file(const fs::path& path);

} // namespace primtune
