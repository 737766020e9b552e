#include "measure/worker/runner.hpp"

#include "base/shared_library.hpp"
#include "model/implementation.hpp"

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
  if (const Launch& last = program_.launches.back(); last.most_waves > 0) {
    const int waves_on_each = last.most_waves * module_->resident_blocks(last.kernel, last.threads);
    most_blocks_ = static_cast<std::uint64_t>(waves_on_each) * static_cast<std::uint64_t>(limits_.multiprocessors);
  }
}

LaunchPlan Runner::plan_for(const Buffers& buffers, Counts counts, std::byte* storage) const {
  return program_.implementation->plan(program_,
                                       {layout_, limits_.warp_size, counts.items, buffers, storage, limits_.arch,
                                        counts.segments, most_blocks_, limits_.multiprocessors});
}

void Runner::call_library(const Buffers& buffers, Counts counts, std::byte* storage, std::size_t& bytes) const {
  OperationCall call{.items = counts.items,
                     .tiles = static_cast<int>(counts.segments),
                     .initial = layout_.initial_value.data(),
                     .stand_in = program_.place_in_panel};
  std::ranges::copy(buffers, std::begin(call.buffers));
  device_.check_status(library_call_(program_.call_index, &call, storage, &bytes, device_.stream()));
}

std::uint64_t Runner::storage_bytes(Counts counts) const {
  if (module_) {
    return plan_for({}, counts, nullptr).storage_bytes;
  }
  std::size_t bytes = 0;
  call_library({}, counts, nullptr, bytes);
  return bytes;
}

void Runner::run(const Buffers& buffers, Counts counts, std::byte* storage, std::uint64_t storage_bytes) const {
  if (!module_) {
    std::size_t bytes = storage_bytes;
    call_library(buffers, counts, storage, bytes);
    return;
  }
  const LaunchPlan plan = plan_for(buffers, counts, storage);
  if (!plan.zeroed.empty()) {
    device_.fill(plan.zeroed.data(), 0, plan.zeroed.size());
  }
  for (const Step& step : plan.steps) {
    std::vector<void*> addresses;
    addresses.reserve(step.arguments.size());
    for (const KernelArgument& argument : step.arguments) {
      addresses.push_back(const_cast<std::byte*>(argument.bytes().data())); // the drivers only read them
    }
    module_->launch(step.kernel, {step.blocks, step.threads, step.start}, addresses);
  }
}

} // namespace primtune
