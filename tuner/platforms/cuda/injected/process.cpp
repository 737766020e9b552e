#include "platforms/cuda/injected/process.hpp"

#include <cstring>
#include <utility>

namespace primtune::injected {
namespace {

// The runtime passes a CUkernel where the driver declares a CUfunction, and each query refuses the other's handle.
std::vector<Parameter> parameters_of(const Driver& driver, CUfunction function) {
  constexpr std::size_t most_parameters = 64;
  std::vector<Parameter> all;
  Parameter next;
  const bool is_function = driver.function_parameter(function, 0, &next.offset, &next.bytes) == CUDA_SUCCESS;
  while (all.size() < most_parameters &&
         (is_function ? driver.function_parameter(function, all.size(), &next.offset, &next.bytes)
                      : driver.kernel_parameter(reinterpret_cast<CUkernel>(function), all.size(), &next.offset,
                                                &next.bytes)) == CUDA_SUCCESS) {
    all.push_back(next);
  }
  return all;
}

} // namespace

const char* name_of(const Driver& driver, CUfunction function) {
  const char* name = nullptr;
  const bool is_found = driver.function_name(&name, function) == CUDA_SUCCESS ||
                        driver.kernel_name(&name, reinterpret_cast<CUkernel>(function)) == CUDA_SUCCESS;
  return is_found ? name : nullptr;
}

Arguments KernelLaunch::arguments() const {
  Arguments given{.each = each, .blocks = blocks};
  for (void** option = extra; option != nullptr && *option != nullptr; option += 2) {
    if (reinterpret_cast<std::uintptr_t>(*option) == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT) {
      given.packed = static_cast<const std::byte*>(option[1]);
    }
  }
  return given;
}

Kernel* Process::watched_kernel(const KernelLaunch& launch) {
  const char* const name = launch.name != nullptr ? launch.name : name_of(driver, launch.function);
  if (!may_be_watched(name)) {
    return nullptr;
  }
  std::unique_lock lock(mutex);
  Kernel* const kernel = tally.kernel_named(name);
  if (kernel == nullptr) {
    return nullptr;
  }
  if (!kernel->has_plan) {
    lock.unlock();
    std::vector<Parameter> parameters = parameters_of(driver, launch.function);
    std::vector<std::size_t> bytes(parameters.size());
    std::ranges::transform(parameters, bytes.begin(), &Parameter::bytes);
    WatchPlan plan = link.ask_for_plan(name, bytes);
    lock.lock();
    // Another thread may have been quicker, and be reading the plan.
    if (!std::exchange(kernel->has_plan, true)) {
      kernel->parameters = std::move(parameters);
      kernel->plan = std::move(plan);
    }
  }
  return kernel->plan.is_watched ? kernel : nullptr;
}

bool may_be_watched(const char* kernel) {
  const auto has = [&](const char* scope) { return std::strstr(kernel, scope) != nullptr; };
  return kernel != nullptr && (has("3cub") || has("6thrust") || has("8primtune"));
}

} // namespace primtune::injected
