#include "cli/program.hpp"

int main(int count, char** words) {
  using namespace primtune;
  return run_primtune({words + 1, words + count},
                      {make_cuda_compiler, [] { return make_device_bench(open_cuda_device()); }});
}
