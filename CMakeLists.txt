cmake_minimum_required(VERSION 3.22)
project(primtune VERSION 0.1.0 DESCRIPTION "An autotuner for CUB's kernels" LANGUAGES NONE)

# A subproject gives the shipped headers and nothing else, until primtune_add_tunings() asks for the program.
if(NOT PROJECT_IS_TOP_LEVEL)
  set(primtune_HEADERS_DIR "${PROJECT_SOURCE_DIR}/generated" CACHE INTERNAL "")
  set(primtune_RESULTS_DIR "${PROJECT_SOURCE_DIR}/db/results" CACHE INTERNAL "")
  include(scripts/cmake/tunings.cmake)
  _primtune_define_tunings("${primtune_HEADERS_DIR}")
  return()
endif()

option(PRIMTUNE_BUILD_TESTS "Build the tests, which need GoogleTest and RapidCheck" ON)
option(PRIMTUNE_SANITIZE "Run the unit and end-to-end tests under AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PRIMTUNE_WERROR "Treat compiler warnings as errors" OFF)

enable_language(CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set_property(CACHE CMAKE_BUILD_TYPE PROPERTY VALUE Release)
endif()

add_subdirectory(tuner)
include(scripts/cmake/package.cmake)
if(PRIMTUNE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
