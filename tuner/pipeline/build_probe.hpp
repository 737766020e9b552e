// What a consumer's build sees, and why it would take no rows.
#pragma once

#include "codegen/rows.hpp"
#include "pipeline/builder.hpp"

namespace primtune {

struct BuildProbe {
  LibraryVersion library;
  Strings architectures; // as in __CUDA_ARCH_LIST__
  bool reaches_adapters = false;
  bool is_disabled = false;
  bool takes_any_cccl = false;
  bool is_native = false;
};

BuildProbe probe_build(Builder& builder, const ConsumerOptions& options);

// Those that a compiler's flags name, in their order.
Strings include_directories(const Strings& flags);

// `choices` are those of one architecture, and there is at least one.

struct ExpectedRows {
  Choices taken;       // if the build is as it should be
  Choices unconfirmed; // rows of other versions of CCCL, for which this one has no decision
};

ExpectedRows expected_rows(const BuildProbe& probe, const Choices& choices);

// Says that `rows`, which is a phrase, were not confirmed on the build's CCCL, and what to do.
std::string unconfirmed_problem(const BuildProbe& probe, Arch arch, std::string_view rows);

// Why the build would take no rows at all. Empty if it is as it should be.
std::string build_problem(const BuildProbe& probe, const Choices& choices, const fs::path& header_directory);

} // namespace primtune
