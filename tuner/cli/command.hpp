#pragma once

#include "compile/builder.hpp"
#include "workloads/task.hpp"

namespace primtune {

// Everything that any command takes, as it was typed.
struct Arguments {
  std::string arch;
  std::string db;
  Strings results;
  std::string out;
  std::string workloads;
  Strings only;
  Strings set;
  std::map<const Platform*, std::string> libraries;
  std::string library_version;
  std::string card;
  std::string cache;
  std::string search = "adaptive";
  bool confirm_only = false;
  std::map<const OptIn*, bool> opted;
  std::string budget;
  std::string device;
  std::string shard;
  std::uint64_t seed = 0;
  std::string max_regression = "3%";
  int jobs = 0;
  int time_limit = 30;
  int limit = 16;
  bool json = false;
  bool check = false;
  bool prune = false;
  bool compact = false;
  bool latest = false;
  bool no_gpu = false;
  bool dry_run = false;
  bool summary = false;
  bool summaries = false;
  bool full = false;
  bool keep_keys = false;
  std::string save;
  std::string build;
  int runs = 6;
  std::string changes;
  std::string output;
  Strings operands;

  [[nodiscard]] fs::path database() const { return db.empty() ? "primtune.db" : db; }
  [[nodiscard]] std::string header_directory() const { return out.empty() ? "generated" : out; }
  // The files named by --results, or else the database.
  [[nodiscard]] std::vector<fs::path> results_files() const;
  // For `--arch native` it asks the GPU, once.
  [[nodiscard]] std::optional<Arch> chosen_arch() const;
  // None for `--arch native`, for a command that goes on to ask the GPU itself.
  [[nodiscard]] std::optional<Arch> named_arch() const;
  [[nodiscard]] double regression_limit() const;
  [[nodiscard]] std::optional<Seconds> time_budget() const;
  [[nodiscard]] std::optional<fs::path> library(const Platform* platform) const;
  // The opt-ins whose flags were given.
  [[nodiscard]] std::vector<const OptIn*> chosen_opt_ins() const;
  [[nodiscard]] BuildSettings build_settings(Arch target) const;
  // On a platform with several that takes finding its library. With no architecture it is the default one.
  [[nodiscard]] Family family(std::optional<Arch> of) const;
  // Those of --workloads, or the standard ones.
  [[nodiscard]] std::vector<Workload> suite(Family of) const;
  // For the commands that read results: those that the patterns select, among --workloads or else among `recorded`.
  [[nodiscard]] std::vector<Workload> shown(const Strings& patterns, const std::set<std::string>& recorded) const;
  // The workloads selected, with their narrowed spaces.
  [[nodiscard]] std::vector<Task> tasks(Family of) const;
  // It adds each again for every opt-in that was chosen.
  void add_opt_ins(std::vector<Task>& to) const;

  mutable std::optional<Arch> gpus_arch; // what `--arch native` was found to mean
};

// Among a command's options, these stand for each platform's and each opt-in's own.
inline constexpr const char* library_options = "LIBRARY";
inline constexpr const char* opt_in_options = "OPT_IN";
inline constexpr const char* version_option = "VERSION";

struct Command {
  std::string name;
  std::string summary;
  Strings options;
  std::string operands_name; // empty if it takes none
  std::string operands_help;
  ExitStatus (*run)(const Arguments& arguments) = nullptr;
};

Command tune_command();
Command list_command();
Command compile_command();
Command generate_command();
Command verify_command();
Command flags_command();
Command show_command();
Command report_command();
Command export_command();
Command import_command();
Command inspect_command();
Command record_command();
Command optimize_command();
Command doctor_command();
Command completion_command();

const std::vector<Command>& all_commands();

// This program again, as a worker.
inline constexpr std::string_view compile_worker = "--compile-worker";
inline constexpr std::string_view measure_worker = "--measure-worker";
Strings worker_command(std::string_view role);
// For a GPU of the architecture's platform, or of any.
Strings measure_command(std::optional<Arch> arch, int ordinal);

// Whether results do not hold enough to measure it again. If so, it says what to run to `verb` it.
bool is_left_for_its_file(const Workload& workload, std::string_view verb);

// The width of the terminal on standard error, or 0 if it is not one.
int terminal_columns();

} // namespace primtune
