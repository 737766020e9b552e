#pragma once

#include <string>

namespace primtune {

// How many processes besides this one NVML lists on a GPU; 0 if NVML is absent or will not say.
// `uuid` is 32 hexadecimal digits.
int processes_listed_by_nvml(const std::string& uuid);

} // namespace primtune
