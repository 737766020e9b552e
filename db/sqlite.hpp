// Owners for SQLite's handles. Values reach SQL only as bound parameters.
#pragma once

#include "base/files.hpp"

#include <cstdint>
#include <memory>
#include <string>

struct sqlite3;
struct sqlite3_stmt;

namespace primtune::sqlite {

class Connection {
public:
  Connection(const fs::path& path, bool writable);

  void execute(const std::string& statements);
  [[nodiscard]] std::int64_t integer(const std::string& query);

  // Throws an Error that names the file and the cause, unless `status` is a success.
  void check(int status) const;

  [[nodiscard]] sqlite3* handle() const { return handle_.get(); }

private:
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

  // Each reads the next column of the row.
  std::string text();
  std::int64_t integer();
  int small_integer() { return static_cast<int>(integer()); }
  double real();

private:
  void reset();
  void bind_one(int index, const std::string& value);
  void bind_one(int index, std::int64_t value);
  void bind_one(int index, int value) { bind_one(index, std::int64_t{value}); }
  void bind_one(int index, double value);

  Connection& connection_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  int column_ = 0;
};

// Takes the write lock at once, and rolls back unless committed.
class Transaction {
public:
  explicit Transaction(Connection& connection);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

private:
  Connection& connection_;
};

} // namespace primtune::sqlite
