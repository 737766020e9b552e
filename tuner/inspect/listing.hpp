// What `primtune inspect` prints.
#pragma once

#include "inspect/inventory.hpp"

#include <nlohmann/json_fwd.hpp>

namespace primtune {

// A workload file, in ASCII whatever the binaries hold.
std::string workload_listing(const Inventory& inventory, const KnownRows& rows = {});

// The row that a call would take, or why it would take none.
nlohmann::ordered_json prospect_entry(const Prospect& prospect);

// A few lines for a person.
std::string inventory_summary(const Inventory& inventory, const KnownRows& rows = {});

} // namespace primtune
