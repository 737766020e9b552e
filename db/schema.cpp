#include "db/schema.hpp"

#include "base/embedded.hpp"
#include "base/files/installation.hpp"

namespace primtune {
namespace {

constexpr std::int64_t application_id = 0x7072746E; // "prtn"

void require_known_format(std::int64_t id, std::size_t version, const fs::path& path, std::size_t newest) {
  if (id != application_id || version == 0) {
    throw bad_input("{} is not a primtune database", path.string());
  }
  if (version > newest) {
    throw bad_input("{} is from a newer primtune: its format is {}, and this one knows up to {}", path.string(),
                    version, newest);
  }
}

// 0 for an empty database.
std::size_t version_of(sqlite::Connection& connection, const fs::path& path, std::size_t newest) {
  // One statement, so that another process cannot create the schema between the readings.
  sqlite::Statement query(connection, "SELECT (SELECT application_id FROM pragma_application_id), "
                                      "(SELECT user_version FROM pragma_user_version), count(*) FROM sqlite_master");
  query.step();
  const std::int64_t id = query.integer();
  const auto version = static_cast<std::size_t>(query.integer());
  if (query.integer() != 0 || id != 0 || version != 0) {
    require_known_format(id, version, path, newest);
  }
  return version;
}

// SQLite's first read replays any journal that it finds, which would change another program's database. It also takes
// a file of one byte for an empty one.
void check_header(sqlite::Connection& connection, std::size_t newest) {
  constexpr int header_size = 100;
  const std::string header = connection.first_bytes(header_size);
  const auto number_at = [&](std::size_t offset) {
    std::uint32_t number = 0;
    for (const char byte : header.substr(std::min(offset, header.size()), sizeof(number))) {
      number = (number << 8U) | static_cast<unsigned char>(byte);
    }
    return number;
  };
  const std::uintmax_t size = fs::file_size(connection.path());
  if (!header.empty() || (size > 0 && size < header_size)) {
    require_known_format(number_at(68), number_at(60), connection.path(), newest);
  }
}

// Nothing for a view or a virtual table, which have no pages.
std::string columns_of(sqlite::Connection& connection, const std::string& table) {
  sqlite::Statement query(connection, "SELECT group_concat(c.name || ' ' || c.type || ' ' || c.hidden) "
                                      "FROM sqlite_master AS t CROSS JOIN pragma_table_xinfo(t.name) AS c "
                                      "WHERE t.name = ? AND t.type = 'table' AND t.rootpage > 0");
  query.bind(table).step();
  return query.text();
}

void check_tables(sqlite::Connection& connection, const Strings& migrations) {
  sqlite::Connection model = sqlite::Connection::in_memory(connection.path());
  migrate(model, connection.path(), migrations);
  sqlite::Statement tables(model, "SELECT name FROM sqlite_master WHERE type = 'table'");
  while (tables.step()) {
    if (const std::string table = tables.text(); columns_of(connection, table) != columns_of(model, table)) {
      throw bad_input("database {} is damaged: its table '{}' is missing or was altered", connection.path().string(),
                      table);
    }
  }
}

// All of it, since a command that reads a few pages would not notice, and one that writes would make it worse.
void check_pages(sqlite::Connection& connection) {
  sqlite::Statement query(connection, "PRAGMA integrity_check(1)");
  query.step();
  std::string finding = split(query.text(), '\n').back();
  // SQLite reads what is missing of a last page as zeros.
  if (fs::file_size(connection.path()) % static_cast<std::uintmax_t>(connection.integer("PRAGMA page_size")) != 0) {
    finding = "it ends in the middle of a page";
  }
  if (finding != "ok") {
    throw bad_input("database {} is damaged, and is left as it is: {}", connection.path().string(), printable(finding));
  }
}

std::size_t checked_version(sqlite::Connection& connection, const Strings& migrations) {
  const sqlite::Transaction snapshot(connection, sqlite::Transaction::Purpose::reading);
  const std::size_t version = version_of(connection, connection.path(), migrations.size());
  if (version > 0) {
    check_tables(connection, {migrations.begin(), migrations.begin() + static_cast<std::ptrdiff_t>(version)});
    check_pages(connection);
  }
  return version;
}

void prepare_path(const fs::path& path, bool writable) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    throw bad_input("{} is not a file, and so not a primtune database", path.string());
  }
  if (!writable && status.type() == fs::file_type::not_found) {
    throw bad_input("there is no database {}; run `primtune`, name one with --db, or `primtune import FILE`{}",
                    path.string(), such_as_shipped_results());
  }
  if (writable && path.has_parent_path()) {
    fs::create_directories(path.parent_path(), error);
  }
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

sqlite::Connection open_database(const fs::path& path, bool writable, const Strings& migrations) {
  prepare_path(path, writable);
  sqlite::Connection connection(path, writable);
  check_header(connection, migrations.size());
  if (auto copy = writable ? std::nullopt : connection.copy_if_unrecoverable()) {
    connection = std::move(*copy);
  }
  const std::size_t version = checked_version(connection, migrations);
  if (!writable && version == 0) {
    throw bad_input("{} is empty, and not a primtune database", path.string());
  }
  if (!writable && version < migrations.size()) {
    connection = connection.copy();
  }
  // The journal is SQLite's default one: a write-ahead log needs shared memory, and a directory that readers may write
  // to. Deleting the journal is what commits, and only EXTRA waits for that to reach the disk.
  connection.execute("PRAGMA synchronous = EXTRA");
  // Changes wait in memory until their commit, so the file is whole by itself at every other moment of a long import.
  connection.execute("PRAGMA cache_spill = OFF");
  migrate(connection, path, migrations);
  if (!writable) {
    connection.execute("PRAGMA query_only = ON");
  }
  return connection;
}

} // namespace primtune
