#include "workloads/workload_file.hpp"

#include "base/embedded.hpp"
#include "base/files/file_format.hpp"
#include "model/json.hpp"
#include "model/workload_names.hpp"
#include "workloads/cell_section.hpp"
#include "workloads/type_section.hpp"
#include "workloads/workload_data.hpp"

#include <fstream>

namespace primtune {
namespace {

constexpr std::size_t most_file_bytes = 16U << 20U;
constexpr std::size_t most_workloads = 1000;

using Entry = std::map<std::string, Node>;

// scan.INT32_T.Sum is scan.i32.sum.
std::string usual_spelling(const std::string& written) {
  std::string name = lower(written);
  std::ranges::replace(name, '-', '_'); // as in keys, and so in the names of types
  Strings parts = split(name, '.');
  for (std::string& part : parts) {
    part = built_in_argument(part, ParameterKind::element)
               .value_or(built_in_argument(part, ParameterKind::op).value_or(trim(part)));
  }
  return join(parts, ".");
}

Strings forms_from(const Node& node, const Workload& workload) {
  Strings forms;
  for (const Node& entry : node.list(16)) {
    const std::string name = lower(entry.text());
    // A file is written with the default family's forms, and others may have fewer.
    forms.push_back(entry.within([&] { return parse_call(recorded_workload(workload.name()), name).form.name; }));
  }
  if (forms.empty()) {
    throw node.error("at least one form is wanted; leave the key out for all of them");
  }
  return forms;
}

std::map<std::string, std::string> axes_from(const Node& node, const Workload& workload) {
  Space space = workload.searched().front()->space(workload);
  const Strings names = mapped(space.axes, &Axis::name);
  std::map<std::string, std::string> axes;
  for (const auto& entry : node.members(names)) {
    Strings values;
    for (const Node& value : entry.second.list(4096)) {
      values.push_back(value.value().is_number() || value.value().is_boolean() ? value.value().dump() : value.text());
    }
    axes[entry.first] = join(values, ",");
    entry.second.within([&] { space.narrow(entry.first, axes[entry.first]); });
  }
  return axes;
}

// The path, if there is one, and whether the entry insists that the file is raw.
std::pair<std::string, bool> data_file_in(const Entry& entry, const std::string& key, const fs::path& directory) {
  if (!entry.contains(key)) {
    return {};
  }
  const Node& node = entry.at(key);
  const Entry given = node.value().is_object() ? node.members({"file", "raw"}, {"file"}) : Entry{{"file", node}};
  return {path_from(given.at("file"), directory), given.contains("raw") && given.at("raw").flag()};
}

void reject_what_does_not_apply(const Entry& entry, const Workload& workload) {
  const std::vector<Parameter>& parameters = workload.operation->parameters;
  const bool has_values = parameters.back().kind == ParameterKind::op;
  const Layout layout = workload.layout();
  const InputKind& inputs = workload.operation->inputs;
  const bool has_keys = !layout.buffers.front().is_folded;
  const auto reject_unless = [&](bool applies, const std::string& key, std::string_view lack) {
    if (!applies && entry.contains(key)) {
      throw entry.at(key).error(fmt::format("{} has no {}", workload.name(), lack));
    }
  };
  reject_unless(has_keys, "keys", "keys");
  reject_unless(inputs.key == "runs", "runs",
                inputs.key.empty()
                    ? "keys, and so no runs"
                    : fmt::format("runs; its key for {} is \"{}\"", inputs.notation->meaning, inputs.key));
  reject_unless(inputs.key == "segments", "segments", "segments");
  reject_unless(inputs.key == "kept", "kept", "predicate or flags");
  reject_unless(has_values, "values",
                layout.buffers[1].role == BufferLayout::Role::input ? "values that matter to its speed"
                                                                    : "values; its items are \"keys\"");
  const auto is_own = [&](std::size_t from_end) {
    return workload.custom->find(*(workload.arguments.end() - static_cast<std::ptrdiff_t>(from_end))) != nullptr;
  };
  reject_unless(has_values && (is_own(1) || is_own(2)), "tolerance",
                "operator or value of your own, and is checked exactly");
}

class FileReader {
public:
  FileReader(const Entry& top, fs::path directory, Family family)
      : directory_(std::move(directory)), family_(family),
        defined_(std::make_shared<Custom>(read_types(top, directory_))) {}

