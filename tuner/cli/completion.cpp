#include "base/embedded.hpp"
#include "cli/parse.hpp"

#include <iostream>

namespace primtune {
namespace {

ExitStatus run_completion(const Arguments& /*arguments*/) {
  Strings commands;
  std::string cases;
  for (const Command& command : all_commands()) {
    commands.push_back(command.name);
    cases += fmt::format("    {}) words='{} --help' ;;\n", command.name, join(option_names(command), " "));
  }
  cases += fmt::format("    *) words='{} --help --version' ;;\n", join(option_names(tune_command()), " "));
  Strings workloads;
  for (const Workload& workload : suites_workloads()) {
    workloads.push_back(workload.name());
  }
  std::cout << fill_template(
      embedded_files().at("tuner/cli/templates/completion.bash.in"),
      {{"CASES", cases}, {"COMMANDS", join(commands, " ")}, {"WORKLOADS", join(workloads, " ")}});
  return ExitStatus::done;
}

} // namespace

Command completion_command() {
  return {.name = "completion", .summary = "print the completion script for bash and zsh", .run = run_completion};
}

} // namespace primtune
