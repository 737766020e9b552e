#pragma once

#include <cstddef>
#include <functional>

namespace primtune {

// Calls work(0) to work(count - 1), in order, on up to `threads` threads. If one throws, no more are begun and the
// exception is thrown again. An Error ends the command, so it also asks every thread of the process to stop.
void parallel_for(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& work);

// The same for two pieces of work, each on a thread of its own.
void side_by_side(const std::function<void()>& first, const std::function<void()>& second);

} // namespace primtune
