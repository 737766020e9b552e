// Made-up records. They exist in tests only.
#pragma once

#include "model/records.hpp"

namespace primtune::testing {

struct MadeUpRow {
  std::string workload;
  std::string form;
  std::string values; // "128 7 direct ...": the policy without its axes' names; size classes in full
  Family family;
  int from = 0; // its crossover

  [[nodiscard]] std::string policy() const;
  [[nodiscard]] std::string signature(Arch arch = {90}) const;
};

// Size classes of every kind with small tiles: a native kernel, stock from `from` items, and CUB's kernel with a policy
// from twice that. With `ends_in_native` they come in the opposite order.
MadeUpRow made_up_classes(const std::string& plain_workload, const std::string& form, int from, bool ends_in_native);

// A native kernel with a small tile, and from 5000 items one with 96 threads.
MadeUpRow made_up_class_row(const std::string& widths);

// The native sort with a small tile. With `is_mixed`, stock takes over from 2^21 items, and CUB's kernel with a policy
// from 2^22.
MadeUpRow made_up_sort(const std::string& types, const std::string& form, bool is_mixed = false);

// Each default cell, with the challenger `speedup` times as fast.
Samples made_up_samples(double speedup);

Results made_up_results(const std::vector<MadeUpRow>& rows, Arch arch = {90}, LibraryVersion library = {3, 0, 1});

// The rows for every version of CCCL that primtune knows.
std::vector<Results> on_every_cccl(const std::vector<MadeUpRow>& rows, Arch arch = {90});

void write_results(const fs::path& path, const std::vector<Results>& results);

} // namespace primtune::testing
