#include "record/recording.hpp"

#include "base/files/file_system.hpp"
#include "base/stop.hpp"
#include "record/process_report.hpp"

#include <ranges>

namespace primtune {
namespace {

// What all processes report of one kernel.
struct KernelSums {
  std::vector<injected::SizeTally> sizes;
  std::string keys;
};

void add_fault(Profile& profile, const Error& fault) {
  const auto says_the_same = [&](const Error& known) { return std::string_view(known.what()) == fault.what(); };
  if (std::ranges::none_of(profile.faults, says_the_same)) {
    profile.faults.push_back(fault);
  }
}

// The reply is empty unless a plan is asked for. Nothing that the program sends may end this process before it.
std::string reply_to(const std::string& text, const RecordSettings& settings, Profile& profile) {
  const std::size_t known_faults = profile.faults.size();
  try {
    const nlohmann::json question = nlohmann::json::parse(text);
    if (!question.contains("gives_up")) {
      return nlohmann::json(settings.gpu.arch.platform->recorder->plan(question.at("kernel").get<std::string>(),
                                                                       question.at("parameter_bytes")))
          .dump();
    }
    add_fault(profile, missing("a process cannot be recorded: {}",
                               printable(question.at("gives_up").get<std::string>().substr(0, 1000))));
  } catch (const nlohmann::json::exception&) {
    add_fault(profile, bad_input("a process sent a question that primtune's library would not have"));
  } catch (const Error& error) {
    add_fault(profile, error);
  }
  if (profile.faults.size() > known_faults) {
    settings.warn(profile.faults.back().what());
  }
  return "";
}

void add_totals(Profile& profile, const ProcessReport& report) {
  const injected::Totals& more = report.totals;
  ++profile.processes;
  profile.cut_short += report.is_final ? 0 : 1;
  profile.totals.kernel_nanoseconds += more.kernel_nanoseconds;
  profile.totals.transfer_nanoseconds += more.transfer_nanoseconds;
  profile.totals.launches += more.launches;
  profile.totals.reported_launches += more.reported_launches;
  profile.totals.untimed += more.untimed;
  // A few may be missing because other threads went on launching while the process exited.
  if (report.is_final && more.reported_launches + more.untimed < more.launches / 2) {
    add_fault(profile, missing("most launches of a process have no times, as when the program starts a profiler of its "
                               "own. Run it without that."));
  }
}

void add_report(const fs::path& file, bool keeps_keys, Profile& profile, std::map<std::string, KernelSums>& kernels) {
  constexpr std::uintmax_t largest_report_mib = 256;
  const ProcessReport report = parse_process_report(read_left_file(file, largest_report_mib));
  Strings keys(report.kernels.size());
  for (std::size_t i = 0; keeps_keys && i < keys.size(); ++i) {
    const fs::path sample = fs::path(file).replace_extension(fmt::format("{}.keys", i));
    keys[i] = fs::exists(sample) ? read_left_file(sample, 1) : "";
  }
  add_totals(profile, report);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    KernelSums& sums = kernels[report.kernels[i].name];
    std::ranges::copy(report.kernels[i].sizes, std::back_inserter(sums.sizes));
    sums.keys = keys[i].size() > sums.keys.size() ? keys[i] : sums.keys;
  }
}

RecordedCall recorded_call(const NamedCall& named, const std::map<std::string, KernelSums>& kernels) {
  RecordedCall call{named};
  std::map<std::pair<Took, int>, RecordedSize> sizes;
  for (const auto& [name, took] : named.kernels) {
    const KernelSums& sums = kernels.at(name);
    for (const injected::SizeTally& tally : sums.sizes) {
      sizes[{took, tally.is_counted ? injected::size_range(tally.least) : -1}].add(tally);
    }
    call.keys = sums.keys.size() > call.keys.size() ? sums.keys : call.keys;
  }
  for (auto& [key, size] : sizes) {
    size.took = key.first;
    if (size.is_counted) {
      (call.counts_segments ? size.segments : size.items) = size.total / static_cast<double>(size.calls);
    }
    if (call.counts_segments && size.lengths.samples != 0) {
      size.items = static_cast<double>(size.lengths.call_items) / static_cast<double>(size.lengths.samples);
    }
    call.sizes.push_back(size);
  }
  std::ranges::stable_sort(call.sizes, std::greater(), &RecordedSize::nanoseconds);
  return call;
}

void read_reports(const fs::path& directory, const RecordSettings& settings, Profile& profile) {
  std::map<std::string, KernelSums> kernels;
  std::ranges::for_each(settings.known_kernels, [&](const std::string& name) { kernels.try_emplace(name); });
  std::vector<fs::path> files = entries_of(directory);
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".json"; });
  std::ranges::sort(files);
  for (const fs::path& file : files) {
    try {
      add_report(file, settings.keeps_keys, profile, kernels);
    } catch (const Error& error) {
      add_fault(profile, bad_input("the report of process {} is damaged, and is left out: {}",
                                   printable(split(file.stem().string(), '-').front()), printable(error.what())));
    }
  }
  const auto names = std::views::keys(kernels);
  for (const NamedCall& named : settings.gpu.arch.platform->recorder->name_calls({names.begin(), names.end()})) {
    if (RecordedCall call = recorded_call(named, kernels); !call.sizes.empty()) {
      profile.calls.push_back(std::move(call));
    }
  }
  std::ranges::stable_sort(profile.calls, std::greater(), &RecordedCall::nanoseconds);
}

} // namespace

Environment recording_environment(const Platform& platform) {
  if (platform.recorder == nullptr) {
    throw missing("programs cannot be recorded on {}'s GPUs; name their calls in a workload file", platform.vendor);
  }
  return platform.recorder->environment();
}

Profile record_program(const RecordSettings& settings) {
  Environment environment = recording_environment(*settings.gpu.arch.platform);
  environment.insert(settings.environment.begin(), settings.environment.end());
  const RunDirectory directory;
  // The program may change its working directory.
  environment[injected::directory_variable] = fs::absolute(directory.path());
  environment[injected::keep_keys_variable] = settings.keeps_keys ? "1" : "0";
  Profile profile{settings.gpu};
  throw_if_stopping();
  profile.end = run_watched(settings.command, environment, directory.path(),
                            [&](const std::string& question) { return reply_to(question, settings, profile); });
  read_reports(directory.path(), settings, profile);
  return profile;
}

} // namespace primtune
