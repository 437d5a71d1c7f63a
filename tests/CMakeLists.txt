pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET GLOBAL cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(keel_test_support STATIC ${support_sources})
target_link_libraries(keel_test_support PUBLIC keel_base PkgConfig::CMOCKA)
target_compile_definitions(keel_test_support PUBLIC KEEL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# keel_run(NAME [SLOW] [ENVIRONMENT VAR=VALUE...] COMMAND WORD...) registers a test. Exit code 77 means skipped.
function(keel_run name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SLOW" "" "ENVIRONMENT;COMMAND")
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  list(APPEND arg_ENVIRONMENT KEEL_ASSETS=${PROJECT_SOURCE_DIR}/assets)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT "${arg_ENVIRONMENT}")
  if(arg_SLOW)
    set_tests_properties(${name} PROPERTIES LABELS slow)
  endif()
endfunction()

# keel_test(NAME [SLOW] [LANES] [OCLGRIND] [SLOW_RUNS SUFFIX...] [SOURCES FILE...] LINK LIBRARY...) builds test_NAME.c
# and registers it. LANES runs it on both lane widths; OCLGRIND also runs it under Oclgrind, where any report fails it.
# SLOW_RUNS labels only some of those runs slow.
function(keel_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SLOW;LANES;OCLGRIND" "" "SLOW_RUNS;SOURCES;LINK")
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(target test_${name})
  add_executable(${target} ${target}.c ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE keel_test_support ${arg_LINK})
  if(arg_SLOW)
    set(slow SLOW)
  endif()
  if(NOT arg_LANES)
    keel_run(${folder}.${name} ${slow} COMMAND ${target})
    return()
  endif()
  foreach(lanes 1 8)
    keel_run(${folder}.${name}.lanes${lanes} ${slow} ENVIRONMENT KEEL_LANES=${lanes} COMMAND ${target})
    if(arg_OCLGRIND)
      keel_run(${folder}.${name}.oclgrind${lanes} ${slow} ENVIRONMENT KEEL_LANES=${lanes}
               COMMAND ${PROJECT_SOURCE_DIR}/tests/support/under_oclgrind $<TARGET_FILE:${target}>)
    endif()
  endforeach()
  foreach(run ${arg_SLOW_RUNS})
    set_tests_properties(${folder}.${name}.${run} PROPERTIES LABELS slow)
  endforeach()
endfunction()

foreach(folder base compute asset physics animation character sprite world render audio game cli files fuzz install bench)
  add_subdirectory(${folder})
endforeach()
