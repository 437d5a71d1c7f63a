keel_test(collide SOURCES convex_reference.c LINK keel_physics)
keel_embed(test_collide collide_kernels tests/physics/collide_probe.* kernels/physics/*)
