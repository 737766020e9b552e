#include "db/summaries.hpp"

#include "base/hash.hpp"
#include "db/exchange.hpp"
#include "db/samples.hpp"
#include "model/workload_names.hpp"
#include "search/comparison.hpp"

#include <ranges>

namespace primtune {
namespace {

using nlohmann::json;

constexpr std::string_view summary_format = "primtune-summaries";

// Names come from contents and not from places in a list, so that a new entry changes no other line.
std::string short_digest(const json& value) { return Hash().add(dump(value)).hex().substr(0, 6); }

std::string one_to_a_line(const Strings& entries) {
  return (entries.empty() ? "" : "\n") + join(entries, ",\n") + "\n";
}

std::string one_to_a_line(const json& object) {
  Strings entries;
  for (const auto& entry : object.items()) {
    entries.push_back(dump(entry.key()) + ":" + dump(entry.value()));
  }
  return one_to_a_line(entries);
}

// One workload's file. What its decisions have in common stands once.
struct Part {
  json cell_lists = json::object();
  std::map<std::string, std::set<std::string>> decisions; // by the fields that they share
  Strings faults;

  void add(const std::string& setup, const Decision& decision) {
    json cells = json::array();
    json figures = json::array();
    for (const auto& [cell, bytes, baseline, challenger, summary] : summarised(decision.comparison)) {
      const CellSummary found = summary.value_or(CellSummary{});
      json& entry = figures.emplace_back(json{cell.rounds, std::llround(found.baseline_ns), found.speedup,
                                              std::llround(found.standard_error * parts_of_an_error)});
      // The unweighted cells that are kept differ from one decision to the next.
      (cell.weight > 0 ? cells : entry).push_back({cell.items, cell.max_run, cell.stored_runs(), cell.weight, bytes});
    }
    cell_lists[short_digest(cells)] = cells;
    const json shared{decision.form, decision.definition, decision.policy, decision.stock_policy};
    decisions[dump(shared)].insert(dump({setup, name_of(decision.origin), decision.is_row, decision.reason,
                                         decision.copy_rate, decision.time_ms, short_digest(cells), figures}));
  }

  [[nodiscard]] std::string text() const {
    Strings groups;
    for (const auto& [shared, lines] : decisions) {
      groups.push_back(fmt::format("[{},[{}]]", shared, one_to_a_line(Strings(lines.begin(), lines.end()))));
    }
    return fmt::format("{{\"cells\":{{{}}},\n\"decisions\":[{}],\n\"faults\":[{}]}}\n", one_to_a_line(cell_lists),
                       one_to_a_line(groups), one_to_a_line(faults));
  }
};

Samples samples_from_figures(const json& figures, const json& weighted) {
  json rows = json::array();
  std::size_t next = 0;
  for (const json& entry : figures) {
    const json& cell = entry.size() > 4 ? entry.at(4) : weighted.at(next++);
    rows.push_back({cell.at(0),
                    cell.at(1),
                    cell.at(2),
                    cell.at(3),
                    entry.at(0),
                    cell.at(4),
                    json::array(),
                    json::array(),
                    0U,
                    1U,
                    {entry.at(1), entry.at(2), entry.at(3).get<double>() / parts_of_an_error}});
  }
  return samples_from_rows(rows);
}

void read_part(const json& part, const std::string& workload, std::map<std::string, Results>& by_setup) {
  const auto results_of = [&](const json& line) -> Results& {
    const auto found = by_setup.find(line.at(0));
    return found != by_setup.end() ? found->second
                                   : throw bad_input("its index has no set-up {}", printable(dump(line.at(0))));
  };
  for (const json& group : array_at(part, "decisions")) {
    const json& shared = group.at(0);
    for (const json& line : group.at(1)) {
      results_of(line).decisions.push_back(
          {workload, shared.at(0), parse_origin(line.at(1)), line.at(2), shared.at(2), shared.at(3), line.at(3),
           samples_from_figures(line.at(7), part.at("cells").at(line.at(6).get<std::string>())),
           natural_number<std::uint64_t>(line.at(4), "copy_rate"), natural_number<std::int64_t>(line.at(5), "time_ms"),
           shared.at(1)});
    }
  }
  for (const json& line : array_at(part, "faults")) {
    results_of(line).trials.push_back(trial_from_json(line.at(1)));
  }
}

void read_json(const std::string& text, const fs::path& path, const std::function<void(const json&)>& read) {
  try {
    read(json::parse(text));
  } catch (const json::exception& error) {
    throw bad_input("{}: {}", path.string(),
                    text.find("\n<<<<<<< ") != std::string::npos ? std::string(merge_conflict) : cause_of(error));
  } catch (const Error& error) {
    throw bad_input("{}: {}", path.string(), error.what());
  }
}

} // namespace

Summaries write_summaries(const std::vector<Results>& results, const std::string& folder) {
  json setups = json::object();
  std::map<std::string, Part> parts;
  for (const auto& [provenance, trials, decisions] : results) {
    const json fields = provenance_to_json(provenance);
    const std::string setup =
        fmt::format("{} {} {}", provenance.card, series_name(provenance.library.series()), short_digest(fields));
    for (const Decision& decision : decisions) {
      parts[decision.workload].add(setup, decision);
      setups[setup] = fields;
    }
    for (const Trial& trial : trials) {
      if (trial.is_fault()) {
        parts[trial.workload].faults.push_back(dump({setup, trial_to_json(trial, true)}));
        setups[setup] = fields;
      }
    }
  }
  Summaries summaries;
  Strings names;
  for (const auto& [workload, part] : parts) {
    // Parsed, since the name comes from a database and becomes a path.
    const std::string path = fmt::format("{}/{}.json", folder, recorded_workload(workload).name());
    summaries.parts[path] = part.text();
    names.push_back(dump(path));
  }
  summaries.index = fmt::format("{{\"format\":\"{}\",\"version\":1,\n\"setups\":{{{}}},\n\"parts\":[{}]}}\n",
                                summary_format, one_to_a_line(setups), one_to_a_line(names));
  return summaries;
}

bool is_summary_index(const std::string& text) { return text.substr(0, 100).find(summary_format) != std::string::npos; }

Strings summary_parts(const std::string& index, const fs::path& path) {
  Strings parts;
  read_json(index, path, [&](const json& file) {
    if (file.at("version") != 1) {
      throw bad_input("it is from a newer primtune");
    }
    parts = file.at("parts");
    if (!std::ranges::all_of(parts, is_inside)) {
      throw bad_input("it lists a file outside its directory");
    }
  });
  return parts;
}

std::vector<Results> read_summaries(const std::string& index, const fs::path& path) {
  const Strings parts = summary_parts(index, path);
  std::map<std::string, Results> by_setup;
  read_json(index, path, [&](const json& file) {
    for (const auto& setup : file.at("setups").items()) {
      by_setup[setup.key()].provenance = provenance_from_json(setup.value());
    }
  });
  for (const std::string& name : parts) {
    const fs::path file = (fs::is_symlink(path) ? fs::weakly_canonical(path) : path).parent_path() / name;
    const std::optional<std::string> text = read_file_if_present(file);
    if (!text) {
      throw bad_input("{} is an index, and {} is missing. Keep the two together, or for one file, `primtune import` "
                      "and `export` them.",
                      path.string(), printable(file.string()));
    }
    read_json(*text, file, [&](const json& part) { read_part(part, file.stem(), by_setup); });
  }
  const auto results = std::views::values(by_setup);
  return {results.begin(), results.end()};
}

} // namespace primtune
