// The HIP device, built for HIP's NVIDIA platform. It is a library of its own because it links to NVIDIA's driver.
#include "gpu/hip_on_nvidia/removed_from_cuda.hpp"

// The test program has the AMD build of these.
#define open_hip_device open_nvidia_hip_device
#define check_hip check_nvidia_hip

#include "platforms/rocm/device.cpp"  // NOLINT(bugprone-suspicious-include)
#include "platforms/rocm/runtime.cpp" // NOLINT(bugprone-suspicious-include)

extern "C" primtune::Device* open_hip_on_nvidia() { return primtune::open_hip_device().release(); }
