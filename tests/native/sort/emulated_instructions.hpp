// What primtune/native/sort/instructions.cuh and CUDA's atomics do, on the emulated GPU.
#pragma once

#include "native/emulated_hardware.hpp"

#include <utility>

namespace primtune::native::sort {

inline unsigned lanes_that_agree(unsigned word, unsigned bit) {
  const unsigned lanes = __ballot_sync(~0U, (word & bit) != 0);
  return (word & bit) != 0 ? lanes : ~lanes;
}

inline unsigned read_posted(const unsigned* from) {
  emulation::let_others_run();
  return *from;
}

inline void post(unsigned* to, unsigned word) {
  emulation::let_others_run();
  *to = word;
}

template <class T> T atomicAdd(T* to, T more) {
  emulation::let_others_run();
  return std::exchange(*to, *to + more);
}

inline void atomicMax(unsigned* to, unsigned word) {
  emulation::let_others_run();
  *to = max(*to, word);
}

} // namespace primtune::native::sort
