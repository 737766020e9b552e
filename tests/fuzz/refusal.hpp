#pragma once

#include "base/error.hpp"

namespace primtune {

// Any way to end but success and a refusal with this status is a finding.
template <class Read> void read_or_refuse(Read read, ExitStatus refusal = ExitStatus::bad_input) {
  try {
    read();
  } catch (const Error& error) {
    if (error.status() != refusal) {
      throw;
    }
  }
}

} // namespace primtune
