// From the kernels that a program launched to its calls. One call may have several, for its sizes or its passes.
#include "inspect/inventory.hpp"
#include "inspect/rows/known_types.hpp"
#include "model/workload_names.hpp"
#include "platforms/cuda/recording/kernel_rules.hpp"
#include "platforms/cuda/recording/launched_kernel.hpp"
#include "platforms/cuda/recording/recorder.hpp"

namespace primtune {
namespace {

// For a column of a table: "f32", "lambda", or a name without its namespaces and its arguments.
std::string brief_type(const std::string& type) {
  if (const std::optional<std::string> name = element_name(contiguous_element(type).value_or(type))) {
    return *name;
  }
  const std::string name = split_template(contiguous_element(type).value_or(type)).name;
  const bool is_lambda = why_unnameable(type) == "a lambda" && !name.ends_with("iterator");
  return is_lambda ? "lambda" : name.substr(name.rfind(':') + 1, 32);
}

// The first of the kernel's types that is a number, or an array of them. The one before all others is its policy.
std::string first_element(const LaunchedKernel& kernel) {
  const bool has_arrays = std::ranges::any_of(kernel.arguments, [](const auto& type) { return type.ends_with('*'); });
  for (const std::string& argument : kernel.arguments) {
    const std::optional<std::string> element = known_value_type(argument);
    if (element && known_size(*element)) {
      return "of " + brief_type(*element);
    }
    // A sort's kernels name their keys' type. Elsewhere a bare number is that of the count.
    if (!has_arrays && kernel.name.find("Sort") != std::string::npos && known_size(argument) && argument != "bool") {
      return "of " + brief_type(argument);
    }
  }
  return "";
}

NamedCall untuned_call(const LaunchedKernel& kernel) {
  const KernelRule* rule = any_rule_for(kernel.name);
  OtherCall other = untuned_call_of(kernel.scope);
  if (kernel.call && kernel.call->other != nullptr) {
    other = *kernel.call->other;
  } else if (rule != nullptr && !rule->api.empty()) {
    other.api = rule->api;
  } else if (const auto tuned = std::ranges::find(kernel_signatures(), kernel.name, &KernelSignature::kernel);
             tuned != kernel_signatures().end()) {
    other = {tuned->api, "Its kernel is not that of a supported CCCL."};
  } else if (kernel.scope.is_thrusts) {
    other.api = "thrust's " + abridged(kernel.name);
  }
  return {.api = other.api,
          .types = first_element(kernel),
          .counts_segments = rule != nullptr && rule->offsets != KernelRule::none,
          .obstacle = {other.reason, other.remedy}};
}

std::optional<Workload> workload_named(const FoundCall& call, const Strings& arguments) {
  try {
    return parse_workload(call.signature->prefix + "." + join(arguments, "."));
  } catch (const Error&) {
    return std::nullopt;
  }
}

// That of a workload whose types are as wide, since a program's own types and operators move as many bytes.
std::optional<Layout> layout_of(const FoundCall& call) {
  const auto is_about_an_iterator = [](const Obstacle& each) {
    return each.reason.starts_with("The iterator of the ");
  };
  const auto stand_in = [](const CallArgument& argument) {
    if (!argument.name.empty()) {
      return argument.name;
    }
    return argument.is_operator ? "sum" : fmt::format("i{}", 8 * known_size(argument.type).value_or(0));
  };
  const std::optional<Workload> workload = workload_named(call, mapped(call.arguments, stand_in));
  if (!workload || !call.other_types.empty() || std::ranges::any_of(call.obstacles, is_about_an_iterator)) {
    return std::nullopt;
  }
  return workload->layout();
}

NamedCall tuned_call(const LaunchedKernel& kernel, const FoundCall& call) {
  const KernelRule* rule = any_rule_for(kernel.name);
  CompiledCall compiled = CompiledCall::of(call);
  compiled.series = kernel.scope.stamp ? std::set{kernel.scope.stamp->version.series()} : call.series;
  const auto word_for = [](const CallArgument& each) { return each.name.empty() ? brief_type(each.type) : each.name; };
  NamedCall named{.api = call.is_thrusts ? call.signature->thrust_algorithm : call.signature->api,
                  .types = "of " + join(mapped(call.arguments, word_for), ", "),
                  .counts_segments = rule != nullptr && rule->offsets != KernelRule::none,
                  .compiled = compiled,
                  .forms = {call.form},
                  .obstacle = compiled.obstacle,
                  .layout = layout_of(call)};
  // Such a native kernel serves both widths of the count, so the program may have passed either.
  if (kernel.scope.is_native && call.offset_bits == 0) {
    const std::string stem = call.form.substr(0, call.form.rfind("offset"));
    named.forms = {stem + "offset32", stem + "offset64"};
  }
  if (!named.obstacle.reason.empty()) {
    return named;
  }
  if (compiled.is_built_in && workload_named(call, compiled.arguments)) {
    named.workload = call.signature->prefix + "." + join(compiled.arguments, ".");
  } else {
    named.obstacle = {"primtune needs the source of its types or its operator.",
                      "`primtune inspect` gives the entry to add to a workload file; give that these sizes."};
  }
  return named;
}

// The same for a call's stock kernel, its rows' and those of its other passes.
std::string identity_of(const LaunchedKernel& kernel, const FoundCall& call) {
  if (kernel.scope.is_native) {
    return kernel.arguments.at(2);
  }
  Strings types = call.kernel_arguments;
  const std::vector<KernelParameter> parameters = call.signature->parameters_in(*call.series.begin());
  for (std::size_t i = 0; !call.is_thrusts && i < std::min(types.size(), parameters.size()); ++i) {
    types[i] = parameters[i].role == KernelParameter::Role::helper_flag ? "" : types[i];
  }
  return fmt::format("{} {} {}", call.signature->prefix, kernel.scope.stamp ? kernel.scope.stamp->version.series() : 0,
                     fmt::join(types, ","));
}

class CallNamer {
public:
  // All others come before the native kernels.
  void add(const std::string& symbol, const LaunchedKernel& kernel) {
    if (!kernel.call || kernel.call->other != nullptr) {
      calls_.emplace(symbol, untuned_call(kernel)).first->second.kernels[symbol] = Took::stock;
      return;
    }
    const FoundCall& call = *kernel.call;
    const std::string identity = kernel.scope.is_native ? call_served_by(kernel, call) : identity_of(kernel, call);
    if (!calls_.contains(identity)) {
      calls_.emplace(identity, tuned_call(kernel, call));
      if (!kernel.scope.is_native) {
        library_calls_.emplace(identity, call);
      }
    }
    const Took from_library = call.rows.empty() ? Took::stock : Took::policy;
    calls_.at(identity).kernels[symbol] = kernel.scope.is_native ? Took::own_kernel : from_library;
  }

