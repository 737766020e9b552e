#include "record/estimates.hpp"

#include "record/shapes.hpp"

#include <cmath>

namespace primtune {
namespace {

std::optional<double> bytes_moved(const RecordedCall& call, const Layout& layout, const RecordedSize& size) {
  using Role = BufferLayout::Role;
  const injected::Lengths lengths = call.lengths_at(size);
  if (!size.items) {
    return std::nullopt;
  }
  double bytes = 0;
  for (const BufferLayout& buffer : layout.buffers) {
    double elements = buffer.is_single() ? 1 : *size.items;
    if (buffer.iterator != IteratorKind::array) {
      elements = 0;
    } else if (buffer.role == Role::offsets || buffer.role == Role::segment_output) {
      elements = size.segments.value_or(0);
    } else if (buffer.role == Role::run_output) {
      if (lengths.items == 0) {
        return std::nullopt;
      }
      elements /= mean_length(lengths);
    }
    bytes += elements * buffer.element_bytes;
  }
  return bytes;
}

// The mean logarithm of the speed-up at each size, over the cells whose lengths are most like those that were seen.
std::map<double, double> log_speedups(const KnownRow& row, const injected::Lengths& lengths,
                                      const ShapeNotation* notation) {
  struct Nearest {
    double distance = HUGE_VAL;
    double sum = 0;
    int cells = 0;
  };
  std::map<std::uint64_t, Nearest> by_size;
  for (const CellComparison& each : row.weighted_cells) {
    const bool has_lengths = lengths.items != 0 && each.cell.has_shape() && notation != nullptr;
    const double distance =
        has_lengths ? std::abs(std::log(notation->mean_length(each.cell) / mean_length(lengths))) : 0;
    Nearest& nearest = by_size[each.cell.items];
    nearest = distance < nearest.distance ? Nearest{distance} : nearest;
    if (distance == nearest.distance) {
      nearest.sum += std::log(each.speedup);
      ++nearest.cells;
    }
  }
  std::map<double, double> curve;
  for (const auto& [items, nearest] : by_size) {
    curve[static_cast<double>(items)] = nearest.sum / nearest.cells;
  }
  return curve;
}

// Over stock. It is interpolated between the measured sizes, and stays level beyond the largest.
std::optional<double> speedup_at(const KnownRow* row, const RecordedCall& call, const RecordedSize& size) {
  if (row == nullptr || !size.items || !call.compiled) {
    return std::nullopt;
  }
  const bool is_by_items = call.compiled->signature->operation->chooses_by.at(row->row.by).name == item_count().name;
  const double chooser = is_by_items ? *size.items : size.segments.value_or(0);
  if (row->row.candidate_at(static_cast<std::uint64_t>(chooser)).is_stock()) {
    return 1;
  }
  const std::map<double, double> curve = log_speedups(*row, call.lengths_at(size), call.notation());
  const auto above = curve.upper_bound(*size.items);
  if (above == curve.begin()) {
    return std::nullopt;
  }
  const auto& [items_below, gain_below] = *std::prev(above);
  if (above == curve.end()) {
    return std::exp(gain_below);
  }
  return std::exp(
      std::lerp(gain_below, above->second, std::log(*size.items / items_below) / std::log(above->first / items_below)));
}

} // namespace

std::optional<double> share_of_copy(const RecordedCall& call, const DeviceInfo& gpu) {
  double bytes = 0;
  double seconds = 0;
  for (const RecordedSize& size : call.sizes) {
    if (const std::optional<double> each = call.layout ? bytes_moved(call, *call.layout, size) : std::nullopt) {
      bytes += *each * static_cast<double>(size.calls);
      seconds += static_cast<double>(size.nanoseconds) / 1e9;
    }
  }
  return seconds == 0 || gpu.copy_rate == 0 ? std::nullopt
                                            : std::optional(bytes / seconds / static_cast<double>(gpu.copy_rate));
}

std::optional<Saving> estimate_saving(const RecordedCall& call, const KnownRows& rows, const OptIn* opt_in) {
  const auto has_room = [](const RecordedSize& size) { return size.took != Took::own_kernel; };
  if (!call.compiled || std::ranges::none_of(call.sizes, has_room)) {
    return std::nullopt;
  }
  Saving saving{prospect_of(*call.compiled, rows, opt_in)};
  if (!saving.is_reached() && saving.prospect.status != Prospect::Status::other_version) {
    return saving;
  }
  // A call that took a policy is taken to have had the default build's row, and so to have made that gain already.
  const KnownRow* const taken = prospect_of(*call.compiled, rows, nullptr).row;
  for (const RecordedSize& size : call.sizes) {
    if (!has_room(size) || (size.took == Took::policy && taken == saving.prospect.row)) {
      continue;
    }
    const std::optional<double> now = size.took == Took::stock ? 1 : speedup_at(taken, call, size);
    const std::optional<double> then = speedup_at(saving.prospect.row, call, size);
    if (now && then) {
      saving.nanoseconds += static_cast<double>(size.nanoseconds) * (1 - (*now / *then));
    } else {
      saving.unjudged_nanoseconds += static_cast<double>(size.nanoseconds);
    }
  }
  return saving;
}

TotalSaving total_saving(const Profile& profile, const KnownRows& rows, const OptIn* opt_in) {
  TotalSaving total;
  for (const RecordedCall& call : profile.calls) {
    if (const std::optional<Saving> saving = estimate_saving(call, rows, opt_in)) {
      (saving->is_reached() ? total.reached : total.on_other_versions) += saving->nanoseconds;
      total.unjudged += saving->unjudged_nanoseconds;
    }
  }
  return total;
}

} // namespace primtune
