find_package(benchmark REQUIRED)
find_package(Boost REQUIRED COMPONENTS context CONFIG)
find_package(CLI11 REQUIRED)
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Test code gains nothing from optimisation, and compiles twice as fast without it.
add_compile_options(-O0)
# Most of its build goes to the libraries' headers, so each program is one translation unit.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

file(GLOB sources CONFIGURE_DEPENDS "fakes/*.cpp")
set(fakes ${sources} support/recorded_landscape.cpp)
add_executable(primtune_on_fakes ${fakes})
target_include_directories(primtune_on_fakes PRIVATE .)
target_link_libraries(primtune_on_fakes PRIVATE primtune_core)
# As primtune_core is: the linker prefers a program's own copies of templates, and slow ones would be used throughout.
target_compile_options(primtune_on_fakes PRIVATE -O1)

file(GLOB sources CONFIGURE_DEPENDS "bench/*.cpp")
add_executable(primtune_bench ${sources})
target_include_directories(primtune_bench PRIVATE .)
target_compile_options(primtune_bench PRIVATE -O1)
target_link_libraries(primtune_bench PRIVATE primtune_core benchmark::benchmark CLI11::CLI11)

add_library(test_helpers OBJECT support/sandbox.cpp support/made_up.cpp support/recorded_landscape.cpp consumers/consumer.cpp)
target_include_directories(test_helpers PUBLIC .)
target_link_libraries(test_helpers PUBLIC primtune_headers GTest::gmock GTest::gtest_main)
add_library(test_support INTERFACE)
target_link_libraries(test_support INTERFACE $<TARGET_OBJECTS:test_helpers> test_helpers primtune_core)
# The linker keeps the first copy of each template, and the tests' own are not optimised.
target_link_options(test_support INTERFACE "LINKER:--whole-archive,$<TARGET_FILE:primtune_core>,--no-whole-archive")
if(PRIMTUNE_SANITIZE)
  include(sanitizers/targets.cmake)
endif()

include(exhaustive.cmake)
# A new build has no times to go by, and a long test that started last would leave the other cores idle.
set(starts_early COST 100)
# Each folder is one program, and its name is the label of its tests.
foreach(folder IN ITEMS unit end_to_end consumers fleet gpu)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*_test.cpp")
  add_executable(${folder}_tests ${sources})
  if(PRIMTUNE_SANITIZE AND folder MATCHES "^(unit|end_to_end)$")
    sanitize_tests(${folder}_tests)
  else()
    target_link_libraries(${folder}_tests PRIVATE test_support)
  endif()
  add_dependencies(${folder}_tests primtune primtune_on_fakes)
  # Timings are spoilt by another test on the same GPU, and budgets by one on the same cores.
  string(COMPARE EQUAL "${folder}" gpu runs_alone)
  set(discovery WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
  gtest_discover_tests(${folder}_tests ${discovery} TEST_FILTER "-Budget.*:OtherToolchain.*:${exhaustive}"
    PROPERTIES LABELS ${folder} TIMEOUT 900 RUN_SERIAL ${runs_alone})
endforeach()
gtest_discover_tests(end_to_end_tests ${discovery} TEST_FILTER "Budget.*"
  PROPERTIES LABELS end_to_end TIMEOUT 900 RUN_SERIAL TRUE)
foreach(program IN ITEMS consumers_tests gpu_tests)
  gtest_discover_tests(${program} ${discovery} TEST_FILTER "${exhaustive}" PROPERTIES LABELS exhaustive TIMEOUT 900)
endforeach()
add_executable(native_tests native/emulated_gpu.cpp native/kernels_test.cpp native/segmented_reduce/kernel_test.cpp)
target_include_directories(native_tests PRIVATE . "${PROJECT_SOURCE_DIR}/kernels/include/primtune")
# Device code has nvcc's pragmas, and reads shared memory as words and as items.
target_compile_options(native_tests PRIVATE -O1 -Wno-unknown-pragmas -fno-strict-aliasing)
target_sources(native_tests PRIVATE native/fixed_order_test.cpp native/sort/kernels_test.cpp native/selection/kernel_test.cpp)
target_link_libraries(native_tests PRIVATE primtune_headers Boost::context GTest::gtest_main)
gtest_discover_tests(native_tests ${discovery} PROPERTIES LABELS native TIMEOUT 900)
# The emulation defines CUDA's names in another way than the host's GPU does, so it is a unit of its own.
add_library(emulated_modules OBJECT native/emulated_gpu.cpp native/sort/emulated_module.cpp)
target_include_directories(emulated_modules PRIVATE . "${PROJECT_SOURCE_DIR}/kernels/include/primtune")
target_compile_options(emulated_modules PRIVATE -O1 -Wno-unknown-pragmas -fno-strict-aliasing)
target_link_libraries(emulated_modules PRIVATE primtune_headers Boost::context)
add_executable(host_gpu_tests host_gpu/measuring_test.cpp host_gpu/native_sort_test.cpp $<TARGET_OBJECTS:emulated_modules>)
target_sources(emulated_modules PRIVATE
  native/scan_by_key/emulated_module.cpp native/segmented_reduce/emulated_module.cpp native/selection/emulated_module.cpp)
target_sources(host_gpu_tests PRIVATE
  host_gpu/native_reduction_test.cpp host_gpu/native_scan_by_key_test.cpp host_gpu/native_selection_test.cpp
  host_gpu/repeats_test.cpp)
find_package(CUDAToolkit REQUIRED)
target_include_directories(host_gpu_tests PRIVATE .)
# Device code is not held to the host's warnings. From CUDA 13, CCCL has a folder of its own.
list(GET CUDAToolkit_INCLUDE_DIRS 0 toolkit_headers)
target_include_directories(host_gpu_tests SYSTEM PRIVATE host_gpu/stand_ins "${PROJECT_SOURCE_DIR}/kernels/harness"
  "${PROJECT_SOURCE_DIR}/generated" "${toolkit_headers}/cccl" "${toolkit_headers}")
target_compile_options(host_gpu_tests PRIVATE -O1 -Wno-unknown-pragmas -fno-strict-aliasing)
target_link_libraries(host_gpu_tests PRIVATE primtune_core Boost::context GTest::gmock GTest::gtest_main)
gtest_discover_tests(host_gpu_tests ${discovery} PROPERTIES LABELS host_gpu TIMEOUT 900)
if(PRIMTUNE_ROCM AND HIP_INCLUDE_DIR)
  include(amd/targets.cmake)
endif()
include(fleet/targets.cmake)
if(TARGET primtune_record)
  include(record/targets.cmake)
endif()
include(toolchains.cmake)
add_test(NAME PythonPackage COMMAND "${PROJECT_BINARY_DIR}/python-tools/tests/bin/pytest" -p no:cacheprovider
  "${CMAKE_CURRENT_SOURCE_DIR}/python")
add_test(NAME MachineCode COMMAND "${PROJECT_BINARY_DIR}/python-tools/tests/bin/pytest" -p no:cacheprovider
  "${CMAKE_CURRENT_SOURCE_DIR}/machine_code")
set_tests_properties(MachineCode PROPERTIES ENVIRONMENT "NVCC=${CUDAToolkit_NVCC_EXECUTABLE}")
set_tests_properties(PythonPackage MachineCode PROPERTIES LABELS exhaustive TIMEOUT 3600)
target_link_libraries(unit_tests PRIVATE rapidcheck)
add_dependencies(end_to_end_tests primtune_bench)
