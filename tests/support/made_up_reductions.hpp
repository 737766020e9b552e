// Made-up size classes of the segmented reduction.
#pragma once

#include "support/made_up.hpp"

namespace primtune::testing {

// The native kernel with 128 threads. With `is_mixed`, stock takes over from 2^21 segments, and CUB's kernel with a
// policy from 2^22.
inline MadeUpRow made_up_reduction(const std::string& arguments, const std::string& form, bool is_mixed = false) {
  const std::string others = "; from=2097152 stock; from=4194304 cub threads=96 items=4 vector=1 modifier=default "
                             "reduce=warp_reductions";
  return {"native_segreduce." + arguments, form,
          "native threads=128 piece=9 loads=8 depth=2 warps=32 blocks=512 helpers=64 part=4096" +
              (is_mixed ? others : "")};
}

// The native kernel with 256 threads.
inline MadeUpRow made_up_reduction_class(const std::string& width) {
  return {"native_segreduce." + width + ".any", "any",
          "native threads=256 piece=8 loads=4 depth=1 warps=0 blocks=1024 helpers=128 part=8192"};
}

} // namespace primtune::testing
