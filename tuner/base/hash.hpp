#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace primtune {

// A digest of a sequence of texts, in which where one ends and the next begins matters.
class Hash {
public:
  Hash& add(std::string_view text);

  [[nodiscard]] std::uint64_t number() const { return low_; }
  [[nodiscard]] std::string hex() const;
  [[nodiscard]] std::string short_hex() const { return hex().substr(0, 16); }

private:
  std::uint64_t low_ = 0;
  std::uint64_t high_ = 0;
};

} // namespace primtune
