keel_test(names LINK keel_world)
