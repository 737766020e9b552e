#include "db/sqlite.hpp"

#include "base/files/file_system.hpp"
#include "base/stop.hpp"
#include "base/text.hpp"

#include <sqlite3.h>
#include <sys/resource.h>

#include <atomic>
#include <random>
#include <thread>
#include <utility>

namespace primtune::sqlite {
namespace {

using std::chrono::steady_clock;

constexpr std::chrono::seconds lock_limit{120};

// A stop leaves a moment for what was just measured to be stored. All threads share it, since they wait in turn.
bool must_stop_waiting(steady_clock::time_point now) {
  constexpr std::chrono::milliseconds grace{500};
  static std::atomic<steady_clock::time_point> end = steady_clock::time_point::max();
  end = is_stopping() ? std::min(end.load(), now + grace) : steady_clock::time_point::max();
  return now >= end.load();
}

// SQLite's own waiting cannot be interrupted, and backs off, so that whoever has waited longest tries least.
int wait_for_lock(void* /*context*/, int tries) {
  thread_local steady_clock::time_point started;
  thread_local std::minstd_rand random(std::random_device{}());
  const steady_clock::time_point now = steady_clock::now();
  started = tries == 0 ? now : started;
  if (must_stop_waiting(now) || now - started > lock_limit) {
    return 0;
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(1 + (random() % 20)));
  return 1;
}

// The connection forgets it by the end of a rollback, but the file does not.
int last_errno(sqlite3* handle) {
  int error = sqlite3_system_errno(handle);
  if (error == 0) {
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_LAST_ERRNO, &error);
  }
  return error;
}

// A write that failed may have changed part of the file, and SQLite leaves undoing that to the next reader. This is
// that reader. It returns a sentence on the state of the file.
std::string undo_failed_write(sqlite3* handle, const fs::path& path) {
  const bool is_undone = sqlite3_exec(handle, "PRAGMA schema_version", nullptr, nullptr, nullptr) == SQLITE_OK;
  const char* file = sqlite3_db_filename(handle, "main");
  if (std::error_code absent; is_undone || !fs::exists(sqlite3_filename_journal(file), absent)) {
    return "It keeps what it had.";
  }
  return fmt::format("The write could not be undone yet, so do not move or copy {} without {}.", path.string(),
                     sqlite3_filename_journal(file));
}

// Such a limit also forbids overwriting what lies beyond it, so a write could be neither finished nor undone.
void require_size_within_process_limit(const Connection& connection) {
  rlimit limit{};
  std::error_code error;
  const std::uintmax_t size = fs::file_size(sqlite3_db_filename(connection.handle(), "main"), error);
  if (!error && getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur) {
    throw missing("database {}: there is no room for it under this process's limit of {} bytes to a file. It keeps "
                  "what it had. Raise `ulimit -f`, and run the same command again.",
                  connection.path().string(), limit.rlim_cur);
  }
}

} // namespace

// An absolute path is never taken for ":memory:" or a URI. A reader opens for writing too where it may, because only
// then can it roll back what a killed writer left.
Connection::Connection(const fs::path& path, bool writable)
    : Connection(path, fs::absolute(path), SQLITE_OPEN_READWRITE | (writable ? SQLITE_OPEN_CREATE : 0)) {}

Connection::Connection(fs::path name, const std::string& file, int flags)
    : path_(std::move(name)), handle_(nullptr, sqlite3_close) {
  sqlite3* handle = nullptr;
  const int status = sqlite3_open_v2(file.c_str(), &handle, flags, nullptr);
  handle_.reset(handle);
  check(status);
  sqlite3_busy_handler(handle, wait_for_lock, nullptr);
  // The file may be anyone's, so no code in its schema is run.
  sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  for (const int option :
       {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW}) {
    sqlite3_db_config(handle, option, 0, nullptr);
  }
}

Connection Connection::in_memory(const fs::path& name) { return {name, ":memory:", SQLITE_OPEN_READWRITE}; }

Connection Connection::copy() {
  Connection copy = in_memory(path_);
  sqlite3_backup* backup = sqlite3_backup_init(copy.handle(), "main", handle(), "main");
  const int status = backup == nullptr ? SQLITE_ERROR : sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  copy.check(status);
  return copy;
}

