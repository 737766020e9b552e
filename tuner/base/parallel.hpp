#pragma once

#include <cstddef>
#include <functional>

namespace primtune {

// Calls work(0) to work(count - 1), in order, on up to `threads` threads. If one throws, the others are asked to stop
// and the first exception is thrown again.
void parallel_for(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& work);

} // namespace primtune
