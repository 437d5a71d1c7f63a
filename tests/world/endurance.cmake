keel_test(endurance SLOW LINK keel_world)
keel_run(world.endurance.brief COMMAND test_endurance 0.6)
keel_test(streaming LINK keel_session)
keel_run(world.streaming.full SLOW COMMAND test_streaming full)
