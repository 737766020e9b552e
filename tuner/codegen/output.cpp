#include "codegen/output.hpp"

#include "base/files/file_system.hpp"
#include "base/files/staged_file.hpp"
#include "base/process.hpp"
#include "codegen/headers.hpp"

#include <list>

namespace primtune {
namespace {

// Git on Windows, and some editors, change the banner's line ending.
bool is_ours(const std::string& contents) { return contents.starts_with(banner.substr(0, banner.size() - 1)); }

std::string markdown_text(const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    escaped += std::string_view("|*_`<>[]&#@~").find(letter) == std::string_view::npos ? std::string{letter}
                                                                                       : std::string{'\\', letter};
  }
  return escaped;
}

bool has_lost_manifest(const fs::path& directory, const Manifest& manifest) {
  return manifest.files.empty() && is_ours(read_file_if_present(directory / architectures_name).value_or(""));
}

void clear_up_after_killed_writers(const OutputPlan& plan) {
  std::set<fs::path> folders;
  for (const auto& [name, contents] : plan.files) {
    folders.insert((plan.directory / name).parent_path());
  }
  std::ranges::for_each(folders, remove_abandoned_staged_files);
}

// A writer may be killed between any two files. An adapter comes after what it includes, and the manifest after the
// headers that it lists; but a first manifest comes before them, since headers without one are refused.
int place_in_order(const std::string& name, bool has_manifest) {
  if (name == manifest_name) {
    return has_manifest ? 3 : 0;
  }
  return name.starts_with("primtune/") ? 1 : 2;
}

} // namespace

Manifest read_output_manifest(const fs::path& directory, bool prune) {
  Manifest manifest = read_manifest(directory);
  if (!prune && has_lost_manifest(directory, manifest)) {
    throw bad_input("{} has headers but no {}, so their rows are unknown; restore it, or drop them with --prune",
                    directory.string(), manifest_name);
  }
  return manifest;
}

OutputPlan plan_output(const fs::path& directory, Choices choices, bool prune) {
  const Manifest old = read_output_manifest(directory, prune);
  OutputPlan plan{.directory = directory, .before = old.choices, .after = std::move(choices)};
  plan.has_lost_manifest = has_lost_manifest(directory, old);
  for (const auto& [key, choice] : old.choices) {
    if (!choice.row.empty() && !plan.after.contains(key)) {
      plan.unknown_rows.push_back(key);
    }
  }
  if (!prune) {
    plan.after.insert(old.choices.begin(), old.choices.end());
  }
  plan.files = render_headers(plan.after);
  Manifest manifest{{}, plan.after};
  for (const auto& [name, contents] : plan.files) {
    manifest.files.push_back(name);
  }
  plan.files[std::string(manifest_name)] = write_manifest(manifest);
  std::ranges::copy_if(old.files, std::back_inserter(plan.stale_files), [&](const std::string& name) {
    return !plan.files.contains(name) && is_inside(name) &&
           is_ours(read_file_if_present(directory / name).value_or(""));
  });
  return plan;
}

void write_output(const OutputPlan& plan) {
  std::vector<const FileTree::value_type*> changed;
  for (const auto& file : plan.files) {
    const std::optional<std::string> present = read_file_if_present(plan.directory / file.first);
    if (present && file.first != manifest_name && !is_ours(*present)) {
      throw bad_input("{} was not written by primtune, and is left alone; move it, or choose another --out",
                      (plan.directory / file.first).string());
    }
    if (present != file.second) {
      changed.push_back(&file);
    }
  }
  clear_up_after_killed_writers(plan);
  std::error_code reported_later;
  const bool has_manifest = fs::exists(plan.directory / manifest_name, reported_later);
  std::ranges::stable_sort(changed, {}, [&](const auto* file) { return place_in_order(file->first, has_manifest); });
  std::list<StagedFile> staged;
  for (const auto* file : changed) {
    staged.emplace_back(plan.directory / file->first, file->second, StagedFile::Written::on_disk);
  }
  for (StagedFile& file : staged) {
    file.commit();
  }
  for (const std::string& name : plan.stale_files) {
    fs::remove(plan.directory / name);
  }
}

std::string output_difference(const OutputPlan& plan) {
  const RunDirectory expected;
  std::string difference;
  for (const auto& [name, contents] : plan.files) {
    const fs::path path = plan.directory / name;
    const std::optional<std::string> present = read_file_if_present(path);
    if (!present) {
      difference += fmt::format("missing: {}\n", path.string());
    } else if (*present != contents) {
      write_file(expected.path() / name, contents);
      difference += run_program({"diff", "-a", "-u", "--label", path.string(), "--label", "from the results", "--",
                                 path, expected.path() / name})
                        .output;
    }
  }
  for (const std::string& name : plan.stale_files) {
    difference += fmt::format("stale: {}\n", (plan.directory / name).string());
  }
  return difference;
}

std::string changed_rows_table(const OutputPlan& plan) {
  Choices keys = plan.after;
  keys.insert(plan.before.begin(), plan.before.end());
  const auto policy_in = [](const Choices& choices, const RowKey& key) {
    const bool has_row = choices.contains(key) && !choices.at(key).row.empty();
    return has_row ? "`" + choices.at(key).row_text() + "`" : "stock";
  };
  std::string lines;
  for (const auto& [key, choice] : keys) {
    if (policy_in(plan.before, key) != policy_in(plan.after, key)) {
      lines += fmt::format("| `{}` | {} | {} | {} | {} | {} | {} |\n", key.workload, key.form, key.arch.name(),
                           series_name(key.series), policy_in(plan.before, key), policy_in(plan.after, key),
                           plan.after.contains(key) ? markdown_text(choice.evidence) : "not in the results");
    }
  }
  constexpr std::string_view head = "| Workload | Form | Arch | CCCL | Before | After | Evidence |\n"
                                    "|---|---|---|---|---|---|---|\n";
  return lines.empty() ? lines : std::string(head) + lines;
}

} // namespace primtune
