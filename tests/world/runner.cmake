keel_test(runner LINK keel_world)
