// Proving that a real build takes each row, and that each row still does what was measured.
#pragma once

#include "base/progress.hpp"
#include "compile/builder.hpp"
#include "measure/bench.hpp"
#include "search/comparison.hpp"
#include "select/choices.hpp"

namespace primtune {

struct VerifySettings {
  fs::path header_directory;
  Strings user_flags;
  double max_regression = default_max_regression;
  const OptIn* opt_in = nullptr; // that the build is to have
};

struct RowReport {
  RowKey key;
  Choice choice;
  bool is_selected = false;
  std::optional<Comparison> comparison; // with stock, if it was timed
  std::string problem;                  // empty if it passed
  int workgroup = 0; // the largest block that the binary allows the row's kernel, on a platform where it tells
};

// A GPU of the architecture that is being verified.
struct VerifyingGpu {
  Bench& bench;
  DeviceInfo device;
};

struct Verification {
  std::string build_problem; // why the build takes none of the rows, or not all
  std::vector<RowReport> rows;
};

// `choices` are those of one architecture, for all versions of the library.
Verification verify_rows(Builder& builder, const Choices& choices, const VerifySettings& settings,
                         const VerifyingGpu* gpu, Progress& progress);

} // namespace primtune
