# The tests of the AMD back end, and the HIP device for NVIDIA's GPUs that the conformance tests load.
file(GLOB sources CONFIGURE_DEPENDS "amd/*.cpp")
add_executable(amd_tests ${sources})
target_link_libraries(amd_tests PRIVATE test_support)
target_include_directories(amd_tests SYSTEM PRIVATE "${HIP_INCLUDE_DIR}")
target_compile_definitions(amd_tests PRIVATE __HIP_PLATFORM_AMD__)
# The libraries that they load call into them.
set_target_properties(amd_tests gpu_tests PROPERTIES ENABLE_EXPORTS ON)
# By suite, since which tests there are depends on the rocPRIMs that scripts/test is given.
foreach(suite IN ITEMS Launches Commands Environment)
  add_test(NAME Amd.${suite} COMMAND amd_tests "--gtest_filter=*${suite}.*-${exhaustive}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(Amd.${suite} PROPERTIES LABELS amd TIMEOUT 1800 ${starts_early})
endforeach()
add_test(NAME Amd.Exhaustive COMMAND amd_tests "--gtest_filter=${exhaustive}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(Amd.Exhaustive PROPERTIES LABELS exhaustive TIMEOUT 1800)

# The same tests on a later ROCm, with its own hiprtc and hipcc, which `scripts/test --all` unpacks.
function(test_on_rocm release)
  foreach(suite IN LISTS ARGN)
    add_test(NAME Amd.Rocm${release}.${suite}
      COMMAND "${PROJECT_SOURCE_DIR}/scripts/with-rocm" "${PROJECT_BINARY_DIR}/rocm-${release}" $<TARGET_FILE:amd_tests>
        "--gtest_filter=*/${suite}.*/installed"
      WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set_tests_properties(Amd.Rocm${release}.${suite} PROPERTIES LABELS exhaustive TIMEOUT 1800 SKIP_RETURN_CODE 77)
  endforeach()
endfunction()
test_on_rocm(6.4 Launches Commands LaterRocm)
test_on_rocm(7.2 Launches Commands LaterRocm Gfx950)

# With a platform's stand-in linked first, nothing is taken from the library's files for that platform.
foreach(platform IN ITEMS cuda rocm)
  add_executable(primtune_without_${platform} ../tuner/cli/main.cpp ../tuner/platforms/${platform}/absent.cpp)
  target_link_libraries(primtune_without_${platform} PRIVATE primtune_core)
endforeach()
add_dependencies(amd_tests primtune primtune_on_fakes primtune_without_cuda primtune_without_rocm)

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  add_library(hip_on_nvidia MODULE gpu/hip_on_nvidia/device.cpp)
  target_compile_features(hip_on_nvidia PRIVATE cxx_std_20)
  target_compile_definitions(hip_on_nvidia PRIVATE __HIP_PLATFORM_NVIDIA__)
  target_include_directories(hip_on_nvidia PRIVATE . .. ../tuner)
  target_include_directories(hip_on_nvidia SYSTEM PRIVATE "${HIP_INCLUDE_DIR}")
  find_package(fmt REQUIRED)
  target_link_libraries(hip_on_nvidia PRIVATE CUDA::cudart_static CUDA::cuda_driver fmt::fmt)
  # It must find the real driver, and not the toolkit's stub.
  set_target_properties(hip_on_nvidia PROPERTIES SKIP_BUILD_RPATH ON)
  add_dependencies(gpu_tests hip_on_nvidia)
endif()
