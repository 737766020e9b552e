#pragma once

#include <string>
#include <vector>

namespace primtune {

// The GPUs of a run, by their numbers among those that CUDA or HIP lets the process see.
struct DeviceList {
  std::vector<int> ordinals{0};
  bool is_all = false; // then only the first is known, until it has told how many there are
};

// Each takes the text of --device, which is empty if that was not given.
DeviceList parse_device_list(const std::string& text);
int parse_one_device(const std::string& text);

} // namespace primtune
