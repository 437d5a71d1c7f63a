# KEEL_SANITIZE instruments Keel and its tests. A report ends the program with a failure.
set(KEEL_SANITIZE "" CACHE STRING "address (with undefined behaviour), fuzzer (with both), thread, or empty")
if(NOT KEEL_SANITIZE)
  return()
endif()

# pointer-overflow reports NULL + 0, the end of every empty array, which both GCC and Clang define.
set(flags_address -fsanitize=address,undefined -fno-sanitize=pointer-overflow -fno-sanitize-recover=all)
set(flags_fuzzer ${flags_address} -fsanitize=fuzzer-no-link)
set(flags_thread -fsanitize=thread)
if(NOT CMAKE_C_COMPILER_ID MATCHES Clang)
  message(FATAL_ERROR "KEEL_SANITIZE needs Clang: set CMAKE_C_COMPILER=clang. On Debian, install libclang-rt-dev too.")
elseif(NOT flags_${KEEL_SANITIZE})
  message(FATAL_ERROR "KEEL_SANITIZE must be address, fuzzer, thread or empty, not '${KEEL_SANITIZE}'.")
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${flags_${KEEL_SANITIZE}};-gline-tables-only;-fno-omit-frame-pointer>")
add_link_options(${flags_${KEEL_SANITIZE}})

add_library(keel_sanitizer_hooks OBJECT ${CMAKE_CURRENT_LIST_DIR}/sanitizer_hooks.c)
add_library(keel_sanitized INTERFACE)
target_sources(keel_sanitized INTERFACE
  $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:$<TARGET_OBJECTS:keel_sanitizer_hooks>>)
link_libraries($<BUILD_INTERFACE:keel_sanitized>)
