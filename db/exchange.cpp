#include "db/exchange.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/json.hpp"

namespace primtune {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Decision, workload, form, search, is_row, policy, stock_policy, reason, comparison,
                                   copy_rate, time_ms)

namespace {

using nlohmann::json;

constexpr std::string_view format_name = "primtune-results";
constexpr int format_version = 1;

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
                      compact ? Samples{} : trial.samples});
}

Trial trial_from_json(const json& row) {
  if (!row.is_array() || row.size() != trial_columns().size()) {
    throw bad_input("a trial is an array of {} values", trial_columns().size());
  }
  return {row[0],
          row[1],
          parse_stage(row[2]),
          row[3],
          row[4],
          parse_outcome(row[5]),
          row[6],
          {row[7], row[8], row[9]},
          row[10],
          row[11],
          row[13],
          row[12]};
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
          object.at("protocol"),
          object.at("uuid"),
          object.at("driver")};
}

const json& array_at(const json& object, const char* key) {
  if (!object.at(key).is_array()) {
    throw bad_input("'{}' is not an array", key);
  }
  return object.at(key);
}

std::vector<Results> read_groups(const json& file, std::string& place) {
  if (!file.is_object() || file.value("format", "") != format_name) {
    throw bad_input("it is not a primtune export");
  }
  if (file.at("version").get<int>() != format_version) {
    throw bad_input("its format is {}, and this primtune knows up to {}", dump(file.at("version")), format_version);
  }
  if (file.at("trial_columns").get<Strings>() != trial_columns()) {
    throw bad_input("its trial_columns are not those of format {}", format_version);
  }
  std::vector<Results> results;
  for (const json& group : array_at(file, "results")) {
    const std::string group_place = fmt::format(", results[{}]", results.size());
    place = group_place;
    Results& read = results.emplace_back(Results{provenance_from_json(group.at("provenance")), {}, {}});
    for (const json& decision : array_at(group, "decisions")) {
      place = fmt::format("{}.decisions[{}]", group_place, read.decisions.size());
      read.decisions.push_back(decision.get<Decision>());
    }
    place = group_place;
    for (const json& trial : array_at(group, "trials")) {
      place = fmt::format("{}.trials[{}]", group_place, read.trials.size());
      read.trials.push_back(trial_from_json(trial));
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
      decisions.push_back("\n" + dump(decision));
    }
    Strings trials;
    for (const Trial& trial : group.trials) {
      trials.push_back("\n" + dump(trial_to_json(trial, compact)));
    }
    groups.push_back(fmt::format("\n{{\"provenance\":{},\n\"decisions\":[{}\n],\n\"trials\":[{}\n]}}",
                                 dump(provenance_to_json(group.provenance)), join(decisions, ","), join(trials, ",")));
  }
  return fmt::format("{{\"format\":\"{}\",\"version\":{},\n\"trial_columns\":{},\n\"results\":[{}\n]}}\n", format_name,
                     format_version, dump(trial_columns()), join(groups, ","));
}

std::vector<Results> read_export(const std::string& text, const std::string& file_name) {
  std::string place;
  try {
    return read_groups(json::parse(text), place);
  } catch (const json::exception& error) {
    // Past the library's own code for the error, which tells a user nothing.
    const std::string_view cause = error.what();
    throw bad_input("{}{}: {}", file_name, place, printable(cause.substr(cause.find("] ") + 2, 300)));
  } catch (const Error& error) {
    throw bad_input("{}{}: {}", file_name, place, error.what());
  }
}

} // namespace primtune
