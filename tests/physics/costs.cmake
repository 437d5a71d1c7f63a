keel_test(costs LANES LINK keel_physics_fixture)
