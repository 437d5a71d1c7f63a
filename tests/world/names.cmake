keel_test(names LINK keel_world)
keel_test(lookup_costs LINK keel_physics_fixture)
