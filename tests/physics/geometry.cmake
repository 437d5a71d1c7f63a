keel_test(collide SOURCES convex_reference.c LINK keel_physics)
keel_embed(test_collide collide_kernels tests/physics/collide_probe.* kernels/physics/*)
keel_test(internal_edges LINK keel_world)
keel_test(shapes SOURCES ../asset/gltf_writer.c LINK keel_world)
keel_test(resting_shapes LINK keel_world)
keel_run(physics.collide.oclgrind SLOW
         COMMAND ${PROJECT_SOURCE_DIR}/tests/support/under_oclgrind $<TARGET_FILE:test_collide>)
keel_run(physics.internal_edges.lanes1 SLOW ENVIRONMENT KEEL_LANES=1 COMMAND test_internal_edges)
keel_test(scale LINK keel_physics_fixture)
keel_test(ghost_collisions LINK keel_physics_fixture)
keel_test(fine_meshes LANES SLOW_RUNS lanes1 LINK keel_physics_fixture)
keel_run(physics.fine_meshes.oclgrind SLOW ENVIRONMENT KEEL_LANES=1
         COMMAND ${PROJECT_SOURCE_DIR}/tests/support/under_oclgrind $<TARGET_FILE:test_fine_meshes> groups_*)
