# What a consumer gets, from find_package() and FetchContent alike. It must need none of the tuner's dependencies.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)

# The option that puts `directory` ahead of every other copy of CUB.
#
# Include directories will not do: an imported target's become -isystem, which loses to any -I, and the others come in
# link order. nvcc hands -Xcompiler options to the preprocessor ahead of every -I. It does so through a shell, hence
# the quotes.
function(_primtune_include_option directory result)
  set(${result}
    "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=\"-I${directory}\">"
    "$<$<COMPILE_LANG_AND_ID:CUDA,Clang>:-I${directory}>"
    PARENT_SCOPE)
endfunction()

function(_primtune_define_tunings directory)
  _primtune_include_option("${directory}" options)
  # Two sets of adapters cannot be stacked, so these give way to those of primtune_add_tunings(), which take in their rows.
  list(TRANSFORM options PREPEND "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:PRIMTUNE_HEADERS>>>:")
  list(TRANSFORM options APPEND ">")
  add_library(primtune::tunings INTERFACE IMPORTED GLOBAL)
  # Nothing compiles the manifest. As a source it reaches every target that the options reach, and so marks them.
  set_target_properties(primtune::tunings PROPERTIES
    INTERFACE_COMPILE_OPTIONS "${options}" INTERFACE_SOURCES "${directory}/primtune/manifest.json")
  add_library(primtune::native INTERFACE IMPORTED GLOBAL)
  set_target_properties(primtune::native PROPERTIES
    INTERFACE_LINK_LIBRARIES primtune::tunings INTERFACE_COMPILE_DEFINITIONS PRIMTUNE_NATIVE)
  add_library(primtune::repeatable INTERFACE IMPORTED GLOBAL)
  set_target_properties(primtune::repeatable PROPERTIES
    INTERFACE_LINK_LIBRARIES primtune::native INTERFACE_COMPILE_DEFINITIONS PRIMTUNE_REPEATABLE)
endfunction()

# A project of its own, so that the consumer's flags, build type and languages do not reach it.
function(_primtune_build_program)
  set(directory "${primtune_BINARY_DIR}/program")
  set(settings -DPRIMTUNE_BUILD_TESTS:BOOL=OFF -DPRIMTUNE_CUPTI:BOOL=OFF)
  foreach(name IN ITEMS CMAKE_CXX_COMPILER_LAUNCHER CMAKE_PREFIX_PATH CUDAToolkit_ROOT)
    if(DEFINED ${name})
      list(JOIN ${name} "|" value)
      list(APPEND settings "-D${name}=${value}")
    endif()
  endforeach()
  if(CMAKE_CUDA_COMPILER_TOOLKIT_ROOT AND NOT DEFINED CUDAToolkit_ROOT)
    list(APPEND settings "-DCUDAToolkit_ROOT=${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}")
  endif()
  include(ExternalProject)
  ExternalProject_Add(primtune_program
    SOURCE_DIR "${primtune_SOURCE_DIR}" BINARY_DIR "${directory}" PREFIX "${directory}-steps"
    CMAKE_ARGS ${settings} LIST_SEPARATOR "|"
    BUILD_ALWAYS ON BUILD_BYPRODUCTS "${directory}/primtune" INSTALL_COMMAND "" EXCLUDE_FROM_ALL ON)
  add_executable(primtune::primtune IMPORTED GLOBAL)
  set_target_properties(primtune::primtune PROPERTIES IMPORTED_LOCATION "${directory}/primtune")
  add_dependencies(primtune::primtune primtune_program)
endfunction()

# The program that is named, else the package's own, else an installed one, else one built from the fetched source.
function(_primtune_program result)
  if(NOT TARGET primtune::primtune)
    find_program(PRIMTUNE_EXECUTABLE primtune DOC "The primtune program, or OFF to build it from source")
  endif()
  if(PRIMTUNE_EXECUTABLE)
    if(NOT EXISTS "${PRIMTUNE_EXECUTABLE}")
      message(FATAL_ERROR "PRIMTUNE_EXECUTABLE does not exist: ${PRIMTUNE_EXECUTABLE}")
    endif()
    set(${result} "${PRIMTUNE_EXECUTABLE}" PARENT_SCOPE)
    return()
  endif()
  if(NOT TARGET primtune::primtune)
    _primtune_build_program()
  endif()
  set(${result} "$<TARGET_FILE:primtune::primtune>" PARENT_SCOPE)
