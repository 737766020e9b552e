#pragma once

#include "db/sqlite.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <iostream>
#include <thread>
#include <utility>

namespace primtune::testing {

// A copy of the test's process that does some work and ends.
class Forked {
public:
  explicit Forked(const std::function<void()>& work) : id_(fork()) {
    if (id_ < 0) {
      throw std::runtime_error("cannot fork");
    }
    if (id_ > 0) {
      return;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
      work();
    } catch (const std::exception& error) {
      std::cerr << error.what() << '\n';
      _exit(1);
    }
    _exit(0);
  }
  Forked(const Forked&) = delete;
  Forked& operator=(const Forked&) = delete;
  ~Forked() {
    signal(SIGKILL);
    wait();
  }

  [[nodiscard]] pid_t id() const { return id_; }

  void signal(int number) const {
    if (!status_) {
      kill(id_, number);
    }
  }

  bool has_ended() { return reap(WNOHANG); }

  // The exit status, or 128 plus the signal that ended it.
  int wait() {
    reap(0);
    return status_.value_or(-1);
  }

private:
  bool reap(int options) {
    if (int status = 0; !status_ && waitpid(id_, &status, options) == id_) {
      status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    }
    return status_.has_value();
  }

  pid_t id_;
  std::optional<int> status_;
};

// The limit is only reached by a test that fails.
inline bool eventually(const std::function<bool()>& condition, std::chrono::seconds limit = std::chrono::minutes(3)) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

// Kills this process in a transaction that has already overwritten records in the file.
inline void die_while_writing(const fs::path& database) {
  sqlite::Connection connection(database, true);
  connection.execute("PRAGMA cache_size = 1; BEGIN IMMEDIATE; DELETE FROM decisions; "
                     "UPDATE trials SET samples = 'half written'; CREATE TABLE ballast AS SELECT zeroblob(300000)");
  raise(SIGKILL);
}

} // namespace primtune::testing
