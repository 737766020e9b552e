#pragma once

#include "db/store.hpp"
#include "support/sandbox.hpp"

namespace primtune::testing {

// Tunes scan.i32.sum on the fakes, whose best policy has 256 threads and 19 items unless a test moves it.
class Tuning : public Sandbox {
protected:
  static Strings whole_search() { return {"--arch", "sm_90", "--only", "scan.i32.sum", "--jobs", "2"}; }

  static Strings narrow_search(const std::string& items) {
    return whole_search() +
           Strings{"--set", "threads=256", "--set", "items=" + items, "--set", "delay=none", "--set", "l2_ns=900"};
  }

  // One policy for each of `items`.
  static Strings grid(const std::string& items = "17..19") {
    return narrow_search(items) +
           split("--search grid --set load=direct --set modifier=default --set scan=raking --set store=direct", ' ');
  }

  [[nodiscard]] std::vector<Sourced<Trial>> trials() const {
    return Store(path("primtune.db"), Store::Mode::existing).trials("scan.i32.sum");
  }

  [[nodiscard]] std::vector<Sourced<Decision>> decisions() const {
    return Store(path("primtune.db"), Store::Mode::existing).decisions();
  }

  // As if the records had been made that way.
  void rewrite(const std::string& assignment) const {
    sqlite::Connection connection(path("primtune.db"), true);
    sqlite::Statement(connection, "UPDATE provenances SET " + assignment).step();
  }

  [[nodiscard]] std::string header() const { return read_file(path("generated/primtune/tuning_scan.cuh")); }

  // The header has one row for each of scan's four forms, if all of them won.
  [[nodiscard]] std::size_t rows_with(int items) const {
    return occurrences(header(), "int items = " + std::to_string(items) + ";");
  }

  [[nodiscard]] std::size_t rows() const { return occurrences(header(), "int items = "); }

  // What the fake GPU was asked to do, each line without the worker's process id.
  [[nodiscard]] Strings jobs(const std::string& log = "log") const {
    Strings lines = split(read_file_if_present(path(log)).value_or(""), '\n');
    lines.pop_back();
    for (std::string& line : lines) {
      line.erase(0, line.find(' ') + 1);
    }
    return lines;
  }
};

} // namespace primtune::testing
