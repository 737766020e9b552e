#include "db/exchange.hpp"

#include "base/error.hpp"
#include "base/file_format.hpp"
#include "base/stop.hpp"
#include "base/text.hpp"
#include "db/cell_rows.hpp"

namespace primtune {
namespace {

using nlohmann::json;

constexpr std::string_view format_name = "primtune-results";
constexpr int format_version = 3;

// There are thousands of trials, so each is an array and these are named once.
const Strings& trial_columns() {
  static const Strings columns{"workload",  "form",         "stage",       "policy", "plan",     "outcome", "detail",
                               "registers", "shared_bytes", "spill_bytes", "score",  "slowdown", "time_ms", "samples"};
  return columns;
}

json trial_to_json(const Trial& trial, bool compact) {
  return json::array({trial.workload, trial.form, name_of(trial.stage), trial.policy, trial.plan,
                      name_of(trial.outcome), trial.detail, trial.resources.registers, trial.resources.shared_bytes,
                      trial.resources.spill_bytes, trial.score, trial.slowdown, trial.time_ms,
                      compact ? json::array() : samples_to_rows(trial.samples)});
}

Trial trial_from_json(const json& row, ReadCell read_cell) {
  if (!row.is_array() || row.size() != trial_columns().size()) {
    throw bad_input("a trial is an array of {} values", trial_columns().size());
  }
  const auto count = [&](std::size_t column) { return natural_number<int>(row[column], trial_columns()[column]); };
  return {row[0],
          row[1],
          parse_stage(row[2]),
          row[3],
          row[4],
          parse_outcome(row[5]),
          row[6],
          {count(7), count(8), count(9)},
          row[10],
          row[11],
          samples_from_json(row[13], read_cell),
          natural_number<std::int64_t>(row[12], "time_ms")};
}

json decision_to_json(const Decision& decision) {
  json object{{"workload", decision.workload},   {"form", decision.form},
              {"search", decision.search},       {"is_row", decision.is_row},
              {"policy", decision.policy},       {"stock_policy", decision.stock_policy},
              {"reason", decision.reason},       {"comparison", samples_to_rows(decision.comparison)},
              {"copy_rate", decision.copy_rate}, {"time_ms", decision.time_ms}};
  if (!decision.definition.empty()) {
    object["definition"] = decision.definition;
  }
  return object;
}

Decision decision_from_json(const json& object, ReadCell read_cell) {
  return {object.at("workload"),
          object.at("form"),
          object.at("search"),
          object.at("is_row"),
          object.at("policy"),
          object.at("stock_policy"),
          object.at("reason"),
          samples_from_json(object.at("comparison"), read_cell),
          static_cast<std::uint64_t>(natural_number_at<std::int64_t>(object, "copy_rate")),
          natural_number_at<std::int64_t>(object, "time_ms"),
          object.value("definition", "")};
}

json provenance_to_json(const Provenance& provenance) {
  return {{"arch", provenance.arch.name()},
          {"card", provenance.card},
          {"compiler", provenance.compiler},
          {"library", provenance.library.name()},
          {"library_hash", provenance.library_hash},
          {"kernel_hash", provenance.kernel_hash},
          {"protocol", provenance.protocol},
          {"uuid", provenance.uuid},
          {"driver", provenance.driver}};
}

Provenance provenance_from_json(const json& object) {
  return {parse_arch(object.at("arch").get<std::string>()),
          object.at("card"),
          object.at("compiler"),
          parse_library_version(object.at("library").get<std::string>()),
          object.at("library_hash"),
          object.at("kernel_hash"),
          natural_number_at<int>(object, "protocol"),
          object.at("uuid"),
          object.at("driver")};
}

std::vector<Results> read_groups(const json& file, std::string& place) {
  if (!file.is_object() || file.value("format", "") != format_name) {
    throw bad_input("it is not a primtune export");
  }
  const int version = natural_number_at<int>(file, "version");
  if (version < 1 || version > format_version) {
    throw bad_input("its format is {}, and this primtune knows up to {}", version, format_version);
  }
  if (file.at("trial_columns").get<Strings>() != trial_columns()) {
    throw bad_input("its trial_columns are not those of format {}", version);
  }
  if (version > 1 && file.at("cell_columns").get<Strings>() != cell_columns(version)) {
    throw bad_input("its cell_columns are not those of format {}", version);
  }
  const ReadCell read_cell = cell_reader(version);
  std::vector<Results> results;
  for (const json& group : array_at(file, "results")) {
    const std::string group_place = fmt::format(", results[{}]", results.size());
    place = group_place;
    Results& read = results.emplace_back(Results{provenance_from_json(group.at("provenance")), {}, {}});
    for (const json& decision : array_at(group, "decisions")) {
      place = fmt::format("{}.decisions[{}]", group_place, read.decisions.size());
      read.decisions.push_back(decision_from_json(decision, read_cell));
    }
    place = group_place;
    for (const json& trial : array_at(group, "trials")) {
      place = fmt::format("{}.trials[{}]", group_place, read.trials.size());
      throw_if_stopping();
      read.trials.push_back(trial_from_json(trial, read_cell));
    }
  }
  return results;
}

} // namespace

std::string write_export(const std::vector<Results>& results, bool compact) {
  Strings groups;
  for (const Results& group : results) {
    Strings decisions;
    for (const Decision& decision : group.decisions) {
      decisions.push_back("\n" + dump(decision_to_json(decision)));
    }
    Strings trials;
    for (const Trial& trial : group.trials) {
      throw_if_stopping();
      trials.push_back("\n" + dump(trial_to_json(trial, compact)));
    }
    groups.push_back(fmt::format("\n{{\"provenance\":{},\n\"decisions\":[{}\n],\n\"trials\":[{}\n]}}",
                                 dump(provenance_to_json(group.provenance)), join(decisions, ","), join(trials, ",")));
  }
  return fmt::format("{{\"format\":\"{}\",\"version\":{},\n\"trial_columns\":{},\n\"cell_columns\":{},\n"
                     "\"results\":[{}\n]}}\n",
                     format_name, format_version, dump(trial_columns()), dump(cell_columns(format_version)),
                     join(groups, ","));
}

std::vector<Results> read_export(const std::string& text, const std::string& file_name) {
  std::string place;
  try {
    return read_groups(json::parse(text), place);
  } catch (const json::parse_error& error) {
    if (text.find("\n<<<<<<< ") != std::string::npos) {
      throw bad_input("{} has the marks of a merge conflict; `primtune import` both sides' files, and export again",
                      file_name);
    }
    throw bad_input("{} is not a primtune database or a whole export: {}", file_name,
                    why_not_json(file_name, cause_of(error)));
  } catch (const json::exception& error) {
    throw bad_input("{}{}: {}", file_name, place, cause_of(error));
  } catch (const Error& error) {
    throw_if_stopping();
    throw bad_input("{}{}: {}", file_name, place, error.what());
  }
}

} // namespace primtune
