keel_test(saves LANES LINK keel_scenery)
keel_test(systems LINK keel_scenery)
