add_library(keel_parsers STATIC parsers.c)
target_link_libraries(keel_parsers PUBLIC keel_session keel_render keel_test_support)
keel_test(inputs LINK keel_parsers)

# Compiled in every build, so that it cannot go stale.
add_library(keel_fuzzer_entry OBJECT fuzzer.c)
target_link_libraries(keel_fuzzer_entry PUBLIC keel_parsers)
if(KEEL_SANITIZE STREQUAL fuzzer)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE keel_fuzzer_entry)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
