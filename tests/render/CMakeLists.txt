keel_test(interpolation LINK keel_render)

# Off screen the quality is high unless it is asked to be low.
foreach(name renderer skinning shape_meshes translucency)
  keel_test(${name} SOURCES render_fixture.c LINK keel_render)
  keel_run(render.${name}.low ENVIRONMENT KEEL_QUALITY=low COMMAND test_${name})
endforeach()

keel_test(shading LINK keel_render)
keel_run(render.shading.low SLOW ENVIRONMENT KEEL_QUALITY=low COMMAND test_shading)
keel_test(lighting SOURCES render_fixture.c ../sprite/art.c LINK keel_render)
keel_run(render.lighting.cascades ENVIRONMENT KEEL_QUALITY=high COMMAND test_lighting "sun_shadows_*")
keel_run(render.lighting.high SLOW ENVIRONMENT KEEL_QUALITY=high COMMAND test_lighting)

foreach(name materials instancing game_shaders morph_drawing)
  keel_test(${name} SOURCES render_fixture.c LINK keel_render)
endforeach()
keel_run(render.materials.low SLOW ENVIRONMENT KEEL_QUALITY=low COMMAND test_materials)

keel_test(overlay_notice SOURCES render_fixture.c LINK keel_render)
keel_test(captured_worlds SOURCES render_fixture.c LINK keel_render keel_world)

# Linking this makes the OpenCL driver seem to share buffers with OpenGL.
add_library(keel_fake_sharing OBJECT fake_sharing.c)
target_link_libraries(keel_fake_sharing PUBLIC keel_render keel_test_support)
set(wrapped GetDeviceInfo CreateContext CreateFromGLBuffer EnqueueAcquireGLObjects EnqueueReleaseGLObjects)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=cl)
target_link_options(keel_fake_sharing INTERFACE ${wrapped})
keel_test(skin_interop SOURCES render_fixture.c LINK keel_fake_sharing keel_world)