endfunction()

function(_primtune_check_target target)
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "primtune_add_tunings: '${target}' is not a target")
  endif()
  get_target_property(type ${target} TYPE)
  get_target_property(is_imported ${target} IMPORTED)
  if(is_imported OR type MATCHES "^(INTERFACE_LIBRARY|UTILITY)$")
    message(FATAL_ERROR "primtune_add_tunings: '${target}' compiles no sources; name a target that does")
  endif()
  get_target_property(headers ${target} PRIMTUNE_HEADERS)
  if(headers)
    message(FATAL_ERROR "primtune_add_tunings: '${target}' already has tunings; give all its RESULTS in one call")
  endif()
endfunction()

# primtune_add_tunings(<target> RESULTS <database or export>...)
#
# Generates headers from the results at build time, and compiles the target's own CUDA sources with them. The target's
# PRIMTUNE_HEADERS property names their directory. If the target also links primtune::tunings, the headers hold the
# shipped rows too, except where the results decide the same row.
function(primtune_add_tunings target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" RESULTS)
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_RESULTS)
    message(FATAL_ERROR "usage: primtune_add_tunings(<target> RESULTS <database or export>...)")
  endif()
  _primtune_check_target("${target}")
  get_target_property(aliased ${target} ALIASED_TARGET)
  if(aliased)
    set(target ${aliased})
  endif()

  set(files "")
  set(options "")
  foreach(file IN LISTS arg_RESULTS)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    get_source_file_property(is_generated "${file}" GENERATED)
    if(IS_DIRECTORY "${file}" OR NOT (EXISTS "${file}" OR is_generated))
      message(FATAL_ERROR "primtune_add_tunings: no such results file: ${file}")
    endif()
    # An index of summaries can stay as it is while the files in the folder beside it change.
    cmake_path(REMOVE_EXTENSION file LAST_ONLY OUTPUT_VARIABLE folder)
    file(GLOB parts CONFIGURE_DEPENDS "${folder}/*.json")
    list(APPEND files "${file}" ${parts})
    list(APPEND options --results "${file}")
  endforeach()

  _primtune_program(program)
  set(headers "${CMAKE_CURRENT_BINARY_DIR}/primtune_tunings/${target}")
  set(stamp "${headers}.stamp.h")
  # The generator keeps the rows of a manifest that the results know nothing about. Giving it the shipped results instead
  # would lose rows: it takes only those that every card in its results has measured.
  get_target_property(shipped_manifest primtune::tunings INTERFACE_SOURCES)
  # A generator expression sees links that are indirect, or made after this call.
  set(links_shipped_rows
    "$<IN_LIST:$<TARGET_PROPERTY:primtune::tunings,INTERFACE_SOURCES>,$<TARGET_PROPERTY:${target},SOURCES>>")
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${stamp}" "${headers}"
    COMMAND "${CMAKE_COMMAND}" -E "$<IF:${links_shipped_rows},copy,true>"
            "${shipped_manifest}" "${headers}/primtune/manifest.json"
    COMMAND "${program}" generate ${options} --out "${headers}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS "${program}" "${shipped_manifest}" ${files}
    COMMENT "Generating the tuning headers of ${target}"
    VERBATIM)
  add_custom_target(${target}_primtune_tunings DEPENDS "${stamp}")
  add_dependencies(${target} ${target}_primtune_tunings)

  # Ninja reads the times of undeclared outputs before the command runs, and would recompile one build too late. Every
  # source therefore includes the empty stamp, which is declared.
  _primtune_include_option("${headers}" include_option)
  target_compile_options(${target} PRIVATE ${include_option}
    "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--pre-include=${stamp}>"
    "$<$<COMPILE_LANG_AND_ID:CUDA,Clang>:--include=${stamp}>")
  set_target_properties(${target} PROPERTIES PRIMTUNE_HEADERS "${headers}")
endfunction()
