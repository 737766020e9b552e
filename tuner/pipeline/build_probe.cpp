#include "pipeline/build_probe.hpp"

#include "base/error.hpp"
#include "codegen/coverage.hpp"
#include "codegen/tunings.hpp"
#include "jit/code_object.hpp"
#include "jit/toolkit.hpp"

#include <algorithm>

namespace primtune {
namespace {

// The version of CCCL whose rows the build would take, if it took any.
int rows_series(const BuildProbe& probe, const Choices& choices) {
  return nearest_series(coverage_of(choices).begin()->second, probe.library.series());
}

// nvcc gives __CUDA_ARCH_LIST__, and hipcc a code object for each target.
Strings targets_of(const std::string& listed, const std::string& object) {
  Strings targets;
  for (const KernelMetadata& kernel : read_code_objects(object)) {
    if (std::ranges::count(targets, kernel.target) == 0) {
      targets.push_back(kernel.target);
    }
  }
  for (const std::string& value : listed.empty() ? Strings{} : split(listed, ',')) {
    targets.push_back(Arch{static_cast<int>(parse_integer(trim(value)).value_or(0) / 10)}.name());
  }
  return targets;
}

} // namespace

BuildProbe probe_build(Builder& builder, const ConsumerOptions& options) {
  const Build build = builder.probe(options);
  if (!build.succeeded()) {
    throw failure("{} cannot compile a {} program with these flags:\n{}", builder.toolchain().driver_name,
                  builder.arch().library_name(), first_lines(build.log, 20));
  }
  const std::string object = read_file(build.path);
  const Strings fields = split(object.substr(std::min(object.size(), object.find("primtune-probe;")), 400), ';');
  if (fields.size() <= 5) {
    throw bad_input("with these flags {} does not make an object file; give only those that a compile takes",
                    builder.toolchain().driver_name);
  }
  const auto cub_version = parse_integer(fields[1]);
  return {cub_version ? LibraryVersion::from_cub_macro(static_cast<int>(*cub_version))
                      : parse_library_version(fields[1]),
          targets_of(fields[2], object),
          fields[3] != "absent",
          fields[4] == "off",
          fields[4] == "any" && builder.arch().vendor == Vendor::nvidia,
          fields[3].ends_with(native_digest_suffix)};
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
  const auto would_fault = [&](const Slot& lender) {
    return lender.series != probe.library.series() && choices.at(lender).faults_on(probe.library.series());
  };
  std::erase_if(expected.taken,
                [&](const auto& entry) { return entry.first.series != series || would_fault(entry.first); });
  for (const auto& [gap, lender] : find_gaps(choices)) {
    const bool is_lent = !choices.at(gap.on(lender)).faults_on(series) && !would_fault(gap.on(lender));
    if (gap.series == series && (is_lent || !probe.takes_any_cccl)) {
      (probe.takes_any_cccl ? expected.taken : expected.unconfirmed).emplace(gap, choices.at(gap.on(lender)));
    }
  }
  // A build sees the size classes only with its flag, and then they hide the plain rows.
  std::set<Slot> hidden;
  for (const auto& [slot, row] : expected.taken) {
    if (probe.is_native && row.workload.is_native()) {
      hidden.insert(slot.plain());
    }
  }
  for (Choices* rows : {&expected.taken, &expected.unconfirmed}) {
    std::erase_if(*rows, [&](const auto& row) {
      return hidden.contains(row.first) || (!probe.is_native && row.second.workload.is_native());
    });
  }
  return expected;
}

std::string unconfirmed_problem(const BuildProbe& probe, Arch arch, std::string_view rows) {
  return fmt::format("the build has {} {}, on which {} were not confirmed: run `primtune --confirm-only --{} DIR`{}",
                     arch.library_name(), probe.library.name(), rows, lower(arch.library_name()),
                     arch.vendor == Vendor::nvidia ? ", or add -DPRIMTUNE_ANY_CCCL" : "");
}

std::string build_problem(const BuildProbe& probe, const Choices& choices, const fs::path& header_directory) {
  const Arch arch = choices.begin()->first.arch;
  const bool is_amd = arch.vendor == Vendor::amd;
  const int series = probe.library.series();
  Strings problems;
  if (!probe.reaches_adapters) {
    problems.push_back(fmt::format("{}'s own headers are found before primtune's: -I {} must be there, and come before "
                                   "any include directory that holds {}",
                                   is_amd ? "rocPRIM" : "CUB", header_directory.string(), arch.library_name()));
  }
  if (std::ranges::count(probe.architectures, arch.name()) == 0) {
    problems.push_back(fmt::format("the build is for {}, and the rows are for {}: add {}={}",
                                   join(probe.architectures, " and "), arch.name(), is_amd ? "--offload-arch" : "-arch",
                                   arch.name()));
  }
  if (probe.is_disabled) {
    problems.emplace_back("PRIMTUNE_DISABLE is defined");
  }
  if (!is_amd && (series < oldest_cccl || series > newest_cccl)) {
    problems.push_back(fmt::format("the build has CCCL {}, which {}", probe.library.name(),
                                   series < oldest_cccl ? "is too old: the headers need " + series_name(oldest_cccl)
                                                        : "this primtune does not know"));
  } else if (rows_series(probe, choices) != series && !probe.takes_any_cccl) {
    problems.push_back(unconfirmed_problem(probe, arch, "the rows"));
  }
  return join(problems, "; ");
}

} // namespace primtune
