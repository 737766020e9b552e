// A parameter of the kernel for DeviceSelect::Unique, which the host fills in.
#pragma once

namespace primtune {

struct selection_part {
  bool is_first = true;
  bool is_last = true;
  long long items = 0;
  long long items_before = 0;
  long long* selected_before = nullptr;
  long long* selected_after = nullptr;
};

} // namespace primtune
