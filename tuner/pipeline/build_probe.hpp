// What a consumer's build sees, and why it would take no rows.
#pragma once

#include "codegen/rows.hpp"
#include "pipeline/builder.hpp"

namespace primtune {

struct BuildProbe {
  LibraryVersion cccl;
  Strings architectures; // as in __CUDA_ARCH_LIST__
  bool reaches_adapters = false;
  bool is_disabled = false;
  bool takes_any_cccl = false;
};

BuildProbe probe_build(Builder& builder, const ConsumerOptions& options);

bool names_include_directories(const Strings& nvcc_flags);

// `choices` are those of one architecture, and there is at least one.

// The version of CCCL whose rows the build would take, if it took any.
int rows_series(const BuildProbe& probe, const Choices& choices);

// Empty if the build is as it should be.
std::string build_problem(const BuildProbe& probe, const Choices& choices, const fs::path& header_directory);

} // namespace primtune
