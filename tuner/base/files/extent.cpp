#include "base/files/extent.hpp"

#include "base/error.hpp"
#include "base/stop.hpp"
#include "base/text.hpp"

namespace primtune {

Extent::Extent(std::istream& stream, std::string label) : stream_(&stream), label_(std::move(label)) {
  const std::streamoff end = stream.seekg(0, std::ios::end).tellg();
  if (end < 0) {
    throw bad_input("cannot read {}: it has no size", printable(label_));
  }
  size_ = static_cast<std::uint64_t>(end);
}

Extent Extent::part(std::uint64_t offset, std::uint64_t size, std::string_view what) const {
  if (offset > size_ || size > size_ - offset) {
    throw bad_input("{} is truncated or damaged: it has {} bytes, and {} lies beyond them", printable(label_), size_,
                    what);
  }
  Extent part = *this;
  part.begin_ += offset;
  part.size_ = size;
  return part;
}

Extent Extent::labelled(std::string label) const {
  Extent same = *this;
  same.label_ = std::move(label);
  return same;
}

std::string Extent::read(std::uint64_t offset, std::uint64_t size) const {
  throw_if_stopping();
  offset = std::min(offset, size_);
  std::string bytes(std::min(size, size_ - offset), '\0');
  stream_->seekg(static_cast<std::streamoff>(begin_ + offset));
  if (!stream_->read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
    throw bad_input("cannot read {} at byte {}", printable(label_), begin_ + offset);
  }
  return bytes;
}

} // namespace primtune
