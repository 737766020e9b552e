#pragma once

#include <cstdint>
#include <cstring>
#include <istream>
#include <string>
#include <string_view>

namespace primtune {

// A stretch of a file that is read piece by piece, so that a file of any size takes little memory.
// Asking for bytes beyond its end is an Error, in which `what` names them.
class Extent {
public:
  Extent(std::istream& stream, std::string label);

  [[nodiscard]] const std::string& label() const { return label_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  [[nodiscard]] Extent part(std::uint64_t offset, std::uint64_t size, std::string_view what) const;
  [[nodiscard]] Extent labelled(std::string label) const;

  // As many of `size` bytes as there are.
  [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t size) const;
  [[nodiscard]] bool starts_with(std::string_view magic) const { return read(0, magic.size()) == magic; }

  template <class Record> [[nodiscard]] Record record(std::uint64_t offset, std::string_view what) const {
    Record value{};
    std::memcpy(&value, part(offset, sizeof value, what).read(0, sizeof value).data(), sizeof value);
    return value;
  }

private:
  std::istream* stream_;
  std::string label_;
  std::uint64_t begin_ = 0;
  std::uint64_t size_ = 0;
};

} // namespace primtune
