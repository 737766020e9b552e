// The instructions that only the sort needs words for. The host's tests bring an emulation of them.
#pragma once

#include "../hardware.cuh"

#ifdef __CUDACC__
namespace primtune::native::sort {

// Those whose word has this bit as this lane's does. Written in C++, it takes two more instructions.
PRIMTUNE_DEVICE unsigned lanes_that_agree(unsigned word, unsigned bit) {
  unsigned lanes = 0;
  asm volatile("{\n"
               ".reg .pred is_set;\n"
               "and.b32 %0, %1, %2;\n"
               "setp.ne.u32 is_set, %0, 0;\n"
               "vote.sync.ballot.b32 %0, is_set, -1;\n"
               "@!is_set not.b32 %0, %0;\n"
               "}"
               : "=&r"(lanes)
               : "r"(word), "r"(bit));
  return lanes;
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
// No kernel calls them there.
__device__ unsigned read_posted(const unsigned* from);
__device__ void post(unsigned* to, unsigned word);
#else
// For a word that other blocks read or write meanwhile.
PRIMTUNE_DEVICE unsigned read_posted(const unsigned* from) {
  unsigned word = 0;
  asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(from) : "memory");
  return word;
}

PRIMTUNE_DEVICE void post(unsigned* to, unsigned word) {
  asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(to), "r"(word) : "memory");
}
#endif

} // namespace primtune::native::sort
#endif
