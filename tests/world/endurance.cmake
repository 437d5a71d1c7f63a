keel_test(endurance SLOW LINK keel_world)
keel_run(world.endurance.brief COMMAND test_endurance 0.6)
