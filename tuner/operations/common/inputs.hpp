// The kinds of input that several operations take.
#pragma once

#include "model/inputs/segments.hpp"
#include "model/operation.hpp"

#include <fmt/format.h>

namespace primtune {

extern const ShapeNotation length_notation;

inline BufferLayout run_count_buffer() { return {"run count", BufferLayout::Role::run_count, 4}; }

inline InputKind runs_of_keys() {
  return {.shapes = {{0, 2, 1}, {0, 16, 1}, {0, 256, 1}},
          // All distinct, and runs that span tiles.
          .extreme_shapes = {{.max_run = 1}, {.max_run = 32768}},
          // All equal, all distinct, and random runs on either side of where CUB changes how it scatters.
          .small_checks = {{}, {.max_run = 1}, {.max_run = 4}, {.max_run = 200}},
          .quick_check = {.max_run = 4},
          .describe =
              [](const Cell& checked) {
                return checked.max_run == 0 ? ", equal keys" : fmt::format(", runs of at most {}", checked.max_run);
              },
          .key = "runs",
          .notation = &length_notation,
          .in_real_keys = "runs"};
}

// Screening times short segments up to this many items, and the later stages up to four times as many.
inline InputKind segmented_inputs(std::uint64_t most_when_short) {
  // Short segments fill the GPU early, and take long at large sizes, so a smaller size may stand in for those.
  // Long ones are quick, and only large sizes show what they lose to a small tile.
  const auto needs_a_stand_in = [=](const Cell& cell, Effort effort) {
    // The library takes so long over the very shortest that they never go further.
    if (cell.runs == segments_of_about && cell.max_run <= 2) {
      return cell.items > most_when_short;
    }
    const bool is_long = cell.runs == segments_in_all || (cell.runs == segments_of_about && cell.max_run >= 1024);
    const bool counts_for_a_row = effort == Effort::confirm && cell.weight > 0;
    return !counts_for_a_row && !is_long && cell.items > most_when_short * (effort == Effort::screen ? 1 : 4);
  };
  // The references loop over a segment in each thread, so none may be very long.
  const std::vector<Cell> large_checks{{.max_run = 64, .runs = sparse_segments},
                                       {.max_run = 20000, .runs = "zipf1.1"},
                                       {.max_run = 8192, .runs = segments_of_about}};
  // There are many shapes, and their blocks do not wait for each other, so there is less to watch between sizes.
  return {
      .sizes = {{two_to(16), 1, {2, 6, 16}},
                {two_to(18), 0, {0, 4, 6}},
                {two_to(20), 2, {2, 6, 16}},
                {two_to(22), 0, {0, 4, 6}},
                {two_to(24), 3, {2, 4, 10}},
                {two_to(26), 0, {0, 2, 4}},
                {two_to(28), 4, {2, 2, 4}}},
      .shapes = {{0, 16, 1, 0, segments_of_about},
                 {0, 1024, 1, 0, segments_of_about},
                 {0, 65536, 1, 0, segments_of_about},
                 {0, 65536, 1, 0, "zipf1.5"},
                 {0, 256, 1, 0, sparse_segments}},
      .more_shapes_for_classes = {{0, 2, 1, 0, segments_of_about},
                                  {0, 128, 1, 0, segments_of_about},
                                  {0, 8, 1, 0, segments_in_all}},
      .long_call = two_to(22),
      .needs_a_stand_in = needs_a_stand_in,
      .gains_at_a_cost = true,
      .small_checks = {{}, {.max_run = 16, .runs = sparse_segments}},
      .large_checks = large_checks,
      .quick_check = large_checks.front(),
      .describe =
          [](const Cell& checked) { return checked.max_run == 0 ? ", one segment" : ", segments " + checked.shape(); },
      .key = "segments",
      .notation = &length_notation,
      .more_distributions = {segments_of_about, sparse_segments, segments_in_all}};
}

inline RunTimeValue number_of_segments() {
  return {"segments", segment_count, [](std::uint64_t segments, Cell shape) {
            // Only a constant length gives an exact count. Two items keep the input no larger than twice the count.
            shape.items = 2 * segments;
            shape.max_run = 2;
            shape.runs = "constant";
            return shape;
          }};
}

} // namespace primtune
