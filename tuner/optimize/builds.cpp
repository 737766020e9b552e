#include "optimize/builds.hpp"

#include "base/files/file_system.hpp"
#include "base/hash.hpp"
#include "base/process.hpp"
#include "base/stop.hpp"
#include "codegen/output.hpp"
#include "codegen/tunings.hpp"

#include <ranges>

namespace primtune {
namespace {

// What some files of a directory held, or that they were absent.
class SavedFiles {
public:
  explicit SavedFiles(const OutputPlan& plan) : directory_(plan.directory) {
    Strings names = plan.stale_files;
    std::ranges::copy(std::views::keys(plan.files), std::back_inserter(names));
    for (const std::string& name : names) {
      const fs::path path = directory_ / name;
      files_[path] = read_file_if_present(path);
      for (fs::path folder = path.parent_path(); !folder.empty() && !fs::exists(folder);
           folder = folder.parent_path()) {
        new_folders_.insert(folder);
      }
    }
  }

  void restore() const {
    const FileLock lock(directory_, FileLock::Wait::yes);
    std::error_code ignored;
    for (const auto& [path, contents] : files_) {
      if (!contents) {
        fs::remove(path, ignored);
      } else if (read_file_if_present(path) != contents) {
        write_file(path, *contents);
      }
    }
    for (const fs::path& folder : std::views::reverse(new_folders_)) {
      fs::remove(folder, ignored);
    }
  }

private:
  fs::path directory_;
  std::map<fs::path, std::optional<std::string>> files_;
  std::set<fs::path> new_folders_;
};

// The lock is not held while the build runs, which may itself write headers.
void write_in_turn(const OutputPlan& plan) {
  make_directories(plan.directory);
  const FileLock lock(plan.directory, FileLock::Wait::yes);
  write_output(plan);
}

void run_build(const std::string& command) {
  const Finished finished = run_program({"sh", "-c", command});
  throw_if_stopping();
  if (finished.status != 0) {
    throw failure("the build exited with status {}, and the headers are as they were. Its output:\n{}", finished.status,
                  trim(finished.output));
  }
}

} // namespace

ProgramBuilds::ProgramBuilds(const OptimizeSettings& settings, const Decisions& decisions)
    : settings_(settings), earlier_(read_output_manifest(settings.headers, false).choices),
      in_force_(choices_with(decisions)) {}

Choices ProgramBuilds::choices_with(const Decisions& decisions) const {
  Choices choices = choices_from(decisions);
  choices.insert(earlier_.begin(), earlier_.end());
  return choices;
}

std::string ProgramBuilds::build_for_trials(const Choices& candidates) {
  Choices choices = in_force_;
  std::erase_if(choices, [](const auto& entry) { return entry.second.call.workload.is_own(); });
  choices.insert(candidates.begin(), candidates.end());
  const std::string stamp = Hash().add(digest_of(choices)).add(PRIMTUNE_VERSION).short_hex();
  built_.reset();
  build(choices, stamp,
        candidates.empty() ? "to find its calls" : fmt::format("with {} candidate(s)", candidates.size()));
  return stamp;
}

void ProgramBuilds::build_with(const Choices& rows) {
  Choices choices = rows;
  choices.insert(in_force_.begin(), in_force_.end());
  build(choices, "", "with the winners");
  built_ = digest_of(rows_among(choices));
}

bool ProgramBuilds::build_last(const Decisions& decisions) {
  const Choices choices = choices_with(decisions);
  if (built_ == digest_of(rows_among(choices))) {
    return false;
  }
  build(choices, "", "with the rows that stay");
  return true;
}

void ProgramBuilds::build(const Choices& choices, const std::string& stamp, std::string_view purpose) {
  OutputPlan plan = plan_output(settings_.headers, choices, true);
  if (!stamp.empty()) {
    plan.files.at(std::string(architectures_name)) += fmt::format("#define PRIMTUNE_TRIAL \"{}\"\n", stamp);
  }
  // If this process is killed, the next writer must not take candidates for rows.
  const auto names = std::views::keys(plan.files);
  plan.files.at(std::string(manifest_name)) = write_manifest({{names.begin(), names.end()}, earlier_});
  settings_.note(fmt::format("build {}: {}", ++count_, purpose));
  const SavedFiles saved(plan);
  try {
    write_in_turn(plan);
    run_build(settings_.build);
  } catch (...) {
    saved.restore();
    throw;
  }
  saved.restore();
}

Error not_built_with_headers(const OptimizeSettings& settings, std::string_view sign) {
  return bad_input("{}, so the build did not include the headers, or did not recompile. Add -I {} to its compiler's "
                   "flags, ahead of any other copy of {}. If it has that flag, give --build a command that compiles "
                   "afresh, such as `make -B` or `cmake --build build --clean-first`.",
                   sign, shell_word(fs::absolute(settings.headers)), settings.gpu.arch.library_name());
}

} // namespace primtune
