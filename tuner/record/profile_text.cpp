#include "base/table.hpp"
#include "record/presentation.hpp"

#include <cmath>
#include <span>

namespace primtune {
namespace {

constexpr std::size_t most_lines = 20;

std::string time_text(double nanoseconds) {
  const auto [unit, name] = std::abs(nanoseconds) >= 1e9   ? std::pair(1e9, "s")
                            : std::abs(nanoseconds) >= 1e6 ? std::pair(1e6, "ms")
                                                           : std::pair(1e3, "us");
  return fmt::format("{:.{}f} {}", nanoseconds / unit, std::abs(nanoseconds) / unit < 10 ? 2 : 1, name);
}

std::string share_text(const Profile& profile, double nanoseconds) {
  const double percent = 100 * profile.share_of(nanoseconds);
  return percent > 0 && percent < 0.05 ? "under 0.1%" : fmt::format("{:.1f}%", percent);
}

std::string size_text(const RecordedSize& size) {
  if (!size.is_counted) {
    return "unknown";
  }
  std::string count =
      size.least == size.most ? std::to_string(size.least) : fmt::format("{}..{}", size.least, size.most);
  if (!size.segments) {
    return count;
  }
  return fmt::format("{} in {} segments", size.items ? fmt::format("~{:.0f}", *size.items) : "unknown", count);
}

std::string sizes_text(const RecordedCall& call) {
  const std::size_t shown = std::min<std::size_t>(call.counts_segments ? 1 : 2, call.sizes.size());
  const std::string first = join(mapped(std::span(call.sizes).first(shown), size_text), ", ");
  return shown == call.sizes.size() ? first : fmt::format("{} and {} more", first, call.sizes.size() - shown);
}

std::string took_text(const RecordedCall& call) {
  std::set<Took> took;
  for (const RecordedSize& size : call.sizes) {
    took.insert(size.took);
  }
  return join(mapped(took, [](Took each) { return name_of(each); }), "+");
}

std::string saving_text(const RecordedCall& call, const std::optional<Saving>& saving) {
  using Status = Prospect::Status;
  if (!saving) {
    return "0";
  }
  const Status status = saving->prospect.status;
  if (status == Status::unknown || saving->unjudged_nanoseconds == call.nanoseconds()) {
    return "unknown";
  }
  if (status != Status::reached && status != Status::other_version) {
    return "no row";
  }
  const std::string time = saving->nanoseconds == 0 ? "0" : time_text(saving->nanoseconds);
  return saving->is_reached() ? time : "(" + time + ")";
}

// Of the calls that primtune tunes, or of the others.
std::string calls_table(const Profile& profile, const KnownRows& rows, bool are_tuned) {
  const OptIn* opt_in = opt_ins().front();
  std::vector<Strings> table{{are_tuned ? "call" : "call that is not tuned", "share", "calls"}};
  if (are_tuned) {
    table[0].insert(table[0].end(), {"of copy", "took", "rows save", "with " + opt_in->macro});
  }
  table[0].emplace_back("items");
  std::size_t more = 0;
  double their_time = 0;
  for (const RecordedCall& call : profile.calls) {
    if (call.compiled.has_value() != are_tuned) {
      continue;
    }
    if (table.size() > most_lines) {
      ++more;
      their_time += call.nanoseconds();
      continue;
    }
    Strings& line = table.emplace_back(
        Strings{call.title(), share_text(profile, call.nanoseconds()), std::to_string(call.calls())});
    if (are_tuned) {
      const std::optional<double> of_copy = share_of_copy(call, profile.gpu);
      line.insert(line.end(), {of_copy ? fmt::format("{:.0f}%", 100 * *of_copy) : "-", took_text(call),
                               saving_text(call, estimate_saving(call, rows, nullptr)),
                               saving_text(call, estimate_saving(call, rows, opt_in))});
    }
    line.push_back(sizes_text(call));
  }
  if (more != 0) {
    table.push_back({fmt::format("{} more, which --json lists", more), share_text(profile, their_time), ""});
  }
  return table.size() == 1 ? "" : format_table(table) + "\n";
}

std::string caveats(const Profile& profile, const TotalSaving& plain, const TotalSaving& opted) {
  const Platform& platform = *profile.gpu.arch.platform;
  std::string text;
  if (profile.cut_short != 0) {
    text +=
        fmt::format("{} process(es) were killed, skipped their exit handlers or outlived the program, so their last "
                    "work is missing.\n",
                    profile.cut_short);
  }
  if (profile.totals.untimed != 0) {
    text += fmt::format("{} kernels and copies are left out: they had not ended at exit, or the driver lost their "
                        "times.\n",
                        profile.totals.untimed);
  }
  if (const double unjudged = std::max(plain.unjudged, opted.unjudged); unjudged != 0) {
    text += fmt::format("No saving is counted on {} of the GPU time, where sizes are unknown or below those that the "
                        "rows were measured at.\n",
                        share_text(profile, unjudged));
  }
  if (plain.on_other_versions != 0 || opted.on_other_versions != 0) {
    text += fmt::format("Rows in brackets were measured on a version of {} that may not be the program's. If they hold "
                        "there, they would save a further {}, or {} with {}.\n",
                        platform.library, share_text(profile, plain.on_other_versions),
                        share_text(profile, opted.on_other_versions), opt_ins().front()->macro);
  }
  return text;
}

std::string last_line(const Profile& profile, const KnownRows& rows, double plain, double opted) {
  double in_calls = 0;
  double in_tuned_calls = 0;
  for (const RecordedCall& call : profile.calls) {
    in_calls += call.nanoseconds();
    in_tuned_calls += call.compiled ? call.nanoseconds() : 0;
  }
  const std::string& library = profile.gpu.arch.platform->library;
  if (profile.calls.empty()) {
    return fmt::format("No call of {} was seen, so primtune would save nothing.\n", library);
  }
  const std::string shares = fmt::format("{}'s calls take {} of the GPU time", library, share_text(profile, in_calls));
  if (in_tuned_calls == 0) {
    return shares + ". primtune tunes none of them, and would save nothing.\n";
  }
  std::string verdict = fmt::format("Estimate: the rows would save {} of it, or {} with {}.",
                                    share_text(profile, plain), share_text(profile, opted), opt_ins().front()->macro);
  if (rows.source().empty()) {
    verdict = "To see what rows would save, name results with --results FILE or --db FILE.";
  } else if (plain <= 0 && opted <= 0) {
    verdict = "Estimate: as they are, the rows would save nothing.";
  }
  return fmt::format("{}, and those that primtune tunes {}. {}\n", shares, share_text(profile, in_tuned_calls),
                     verdict);
}

} // namespace

std::string profile_text(const Profile& profile, const KnownRows& rows) {
  if (profile.processes == 0) {
    return fmt::format("No process was seen to start {}, so nothing was recorded. A process that is given another "
                       "environment, as by sudo, ssh or a container, is not followed.\n",
                       profile.gpu.arch.platform->runtime);
  }
  const TotalSaving plain = total_saving(profile, rows, nullptr);
  const TotalSaving opted = total_saving(profile, rows, opt_ins().front());
  return fmt::format("{} of GPU time on {}, in {} process(es); copies and fills take {}.\n\n{}{}{}{}",
                     time_text(profile.nanoseconds()), printable(profile.gpu.card), profile.processes,
                     share_text(profile, static_cast<double>(profile.totals.transfer_nanoseconds)),
                     calls_table(profile, rows, true), calls_table(profile, rows, false),
                     caveats(profile, plain, opted), last_line(profile, rows, plain.reached, opted.reached));
}

} // namespace primtune
