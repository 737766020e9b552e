// What `primtune inspect` prints.
#pragma once

#include "inspect/inventory.hpp"

namespace primtune {

// A workload file, in ASCII whatever the binaries hold.
std::string workload_listing(const Inventory& inventory, const KnownRows& rows = {});

// A few lines for a person.
std::string inventory_summary(const Inventory& inventory, const KnownRows& rows = {});

} // namespace primtune
