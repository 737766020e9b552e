// What the standard library of C++20 lacks for passing values around.
#pragma once

#include <algorithm>
#include <vector>

namespace primtune {

// A base for what owns something, or is used through a base of its own.
class NotCopied {
public:
  NotCopied() = default;
  NotCopied(const NotCopied&) = delete;
  NotCopied& operator=(const NotCopied&) = delete;
};

// What `function` makes of each element.
template <class Range, class Function> auto mapped(Range&& range, Function function) {
  std::vector<std::decay_t<std::invoke_result_t<Function&, decltype(*std::begin(range))>>> results;
  std::ranges::transform(range, std::back_inserter(results), function);
  return results;
}

} // namespace primtune
