# The order in which the program itself looks. CMake knows nothing of CUDA_HOME, and tries the PATH before CUDA_PATH.
foreach(variable IN ITEMS CUDA_HOME CUDA_PATH)
  if(NOT DEFINED CUDAToolkit_ROOT AND NOT DEFINED ENV{CUDAToolkit_ROOT} AND EXISTS "$ENV{${variable}}/bin/nvcc")
    set(CUDAToolkit_ROOT "$ENV{${variable}}")
  endif()
endforeach()

find_package(CLI11 REQUIRED)
# Either platform is enough, and `generate` and `show` need neither.
# A wheel is built with the headers that pyproject.toml asks for, so that it is the same with or without a toolkit.
if(SKBUILD)
  find_path(WHEELS_PREFIX include/crt/host_defines.h
    PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES nvidia/cu13 NO_DEFAULT_PATH)
endif()
if(WHEELS_PREFIX)
  set(CUDAToolkit_FOUND TRUE)
  set(CUDAToolkit_INCLUDE_DIRS "${WHEELS_PREFIX}/include")
  set(CUDAToolkit_VERSION 13)
else()
  find_package(CUDAToolkit)
endif()
option(PRIMTUNE_ROCM "Build the AMD back end if HIP's headers are there" ON)
find_path(HIP_INCLUDE_DIR hip/hiprtc.h HINTS "$ENV{ROCM_PATH}/include" /opt/rocm/include)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SQLite3 REQUIRED)
# Newer CMake has this name, and warns of the old one.
if(NOT TARGET SQLite3::SQLite3)
  add_library(SQLite3::SQLite3 ALIAS SQLite::SQLite3)
endif()
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(IBERTY_LIBRARY iberty REQUIRED)
find_path(MAGIC_INCLUDE_DIR magic.h REQUIRED)
find_library(MAGIC_LIBRARY magic REQUIRED)

file(GLOB_RECURSE embedded RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS
  "${PROJECT_SOURCE_DIR}/kernels/*" "${PROJECT_SOURCE_DIR}/db/migrations/*.sql" "*.in" "*.magic"
  "report/page/templates/*" "workloads/presets/*")
