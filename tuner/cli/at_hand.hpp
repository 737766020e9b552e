#pragma once

#include "cli/command.hpp"
#include "report/staleness.hpp"

namespace primtune {

// For the vendors that `panels` have. A toolkit that is missing or broken is no error, unless a library was named.
SetupsAtHand setups_at_hand(const Arguments& arguments, const Panels& panels);

} // namespace primtune
