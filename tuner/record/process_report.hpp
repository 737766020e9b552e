// Reading what a recorded process has left. Nothing in it is trusted.
#pragma once

#include "base/files/files.hpp"
#include "record/injected/protocol.hpp"

namespace primtune {

struct KernelReport {
  std::string name;
  std::vector<injected::SizeTally> sizes;
};

struct ProcessReport {
  bool is_final = false;
  injected::Totals totals;
  std::vector<KernelReport> kernels;
};

// An Error names the field that could not have come from the library.
ProcessReport parse_process_report(std::string_view text);

// The contents of one of its files, which must be a regular one.
std::string read_left_file(const fs::path& path, std::uintmax_t limit_mib);

} // namespace primtune
