// CCCL 2.8's radix sort includes it, and NVRTC has no standard library.
#include "../user/standard_library.cuh"
