// Runs the user's program as a shell would, and answers the library within it meanwhile.
#pragma once

#include "record/recorder.hpp"

namespace primtune {

struct ProgramEnd {
  int status = 0;
  int signal = 0;               // that ended it
  bool was_interrupted = false; // primtune was asked to stop, and so was the program

  // As in "exited with status 2". It is empty after a success.
  [[nodiscard]] std::string failure() const;
};

// The program has this process's streams and terminal, and gets the signals that are sent to this process.
// `answer` is given each question that comes to the socket in `directory`.
ProgramEnd run_watched(const Strings& command, const Environment& added, const fs::path& directory,
                       const std::function<std::string(const std::string&)>& answer);

} // namespace primtune
