// Numbers as people write them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace primtune {

// Takes "2^20", "1M" (which is 2^20), "1e6" or "1,048,576", and nothing that is ambiguous.
std::optional<std::uint64_t> parse_count(std::string_view text);

// Whether it is one number to some readers, and another or several to others: "250.000", "1024 4096", "128,256".
bool is_ambiguous_count(std::string_view text);

// The whole of `text` as a finite number.
std::optional<double> parse_real(std::string_view text);

} // namespace primtune
