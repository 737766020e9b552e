#pragma once

#include "host_gpu/device_code.hpp"
#include "measure/bench.hpp"
#include "model/workload_names.hpp"
#include "support/jit_program.hpp"

namespace primtune::testing {

// Measures `variant` as the native kernel of `workload` with this policy. With no cells, that is the check alone.
template <class Model>
Measurement measure_native(const std::string& workload, std::span<const int> policy, const HostKernels& variant,
                           std::uint64_t checked_items = 5000, const std::vector<Cell>& cells = {},
                           const HostKernels& harness = host_harness()) {
  const Call call = Call::first_of(parse_workload(workload));
  Program program = jit_program({call.workload.searched().front(), {policy.begin(), policy.end()}});
  program.path = "variant";
  auto device = std::make_unique<HostDevice>(std::map<std::string, HostKernels>{
      {"harness", harness}, {"fixture", host_fixture<Model>()}, {"variant", variant}});
  return make_device_bench(std::move(device))
      ->measure({call.workload.name(), call.workload.operation, call.layout(), call.form.index, "harness", "fixture",
                 program, program, checked_items, cells});
}

} // namespace primtune::testing
