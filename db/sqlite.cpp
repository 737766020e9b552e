#include "db/sqlite.hpp"

#include "base/error.hpp"

#include <sqlite3.h>

namespace primtune::sqlite {

Connection::Connection(const fs::path& path, bool writable) : path_(path), handle_(nullptr, sqlite3_close) {
  constexpr int busy_limit_ms = 120'000;
  sqlite3* handle = nullptr;
  // An absolute path is never taken for ":memory:" or a URI. A reader opens for writing too where it may, because
  // only then can it roll back what a killed writer left.
  const int status = sqlite3_open_v2(fs::absolute(path).c_str(), &handle,
                                     SQLITE_OPEN_READWRITE | (writable ? SQLITE_OPEN_CREATE : 0), nullptr);
  handle_.reset(handle);
  check(status);
  sqlite3_busy_timeout(handle, busy_limit_ms);
}

void Connection::execute(const std::string& statements) {
  check(sqlite3_exec(handle(), statements.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Connection::integer(const std::string& query) {
  Statement statement(*this, query);
  statement.step();
  return statement.integer();
}

void Connection::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) {
    return;
  }
  const bool is_bad_file = status == SQLITE_NOTADB || status == SQLITE_CORRUPT || status == SQLITE_CANTOPEN ||
                           status == SQLITE_READONLY || status == SQLITE_ERROR;
  throw Error(is_bad_file ? ExitStatus::bad_input : ExitStatus::failed,
              fmt::format("database {}: {}", path_.string(), sqlite3_errmsg(handle())));
}

Statement::Statement(Connection& connection, const std::string& sql)
    : connection_(connection), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* handle = nullptr;
  connection.check(sqlite3_prepare_v2(connection.handle(), sql.c_str(), -1, &handle, nullptr));
  handle_.reset(handle);
}

bool Statement::step() {
  const int status = sqlite3_step(handle_.get());
  connection_.check(status);
  column_ = 0;
  return status == SQLITE_ROW;
}

std::string Statement::text() {
  const void* bytes = sqlite3_column_blob(handle_.get(), column_);
  const auto size = static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column_++));
  return size == 0 ? std::string() : std::string(static_cast<const char*>(bytes), size);
}

std::int64_t Statement::integer() { return sqlite3_column_int64(handle_.get(), column_++); }

double Statement::real() { return sqlite3_column_double(handle_.get(), column_++); }

void Statement::reset() { sqlite3_reset(handle_.get()); }

void Statement::bind_one(int index, const std::string& value) {
  connection_.check(
      sqlite3_bind_text64(handle_.get(), index, value.data(), value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind_one(int index, std::int64_t value) {
  connection_.check(sqlite3_bind_int64(handle_.get(), index, value));
}

void Statement::bind_one(int index, double value) {
  connection_.check(sqlite3_bind_double(handle_.get(), index, value));
}

Transaction::Transaction(Connection& connection) : connection_(connection) { connection.execute("BEGIN IMMEDIATE"); }

Transaction::~Transaction() {
  if (sqlite3_get_autocommit(connection_.handle()) == 0) {
    sqlite3_exec(connection_.handle(), "ROLLBACK", nullptr, nullptr, nullptr);
  }
}

void Transaction::commit() { connection_.execute("COMMIT"); }

} // namespace primtune::sqlite
