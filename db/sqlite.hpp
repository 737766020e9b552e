// Owners for SQLite's handles. Values reach SQL only as bound parameters.
#pragma once

#include "base/files/files.hpp"

#include <cstdint>
#include <memory>

struct sqlite3;
struct sqlite3_stmt;

namespace primtune::sqlite {

class Connection {
public:
  // It reads nothing yet.
  Connection(const fs::path& path, bool writable);

  // An empty database. Its errors give `name`.
  static Connection in_memory(const fs::path& name);

  // The whole database, in memory.
  Connection copy();
  // If a killed writer left a transaction that this process may not undo, a copy in which it is undone.
  std::optional<Connection> copy_if_unrecoverable();

  // The file's first bytes, as they are on disk: no lock is taken, and nothing is recovered. Empty if it is shorter.
  std::string first_bytes(int count);

  void execute(const std::string& statements);
  [[nodiscard]] std::int64_t integer(const std::string& query);
  // The rows that the last statement wrote.
  [[nodiscard]] int changes() const;

  // Throws an Error that names the file and the cause, unless `status` is a success.
  void check(int status) const;

  [[nodiscard]] sqlite3* handle() const { return handle_.get(); }
  [[nodiscard]] const fs::path& path() const { return path_; }

private:
  Connection(fs::path name, const std::string& file, int flags);

  fs::path path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class Statement {
public:
  Statement(Connection& connection, const std::string& sql);

  template <class... Values> Statement& bind(const Values&... values) {
    reset();
    int index = 0;
    (bind_one(++index, values), ...);
    return *this;
  }

  // False when there are no more rows.
  bool step();

  // Each reads the next column of the row. SQLite lets a column hold any type, so numbers are checked.
  std::string text();
  std::int64_t integer();
  int small_integer();
  double real();

private:
  void reset();
  void require(bool is_valid, int column) const;
  void bind_one(int index, const std::string& value);
  void bind_one(int index, std::int64_t value);
  void bind_one(int index, int value) { bind_one(index, std::int64_t{value}); }
  void bind_one(int index, double value);

  Connection& connection_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  int column_ = 0;
};

// Rolls back unless committed. One for writing takes its lock at once, so that two never wait for each other.
class Transaction : NotCopied {
public:
  enum class Purpose { reading, writing };

  explicit Transaction(Connection& connection, Purpose purpose = Purpose::writing);
  ~Transaction();

  void commit();

private:
  Connection& connection_;
};

} // namespace primtune::sqlite
