keel_test(threads LINK keel_world)
