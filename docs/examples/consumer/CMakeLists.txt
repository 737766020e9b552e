cmake_minimum_required(VERSION 3.22)
# A row applies only to code compiled for the architecture on which it was measured.
set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "GPU architectures")
project(running_total LANGUAGES CUDA)

find_package(primtune REQUIRED)

add_executable(running_total running_total.cu)
target_link_libraries(running_total PRIVATE primtune::tunings)
target_compile_features(running_total PRIVATE cuda_std_17)
# For std::plus on the device.
target_compile_options(running_total PRIVATE --expt-relaxed-constexpr)
