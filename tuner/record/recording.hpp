#pragma once

#include "record/profile.hpp"

namespace primtune {

struct RecordSettings {
  Strings command;
  DeviceInfo gpu; // that the program is taken to use
  bool keeps_keys = false;
  // It hears at once of a process that cannot be recorded, since the program may go on for hours.
  std::function<void(const std::string&)> warn = [](const std::string& /*reason*/) {};
  Environment environment; // more of it
  // Calls' stock kernels, under which their other kernels are gathered even in a run that never launches these.
  Strings known_kernels;
};

// What makes a program load the recorder. It throws an Error with the remedy if none can be recorded.
Environment recording_environment(const Platform& platform);

// Runs the program once. It throws only if that cannot start: a program that fails still has a profile.
Profile record_program(const RecordSettings& settings);

} // namespace primtune
