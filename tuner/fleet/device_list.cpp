#include "fleet/device_list.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <limits>

namespace primtune {
namespace {

std::optional<int> parse_ordinal(const std::string& text) {
  const std::int64_t number = parse_integer(trim(text)).value_or(-1);
  return number >= 0 && number <= std::numeric_limits<int>::max() ? std::optional(static_cast<int>(number))
                                                                  : std::nullopt;
}

} // namespace

DeviceList parse_device_list(const std::string& text) {
  if (text.empty() || lower(trim(text)) == "all") {
    return {.is_all = !text.empty()};
  }
  std::vector<int> ordinals;
  for (const std::string& part : split(text, ',')) {
    const std::optional<int> ordinal = parse_ordinal(part);
    if (!ordinal) {
      throw bad_input("--device {} is not a list of GPUs' numbers; write it like 1, 0,2 or all", printable(text));
    }
    if (std::ranges::count(ordinals, *ordinal) != 0) {
      throw bad_input("--device names GPU {} twice; two workers on one GPU would spoil each other's timings", *ordinal);
    }
    ordinals.push_back(*ordinal);
  }
  return {ordinals};
}

int parse_one_device(const std::string& text) {
  const std::optional<int> ordinal = text.empty() ? 0 : parse_ordinal(text);
  if (!ordinal) {
    throw bad_input("--device {} is not one GPU's number, such as 0; only `primtune tune` takes several",
                    printable(text));
  }
  return *ordinal;
}

} // namespace primtune
