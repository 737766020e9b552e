#include "base/hash.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <array>

namespace primtune {

Hash& Hash::add(std::string_view text) {
  const XXH128_hash_t part = XXH3_128bits(text.data(), text.size());
  const std::array<std::uint64_t, 4> chain{low_, high_, part.low64, part.high64};
  const XXH128_hash_t whole = XXH3_128bits(chain.data(), sizeof(chain));
  low_ = whole.low64;
  high_ = whole.high64;
  return *this;
}

std::string Hash::hex() const { return fmt::format("{:016x}{:016x}", high_, low_); }

} // namespace primtune
