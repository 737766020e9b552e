// AMD's GPUs, with ROCm and rocPRIM.
#pragma once

#include "compile/toolchain.hpp"
#include "measure/worker/device.hpp"
#include "select/choices.hpp"

namespace primtune {

const Platform& rocm_platform();

// Where the families of rocPRIM begin, by the ROCm that they came with.
inline constexpr int rocprim_5 = 0;
inline constexpr int rocprim_6 = 300;
inline constexpr int rocprim_6_4 = 304;

// Its parts. The last two throw an Error with the remedy if the program was built without ROCm.
const Compilers& rocm_compilers();
FileTree render_rocprim_headers(const Choices& choices);
std::unique_ptr<Compiler> load_hiprtc(const fs::path& library);
std::unique_ptr<Device> open_hip_device(int ordinal = 0);

} // namespace primtune
