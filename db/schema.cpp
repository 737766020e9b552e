#include "db/schema.hpp"

#include "base/embedded.hpp"
#include "base/error.hpp"

namespace primtune {
namespace {

constexpr std::int64_t application_id = 0x7072746E; // "prtn"

std::size_t version_of(sqlite::Connection& connection, const fs::path& path, std::size_t newest) {
  // One statement, so that another process cannot create the schema between the readings.
  sqlite::Statement query(connection, "SELECT (SELECT application_id FROM pragma_application_id), "
                                      "(SELECT user_version FROM pragma_user_version), count(*) FROM sqlite_master");
  query.step();
  const std::int64_t id = query.integer();
  const auto version = static_cast<std::size_t>(query.integer());
  const bool is_empty = query.integer() == 0 && id == 0 && version == 0;
  if (!is_empty && id != application_id) {
    throw bad_input("{} is not a primtune database", path.string());
  }
  if (version > newest) {
    throw bad_input("{} is from a newer primtune: its format is {}, and this one knows up to {}", path.string(),
                    version, newest);
  }
  return version;
}

} // namespace

Strings schema_migrations() {
  Strings scripts;
  for (const auto& [name, script] : embedded_tree("db/migrations/")) {
    scripts.push_back(script);
  }
  return scripts;
}

void migrate(sqlite::Connection& connection, const fs::path& path, const Strings& migrations) {
  if (version_of(connection, path, migrations.size()) == migrations.size()) {
    return;
  }
  sqlite::Transaction transaction(connection);
  // Read again under the lock: another process may have done the work meanwhile.
  for (std::size_t i = version_of(connection, path, migrations.size()); i < migrations.size(); ++i) {
    connection.execute(migrations[i]);
  }
  connection.execute(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, migrations.size()));
  transaction.commit();
}

} // namespace primtune
