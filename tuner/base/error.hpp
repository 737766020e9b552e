#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>

namespace primtune {

enum class ExitStatus { done = 0, failed = 1, bad_input = 2, missing_environment = 3, interrupted = 130 };

// A fault that ends the command. A bad variant is not one: that is an Outcome.
class Error : public std::runtime_error {
public:
  Error(ExitStatus status, const std::string& message) : std::runtime_error(message), status_(status) {}

  [[nodiscard]] ExitStatus status() const { return status_; }

private:
  ExitStatus status_;
};

template <class... Args> Error failure(fmt::format_string<Args...> text, Args&&... args) {
  return {ExitStatus::failed, fmt::format(text, std::forward<Args>(args)...)};
}

template <class... Args> Error bad_input(fmt::format_string<Args...> text, Args&&... args) {
  return {ExitStatus::bad_input, fmt::format(text, std::forward<Args>(args)...)};
}

template <class... Args> Error missing(fmt::format_string<Args...> text, Args&&... args) {
  return {ExitStatus::missing_environment, fmt::format(text, std::forward<Args>(args)...)};
}

} // namespace primtune
