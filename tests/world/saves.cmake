keel_test(saves LANES LINK keel_scenery)
