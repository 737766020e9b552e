#include "measure/neighbours.hpp"

#include <unistd.h>

#include <fstream>

namespace primtune {
namespace {

bool shares_our_parent(const fs::path& process_id) {
  const std::string wanted = "PPid:\t" + std::to_string(getppid());
  std::ifstream status("/proc" / process_id / "status");
  for (std::string line; std::getline(status, line);) {
    if (line == wanted) {
      return true;
    }
  }
  return false;
}

} // namespace

int count_processes_outside_this_run(const fs::path& listing) {
  int listed = 0;
  int ours = 0;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(listing, absent)) {
    ++listed;
    ours += shares_our_parent(entry.path().filename()) ? 1 : 0;
  }
  return std::max(0, listed - std::max(1, ours));
}

} // namespace primtune
