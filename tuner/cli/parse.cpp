#include "cli/parse.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <iostream>
#include <variant>

namespace primtune {
namespace {

struct Option {
  std::string name;
  std::variant<std::string*, Strings*, bool*, int*, std::uint64_t*> target;
  std::string value_name;
  std::string help;
  std::string group; // by which commands list it, if not by its name
};

std::vector<Option> all_options(Arguments& into) {
  std::vector<Option> options{
      {"--arch", &into.arch, "ARCH", "GPU architecture, such as sm_90 or gfx90a, or native for this GPU's"},
      {"--db", &into.db, "FILE", "results database (primtune.db)"},
      {"--results", &into.results, "FILE", "read this export or database in place of --db; repeatable"},
      {"--out", &into.out, "DIR", "directory of the headers (generated; for flags, the shipped ones)"},
      {"--workloads", &into.workloads, "FILE",
       "a workload file, extended, common, classes or pytorch, in place of the standard workloads"},
      {"--only", &into.only, "GLOB", "these workloads only: a glob, or any well-formed name; repeatable"},
      {"--set", &into.set, "AXIS=VALUES", "narrow an axis, as in items=7..24 or load=direct,vectorize; repeatable"},
      {"--cccl-version", &into.library_version, "X.Y", "only what was decided on this version of CCCL", version_option},
      {"--card", &into.card, "NAME", "only this model's own best; a part of its name will do, as in H200"},
      {"--cache", &into.cache, "DIR", "directory of compiled variants (~/.cache/primtune)"},
      {"--search", &into.search, "KIND", "adaptive (the default) or grid"},
      {"--confirm-only", &into.confirm_only, "", "do not search: confirm the database's rows on this CCCL and card"},
      {"--budget", &into.budget, "TIME", "search for this long in all, as in 90s, 5m or 1d, and not for three rounds"},
      {"--device", &into.device, "LIST", "GPU, counted from 0 among the visible ones (0); tune also takes 0,1 or all"},
      {"--shard", &into.shard, "I/N", "tune only part I, from 1 to N, of the workloads"},
      {"--seed", &into.seed, "N", "seed of the search (0)"},
      {"--max-regression", &into.max_regression, "SHARE", "how much slower a cell may be, beyond 1 microsecond (3%)"},
      {"--jobs", &into.jobs, "N", "compiler processes (as many as cores and memory allow)"},
      {"--time-limit", &into.time_limit, "SECONDS", "when a variant on the GPU counts as hung (30)"},
      {"--limit", &into.limit, "N", "variants for each workload, the most promising first (16)"},
      {"--json", &into.json, "", "print JSON"},
      {"--summary", &into.summary, "", "say only how many workloads gain, by how much, and which gain most"},
      {"--full", &into.full, "", "plot every card and version, however large the page gets"},
      {"--check", &into.check, "", "write no headers; print what would change, and fail if anything would"},
      {"--prune", &into.prune, "", "drop rows that the headers have and the results know nothing about"},
      {"--changes", &into.changes, "FILE", "write the rows that change as a Markdown table"},
      {"--compact", &into.compact, "", "leave out the raw samples of trials"},
      {"--latest", &into.latest, "", "leave out decisions that were replaced, and the trials behind them"},
      {"--summaries", &into.summaries, "",
       "write small results to ship: an index, and a folder of that name beside it"},
      {"--no-gpu", &into.no_gpu, "", "check selection only, even if there is a GPU"},
      {"--dry-run", &into.dry_run, "", "check the options and the files that they name, with no GPU, and stop"},
      {"--save", &into.save, "FILE", "write the workloads here (recorded.json, or the next free name)"},
      {"--keep-keys", &into.keep_keys, "", "save a sample of the program's real keys beside the workloads"},
      {"--build", &into.build, "COMMAND", "builds the program with the headers; a shell runs it, up to four times"},
      {"--runs", &into.runs, "N", "runs of the program with the winners, and as many without, to confirm them (6)"},
      {"--output", &into.output, "FILE", "write here and not to standard output"},
  };
  for (const Platform* platform : platforms()) {
    options.push_back({"--" + lower(platform->library), &into.libraries[platform], "DIR",
                       fmt::format("use this {} in place of the installed one", platform->library), library_options});
  }
  for (const OptIn* opt_in : opt_ins()) {
    options.push_back(
        {"--" + opt_in->name, &into.opted[opt_in], "",
         fmt::format("also the {} kernels and size classes, for builds with -D{}", opt_in->name, opt_in->macro),
         opt_in_options});
  }
  return options;
}

std::vector<Option> options_of(const Command& command, Arguments& into) {
  const std::vector<Option> all = all_options(into);
  std::vector<Option> own;
  for (const std::string& listed : command.options) {
    std::ranges::copy_if(all, std::back_inserter(own),
                         [&](const Option& option) { return option.name == listed || option.group == listed; });
  }
  return own;
}

void declare(CLI::App& app, const Option& option) {
  const std::string names = option.name == "--output" ? "-o,--output" : option.name;
  std::visit(
      [&]<class Value>(Value* target) {
        if constexpr (std::is_same_v<Value, bool>) {
          app.add_flag(names, *target, option.help);
        } else {
          CLI::Option* added = app.add_option(names, *target, option.help)->type_name(option.value_name);
          added->allow_extra_args(false);
          if constexpr (std::is_integral_v<Value>) {
            added->check([](const std::string& text) {
              const int least = std::is_signed_v<Value> ? 1 : 0;
              const bool is_valid = parse_integer(text).value_or(-1) >= least && (text == "0" || text[0] != '0');
              return is_valid ? std::string()
                              : fmt::format("'{}' is not a whole number from {} up", printable(text), least);
            });
          } else {
            added->check([](const std::string& text) { return text.empty() ? "the value is empty" : ""; });
          }
        }
      },
      option.target);
}

std::string overview() {
  std::string text =
      "primtune tunes CUB's and rocPRIM's kernels for your GPU, and writes headers that make them use the result.\n\n"
      "Usage: primtune [COMMAND] [OPTIONS]\n\nCommands:\n";
  for (const Command& command : all_commands()) {
    text += fmt::format("  {:<12}{}\n", command.name, command.summary);
  }
  return text + "\nThe default command is tune. `primtune COMMAND --help` lists a command's options.\n";
}

const Command& find_command(const std::string& name) {
  const auto found = std::ranges::find(all_commands(), name, &Command::name);
  if (found == all_commands().end()) {
    const Strings names = mapped(all_commands(), &Command::name);
    throw bad_input("unknown command '{}'{} `primtune --help` lists them.", printable(name), did_you_mean(name, names));
  }
  return *found;
}

void reject_unknown_options(const Command& command, const Strings& words) {
  Strings known = option_names(command);
  known.emplace_back("--help");
  for (const std::string& word : words) {
    const std::string name = word.substr(0, word.find('='));
    if (word == "--") {
      return;
    }
    const bool is_short =
        word == "-h" || (word.starts_with("-o") && std::ranges::count(command.options, "--output") != 0);
    const bool is_option = word.size() > 1 && word[0] == '-' && std::isdigit(static_cast<unsigned char>(word[1])) == 0;
    if (is_option && !is_short && std::ranges::count(known, name) == 0) {
      static const std::map<std::string, std::string> hints{{"COMPILER_FLAGS", " Flags for the compiler go after --."},
                                                            {"PROGRAM", " The program and its arguments go after --."}};
      throw bad_input("unknown option '{}' for `primtune {}`{}{}", printable(name), command.name,
                      did_you_mean(name, known),
                      hints.contains(command.operands_name) ? hints.at(command.operands_name) : "");
    }
  }
}

} // namespace

Strings option_names(const Command& command) {
  Arguments unused;
  return mapped(options_of(command, unused), &Option::name);
}

Invocation parse_command_line(Strings words) {
  const std::string first = words.empty() ? "" : words.front();
  if (first == "--help" || first == "-h" || first == "help" || first == "--version") {
    std::cout << (first == "--version" ? "primtune " PRIMTUNE_VERSION "\n" : overview());
    return {};
  }
  const bool is_named = !words.empty() && !first.starts_with('-');
  Invocation invocation{&find_command(is_named ? first : "tune"), {}};
  const Command& command = *invocation.command;
  words.erase(words.begin(), words.begin() + (is_named ? 1 : 0));
  reject_unknown_options(command, words);
  // The parser would split a word such as [a,b], and a program's arguments must reach it as they are.
  Strings verbatim;
  if (const auto mark = std::ranges::find(words, "--"); command.operands_name == "PROGRAM" && mark != words.end()) {
    verbatim.assign(mark + 1, words.end());
    words.erase(mark, words.end());
  }

  CLI::App app(command.summary, "primtune " + command.name);
  for (const Option& option : options_of(command, invocation.arguments)) {
    declare(app, option);
  }
  if (!command.operands_name.empty()) {
    app.add_option(command.operands_name, invocation.arguments.operands, command.operands_help)->type_name("");
  }
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    std::cout << app.help();
    return {};
  } catch (const CLI::ParseError& error) {
    const bool has_stray_file = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr &&
                                std::ranges::count(command.options, "--results") != 0;
    throw bad_input("{}; {}see `primtune {} --help`", error.what(),
                    has_stray_file ? "name results with --results FILE, or " : "", command.name);
  }
  if (command.operands_name == "PROGRAM") {
    if (!invocation.arguments.operands.empty()) {
      throw bad_input("the program and its arguments go after --, as in `primtune {} -- ./app input`", command.name);
    }
    invocation.arguments.operands = verbatim;
  }
  return invocation;
}

} // namespace primtune
