#include "model/implementation.hpp"

namespace primtune {

std::vector<const Operation*> operations(Family family) {
  std::vector<const Operation*> all;
  for (const Implementation* each : implementations()) {
    if (each->description().family == family && each->description().opt_in == nullptr) {
      all.push_back(each->description().operation);
    }
  }
  return all;
}

std::vector<const OptIn*> opt_ins() {
  std::vector<const OptIn*> all;
  for (const Implementation* each : implementations()) {
    if (const OptIn* opt_in = each->description().opt_in; opt_in != nullptr && std::ranges::count(all, opt_in) == 0) {
      all.push_back(opt_in);
    }
  }
  return all;
}

} // namespace primtune
