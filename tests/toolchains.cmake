# `scripts/test --all` repeats these tests with CUDA 12.9, and with Clang as nvcc's host compiler. Between them they
# build every adapter and native kernel as a user does, with warnings as errors. One that names a CCCL brings its own.
set(with_each_toolchain
  "Compilers.*" "Flags.*" "OtherToolchain.TakesShippedRows"
  "Cccl/Selection.RowsReach*/3_0" "Cccl/ExtendedSelection.RowsReach*/3_0"
  "Cccl/DropIn.*/3_0" "Cccl/ClassesOnEachCccl.*/3_0"
  "Cccl/NativeReductions.*/3_0" "Cccl/NativeSorts.TakeEvery*/3_0"
  "Cccl/NativeSelections.*/3_0" "Cccl/NativeScansByKey.*/3_0" "Cccl/Repeatable.*/3_0"
  "RealBuilds.ABuildForAnother*" "RealBuilds.ATunedAndAStockObject*" "RealBuilds.RelocatableDeviceCode*"
  "InspectBuilds.AnObject*" "UserTypes.TheirRowsReach*" "Package.TheExample*"
  "Optimize.GivesTheHotCall*")

function(repeat_with name variable)
  list(JOIN ARGN ":" filter)
  foreach(program IN ITEMS consumers_tests record_tests)
    if(TARGET ${program})
      gtest_discover_tests(${program} ${discovery} TEST_PREFIX "${name}." TEST_FILTER "${filter}"
        PROPERTIES LABELS exhaustive TIMEOUT 900 ENVIRONMENT "${variable}")
    endif()
  endforeach()
endfunction()

set(cuda_12 "${PROJECT_BINARY_DIR}/cuda-12.9")
# This toolkit's own CCCL is 2.8, and its NVRTC compiles the variants.
repeat_with(Cuda12 "CUDA_HOME=${cuda_12}" ${with_each_toolchain} "OtherToolchain.IsCuda12"
  "Cccl/Selection.*/2_8" "Cccl/ExtendedKernels.*/2_8" "Cccl/DropIn.*/2_8" "Cccl/ClassesOnEachCccl.*/2_8")
# The warning is about nvcc's own wrapper of an extended lambda. The last two tests count on CUDA 13's CCCL.
repeat_with(Clang "NVCC_APPEND_FLAGS=-ccbin=clang++-19 -Xcompiler=-Wno-deprecated-copy" ${with_each_toolchain}
  "OtherToolchain.IsClang" "Switches.Strict*" "Verify.AMistranscribed*")

add_test(NAME Cuda12.TheProgramBuilds
  COMMAND "${CMAKE_CTEST_COMMAND}" --build-and-test "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/with_cuda_12"
    --build-generator "${CMAKE_GENERATOR}" --build-noclean --build-target primtune
    --build-options -DPRIMTUNE_BUILD_TESTS=OFF -DPRIMTUNE_WERROR=ON -DCMAKE_BUILD_TYPE=None
      "-DCUDAToolkit_ROOT=${cuda_12}"
    --test-command env "CUDA_HOME=${cuda_12}" ./primtune doctor --cache cache)
# Without a GPU, doctor's status is 3.
set_tests_properties(Cuda12.TheProgramBuilds PROPERTIES LABELS exhaustive TIMEOUT 1800
  ENVIRONMENT CMAKE_BUILD_PARALLEL_LEVEL=1 PASS_REGULAR_EXPRESSION "nvcc +ok.*Recording +ok")
