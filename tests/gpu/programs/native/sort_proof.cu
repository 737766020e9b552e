// Runs the segmented sort's cases on a GPU: `proof [seeds]`. It calls the native kernels themselves, or WITH_CUB its
// radix sort, and with PRIMTUNE_NATIVE its sort by size too.
#include "sort_machines.cuh"

namespace primtune::native::sort::testing {
namespace {

template <class Machine> bool holds(const char* name) {
  std::string failures;
  for (const Lengths lengths : {Lengths::short_ones, Lengths::any, Lengths::beyond_the_count}) {
    failures += Cases<Machine>::of_every_width(lengths);
  }
  std::printf("%s: %s\n", name, failures.empty() ? "ok" : failures.c_str());
  return failures.empty();
}

bool all_hold() {
#ifdef PRIMTUNE_NATIVE
  const bool by_radix = holds<ByRadix>("by radix");
  return holds<BySize>("by size") && by_radix;
#elif defined(WITH_CUB)
  return holds<ByRadix>("by radix");
#else
  return holds<Alone>("alone");
#endif
}

} // namespace
} // namespace primtune::native::sort::testing

int main(int count, char** arguments) {
  using namespace primtune::native::sort::testing;
  OnAGpu::seeds = count > 1 ? static_cast<unsigned>(std::stoul(arguments[1])) : OnAGpu::seeds;
  return all_hold() ? 0 : 1;
}