list(FILTER embedded EXCLUDE REGEX "/\\.|~$")
list(TRANSFORM embedded PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded_files.cpp
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${embedded}" -DOUTPUT=embedded_files.cpp
          -P "${PROJECT_SOURCE_DIR}/scripts/cmake/embed.cmake"
  DEPENDS ${embedded_paths} "${PROJECT_SOURCE_DIR}/scripts/cmake/embed.cmake"
  COMMENT "Embedding kernels, templates and migrations"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cpp" "${PROJECT_SOURCE_DIR}/db/*.cpp")
set(injected_files "/tuner/(record|optimize|platforms/cuda)/injected/[^/]*$")
set(injected_sources ${sources})
list(FILTER injected_sources INCLUDE REGEX "${injected_files}")
list(FILTER sources EXCLUDE REGEX "/cli/main\\.cpp$|${injected_files}")
# Only these see a platform's headers. Its libraries are loaded at run time, so the program starts without them.
set(cuda_files "/platforms/cuda/(captured_calls|device|driver|nvml|nvrtc)\\.cpp$")
set(rocm_files "/platforms/rocm/(device|runtime|hiprtc)\\.cpp$")
if(CUDAToolkit_FOUND)
  list(FILTER sources EXCLUDE REGEX "/cuda/absent\\.cpp$")
else()
  message(WARNING "No CUDA Toolkit was found, so this primtune cannot tune for NVIDIA's GPUs.")
  list(FILTER sources EXCLUDE REGEX "${cuda_files}")
endif()
if(PRIMTUNE_ROCM AND HIP_INCLUDE_DIR)
  list(FILTER sources EXCLUDE REGEX "/rocm/absent\\.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "${rocm_files}")
endif()
# Most compile time goes to the libraries' headers, so several layers are one translation unit. The files that see a
# platform's headers stand apart, since those define the same names. scripts/lint groups them likewise.
set(units lower middle upper plug_ins record optimize cuda rocm)
set(lower_files "^tuner/(base|model|search|compile|measure)/")
set(middle_files "^(db|tuner/(select|codegen|workloads|tune|verify|fleet))/")
set(upper_files "^tuner/(inspect|report|cli)/")
set(plug_ins_files "^tuner/(platforms|operations)/")
set(record_files "^tuner/(record|platforms/cuda/recording)/")
set(optimize_files "^tuner/optimize/")
foreach(source IN LISTS sources)
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE relative)
  foreach(unit IN LISTS units)
    if(relative MATCHES "${${unit}_files}")
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${unit})
    endif()
  endforeach()
endforeach()

add_library(primtune_headers INTERFACE)
target_compile_features(primtune_headers INTERFACE cxx_std_20)
target_include_directories(primtune_headers INTERFACE . "${PROJECT_SOURCE_DIR}")
target_compile_options(primtune_headers INTERFACE -Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>" # it takes the sources in a unit for headers
  "$<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>" # libstdc++ 12's stable_sort uses one
  "$<$<BOOL:${PRIMTUNE_WERROR}>:-Werror>")
target_link_libraries(primtune_headers INTERFACE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

add_library(primtune_embedded OBJECT embedded_files.cpp)
target_link_libraries(primtune_embedded PRIVATE primtune_headers)

function(add_core name)
  add_library(${name} STATIC ${sources} $<TARGET_OBJECTS:primtune_embedded>)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  if(CUDAToolkit_FOUND)
    target_include_directories(${name} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  endif()
  if(PRIMTUNE_ROCM AND HIP_INCLUDE_DIR)
    target_include_directories(${name} SYSTEM PRIVATE "${HIP_INCLUDE_DIR}")
    target_compile_definitions(${name} PRIVATE __HIP_PLATFORM_AMD__)
  endif()
  target_include_directories(${name} SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}" "${MAGIC_INCLUDE_DIR}")
  target_compile_definitions(${name} PRIVATE XXH_INLINE_ALL "PRIMTUNE_VERSION=\"${PROJECT_VERSION}\"")
  # The program spends its time waiting for compilers and the GPU, and more optimisation only lengthens its build.
  target_compile_options(${name} PRIVATE "$<$<CONFIG:Release>:-O1>")
  target_link_libraries(${name} PUBLIC primtune_headers
    PRIVATE CLI11::CLI11 Eigen3::Eigen SQLite3::SQLite3 "${IBERTY_LIBRARY}" "${MAGIC_LIBRARY}" ${CMAKE_DL_LIBS})
endfunction()

add_core(primtune_core)
if(PRIMTUNE_SANITIZE)
  add_core(sanitized_core)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(sanitized_core INTERFACE ${sanitizers} -g1)
  # With -O1 it takes several times as long to build.
  target_compile_options(sanitized_core PRIVATE ${sanitizers} -g1 -Og -fno-omit-frame-pointer)
  # As shared libraries, GCC's two runtimes do not agree on where reports go.
  target_link_options(sanitized_core PUBLIC ${sanitizers} "$<$<CXX_COMPILER_ID:GNU>:-static-libasan;-static-libubsan>")
  # The sanitizers' tables hold nearly a million pointers, which a relocatable program would rewrite at each start.
  target_link_options(sanitized_core PUBLIC -no-pie)
endif()

add_executable(primtune cli/main.cpp)
add_executable(primtune::primtune ALIAS primtune)
target_link_libraries(primtune PRIVATE primtune_core)
# The generator expression keeps multi-configuration generators from adding a directory.
set_target_properties(primtune PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
add_custom_command(TARGET primtune POST_BUILD
  COMMAND primtune completion > "${PROJECT_BINARY_DIR}/completion.bash"
  BYPRODUCTS "${PROJECT_BINARY_DIR}/completion.bash"
  VERBATIM)

# The library that `record` and `optimize` put into a program. It loads CUPTI at run time, and needs only its headers.
find_path(CUPTI_INCLUDE_DIR cupti.h HINTS ${CUDAToolkit_INCLUDE_DIRS} "${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include")
option(PRIMTUNE_CUPTI "Build what `primtune record` needs if CUPTI's headers are there" ON)
if(PRIMTUNE_CUPTI AND CUDAToolkit_FOUND AND CUPTI_INCLUDE_DIR AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.4)
  add_library(primtune_record MODULE ${injected_sources})
  target_compile_features(primtune_record PRIVATE cxx_std_20)
  target_compile_options(primtune_record PRIVATE $<TARGET_PROPERTY:primtune_headers,INTERFACE_COMPILE_OPTIONS>)
  target_include_directories(primtune_record PRIVATE . "${PROJECT_SOURCE_DIR}")
  target_include_directories(primtune_record SYSTEM PRIVATE "${CUPTI_INCLUDE_DIR}" ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(primtune_record PRIVATE nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
  # A program may come with an older C++ library than this is built with, as those from conda do.
  target_link_options(primtune_record PRIVATE -static-libstdc++ -static-libgcc LINKER:-z,nodelete,-z,defs
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/platforms/cuda/injected/exports.map")
  set_target_properties(primtune_record PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/primtune>")
  add_dependencies(primtune primtune_record)
elseif(PRIMTUNE_CUPTI AND CUDAToolkit_FOUND)
  message(WARNING "No CUPTI of CUDA 12.4 or later was found, so this primtune cannot record programs.")
endif()
