#include "gpu/runner.hpp"

#include "base/shared_library.hpp"
#include "primitives/registry.hpp"

#include <algorithm>

namespace primtune {

Runner::Runner(Workspace& workspace, const Layout& layout, Program program)
    : device_(workspace.device()), layout_(layout), limits_(device_.limits()), program_(std::move(program)) {
  if (program_.launches.empty()) {
    library_call_ = SharedLibrary(program_.path).find<LibraryCall>("primtune_call");
    return;
  }
  module_ = workspace.module(program_.path);
  if (!program_.runtime_values.empty()) {
    module_->set_global("primtune_runtime_values", program_.runtime_values);
  }
}

std::uint64_t Runner::storage_bytes(std::uint64_t items) const {
  if (module_) {
    return plan_launches(program_, {layout_, limits_.warp_size, items}).storage_bytes;
  }
  Call call{};
  call.items = items;
  call.initial = layout_.initial_value.data();
  std::size_t bytes = 0;
  device_.check_status(library_call_(program_.call_index, &call, nullptr, &bytes, device_.stream()));
  return bytes;
}

void Runner::run(const Buffers& buffers, std::uint64_t items, std::byte* storage, std::uint64_t storage_bytes) const {
  if (!module_) {
    Call call{};
    std::ranges::copy(buffers, std::begin(call.buffers));
    call.items = items;
    call.initial = layout_.initial_value.data();
    std::size_t bytes = storage_bytes;
    device_.check_status(library_call_(program_.call_index, &call, storage, &bytes, device_.stream()));
    return;
  }
  const LaunchPlan plan = plan_launches(program_, {layout_, limits_.warp_size, items, buffers, storage, limits_.arch});
  if (!plan.zeroed.empty()) {
    device_.fill(plan.zeroed.data(), 0, plan.zeroed.size());
  }
  for (const Step& step : plan.steps) {
    std::vector<void*> addresses;
    addresses.reserve(step.arguments.size());
    for (const Argument& argument : step.arguments) {
      addresses.push_back(const_cast<std::byte*>(argument.bytes().data())); // the drivers only read them
    }
    module_->launch(step.kernel, {step.blocks, step.threads, step.start}, addresses);
  }
}

} // namespace primtune
