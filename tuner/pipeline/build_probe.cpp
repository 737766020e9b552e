#include "pipeline/build_probe.hpp"

#include "base/error.hpp"
#include "codegen/coverage.hpp"

#include <algorithm>

namespace primtune {
namespace {

// The version of CCCL whose rows the build would take, if it took any.
int rows_series(const BuildProbe& probe, const Choices& choices) {
  return nearest_series(coverage_of(choices).begin()->second, probe.cccl.series());
}

} // namespace

BuildProbe probe_build(Builder& builder, const ConsumerOptions& options) {
  const Build build = builder.probe(options);
  if (!build.succeeded()) {
    throw failure("nvcc cannot compile a CUB program with these flags:\n{}", first_lines(build.log, 20));
  }
  const std::string object = read_file(build.path);
  const Strings fields = split(object.substr(std::min(object.size(), object.find("primtune-probe;")), 400), ';');
  const auto version = fields.size() > 5 ? parse_integer(fields[1]) : std::nullopt;
  if (!version) {
    throw bad_input("with these flags nvcc does not make an object file; give only those that a compile takes");
  }
  return {LibraryVersion::from_cub_macro(static_cast<int>(*version)), split(fields[2], ','), fields[3] != "absent",
          fields[4] == "off", fields[4] == "any"};
}

bool names_include_directories(const Strings& nvcc_flags) {
  return std::ranges::any_of(nvcc_flags, [](const std::string& flag) {
    return flag.starts_with("-I") || flag.starts_with("--include-path") || flag.starts_with("-isystem") ||
           flag.starts_with("--system-include");
  });
}

ExpectedRows expected_rows(const BuildProbe& probe, const Choices& choices) {
  const int series = rows_series(probe, choices);
  ExpectedRows expected{rows_among(choices), {}};
  std::erase_if(expected.taken, [&](const auto& entry) { return entry.first.series != series; });
  for (const auto& [gap, lender] : find_gaps(choices)) {
    if (gap.series == series) {
      (probe.takes_any_cccl ? expected.taken : expected.unconfirmed).emplace(gap, choices.at(gap.on(lender)));
    }
  }
  return expected;
}

std::string unconfirmed_problem(const BuildProbe& probe, std::string_view rows) {
  return fmt::format("the build has CCCL {}, on which {} were not confirmed: run "
                     "`primtune --confirm-only --cccl DIR`, or add -DPRIMTUNE_ANY_CCCL",
                     probe.cccl.name(), rows);
}

std::string build_problem(const BuildProbe& probe, const Choices& choices, const fs::path& header_directory) {
  const Arch arch = choices.begin()->first.arch;
  const int series = probe.cccl.series();
  Strings problems;
  if (!probe.reaches_adapters) {
    problems.push_back(
        fmt::format("CUB's own headers are found before primtune's: -I {} must be there, and come before "
                    "any include directory that holds CCCL",
                    header_directory.string()));
  }
  if (std::ranges::none_of(probe.architectures, [&](const std::string& listed) {
        return parse_integer(trim(listed)) == arch.macro_value();
      })) {
    Strings targets;
    for (const std::string& listed : probe.architectures) {
      targets.push_back(Arch{static_cast<int>(parse_integer(trim(listed)).value_or(0) / 10)}.name());
    }
    problems.push_back(fmt::format("the build is for {}, and the rows are for {}: add -arch={}", join(targets, " and "),
                                   arch.name(), arch.name()));
  }
  if (probe.is_disabled) {
    problems.emplace_back("PRIMTUNE_DISABLE is defined");
  }
  if (series < oldest_cccl || series > newest_cccl) {
    problems.push_back(fmt::format("the build has CCCL {}, which this primtune does not know", probe.cccl.name()));
  } else if (rows_series(probe, choices) != series && !probe.takes_any_cccl) {
    problems.push_back(unconfirmed_problem(probe, "the rows"));
  }
  return join(problems, "; ");
}

} // namespace primtune
