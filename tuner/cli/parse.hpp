#pragma once

#include "cli/command.hpp"

namespace primtune {

struct Invocation {
  const Command* command = nullptr; // none if help or the version was asked for, and printed
  Arguments arguments;
};

Strings option_names(const Command& command);

// `words` are those after the program's name.
Invocation parse_command_line(Strings words);

} // namespace primtune
