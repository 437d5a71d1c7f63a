keel_test(labels SOURCES ../render/render_fixture.c LINK keel_window)

add_executable(playable_character ${PROJECT_SOURCE_DIR}/docs/examples/playable_character.c)
target_link_libraries(playable_character PRIVATE keel keel_options)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(XVFB_RUN xvfb-run)
find_program(XDOTOOL xdotool)
if(XVFB_RUN AND XDOTOOL)
  add_executable(test_shared_window test_shared_window.c)
  target_link_libraries(test_shared_window PRIVATE keel_fake_sharing keel_window)
  keel_run(window.shared_window COMMAND ${XVFB_RUN} --auto-servernum $<TARGET_FILE:test_shared_window>)
  add_executable(test_tick_limit test_tick_limit.c)
  target_link_libraries(test_tick_limit PRIVATE keel_window keel_test_support)
  keel_run(window.tick_limit COMMAND ${XVFB_RUN} --auto-servernum $<TARGET_FILE:test_tick_limit>)
  set(python ${XVFB_RUN} --auto-servernum ${Python3_EXECUTABLE} -B)
  keel_run(window.example ENVIRONMENT PLAYABLE_CHARACTER=$<TARGET_FILE:playable_character>
           COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_example.py)
endif()
