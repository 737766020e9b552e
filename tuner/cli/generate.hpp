#pragma once

#include "cli/command.hpp"

namespace primtune {

// Writes the headers, or with --check compares them, and says what it did. Writers of one directory take turns.
// `earlier_manifest` is the text that the directory's manifest had before `decisions` were read, if that is known.
ExitStatus update_headers(const Arguments& arguments, const Decisions& decisions,
                          const std::optional<std::string>& earlier_manifest = std::nullopt);

} // namespace primtune
