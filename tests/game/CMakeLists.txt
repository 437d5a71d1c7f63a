keel_test(pacer LINK keel_session)
keel_test(session LINK keel_session)

add_executable(playable_character ${PROJECT_SOURCE_DIR}/docs/examples/playable_character.c)
target_link_libraries(playable_character PRIVATE keel keel_options)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(XVFB_RUN xvfb-run)
find_program(XDOTOOL xdotool)
if(XVFB_RUN AND XDOTOOL)
  set(python ${XVFB_RUN} --auto-servernum ${Python3_EXECUTABLE} -B)
  keel_run(game.example ENVIRONMENT PLAYABLE_CHARACTER=$<TARGET_FILE:playable_character>
           COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_example.py)
endif()
