#include "record/recorded_workloads.hpp"

#include "model/workload_names.hpp"

#include <cmath>

namespace primtune {
namespace {

using Entry = nlohmann::ordered_json;

// Each size is timed with each shape, so more of either would make tuning slow.
constexpr std::size_t most_sizes = 8;
constexpr std::size_t most_shapes = 3;

// An input, and the time that was spent on those that it stands for.
struct Weighted {
  Cell cell;
  double nanoseconds = 0;
};

// Each step gives the time of one input to its nearest neighbour, where that moves the least time the least far.
std::vector<Weighted> reduced_to(std::size_t most, std::vector<Weighted> inputs, double (*place)(const Cell&)) {
  std::ranges::stable_sort(inputs, {}, [&](const Weighted& each) { return place(each.cell); });
  std::vector<double> places = mapped(inputs, [&](const Weighted& each) { return std::log(place(each.cell)); });
  const auto cost = [&](std::size_t i) {
    return std::min(inputs[i].nanoseconds, inputs[i + 1].nanoseconds) * (places[i + 1] - places[i]);
  };
  while (inputs.size() > most) {
    std::size_t first = 0;
    for (std::size_t i = 1; i + 1 < inputs.size(); ++i) {
      first = cost(i) < cost(first) ? i : first;
    }
    const std::size_t lighter = inputs[first].nanoseconds < inputs[first + 1].nanoseconds ? first : first + 1;
    inputs[(2 * first) + 1 - lighter].nanoseconds += inputs[lighter].nanoseconds;
    inputs.erase(inputs.begin() + static_cast<std::ptrdiff_t>(lighter));
    places.erase(places.begin() + static_cast<std::ptrdiff_t>(lighter));
  }
  return inputs;
}

void add_input(std::vector<Weighted>& inputs, const Cell& cell, std::uint64_t nanoseconds) {
  const auto known = std::ranges::find(inputs, cell, &Weighted::cell);
  (known == inputs.end() ? inputs.emplace_back(cell) : *known).nanoseconds += static_cast<double>(nanoseconds);
}

// A score is a weighted mean of speed-ups, so weights follow the time, and not the number of calls.
Entry weighted_list(const std::vector<Weighted>& inputs, Entry (*describe)(const Cell&)) {
  const double longest = std::max(1.0, std::ranges::max(inputs, {}, &Weighted::nanoseconds).nanoseconds);
  return mapped(inputs, [&](const Weighted& input) {
    Entry entry = describe(input.cell);
    entry["weight"] = std::max(1L, std::lround(100 * input.nanoseconds / longest));
    return entry;
  });
}

void add_inputs(Entry& entry, const std::vector<const RecordedCall*>& calls, const InputKind& kind, bool with_shapes) {
  std::vector<Weighted> sizes;
  std::vector<Weighted> shapes;
  for (const RecordedCall* call : calls) {
    for (const RecordedSize& size : call->sizes) {
      if (size.items && *size.items >= 1) {
        add_input(sizes, {.items = std::min(most_items, static_cast<std::uint64_t>(std::llround(*size.items)))},
                  size.nanoseconds);
      }
      if (with_shapes && size.lengths.samples != 0 && kind.notation != nullptr) {
        add_input(shapes, kind.notation->nearest(size.lengths, kind), size.nanoseconds);
      }
    }
  }
  if (!sizes.empty()) {
    entry["sizes"] =
        weighted_list(reduced_to(most_sizes, sizes, [](const Cell& cell) { return static_cast<double>(cell.items); }),
                      [](const Cell& cell) { return Entry{{"items", cell.items}}; });
  }
  if (!shapes.empty()) {
    entry[kind.key] =
        weighted_list(reduced_to(most_shapes, shapes, kind.notation->mean_length), kind.notation->written);
  }
}

std::string one_to_a_line(const std::vector<Entry>& entries) {
  const Strings lines =
      mapped(entries, [](const Entry& entry) { return entry.dump(-1, ' ', true, Entry::error_handler_t::replace); });
  return lines.empty() ? "[]" : "[\n    " + join(lines, ",\n    ") + "\n  ]";
}

// The calls are those of one workload, or of its signed and unsigned twins, which share a row.
Entry workload_entry_for(const std::vector<const RecordedCall*>& calls, const std::string& stem, FileTree& key_files) {
  const Workload workload = parse_workload(calls.front()->workload);
  std::set<std::string> forms;
  std::string keys;
  for (const RecordedCall* call : calls) {
    forms.insert(call->forms.begin(), call->forms.end());
    if (keys.empty() && call->keys.size() % static_cast<std::size_t>(workload.bytes(0)) == 0) {
      keys = call->keys;
    }
  }
  Entry entry{{"name", workload.name()}, {"forms", forms}};
  add_inputs(entry, calls, workload.operation->inputs, keys.empty());
  if (!keys.empty()) {
    const std::string file = fmt::format("{}.{}.keys", stem, workload.name());
    key_files[file] = keys;
    entry["keys"] = {{"file", file}, {"raw", true}};
  }
  return entry;
}

} // namespace

RecordedWorkloads workloads_of(const Profile& profile, const std::string& stem) {
  Strings rows; // those that took longest come first
  std::map<std::string, std::vector<const RecordedCall*>> by_row;
  std::vector<Entry> skipped;
  for (const RecordedCall& call : profile.calls) {
    if (!call.workload.empty()) {
      const auto [row, is_new] = by_row.try_emplace(canonical_name(call.workload));
      row->second.push_back(&call);
      if (is_new) {
        rows.push_back(row->first);
      }
    } else if (call.compiled) {
      Entry& entry = skipped.emplace_back(
          Entry{{"call", call.title()}, {"reason", call.obstacle.reason}, {"remedy", call.obstacle.remedy}});
      add_inputs(entry, {&call}, call.compiled->signature->operation->inputs, true);
    }
  }
  RecordedWorkloads file{rows.size()};
  const std::vector<Entry> entries =
      mapped(rows, [&](const std::string& row) { return workload_entry_for(by_row.at(row), stem, file.key_files); });
  file.text = fmt::format("{{\n  \"version\": 1,\n  \"workloads\": {},\n  \"skipped\": {}\n}}\n",
                          one_to_a_line(entries), one_to_a_line(skipped));
  return file;
}

} // namespace primtune
