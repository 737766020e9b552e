# The sanitized programs lie under sanitized/ in the build, as the plain ones lie in its root.
set(sanitized "${PROJECT_BINARY_DIR}/sanitized")

function(add_sanitized_program folder name)
  add_executable(sanitized_${name} ${ARGN})
  target_include_directories(sanitized_${name} PRIVATE .)
  target_link_libraries(sanitized_${name} PRIVATE sanitized_core)
  set_target_properties(sanitized_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${sanitized}/${folder}")
endfunction()
add_sanitized_program(. primtune ../tuner/cli/main.cpp)
add_sanitized_program(tests primtune_on_fakes ${fakes})
add_sanitized_program(tests planted_bug sanitizers/planted_bug.cpp)

function(sanitize_tests target)
  target_sources(${target} PRIVATE sanitizers/reports_test.cpp)
  target_link_libraries(${target} PRIVATE test_helpers sanitized_core)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${sanitized}/tests")
  add_dependencies(${target} sanitized_primtune sanitized_primtune_on_fakes sanitized_planted_bug)
endfunction()
