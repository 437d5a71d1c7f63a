keel_test(saves LANES LINK keel_physics_fixture)
keel_test(systems LINK keel_physics_fixture)
