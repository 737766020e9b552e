#pragma once

#include "cli/command.hpp"
#include "select/staleness.hpp"

namespace primtune {

// For the platforms that `selections` have. A toolkit that is missing or broken is no error, unless a library was
// named.
SetupsAtHand setups_at_hand(const Arguments& arguments, const Selections& selections);

} // namespace primtune
