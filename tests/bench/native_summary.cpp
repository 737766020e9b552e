#include "bench/native_summary.hpp"

#include "base/table.hpp"
#include "operations/common/native.hpp"
#include "report/page/html.hpp"

#include <cmath>

namespace primtune::benchmarks {
namespace {

// A side of a comparison.
struct Timed {
  const Comparison* comparison;
  bool is_challenger;
};

const PairTiming* first_form_of(const std::vector<RowTiming>& rows, const std::string& workload) {
  const auto found = std::ranges::find_if(rows, [&](const RowTiming& row) {
    return row.is_first_form && row.first.is_timed() && row.first.challenger.call.workload.name() == workload;
  });
  return found == rows.end() ? nullptr : &found->first;
}

BuildFigures mean_of_builds(const std::vector<Timed>& members, double copy_rate) {
  BuildFigures figures;
  const auto count = static_cast<double>(members.size());
  for (const auto& [comparison, is_challenger] : members) {
    Comparison weighted = *comparison;
    std::erase_if(weighted.cells, [](const CellComparison& cell) { return cell.cell.weight == 0; });
    for (const CellComparison& cell : weighted.cells) {
      const auto shapes = std::ranges::count(weighted.cells, cell.cell.items,
                                             [](const CellComparison& each) { return each.cell.items; });
      figures.speedups[cell.cell.items] +=
          is_challenger ? std::log(cell.speedup) / static_cast<double>(shapes) / count : 0;
    }
    figures.share_of_copy += std::log(weighted.top_rate(is_challenger) / copy_rate) / count;
  }
  std::ranges::for_each(figures.speedups, [](auto& entry) { entry.second = std::exp(entry.second); });
  figures.share_of_copy = std::exp(figures.share_of_copy);
  return figures;
}

std::string group_of(const Workload& workload) {
  const std::string& prefix = workload.operation->prefix;
  if (std::ranges::count(workload.layout().buffers, BufferLayout::Role::input, &BufferLayout::role) > 1) {
    return prefix;
  }
  return workload.bytes(0) > 4 ? prefix + ", wider" : fmt::format("{}, {}-bit", prefix, 8 * workload.bytes(0));
}

} // namespace

std::vector<GroupFigures> compare_builds(const std::vector<RowTiming>& rows, double copy_rate) {
  struct Members {
    std::string name;
    std::array<std::vector<Timed>, 3> by_build;
  };
  std::vector<Members> groups;
  Members all{"all"};
  bool has_native = false;
  for (const Workload& workload : standard_workloads()) {
    const PairTiming* plain = first_form_of(rows, workload.name());
    const std::optional<Workload> with_native = opted_in(workload, &native_opt_in());
    const PairTiming* native = with_native ? first_form_of(rows, with_native->name()) : nullptr;
    if (plain == nullptr && native == nullptr) {
      continue;
    }
    has_native = has_native || native != nullptr;
    const auto own = std::ranges::find(groups, group_of(workload), &Members::name);
    const Timed stock{&(plain != nullptr ? plain : native)->comparison, false};
    const Timed policy{stock.comparison, plain != nullptr && !plain->challenger.row.empty()};
    for (Members* members : {own != groups.end() ? &*own : &groups.emplace_back(Members{group_of(workload)}), &all}) {
      members->by_build[0].push_back(stock);
      members->by_build[1].push_back(policy);
      members->by_build[2].push_back(native != nullptr ? Timed{&native->comparison, true} : policy);
    }
  }
  groups.push_back(all);
  std::vector<GroupFigures> figures;
  for (const auto& [name, by_build] : has_native ? groups : std::vector<Members>{}) {
    figures.push_back({name, by_build[0].size(), mean_of_builds(by_build[0], copy_rate),
                       mean_of_builds(by_build[1], copy_rate), mean_of_builds(by_build[2], copy_rate)});
  }
  return figures;
}

std::string describe_builds(const std::vector<GroupFigures>& groups) {
  if (groups.empty()) {
    return "";
  }
  const std::map<std::uint64_t, double>& sizes = groups.back().native.speedups;
  std::vector<Strings> table{{"  workloads", "count"}};
  std::ranges::transform(sizes, std::back_inserter(table[0]), [](const auto& size) { return Cell{size.first}.name(); });
  table[0].emplace_back("of copy: stock, policies, native");
  for (const auto& [name, workloads, stock, policies, native] : groups) {
    Strings& line = table.emplace_back(Strings{"  " + name, std::to_string(workloads)});
    for (const auto& [items, unused] : sizes) {
      line.push_back(native.speedups.contains(items)
                         ? fmt::format("{:.2f}x {:.2f}x", policies.speedups.at(items), native.speedups.at(items))
                         : "-");
    }
    line.push_back(fmt::format("{:.0f}% {:.0f}% {:.0f}%", 100 * stock.share_of_copy, 100 * policies.share_of_copy,
                               100 * native.share_of_copy));
  }
  return "Speed against stock with CUB's policies alone, and with PRIMTUNE_NATIVE:\n" + format_table(table);
}

std::string chart_builds(const std::vector<GroupFigures>& groups, const std::string& card) {
  using page::markup;
  constexpr double left = 110;
  constexpr double span = 480;
  constexpr double top = 58;
  constexpr double pitch = 30;
  constexpr std::array colours{"#9db7d5", "#0b5cad"};
  const auto at_the_top = [](const BuildFigures& build) { return build.speedups.rbegin()->second; };
  double most = 1;
  std::ranges::for_each(groups, [&](const GroupFigures& group) {
    most = std::max({most, at_the_top(group.policies), at_the_top(group.native)});
  });
  const auto width_of = [&](double speedup) { return span * speedup / most; };
  const double bottom = top + (pitch * static_cast<double>(groups.size()));

  page::Html marks;
  double y = top;
  for (const GroupFigures& group : groups) {
    marks += markup("<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{}</text>\n", left - 8, y + 16, group.name);
    for (std::size_t i = 0; i < colours.size(); ++i) {
      const double speedup = at_the_top(i == 0 ? group.policies : group.native);
      const double edge = y + (12 * static_cast<double>(i));
      marks += markup(
          R"(<rect x="{}" y="{}" width="{:.1f}" height="11" fill="{}"/><text x="{:.1f}" y="{}" font-size="11">{:.2f}×</text>)"
          "\n",
          left, edge, width_of(speedup), colours.at(i), left + width_of(speedup) + 4, edge + 10, speedup);
    }
    y += pitch;
  }
  return markup(
             R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 {0}" width="640" font-family="sans-serif" font-size="13">
<rect width="640" height="{0}" fill="white"/>
<text x="12" y="20" font-weight="bold">Speed against stock CUB at {1} items, {2}</text>
<rect x="{3}" y="33" width="11" height="11" fill="{4}"/><text x="126" y="43">CUB's policies</text>
<rect x="240" y="33" width="11" height="11" fill="{5}"/><text x="256" y="43">with PRIMTUNE_NATIVE</text>
{6}<path d="M{7:.1f} 54V{8}" stroke="black" stroke-dasharray="3"/><text x="{7:.1f}" y="{9}" text-anchor="middle">stock</text>
</svg>
)",
             bottom + 22, Cell{groups.back().native.speedups.rbegin()->first}.name(), card, left, colours[0],
             colours[1], marks, left + width_of(1), bottom, bottom + 14)
      .source();
}

} // namespace primtune::benchmarks
