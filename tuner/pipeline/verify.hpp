// Proving that a real build takes each row, and that each row still does what was measured.
#pragma once

#include "codegen/rows.hpp"
#include "gpu/bench.hpp"
#include "pipeline/builder.hpp"
#include "pipeline/progress.hpp"
#include "search/comparison.hpp"

namespace primtune {

struct VerifySettings {
  fs::path header_directory;
  Strings user_flags;
  double max_regression = default_max_regression;
  bool is_native = false; // the build is to have PRIMTUNE_NATIVE
};

struct RowReport {
  Slot slot;
  Choice row;
  bool is_selected = false;
  std::optional<Comparison> comparison; // with stock, if it was timed
  std::string problem;                  // empty if it passed
  int workgroup = 0;                    // on AMD, the largest that the code object allows the row's kernel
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

// `choices` are those of one architecture, for all versions of CCCL.
Verification verify_rows(Builder& builder, const Choices& choices, const VerifySettings& settings,
                         const VerifyingGpu* gpu, Progress& progress);

} // namespace primtune
