// NVIDIA's GPUs, with CUDA and CCCL.
#pragma once

#include "compile/toolchain.hpp"
#include "measure/worker/device.hpp"
#include "select/choices.hpp"

namespace primtune {

const Platform& cuda_platform();

// Its parts. The last three throw an Error with the remedy if the program was built without CUDA.
const Compilers& cuda_compilers();
FileTree render_cub_headers(const Choices& choices);
std::unique_ptr<Compiler> load_nvrtc(const fs::path& library);
std::vector<int> nvrtc_architectures(const fs::path& library);
std::unique_ptr<Device> open_cuda_device(int ordinal = 0);

} // namespace primtune
