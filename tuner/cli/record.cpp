#include "cli/steps.hpp"
#include "record/own_rows.hpp"
#include "record/presentation.hpp"
#include "record/recorded_workloads.hpp"
#include "record/recording.hpp"

#include <iostream>

namespace primtune {
namespace {

// The user may have added to an earlier file, so a name that the user did not choose is always a new one.
fs::path workload_file_path(const Arguments& arguments) {
  fs::path path = arguments.save.empty() ? "recorded.json" : arguments.save;
  for (int number = 2; arguments.save.empty() && fs::exists(fs::symlink_status(path)); ++number) {
    path = fmt::format("recorded-{}.json", number);
  }
  return path;
}

// The program may run for hours, so what can be found wrong with the outputs is found first.
void check_outputs(const Arguments& arguments) {
  const fs::path workloads = workload_file_path(arguments);
  if (workloads == "-") {
    throw bad_input("--save takes a file, since the program writes to standard output too");
  }
  if (!arguments.output.empty() &&
      fs::weakly_canonical(fs::absolute(arguments.output)) == fs::weakly_canonical(fs::absolute(workloads))) {
    throw bad_input("--output names {}, which is for the workloads; give --save another file", workloads.string());
  }
  check_output_file(arguments, arguments.output);
  check_output_file(arguments, workloads);
}

// Returns its path, which is empty if there is nothing to tune.
std::string save_workloads(const Arguments& arguments, const Profile& profile) {
  const fs::path path = workload_file_path(arguments);
  const RecordedWorkloads workloads = workloads_of(profile, path.stem());
  if (workloads.count == 0) {
    std::cerr << "No workload file is written, since no call can be tuned as it is.\n";
    return "";
  }
  for (const auto& [name, keys] : workloads.key_files) {
    write_output_file(arguments, path.parent_path() / name, keys);
  }
  write_output_file(arguments, path, workloads.text);
  std::cerr << fmt::format("Wrote {} workload(s). To tune them at these sizes: primtune --workloads {}\n",
                           workloads.count, shell_word(path));
  return path;
}

// A run may be costly to repeat, so one output that fails does not take the other with it.
std::vector<Error> write_profile(const Arguments& arguments, const Profile& profile, const KnownRows& rows) {
  std::vector<Error> errors;
  std::string saved;
  try {
    saved = save_workloads(arguments, profile);
  } catch (const Error& error) {
    errors.push_back(error);
  }
  const std::string text = arguments.json ? profile_json(profile, rows, saved) : profile_text(profile, rows);
  try {
    write_output_file(arguments, arguments.output, text);
  } catch (const Error& error) {
    errors.push_back(error);
    std::cout << text;
  }
  std::cout.flush();
  return errors;
}

ExitStatus run_record(const Arguments& arguments) {
  if (arguments.operands.empty()) {
    throw bad_input("name the program to record, as in `primtune record -- python train.py`");
  }
  check_outputs(arguments);
  const DeviceInfo gpu = gpu_at_hand(arguments);
  const KnownRows rows = rows_at_hand(arguments, gpu.arch);
  const Profile profile = record_program({arguments.operands, gpu, arguments.keep_keys, [](const std::string& reason) {
                                            std::cerr << "primtune: warning: " + reason + "\n";
                                          }});

  // The first of them gives the exit status.
  std::vector<Error> errors = profile.faults;
  if (profile.end.was_interrupted && !profile.end.failure().empty()) {
    errors.emplace(errors.begin(), ExitStatus::interrupted, "interrupted");
  } else if (!profile.end.failure().empty()) {
    errors.push_back(failure("{} {}", printable(arguments.operands.front()), profile.end.failure()));
  }
  // An earlier profile is not replaced by that of a run which failed before it used the GPU.
  if (profile.processes != 0 || errors.empty()) {
    std::ranges::copy(write_profile(arguments, profile, rows), std::back_inserter(errors));
    const std::string& program = arguments.operands.front();
    const fs::path file =
        program.find('/') == std::string::npos ? find_on_path(program).value_or("") : fs::path(program);
    std::cerr << own_row_notes(rows, {file}, profile.calls);
  }
  for (const Error& error : errors) {
    std::cerr << "primtune: " << error.what() << '\n';
  }
  return errors.empty() ? ExitStatus::done : errors.front().status();
}

} // namespace

Command record_command() {
  return {.name = "record",
          .summary = "run a program, and show the time and sizes of its calls and what the rows would save",
          .options = {"--output", "--json", "--save", "--keep-keys", "--db", "--results", "--device"},
          .operands_name = "PROGRAM",
          .operands_help = "the program and its arguments, after --",
          .run = run_record};
}

} // namespace primtune
