// What a consumer's build sees, and why it would take no rows.
#pragma once

#include "compile/builder.hpp"
#include "select/choices.hpp"

namespace primtune {

struct BuildProbe {
  LibraryVersion library;
  Strings architectures;
  bool reaches_adapters = false;
  bool is_disabled = false;
  bool borrows_rows = false; // from other versions of the library
  const OptIn* opt_in = nullptr;
  bool is_repeatable = false;

  // Whether the build gives a workload only the kernels that repeat.
  [[nodiscard]] bool binds(const Workload& workload) const { return is_repeatable && needs_a_fixed_order(workload); }
};

BuildProbe probe_build(Builder& builder, const ConsumerOptions& options);

// Those that a compiler's flags name, in their order.
Strings include_directories(const Strings& flags);

// `choices` are those of one architecture, and there is at least one.

struct ExpectedRows {
  Choices taken;       // if the build is as it should be
  Choices unconfirmed; // rows of other versions of the library, for which this one has no decision
};

ExpectedRows expected_rows(const BuildProbe& probe, const Choices& choices);

// Says that `rows`, which is a phrase, were not confirmed on the build's version of the library, and what to do.
std::string unconfirmed_problem(const BuildProbe& probe, Arch arch, std::string_view rows);

// Why the build would take no rows at all. Empty if it is as it should be.
std::string build_problem(const BuildProbe& probe, const Choices& choices, const fs::path& header_directory);

} // namespace primtune
