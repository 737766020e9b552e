// Host and device both compile this file.
#pragma once

namespace primtune {

// The argument that a segmented operation's fixture takes after its FixtureCall. Each segment ends where the next
// begins, and together they hold all items.
struct Segments {
  const void* offsets; // one more than there are segments
  int offset_bytes;
  int count;
};

} // namespace primtune
