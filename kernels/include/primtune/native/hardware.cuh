// The instructions that CUDA C++ has no words for, or none on every architecture that a fat binary may hold.
// The host's tests bring an emulation of them.
#pragma once

#ifdef __CUDACC__
// In unoptimised relocatable code, a function that is not inlined may take more registers than its kernel's launch
// bounds allow, and then it does not link.
#define PRIMTUNE_DEVICE __device__ __forceinline__

namespace primtune::native {

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
// No kernel calls them there.
__device__ unsigned sum_of_lanes(unsigned word);
__device__ unsigned max_of_lanes(unsigned word);
__device__ void sleep_for(unsigned nanoseconds);
__device__ void fence();
#else
PRIMTUNE_DEVICE unsigned sum_of_lanes(unsigned word) { return __reduce_add_sync(~0U, word); }
PRIMTUNE_DEVICE unsigned max_of_lanes(unsigned word) { return __reduce_max_sync(~0U, word); }
PRIMTUNE_DEVICE void sleep_for(unsigned nanoseconds) { __nanosleep(nanoseconds); }

// One block calls it before it writes a word, and another after reading that. The second then sees all that the first
// wrote.
PRIMTUNE_DEVICE void fence() { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }
#endif

// Sixteen bytes, both ends aligned. They have arrived after wait_for_copies().
PRIMTUNE_DEVICE void start_copy(void* shared, const void* global) {
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(global) : "memory");
}

// The same for four.
PRIMTUNE_DEVICE void start_word_copy(unsigned* shared, const unsigned* global) {
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(address), "l"(global) : "memory");
}

PRIMTUNE_DEVICE void wait_for_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }

// Into the L2 cache.
PRIMTUNE_DEVICE void prefetch_line(const volatile void* address) { asm volatile("prefetch.L2 [%0];" ::"l"(address)); }

// The compiler forgets how the value was made. Any argument of a kernel can be copied as bytes.
template <class T> PRIMTUNE_DEVICE void make_opaque(T& value) {
  unsigned long long words[(sizeof(T) + 7) / 8]{}; // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array
  memcpy(words, static_cast<const void*>(__builtin_addressof(value)), sizeof(T));
  for (unsigned long long& word : words) {
    asm("" : "+l"(word));
  }
  memcpy(static_cast<void*>(__builtin_addressof(value)), words, sizeof(T));
}

// It lets the compiler join neighbouring loads from global memory there, unless that knows the address as a sum of
// others. It is for scalars only: nvcc 13.0 aborts on the address of a struct that starts with a byte.
template <int Bytes> PRIMTUNE_DEVICE void assume_aligned(const volatile void* address) {
  const void* global = const_cast<const void*>(address);
  static_cast<void>(__builtin_assume_aligned(global, Bytes));
  __builtin_assume(__isGlobal(global));
}

// Each word is atomic, and nothing more is promised: a pair may be torn.
PRIMTUNE_DEVICE void load_word(const unsigned long long* from, unsigned long long& word) {
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(from) : "memory");
}

PRIMTUNE_DEVICE void load_pair(const unsigned long long* from, unsigned long long& low, unsigned long long& high) {
  asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];" : "=l"(low), "=l"(high) : "l"(from) : "memory");
}

PRIMTUNE_DEVICE void store_word(unsigned long long* to, unsigned long long word) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(to), "l"(word) : "memory");
}

PRIMTUNE_DEVICE void store_pair(unsigned long long* to, unsigned long long low, unsigned long long high) {
  asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(to), "l"(low), "l"(high) : "memory");
}

// From sm_90 a kernel may start while the one before it runs. Earlier cards run them in turn, and need neither call.
PRIMTUNE_DEVICE void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

PRIMTUNE_DEVICE void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// What each block of the cluster wrote before it is seen by all after it. Only sm_90 and later have clusters.
PRIMTUNE_DEVICE void wait_for_cluster() {
#if __CUDA_ARCH__ >= 900
  asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory");
#endif
}

} // namespace primtune::native
#endif
