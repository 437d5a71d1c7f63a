foreach(name atlas pack tile_map)
  keel_test(${name} SOURCES art.c LINK keel_sprite)
endforeach()
keel_test(drawing SOURCES art.c LINK keel_render)
keel_test(sprite_world SOURCES art.c ../render/render_fixture.c LINK keel_render keel_world)
keel_run(sprite.sprite_world.low ENVIRONMENT KEEL_QUALITY=low COMMAND test_sprite_world)

add_executable(sprite_game ${PROJECT_SOURCE_DIR}/docs/examples/sprite_game.c)
target_link_libraries(sprite_game PRIVATE keel keel_options)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(XVFB_RUN xvfb-run)
set(python ${Python3_EXECUTABLE} -B)
keel_run(sprite.commands ENVIRONMENT KEEL=$<TARGET_FILE:keel_cli>
         COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_commands.py)
if(XVFB_RUN)
  keel_run(sprite.example SLOW ENVIRONMENT SPRITE_GAME=$<TARGET_FILE:sprite_game>
           COMMAND ${XVFB_RUN} --auto-servernum ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_example.py)
endif()
