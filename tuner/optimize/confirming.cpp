#include "optimize/confirming.hpp"

#include "optimize/runs.hpp"

#include <cmath>

namespace primtune {
namespace {

// The values of the variable by which the headers turn the program's own rows off.
constexpr const char* setting_variable = "PRIMTUNE_OWN_ROWS";
constexpr const char* with_own_rows = "on";
constexpr const char* with_other_rows = "off";
constexpr const char* with_stock = "stock";

const RecordedCall* call_in(const Profile& profile, const HotCall& hot) {
  const auto found = std::ranges::find_if(
      profile.calls, [&](const RecordedCall& call) { return call.kernels.contains(hot.stock_kernel); });
  return found == profile.calls.end() ? nullptr : &*found;
}

// By their ranges. One range may have taken two kernels.
std::map<int, injected::SizeTally> sizes_in(const Profile& profile, const HotCall& hot) {
  std::map<int, injected::SizeTally> sizes;
  if (const RecordedCall* call = call_in(profile, hot)) {
    for (const RecordedSize& size : call->sizes) {
      if (size.is_counted && size.least > 0 && size.calls > 0) {
        sizes[injected::size_range(size.least)].add(size);
      }
    }
  }
  return sizes;
}

// A sample is the mean time of a call at one size in one run.
Samples paired(const std::vector<Profile>& baseline, const std::vector<Profile>& challenger, const HotCall& hot) {
  const auto mean_of = [](const injected::SizeTally& size) {
    return static_cast<std::int64_t>(std::max<std::uint64_t>(1, size.nanoseconds / size.calls));
  };
  std::map<int, CellSamples> cells;
  std::map<int, double> nanoseconds;
  for (std::size_t run = 0; run < baseline.size(); ++run) {
    const std::map<int, injected::SizeTally> others = sizes_in(challenger[run], hot);
    for (const auto& [range, size] : sizes_in(baseline[run], hot)) {
      if (others.contains(range)) {
        CellSamples& each = cells.try_emplace(range, CellSamples{{size.least}}).first->second;
        each.baseline.push_back(mean_of(size));
        each.challenger.push_back(mean_of(others.at(range)));
        ++each.cell.rounds;
        nanoseconds[range] += static_cast<double>(size.nanoseconds);
      }
    }
  }
  Samples samples;
  for (auto& [range, each] : cells) {
    each.cell.weight = weight_of_time(nanoseconds[range] / static_cast<double>(baseline.size()));
    if (each.cell.rounds >= least_confirming_runs) {
      samples.push_back(each);
    }
  }
  return samples;
}

double median_time(const std::vector<Profile>& runs) {
  std::vector<double> times = mapped(runs, [](const Profile& run) { return run.nanoseconds(); });
  std::ranges::sort(times);
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

// Whether a finalist ran stock at a size that its row gives to another kernel.
bool misses_its_row(const Profile& profile, const HotCallRow& finalist) {
  const RecordedCall* call = call_in(profile, *finalist.hot);
  return call != nullptr &&
         std::ranges::all_of(call->sizes, [](const RecordedSize& size) { return size.took == Took::stock; }) &&
         std::ranges::any_of(
             call->sizes, [&](const RecordedSize& size) { return !finalist.row.candidate_at(size.least).is_stock(); });
}

} // namespace

ConfirmingRuns confirm_in_program(const OptimizeSettings& settings, const std::vector<HotCallRow>& finalists,
                                  ProgramBuilds& builds) {
  Choices rows;
  Strings sides{with_own_rows, with_stock};
  for (const auto& [hot, row] : finalists) {
    rows[hot->key()] = {hot->call, row, "to be confirmed"};
    sides.resize(hot->has_other_rows ? 3 : sides.size(), with_other_rows);
  }
  builds.build_with(rows);
  settings.note(fmt::format("confirming them in {} runs", sides.size() * static_cast<std::size_t>(settings.runs)));
  const Strings kernels = mapped(finalists, [](const HotCallRow& each) { return each.hot->stock_kernel; });
  std::map<std::string, std::vector<Profile>> runs;
  for (int round = 0; round < settings.runs; ++round) {
    for (const std::string& side : sides) {
      runs[side].push_back(record_run(settings, {{setting_variable, side}}, kernels));
    }
    if (std::ranges::all_of(finalists,
                            [&](const auto& each) { return misses_its_row(runs[with_own_rows][0], each); })) {
      throw not_built_with_headers(settings, "no call took its row");
    }
    // Each side goes first as often, so that a drifting clock favours none.
    std::ranges::reverse(sides);
  }
  ConfirmingRuns confirmed{{}, {median_time(runs[with_stock]), median_time(runs[with_own_rows])}};
  for (const auto& [hot, row] : finalists) {
    confirmed.calls.push_back(
        {paired(runs[with_stock], runs[with_own_rows], *hot),
         hot->has_other_rows ? paired(runs[with_other_rows], runs[with_own_rows], *hot) : Samples{}});
  }
  return confirmed;
}

ProgramTimes time_program(const OptimizeSettings& settings) {
  settings.note("timing the whole program in 4 runs");
  std::map<std::string, std::vector<Profile>> runs;
  for (const char* side : {with_stock, with_own_rows, with_own_rows, with_stock}) {
    runs[side].push_back(record_run(settings, {{setting_variable, side}}));
  }
  return {median_time(runs[with_stock]), median_time(runs[with_own_rows])};
}

} // namespace primtune
