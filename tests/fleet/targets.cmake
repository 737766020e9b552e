# Libraries that the fleet's tests load, or have other programs load.
function(add_stand_in name source)
  add_library(${name} SHARED fleet/stand_ins/${source})
  # Slurm's daemons cannot load a sanitizer's runtime.
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY stand_ins/lib ${ARGN})
  add_dependencies(fleet_tests ${name})
endfunction()

add_stand_in(localhost localhost.cpp)

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  add_stand_in(three_cuda_gpus cuda.cpp OUTPUT_NAME cuda SOVERSION 1)
  target_include_directories(three_cuda_gpus SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()
if(PRIMTUNE_ROCM AND HIP_INCLUDE_DIR)
  add_stand_in(three_hip_gpus hip.cpp OUTPUT_NAME amdhip64 SOVERSION 5)
  target_include_directories(three_hip_gpus SYSTEM PRIVATE "${HIP_INCLUDE_DIR}")
  target_compile_definitions(three_hip_gpus PRIVATE __HIP_PLATFORM_AMD__)
endif()
