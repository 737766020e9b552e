#include "model/implementation.hpp"
#include "platforms/rocm/code_object.hpp"
#include "platforms/rocm/platform.hpp"

namespace primtune {
namespace {

std::optional<std::string> why_it_cannot_run(const Step& step, const KernelMetadata& kernel, int library_series) {
  constexpr std::uint64_t lone_end_instruction = 4;
  if (step.threads > kernel.largest_workgroup) {
    return fmt::format("a block of {} threads is above a kernel's launch bound of {}", step.threads,
                       kernel.largest_workgroup);
  }
  if (kernel.code_bytes <= lone_end_instruction) {
    return "it compiles to an empty kernel";
  }
  // From ROCm 6.4, stock's own kernels take more than the usual limit.
  const int limit = library_series >= rocprim_6_4 ? 64 * 1024 : max_shared_bytes;
  if (kernel.resources.shared_bytes > limit) {
    return fmt::format("needs {} bytes of LDS, over the limit of {}", kernel.resources.shared_bytes, limit);
  }
  return std::nullopt;
}

} // namespace

BoundProgram bind_to_kernels(Program& program, const Layout& layout, Arch arch,
                             const std::vector<KernelMetadata>& kernels) {
  BoundProgram bound;
  int wavefront = 0;
  for (Launch& launch : program.launches) {
    const KernelMetadata* kernel = find_kernel(kernels, arch, launch.kernel);
    if (kernel == nullptr) {
      throw missing("this rocPRIM is not of a generation that primtune knows: it has no kernel like {}", launch.kernel);
    }
    launch.kernel = kernel->name;
    bound.resources = kernel->resources;
    wavefront = kernel->wavefront;
  }
  // One tile and many take different kernels.
  for (const std::uint64_t items : {std::uint64_t{1}, full_size}) {
    for (const Step& step :
         program.implementation->plan(program, {.layout = layout, .warp_size = wavefront, .items = items, .arch = arch})
             .steps) {
      const KernelMetadata& kernel = *std::ranges::find(kernels, step.kernel, &KernelMetadata::name);
      if (!std::ranges::equal(
              step.arguments, kernel.parameters, {},
              [](const KernelArgument& argument) { return argument.bytes().size(); },
              &KernelMetadata::Parameter::bytes)) {
        throw missing("this rocPRIM is not of a generation that primtune knows: {} has other parameters", kernel.name);
      }
      bound.why_pruned = bound.why_pruned ? bound.why_pruned : why_it_cannot_run(step, kernel, program.library_series);
    }
  }
  return bound;
}

} // namespace primtune
