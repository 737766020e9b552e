// What all parts of the library share within one recorded process.
#pragma once

#include "platforms/cuda/injected/libraries.hpp"
#include "record/injected/link.hpp"
#include "record/injected/tally.hpp"

#include <mutex>
#include <set>

namespace primtune::injected {

// A launch as the driver is given it, in a stream or in a graph.
struct KernelLaunch {
  const char* name = nullptr;    // null if the driver must be asked
  CUfunction function = nullptr; // it may be a CUkernel
  unsigned blocks = 0;
  void** each = nullptr;
  void** extra = nullptr;

  [[nodiscard]] Arguments arguments() const;
};

struct Process {
  const Link& link;
  const Cupti cupti;
  const Driver driver;

  // It guards what follows, and is never held during a call of the driver, of CUPTI or to primtune.
  std::mutex mutex;
  Tally tally;
  std::set<std::uint32_t> sampling_ids; // of the copies that are not the program's

  // Null unless primtune wants it watched.
  Kernel* watched_kernel(const KernelLaunch& launch);
};

// A quick test that spares most other kernels any further work. primtune has the last word.
bool may_be_watched(const char* kernel);

// Null if the driver will not say.
const char* name_of(const Driver& driver, CUfunction function);

} // namespace primtune::injected
