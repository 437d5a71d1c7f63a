keel_test(collide_cylinder LINK keel_physics)
keel_embed(test_collide_cylinder collide_kernels tests/physics/collide_probe.* kernels/physics/*)
keel_test(cylinders LINK keel_world)
keel_run(physics.cylinders.lanes1 SLOW ENVIRONMENT KEEL_LANES=1 COMMAND test_cylinders)
