keel_test(boom LINK keel_render)
keel_test(camera LINK keel_render)
keel_test(input_map LINK keel_render)
keel_test(moment LINK keel_render)
keel_test(no_display LINK keel_render)

# Off screen the quality is high unless it is asked to be low.
foreach(name picture skinning surfaces seeing_through)
  keel_test(${name} SOURCES studio.c LINK keel_render)
  keel_run(render.${name}.low ENVIRONMENT KEEL_QUALITY=low COMMAND test_${name})
endforeach()

keel_test(notice SOURCES studio.c LINK keel_render)
keel_test(worlds SOURCES studio.c LINK keel_render keel_world)

# Linking this makes the OpenCL driver seem to share buffers with OpenGL.
add_library(keel_fake_sharing OBJECT fake_sharing.c)
target_link_libraries(keel_fake_sharing PUBLIC keel_render keel_test_support)
set(wrapped GetDeviceInfo CreateContext CreateFromGLBuffer EnqueueAcquireGLObjects EnqueueReleaseGLObjects)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=cl)
target_link_options(keel_fake_sharing INTERFACE ${wrapped})
keel_test(sharing SOURCES studio.c LINK keel_fake_sharing keel_world)

find_program(XVFB_RUN xvfb-run)
find_program(XDOTOOL xdotool)
if(XVFB_RUN AND XDOTOOL)
  add_executable(test_window test_window.c)
  target_link_libraries(test_window PRIVATE keel_test_support keel_render)
  keel_run(render.window COMMAND ${XVFB_RUN} --auto-servernum $<TARGET_FILE:test_window>)
endif()
