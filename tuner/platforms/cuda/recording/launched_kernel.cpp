#include "platforms/cuda/recording/launched_kernel.hpp"

#include "inspect/demangle.hpp"
#include "inspect/rows/native_kernels.hpp"

namespace primtune {
namespace {

std::optional<FoundCall> call_of(const LaunchedKernel& kernel) {
  if (!kernel.is_of_a_known_version()) {
    return std::nullopt;
  }
  std::optional<FoundCall> call = kernel.scope.is_native ? read_native_call(kernel.demangled) : std::nullopt;
  for (const KernelSignature& signature : kernel_signatures()) {
    if (!call && kernel.name == signature.kernel) {
      call = read_call(kernel.demangled);
    } else if (!call && kernel.name == signature.thrust_agent) {
      call = read_thrusts_call(signature, kernel.demangled);
    }
  }
  return call;
}

} // namespace

bool LaunchedKernel::is_of_a_known_version() const {
  return !scope.stamp || std::ranges::count(default_platform()->known_series, scope.stamp->version.series()) != 0;
}

std::optional<LaunchedKernel> read_launched_kernel(const std::string& symbol) {
  // With relocatable device code, nvcc puts a prefix on a static kernel's name.
  const std::string mangled = symbol.substr(std::min(symbol.find("_ZN"), symbol.size()));
  const std::optional<KernelScope> scope = kernel_scope(mangled);
  if (!scope) {
    return std::nullopt;
  }
  LaunchedKernel kernel{*scope, scope->name};
  kernel.demangled = mangled.size() <= longest_mangled_name ? demangle(mangled).value_or("") : "";
  kernel.arguments = split_template(source_spelling(kernel.demangled)).arguments;
  if (scope->is_thrusts && !kernel.arguments.empty()) {
    const std::string agent = split_template(kernel.arguments.front()).name;
    kernel.name = agent.substr(agent.rfind(':') + 1);
  }
  kernel.call = call_of(kernel);
  return kernel;
}

} // namespace primtune
