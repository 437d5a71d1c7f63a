keel_test(collide SOURCES convex_reference.c LINK keel_physics)
keel_embed(test_collide collide_kernels tests/physics/collide_probe.* kernels/physics/*)
keel_test(shapes_seams LINK keel_world)
keel_test(shapes SOURCES ../asset/gltf_writer.c LINK keel_world)
keel_test(shapes_rest LINK keel_world)
keel_run(physics.collide.oclgrind SLOW
         COMMAND ${PROJECT_SOURCE_DIR}/tests/support/under_oclgrind $<TARGET_FILE:test_collide>)
keel_run(physics.shapes_seams.lanes1 SLOW ENVIRONMENT KEEL_LANES=1 COMMAND test_shapes_seams)
keel_test(scale LINK keel_scenery)