std::optional<Connection> Connection::copy_if_unrecoverable() {
  const int status = sqlite3_exec(handle(), "PRAGMA schema_version", nullptr, nullptr, nullptr);
  const int cause = sqlite3_extended_errcode(handle());
  const char* file = sqlite3_db_filename(handle(), "main");
  const fs::path journal = sqlite3_filename_journal(file);
  std::error_code absent;
  const fs::file_time_type left_at = fs::last_write_time(journal, absent);
  if (absent || (cause != SQLITE_READONLY_ROLLBACK && cause != SQLITE_CANTOPEN && cause != SQLITE_IOERR_DELETE)) {
    check(status);
    return std::nullopt;
  }
  const RunDirectory directory;
  constexpr std::uintmax_t largest_database_mib = std::uintmax_t{1} << 28U; // which is SQLite's own limit
  write_file(directory.path() / "copy", read_file(file, largest_database_mib));
  write_file(directory.path() / "copy-journal", read_file(journal, largest_database_mib));
  if (fs::last_write_time(journal, absent) != left_at) {
    throw failure("database {}: it changed while it was read; run the same command again", path_.string());
  }
  return Connection(path_, directory.path() / "copy", SQLITE_OPEN_READWRITE).copy();
}

// Through SQLite's own descriptor, because closing another would release every lock of this process on the file.
std::string Connection::first_bytes(int count) {
  sqlite3_file* file = nullptr;
  check(sqlite3_file_control(handle(), "main", SQLITE_FCNTL_FILE_POINTER, &file));
  std::string bytes(static_cast<std::size_t>(count), '\0');
  return file->pMethods->xRead(file, bytes.data(), count, 0) == SQLITE_OK ? bytes : std::string();
}

void Connection::execute(const std::string& statements) {
  check(sqlite3_exec(handle(), statements.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Connection::integer(const std::string& query) {
  Statement statement(*this, query);
  statement.step();
  return statement.integer();
}

int Connection::changes() const { return sqlite3_changes(handle()); }

void Connection::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) {
    return;
  }
  const int cause = sqlite3_extended_errcode(handle());
  const std::string text = fmt::format("database {}: {}", path_.string(), printable(sqlite3_errmsg(handle())));
  if (status == SQLITE_BUSY) {
    throw_if_stopping();
    throw missing("{}. Another process has held it for {} s, or its file system's locks do not work.", text,
                  lock_limit.count());
  }
  if (cause == SQLITE_IOERR_LOCK || cause == SQLITE_IOERR_RDLOCK) {
    throw missing("{}. Its file system has no locks; give a --db on a local disk.", text);
  }
  const bool lacks_room = status == SQLITE_FULL || ((status == SQLITE_IOERR || status == SQLITE_CANTOPEN) &&
                                                    is_lack_of_space(last_errno(handle())));
  const bool may_have_written = status == SQLITE_FULL || status == SQLITE_IOERR;
  const std::string state = may_have_written ? undo_failed_write(handle(), path_) : "It keeps what it had.";
  if (lacks_room) {
    throw missing("database {}: there is no room for it to grow. {} Make room there, and run the same command again.",
                  path_.string(), state);
  }
  if (may_have_written) {
    throw failure("{}. {}", text, state);
  }
  const bool is_bad_file = status == SQLITE_NOTADB || status == SQLITE_CORRUPT || status == SQLITE_CANTOPEN ||
                           status == SQLITE_READONLY || status == SQLITE_ERROR || status == SQLITE_TOOBIG;
  throw Error(is_bad_file ? ExitStatus::bad_input : ExitStatus::failed, text);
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

std::int64_t Statement::integer() {
  require(sqlite3_column_type(handle_.get(), column_) == SQLITE_INTEGER, column_);
  return sqlite3_column_int64(handle_.get(), column_++);
}

int Statement::small_integer() {
  const std::int64_t value = integer();
  require(std::in_range<int>(value), column_ - 1);
  return static_cast<int>(value);
}

double Statement::real() {
  require(sqlite3_column_type(handle_.get(), column_) == SQLITE_FLOAT, column_);
  return sqlite3_column_double(handle_.get(), column_++);
}

void Statement::require(bool is_valid, int column) const {
  if (!is_valid) {
    throw bad_input("database {} is damaged: a value of '{}' is not a number of its kind", connection_.path().string(),
                    printable(sqlite3_column_name(handle_.get(), column)));
  }
}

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

Transaction::Transaction(Connection& connection, Purpose purpose) : connection_(connection) {
  if (purpose == Purpose::writing) {
    require_size_within_process_limit(connection);
  }
  connection.execute(purpose == Purpose::writing ? "BEGIN IMMEDIATE" : "BEGIN");
}

Transaction::~Transaction() {
  if (sqlite3_get_autocommit(connection_.handle()) == 0) {
    sqlite3_exec(connection_.handle(), "ROLLBACK", nullptr, nullptr, nullptr);
  }
}

void Transaction::commit() { connection_.execute("COMMIT"); }

} // namespace primtune::sqlite
