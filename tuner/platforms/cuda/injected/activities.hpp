// Reads CUPTI's records of what the GPU has done.
#pragma once

#include "platforms/cuda/injected/process.hpp"

#include <span>

namespace primtune::injected {

inline constexpr std::array timed_activities{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                             CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};

void add_activities(Process& process, std::span<std::uint8_t> records);

} // namespace primtune::injected
