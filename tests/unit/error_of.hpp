#pragma once

#include "base/error.hpp"

#include <string>

namespace primtune::testing {

// The message of the Error that `action` throws. Any other ending gives text that no test looks for.
template <class Action> std::string error_of(Action action, ExitStatus status = ExitStatus::bad_input) {
  try {
    action();
  } catch (const Error& error) {
    return error.status() == status ? error.what() : "(another exit status)";
  }
  return "(nothing was thrown)";
}

} // namespace primtune::testing
