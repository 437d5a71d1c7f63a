find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(XVFB_RUN xvfb-run)
find_program(XDOTOOL xdotool)

add_executable(falling_box ${PROJECT_SOURCE_DIR}/docs/examples/falling_box.c)
target_link_libraries(falling_box PRIVATE keel keel_options)

set(programs KEEL=$<TARGET_FILE:keel_cli> FALLING_BOX=$<TARGET_FILE:falling_box>)
set(python ${Python3_EXECUTABLE} -B)
foreach(name usage bad_input sim scene_keys controller_keys save outputs character authoring retargeting pose pose_samples example attachments)
  keel_run(cli.${name} ENVIRONMENT ${programs} COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
endforeach()
keel_run(cli.save_travel.brief ENVIRONMENT ${programs}
         COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_save_travel.py -k follows_its_scene -k by_name
                 -k joint_is_made -k edited_model -k a_pipe)
foreach(name pictures dungeon_samples authoring_samples action_samples save_travel view)
  keel_run(cli.${name} SLOW ENVIRONMENT ${programs} COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
endforeach()
if(XVFB_RUN)
  keel_run(cli.interrupts SLOW ENVIRONMENT ${programs}
           COMMAND ${XVFB_RUN} --auto-servernum ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_interrupts.py)
endif()
if(XVFB_RUN AND XDOTOOL)
  keel_run(cli.reload SLOW ENVIRONMENT ${programs} COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_reload.py)
  keel_run(cli.play SLOW ENVIRONMENT ${programs}
           COMMAND ${XVFB_RUN} --auto-servernum ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_play.py)
endif()
