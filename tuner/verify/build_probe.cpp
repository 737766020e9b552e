#include "verify/build_probe.hpp"

#include "select/coverage.hpp"

namespace primtune {
namespace {

// The version of the library whose rows the build would take, if it took any.
int rows_series(const BuildProbe& probe, const Choices& choices) {
  return nearest_series(coverage_of(choices).begin()->second, probe.library.series());
}

} // namespace

BuildProbe probe_build(Builder& builder, const ConsumerOptions& options) {
  const Build build = builder.probe(options);
  if (!build.succeeded()) {
    throw failure("{} cannot compile a {} program with these flags:\n{}", builder.platform().driver,
                  builder.arch().library_name(), first_lines(build.log, 20));
  }
  const std::string object = read_file(build.path);
  const Strings fields = split(object.substr(std::min(object.size(), object.find("primtune-probe;")), 400), ';');
  if (fields.size() <= 5) {
    throw bad_input("with these flags {} does not make an object file; give only those that a compile takes",
                    builder.platform().driver);
  }
  const auto packed = parse_integer(fields[1]);
  BuildProbe probe{packed ? LibraryVersion::from_number(static_cast<int>(*packed)) : parse_library_version(fields[1]),
                   builder.platform().compilers->probed_targets(fields[2], object), fields[3] != "absent",
                   fields[4] == "off", fields[4] == "any" && !builder.platform().borrowing_macro.empty()};
  // The headers end their digest with the name of the opt-in that they see.
  for (const OptIn* opt_in : opt_ins()) {
    probe.opt_in = fields[3].ends_with("_" + opt_in->name) ? opt_in : probe.opt_in;
  }
  probe.is_repeatable = fields[3].find("_repeatable") != std::string::npos;
  return probe;
}

Strings include_directories(const Strings& flags) {
  Strings directories;
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    for (const std::string_view option : {"-I", "--include-path", "-isystem", "--system-include"}) {
      if (flag->starts_with(option)) {
        const std::string attached = flag->substr(option.size());
        const std::string list = attached.empty() && flag + 1 != flags.end() ? *(flag + 1) : attached;
        std::ranges::copy(split(list.substr(list.starts_with('=') ? 1 : 0), ','), std::back_inserter(directories));
      }
    }
  }
  return directories;
}

ExpectedRows expected_rows(const BuildProbe& probe, const Choices& choices) {
  const int series = rows_series(probe, choices);
  ExpectedRows expected{rows_among(choices), {}};
  const auto would_fault = [&](const RowKey& lender) {
    return lender.series != probe.library.series() && choices.at(lender).row.known_fault(probe.library.series());
  };
  std::erase_if(expected.taken,
                [&](const auto& entry) { return entry.first.series != series || would_fault(entry.first); });
  for (const auto& [gap, lender] : find_gaps(choices)) {
    const bool is_lent = !choices.at(gap.on(lender)).row.known_fault(series) && !would_fault(gap.on(lender));
    if (gap.series == series && (is_lent || !probe.borrows_rows)) {
      (probe.borrows_rows ? expected.taken : expected.unconfirmed).emplace(gap, choices.at(gap.on(lender)));
    }
  }
  // A build sees the size classes only with its flag, and then they hide the plain rows.
  std::set<RowKey> hidden;
  for (const auto& [key, choice] : expected.taken) {
    if (probe.opt_in != nullptr && choice.call.workload.opt_in == probe.opt_in) {
      hidden.insert(RowKey::of(key.arch, key.series, choice.call.plain()));
    }
  }
  for (Choices* rows : {&expected.taken, &expected.unconfirmed}) {
    for (auto& [key, choice] : *rows) {
      choice.row = probe.binds(choice.call.workload) ? choice.row.repeating() : choice.row;
    }
    std::erase_if(*rows, [&](const auto& row) {
      const OptIn* opt_in = row.second.call.workload.opt_in;
      return row.second.row.empty() || hidden.contains(row.first) || (opt_in != nullptr && opt_in != probe.opt_in);
    });
  }
  return expected;
}

std::string unconfirmed_problem(const BuildProbe& probe, Arch arch, std::string_view rows) {
  return fmt::format("the build has {} {}, on which {} were not confirmed: run `primtune --confirm-only --{} DIR`{}",
                     arch.library_name(), probe.library.name(), rows, lower(arch.library_name()),
                     arch.platform->borrowing_macro.empty() ? "" : ", or add -D" + arch.platform->borrowing_macro);
}

std::string build_problem(const BuildProbe& probe, const Choices& choices, const fs::path& header_directory) {
  const Arch arch = choices.begin()->first.arch;
  const std::vector<int>& known = arch.platform->known_series;
  const int series = probe.library.series();
  Strings problems;
  if (!probe.reaches_adapters) {
    problems.push_back(fmt::format("{}'s own headers are found before primtune's: -I {} must be there, and come before "
                                   "any include directory that holds {}",
                                   arch.library_name(), header_directory.string(), arch.library_name()));
  }
  if (std::ranges::count(probe.architectures, arch.name()) == 0) {
    problems.push_back(fmt::format("the build is for {}, and the rows are for {}: add {}{}",
                                   join(probe.architectures, " and "), arch.name(), arch.platform->arch_flag,
                                   arch.name()));
  }
  if (probe.is_disabled) {
    problems.emplace_back("PRIMTUNE_DISABLE is defined");
  }
  if (!known.empty() && std::ranges::count(known, series) == 0) {
    problems.push_back(fmt::format("the build has {} {}, which {}", arch.library_name(), probe.library.name(),
                                   series < known.front() ? "is too old: the headers need " + series_name(known.front())
                                                          : "this primtune does not know"));
  } else if (rows_series(probe, choices) != series && !probe.borrows_rows) {
    problems.push_back(unconfirmed_problem(probe, arch, "the rows"));
  }
  return join(problems, "; ");
}

} // namespace primtune