  Workload workload_from(const Node& node) {
    const Entry entry = node.value().is_string()
                            ? Entry{{"name", node}}
                            : node.members({"name", "forms", "sizes", "only_these_sizes", "runs", "segments", "kept",
                                            "keys", "values", "tolerance", "axes", "found"},
                                           {"name"});
    const std::string name = usual_spelling(entry.at("name").text());
    Workload workload = entry.at("name").within([&] { return read_workload_name(name, Family{}, defined_); });
    Custom custom = types_of(workload);
    workload = entry.at("name").within([&] { return parse_workload(name, family_, std::make_shared<Custom>(custom)); });
    reject_what_does_not_apply(entry, workload);

    custom.forms = entry.contains("forms") ? forms_from(entry.at("forms"), workload) : Strings{};
    custom.axes = entry.contains("axes") ? axes_from(entry.at("axes"), workload) : custom.axes;
    custom.cells = read_cells(entry, workload.operation->inputs);
    std::tie(custom.keys.path, custom.are_keys_raw) = data_file_in(entry, "keys", directory_);
    std::tie(custom.values.path, custom.are_values_raw) = data_file_in(entry, "values", directory_);
    custom.tolerance = entry.contains("tolerance") ? entry.at("tolerance").number(0, 0.5) : custom.tolerance;
    if (custom.types.empty()) {
      return node.within([&] { return with_data_checked(workload, custom); });
    }
    workload.custom = std::make_shared<Custom>(custom);
    node.within([&] { check_data_formats(workload); });
    return workload;
  }

private:
  // Those that its name uses.
  Custom types_of(const Workload& workload) {
    Custom custom;
    std::ranges::copy_if(defined_->types, std::back_inserter(custom.types),
                         [&](const UserType& type) { return std::ranges::count(workload.arguments, type.name) != 0; });
    if (!custom.types.empty()) {
      custom.include_paths = defined_->include_paths;
      const Strings headers = mapped(custom.types, &UserType::header);
      const auto [known, is_new] = digests_.try_emplace(headers);
      custom.sources_digest = known->second = is_new ? digest_of_sources(custom) : known->second;
    }
    return custom;
  }

