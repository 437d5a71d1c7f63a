keel_test(json LINK keel_io)
keel_test(text LINK keel_io)
keel_test(replace LINK keel_io)
# The test stands between Keel and these calls, to fail or be killed at each one.
foreach(call fflush fsync syncfs rename symlink linkat mkdir unlink remove)
  target_link_options(test_replace PRIVATE LINKER:--wrap=${call})
endforeach()
keel_test(as_saved LINK keel_world keel_render)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(limits ENVIRONMENT KEEL=$<TARGET_FILE:keel_cli> PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
           COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_limits.py)
# A sanitizer reserves terabytes, and so cannot start under the cap.
if(NOT KEEL_SANITIZE)
  keel_run(io.limits ${limits} PastTheLimits)
endif()
keel_run(io.million_bodies SLOW ${limits} WithinTheLimits)