  [[nodiscard]] std::vector<NamedCall> calls() const {
    return mapped(calls_, [](const auto& each) {
      NamedCall call = each.second;
      call.identity = each.first;
      return call;
    });
  }

private:
  // A row may give some sizes to CUB's kernel, and others to a native one.
  [[nodiscard]] std::string call_served_by(const LaunchedKernel& kernel, const FoundCall& own) const {
    NativeKernels only_this;
    only_this.add(kernel.demangled);
    for (const auto& [identity, call] : library_calls_) {
      if (!call.is_barred && !only_this.architectures_of(call).empty()) {
        return identity;
      }
    }
    return identity_of(kernel, own);
  }

  std::map<std::string, NamedCall> calls_;
  std::map<std::string, FoundCall> library_calls_;
};

} // namespace

std::vector<NamedCall> name_cuda_calls(const Strings& symbols) {
  std::vector<std::pair<std::string, LaunchedKernel>> kernels;
  HelperArguments helpers;
  for (const std::string& symbol : symbols) {
    if (const std::optional<LaunchedKernel> kernel = read_launched_kernel(symbol)) {
      kernels.emplace_back(symbol, *kernel);
      for (const KernelSignature& signature : kernel_signatures()) {
        if (kernel->name == signature.helper_argument.kernel) {
          helpers.add(signature, kernel->demangled);
        }
      }
    }
  }
  std::ranges::stable_partition(kernels, [](const auto& each) { return !each.second.scope.is_native; });
  CallNamer namer;
  for (auto& [symbol, kernel] : kernels) {
    // Where several calls share the kernel, they are counted as one.
    if (const std::set<std::string> more = helpers.of(kernel.name, kernel.demangled);
        kernel.call && more.size() == 1 && !more.begin()->empty()) {
      kernel.call = read_call(kernel.demangled, *more.begin());
    }
    namer.add(symbol, kernel);
  }
  return namer.calls();
}

} // namespace primtune