  fs::path directory_;
  Family family_;
  CustomPointer defined_;
  std::map<Strings, std::string> digests_;
};

// Signed and unsigned twins share their rows, so one search serves both.
void add_or_merge(std::vector<Workload>& workloads, Workload added) {
  const auto is_bare = [](const Custom& custom) {
    return custom.types.empty() && custom.digest.empty() && custom.axes.empty();
  };
  const auto twin = std::ranges::find(workloads, added.row_name(), &Workload::row_name);
  if (twin == workloads.end()) {
    workloads.push_back(std::move(added));
    return;
  }
  if (!is_bare(*twin->custom) || !is_bare(*added.custom)) {
    throw bad_input("{} shares its row with {}, so give all of their settings in one entry", added.name(),
                    twin->name());
  }
  Custom both = *twin->custom;
  std::ranges::copy(added.custom->forms, std::back_inserter(both.forms));
  both.forms.resize(twin->custom->forms.empty() || added.custom->forms.empty() ? 0 : both.forms.size());
  twin->custom = std::make_shared<Custom>(both);
}

std::optional<std::vector<Workload>> suite_named(const std::string& name, Family family) {
  static const std::map<std::string, std::vector<Workload> (*)(Family)> suites{
      {"standard", standard_workloads}, {"extended", extended_workloads}, {"classes", class_workloads}};
  const auto found = suites.find(lower(name));
  return found == suites.end() ? std::nullopt : std::optional(found->second(family));
}

// It may be a pipe, so its size is not known ahead.
std::string read_limited(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (std::error_code ignored; !file || fs::is_directory(path, ignored)) {
    throw bad_input("cannot read it: {}. --workloads takes a file, or standard, extended, common, classes or pytorch.",
                    file ? "it is a directory" : last_system_error());
  }
  std::string text(most_file_bytes + 1, '\0');
  text.resize(static_cast<std::size_t>(file.read(text.data(), static_cast<std::streamsize>(text.size())).gcount()));
  if (text.size() > most_file_bytes) {
    throw bad_input("it is over {} MiB", most_file_bytes >> 20U);
  }
  return text;
}

nlohmann::json read_document(const std::string& path) {
  const std::string text = read_limited(path);
  try {
    return parse_loose_json(text);
  } catch (const Error& error) {
    throw bad_input("{}", trim(text).empty() ? "it is empty" : why_not_json(path, error.what()));
  }
}

WorkloadFile workloads_in(const nlohmann::json& document, const fs::path& directory, Family family) {
  const Entry any = Node(document).members();
  if (any.contains("trial_columns")) {
    throw bad_input("it is an export of results, and not a workload file; `primtune import` takes it");
  }
  // Ahead of the keys, of which a later version may have others.
  if (any.contains("version") && any.at("version").count(1, 1000) > 1) {
    throw any.at("version").error("the file is for a newer primtune; this one knows version 1");
  }
  const Entry top = Node(document).members(
      {"$schema", "version", "include_paths", "types", "operators", "workloads", "skipped"}, {"workloads"});
  std::set<std::string> names;
  FileReader reader(top, directory, family);
  WorkloadFile file{.skipped = top.contains("skipped") ? top.at("skipped").value().size() : 0};
  std::vector<Workload> of_suites;
  for (const Node& node : top.at("workloads").list(most_workloads)) {
    if (const auto suite = node.value().is_string() ? suite_named(trim(node.text()), family) : std::nullopt) {
      std::ranges::copy(*suite, std::back_inserter(of_suites));
      continue;
    }
    Workload workload = reader.workload_from(node);
    if (!names.insert(workload.name()).second) {
      throw node.error(fmt::format("{} is in the file twice; it gets one row, so give all of its sizes in one entry",
                                   workload.name()));
    }
    node.within([&] { add_or_merge(file.workloads, std::move(workload)); });
  }
  // An entry of its own takes the place of a suite's.
  for (const Workload& workload : of_suites) {
    if (!holds(file.workloads, workload)) {
      file.workloads.push_back(workload);
    }
  }
  if (file.workloads.empty()) {
    throw top.at("workloads")
        .error(file.skipped == 0 ? "there are none" : "there are none; each entry under \"skipped\" says what to add");
  }
  return file;
}

} // namespace

WorkloadFile parse_workload_file(std::string_view text, const fs::path& directory, Family family) {
  return workloads_in(parse_loose_json(text), directory, family);
}

WorkloadFile read_workload_file(const std::string& name, Family family) {
  if (const std::optional<std::vector<Workload>> suite = suite_named(name, family)) {
    if (suite->empty()) {
      throw bad_input("the {} suite is for {}'s GPUs only", lower(name), default_platform()->vendor);
    }
    return {*suite};
  }
  const FileTree presets = embedded_tree("tuner/workloads/presets/");
  try {
    const auto preset = presets.find(lower(name) + ".json");
    return workloads_in(preset != presets.end() ? parse_loose_json(preset->second) : read_document(name),
                        fs::absolute(name).parent_path(), family);
  } catch (const Error& error) {
    throw Error(error.status(), fmt::format("{}: {}", name, error.what()));
  }
}

} // namespace primtune
