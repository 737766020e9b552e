#include "db/exchange.hpp"

#include "base/files/file_format.hpp"
#include "base/stop.hpp"
#include "db/samples.hpp"

namespace primtune {
namespace {

using nlohmann::json;

constexpr std::string_view format_name = "primtune-results";
// The later one is written only where a cell has a summary, so that older programs read all that they can.
constexpr int format_version = 3;
constexpr int format_with_summaries = 4;

// There are thousands of trials, so each is an array and these are named once.
const Strings& trial_columns() {
  static const Strings columns{"workload",  "form",         "stage",       "policy", "plan",     "outcome", "detail",
                               "registers", "shared_bytes", "spill_bytes", "score",  "slowdown", "time_ms", "samples"};
  return columns;
}

json decision_to_json(const Decision& decision) {
  json object{{"workload", decision.workload},      {"form", decision.form},
              {"search", name_of(decision.origin)}, {"is_row", decision.is_row},
              {"policy", decision.policy},          {"stock_policy", decision.stock_policy},
              {"reason", decision.reason},          {"comparison", samples_to_rows(decision.comparison)},
              {"copy_rate", decision.copy_rate},    {"time_ms", decision.time_ms}};
  if (!decision.definition.empty()) {
    object["definition"] = decision.definition;
  }
  return object;
}

Decision decision_from_json(const json& object) {
  return {object.at("workload"),
          object.at("form"),
          parse_origin(object.at("search")),
          object.at("is_row"),
          object.at("policy"),
          object.at("stock_policy"),
          object.at("reason"),
          samples_from_rows(object.at("comparison")),
          static_cast<std::uint64_t>(natural_number_at<std::int64_t>(object, "copy_rate")),
          natural_number_at<std::int64_t>(object, "time_ms"),
          object.value("definition", "")};
}

void check_format(const json& file) {
  if (!file.is_object() || file.value("format", "") != format_name) {
    throw bad_input("it is not a primtune export");
  }
  if (const int version = natural_number_at<int>(file, "version");
      version != format_version && version != format_with_summaries) {
    throw bad_input("its format is {}, and this primtune knows {} and {}", version, format_version,
                    format_with_summaries);
  }
  if (file.at("trial_columns").get<Strings>() != trial_columns()) {
    throw bad_input("its trial_columns are not those of format {}", format_version);
  }
  if (file.at("cell_columns").get<Strings>() != cell_columns()) {
    throw bad_input("its cell_columns are not those of format {}", format_version);
  }
}

// Takes each record from the parser as soon as it is whole. As parsed JSON, a file would need ten times its size.
class ExportReader {
public:
  // Of the record that an error is in.
  [[nodiscard]] const std::string& place() const { return place_; }

  std::vector<Results> read(const std::string& text) {
    const json rest =
        json::parse(text, [this](int depth, Event event, json& parsed) { return keeps(depth, event, parsed); });
    // The format may come after the records, and if it is wrong, that is the cause of their faults.
    check_format(rest);
    std::size_t index = 0;
    for (const json& group : array_at(rest, "results")) {
      place_ = fmt::format(", results[{}]", index);
      const Provenance provenance = provenance_from_json(group.at("provenance"));
      array_at(group, "decisions");
      array_at(group, "trials");
      groups_.at(index++).provenance = provenance;
    }
    if (first_fault_) {
      place_ = first_faults_place_;
      std::rethrow_exception(first_fault_);
    }
    return std::move(groups_);
  }

private:
  using Event = json::parse_event_t;
  enum Level { of_files_keys = 1, of_groups, of_groups_keys, of_records };

  // A key that comes twice replaces what the first held, as in any JSON.
  bool keeps(int depth, Event event, const json& parsed) {
    if (depth > of_records) {
      return true;
    }
    const bool starts = event == Event::object_start || event == Event::array_start;
    if (event == Event::key && depth == of_files_keys) {
      is_in_results_ = parsed == "results";
      groups_.resize(is_in_results_ ? 0 : groups_.size());
    } else if (is_in_results_ && starts && depth == of_groups) {
      groups_.emplace_back();
      list_.clear();
    } else if (is_in_results_ && event == Event::key && depth == of_groups_keys) {
      list_ = parsed;
      Results& group = groups_.back();
      group.decisions.resize(list_ == "decisions" ? 0 : group.decisions.size());
      group.trials.resize(list_ == "trials" ? 0 : group.trials.size());
    } else if (is_in_results_ && !starts && event != Event::key && depth == of_records &&
               (list_ == "decisions" || list_ == "trials")) {
      add_record(parsed);
      return false;
    }
    return true;
  }

  void add_record(const json& record) {
    throw_if_stopping();
    Results& group = groups_.back();
    try {
      if (list_ == "trials") {
        group.trials.push_back(trial_from_json(record));
      } else {
        group.decisions.push_back(decision_from_json(record));
      }
    } catch (const std::exception&) {
      if (!first_fault_) {
        first_fault_ = std::current_exception();
        first_faults_place_ = fmt::format(", results[{}].{}[{}]", groups_.size() - 1, list_,
                                          list_ == "trials" ? group.trials.size() : group.decisions.size());
      }
    }
  }

  std::vector<Results> groups_;
  bool is_in_results_ = false;
  std::string list_; // the key of the last group that is being read
  std::string place_;
  std::exception_ptr first_fault_;
  std::string first_faults_place_;
};

} // namespace

json trial_to_json(const Trial& trial, bool compact) {
  return json::array({trial.workload, trial.form, name_of(trial.stage), trial.policy, trial.plan,
                      name_of(trial.outcome), trial.detail, trial.resources.registers, trial.resources.shared_bytes,
                      trial.resources.spill_bytes, trial.score, trial.slowdown, trial.time_ms,
                      compact ? json::array() : samples_to_rows(trial.samples)});
}

Trial trial_from_json(const json& row) {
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
          samples_from_rows(row[13]),
          natural_number<std::int64_t>(row[12], "time_ms")};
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

std::string write_export(const std::vector<Results>& results, bool compact) {
  Strings groups;
  int version = format_version;
  for (const Results& group : results) {
    Strings decisions;
    for (const Decision& decision : group.decisions) {
      version = decision.is_summarised() ? format_with_summaries : version;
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
                     format_name, version, dump(trial_columns()), dump(cell_columns()), join(groups, ","));
}

std::vector<Results> read_export(const std::string& text, const std::string& file_name) {
  ExportReader reader;
  const std::string& place = reader.place();
  try {
    return reader.read(text);
  } catch (const json::parse_error& error) {
    if (text.find("\n<<<<<<< ") != std::string::npos) {
      throw bad_input("{}: {}", file_name, merge_conflict);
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
