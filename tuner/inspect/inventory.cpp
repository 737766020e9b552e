#include "inspect/inventory.hpp"

#include "base/stop.hpp"
#include "db/samples.hpp"
#include "inspect/demangle.hpp"
#include "inspect/type_names.hpp"

#include <ranges>

namespace primtune {
namespace {

using Kind = SkipCause::Kind;

constexpr std::size_t most_unreadable_names = 32;
constexpr std::size_t most_demangled_bytes = 64 << 20;
constexpr std::size_t least_charged_bytes = 4 << 10; // which limits the number of names too
constexpr std::size_t most_causes = 4096;

std::string series_range(int oldest, int newest) {
  return series_name(oldest) + (newest == oldest ? "" : " to " + series_name(newest));
}

SkipCause unsupported_cccl(const std::string& kernel, const std::string& reason) {
  return {Kind::unreadable, kernel, reason,
          fmt::format("Build with CCCL {}, and inspect again.",
                      series_range(default_platform()->known_series.front(), default_platform()->known_series.back()))};
}

bool is_supported(const LibraryVersion& version) {
  return std::ranges::count(default_platform()->known_series, version.series()) != 0;
}

// These only set up or finish another kernel's work.
bool is_auxiliary(const std::string& kernel) {
  const auto has_helper = [&](const KernelSignature& each) { return std::ranges::count(each.helpers, kernel) != 0; };
  return kernel == "EmptyKernel" || kernel.ends_with("InitKernel") ||
         std::ranges::any_of(kernel_signatures(), has_helper);
}

SkipCause cause_of(const OtherCall& call) {
  if (call.remedy.empty()) {
    return {Kind::other_primitive, call.api, call.reason, "None: it keeps CUB's policy."};
  }
  return {Kind::out_of_reach, call.api, call.reason, call.remedy};
}

// Returns the series that the kernel may come from.
std::set<int> note_cccl(Sighting& sighting, const FoundCall& call, const std::optional<BuildStamp>& stamp,
                        const ObjectFile& object) {
  std::set<int> series;
  for (const LibraryVersion& version : stamp ? std::set{stamp->version} : object.stamped_versions) {
    if (stamp || call.series.contains(version.series())) {
      series.insert(version.series());
      sighting.cccl.insert(version.name());
    }
  }
  if (!series.empty()) {
    sighting.cccl_evidence.insert(stamp ? "the kernel's name" : "other names in the file");
    return series;
  }
  sighting.cccl.insert(series_range(*call.series.begin(), *call.series.rbegin()));
  sighting.cccl_evidence.insert("the kernel's parameters");
  return call.series;
}

const std::set<Arch>& architectures_of(const std::optional<BuildStamp>& stamp, const ObjectFile& object) {
  if (stamp && !stamp->architectures.empty()) {
    return stamp->architectures;
  }
  return object.stamped_architectures.empty() ? object.embedded_architectures : object.stamped_architectures;
}

SkipCause out_of_reach(const FoundCall& call) {
  const Obstacle all = call.all_obstacles();
  return {Kind::out_of_reach, call.signature->api, all.reason, all.remedy};
}

SkipCause through_thrust(const KernelSignature& signature) {
  return {Kind::out_of_reach, signature.thrust_algorithm, thrusts_own_kernel,
          signature.thrust_parameters.empty()
              ? fmt::format("Call {} in its place, and inspect again.", signature.api)
              : fmt::format("Build with {}, or call {} in its place.", opt_ins().front()->macro, signature.api)};
}

// Null unless it is one of Thrust's kernels that do an operation's job.
const KernelSignature* signature_for_agent(const std::string& mangled) {
  for (const KernelSignature& each : kernel_signatures()) {
    if (!each.thrust_agent.empty() && mangled.find(each.thrust_agent) != std::string::npos) {
      return &each;
    }
  }
  return nullptr;
}

std::uint64_t identity_of(const FoundCall& call, const std::set<int>& series, const std::set<Arch>& architectures) {
  return std::hash<std::string>()(fmt::format("{} {} {} {} {}", call.signature->prefix, call.is_barred,
                                              fmt::join(call.kernel_arguments, ","), fmt::join(series, ","),
                                              fmt::join(mapped(architectures, &Arch::name), ",")));
}

// Templates are named without their arguments, so that the calls of one share an entry.
SkipCause needs_source(const FoundCall& call) {
  Strings names;
  for (const CallArgument& argument : call.arguments) {
    const std::string name = abridged(split_template(argument.type).name);
    if (argument.name.empty() && std::ranges::count(names, name) == 0) {
      names.push_back(name);
    }
  }
  return {Kind::needs_source, call.signature->api,
          fmt::format("primtune needs the source of {}.", join(names, " and ")),
          "Copy what is under 'add' to the top level of this file, with your own headers and include paths. A type "
          "must be trivially copyable, and an operator stateless. cuda::std::plus<>, cuda::maximum<> and "
          "cuda::minimum<> need none of this."};
}

} // namespace

OtherCall untuned_call_of(const KernelScope& scope) {
  for (const KernelSignature& signature : kernel_signatures()) {
    for (const RelatedKernels& relatives : signature.relatives) {
      if (scope.name.starts_with(relatives.prefix)) {
        return relatives.call;
      }
    }
  }
  return {abridged(scope.family.empty() ? scope.name : scope.family), "primtune does not tune this operation."};
}

std::set<StockPolicy> Sighting::stock_anywhere() const {
  std::set<StockPolicy> all;
  for (const auto& [arch, answers] : stock) {
    all.insert(answers.begin(), answers.end());
  }
  return all;
}

void Inventory::add(const ObjectFile& object) {
  if (object.awaits_linking) {
    skipped_[{Kind::unreadable, "any", "The object was compiled for link-time optimisation, which hides its names.",
              "Inspect the program or the shared library that it is linked into."}]
        .files.insert(object.label);
  }
  const Witnesses witnesses = read_witnesses(object);
  for (const std::string& mangled : object.kernels) {
    throw_if_stopping();
    if (const auto scope = kernel_scope(mangled); scope && !scope->is_native && !is_auxiliary(scope->name)) {
      add_kernel({object, mangled, *scope}, witnesses);
    }
  }
}

Inventory::Witnesses Inventory::read_witnesses(const ObjectFile& object) {
  Witnesses witnesses;
  for (const std::string& mangled : object.kernels) {
    throw_if_stopping();
    const std::optional<KernelScope> scope = kernel_scope(mangled);
    if (!scope || (scope->stamp && !is_supported(scope->stamp->version))) {
      continue;
    }
    if (scope->is_native) {
      witnesses.native_kernels.add(demangle_within_limits({object, mangled, *scope}).value_or(""));
    }
    for (const KernelSignature& signature : kernel_signatures()) {
      if (scope->name == signature.helper_argument.kernel) {
        witnesses.helper_arguments.add(signature, demangle_within_limits({object, mangled, *scope}).value_or(""));
      }
    }
  }
  return witnesses;
}

void Inventory::add_kernel(const Kernel& kernel, const Witnesses& witnesses) {
  const KernelScope& scope = kernel.scope;
  const KernelSignature* thrusts = scope.is_thrusts ? signature_for_agent(kernel.mangled) : nullptr;
  if (scope.is_thrusts && (thrusts == nullptr || thrusts->thrust_parameters.empty())) {
    if (thrusts != nullptr) {
      skip(kernel, through_thrust(*thrusts));
    }
    return;
  }
  if (thrusts == nullptr && std::ranges::count(kernel_signatures(), scope.name, &KernelSignature::kernel) == 0) {
    skip(kernel, cause_of(untuned_call_of(scope)));
    return;
  }
  if (scope.stamp && !is_supported(scope.stamp->version)) {
    skip(kernel, unsupported_cccl(scope.name, fmt::format("It is from CCCL {}.", scope.stamp->version.name())));
    return;
  }
  const std::optional<std::string> demangled = demangle_within_limits(kernel);
  if (!demangled) {
    skip(kernel, {Kind::unreadable, scope.name, "Its name is malformed, too long or too deeply nested to read.",
                  "If the call passes plain arrays, add its workload by hand."});
    return;
  }
  for (const std::string& from_helper : witnesses.helper_arguments.of(scope.name, *demangled)) {
    if (const std::optional<FoundCall> call =
            thrusts == nullptr ? read_call(*demangled, from_helper) : read_thrusts_call(*thrusts, *demangled)) {
      add_call(kernel, *call, witnesses.native_kernels);
    } else {
      skip(kernel, unsupported_cccl(scope.name, "Its parameters are not those of a supported CCCL."));
    }
  }
}

std::optional<std::string> Inventory::demangle_within_limits(const Kernel& kernel) {
  auto text = kernel.mangled.size() <= longest_mangled_name ? demangle(kernel.mangled) : std::nullopt;
  if (!text && ++unreadable_names_ > most_unreadable_names) {
    throw bad_input("{} is damaged: over {} kernel names are malformed, too long or too deeply nested",
                    printable(kernel.object.label), most_unreadable_names);
  }
  demangled_bytes_ += std::max(text ? text->size() : 0, least_charged_bytes);
  if (demangled_bytes_ > most_demangled_bytes) {
    throw bad_input("{} takes the names to read past the limit of {} kernels or {} MiB; inspect fewer files at once",
                    printable(kernel.object.label), most_demangled_bytes / least_charged_bytes,
                    most_demangled_bytes >> 20);
  }
  return text;
}

Sighting& Inventory::sighting_of(const Kernel& kernel, const FoundCall& call) {
  Strings names{call.signature->prefix};
  Strings types;
  for (const CallArgument& argument : call.arguments) {
    names.push_back(argument.name);
    types.push_back(argument.type);
  }
  Strings key = types;
  std::ranges::copy(std::views::values(call.other_types), std::back_inserter(key));
  const bool is_tunable = !call.is_thrusts && call.obstacles.empty() && std::ranges::count(names, "") == 0;
  const auto cause = [&] {
    if (call.is_thrusts) {
      return through_thrust(*call.signature);
    }
    return call.obstacles.empty() ? needs_source(call) : out_of_reach(call);
  };
  Sighting& sighting = is_tunable ? workloads_[join(names, ".")] : skip(kernel, cause()).calls[key];
  // long and long long are one workload. The lesser spelling stands for both, whatever the order of the files.
  if (sighting.arguments.empty() || types < mapped(sighting.arguments, &CallArgument::type)) {
    sighting.arguments = call.arguments;
  }
  return sighting;
}

void Inventory::add_call(const Kernel& kernel, const FoundCall& call, const NativeKernels& native_kernels) {
  if (call.is_helper) {
    return;
  }
  if (call.other != nullptr) {
    skip(kernel, cause_of(*call.other));
    return;
  }
  Sighting& sighting = sighting_of(kernel, call);
  sighting.signature = call.signature;
  sighting.other_types = call.other_types;
  sighting.forms.insert(call.form);
  sighting.offset_bits.insert(call.offset_bits);
  sighting.files.insert(kernel.object.label);
  const std::set<int> series = note_cccl(sighting, call, kernel.scope.stamp, kernel.object);
  const std::set<Arch>& architectures = architectures_of(kernel.scope.stamp, kernel.object);
  for (const Arch arch : architectures) {
    sighting.stock[arch].insert(stock_policy(call, series, arch));
  }

  const std::uint64_t id = identity_of(call, series, architectures);
  sighting.calls.insert(id);
  CompiledCall& compiled = calls_.try_emplace(id, CompiledCall::of(call)).first->second;
  compiled.series = series;
  compiled.architectures = architectures;
  compiled.took_policy.insert(call.rows.begin(), call.rows.end());
  sighting.rows.insert(call.rows.begin(), call.rows.end());
  for (const Arch arch : call.is_barred ? std::set<Arch>() : native_kernels.architectures_of(call)) {
    compiled.took_native_kernel.insert(arch);
    sighting.rows.insert(arch);
  }
}

SkippedKernels& Inventory::skip(const Kernel& kernel, const SkipCause& cause) {
  SkippedKernels& group = skipped_[cause];
  if (skipped_.size() > most_causes) {
    throw bad_input("{} has over {} kinds of CUB kernel that cannot be tuned, which is the limit",
                    printable(kernel.object.label), most_causes);
  }
  group.names.insert(abridged(kernel.scope.name));
  group.instantiations.insert(std::hash<std::string>()(kernel.mangled));
  group.files.insert(kernel.object.label);
  return group;
}

} // namespace primtune
