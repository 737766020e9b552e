// Dividing a cell's items into segments.
#pragma once

#include "model/inputs/cell.hpp"

namespace primtune {

// Shapes that only segments take. The first has lengths from half to one and a half times the cell's number. The second
// has those too, but three of four segments are empty.
inline constexpr const char* segments_of_about = "about";
inline constexpr const char* sparse_segments = "sparse";
// The cell's number is that of the segments, which are within a quarter of equal.
inline constexpr const char* segments_in_all = "parts";

inline bool is_only_for_segments(const Cell& cell) {
  return cell.runs == segments_of_about || cell.runs == sparse_segments || cell.runs == segments_in_all;
}

// Where each segment begins, and then the item count. They depend on nothing but the cell's size and shape. A cell
// without a shape is one segment, as is one without items.
std::vector<std::uint64_t> segment_offsets(const Cell& cell);

std::uint64_t segment_count(const Cell& cell);

} // namespace primtune
