keel_test(costs LANES LINK keel_physics_fixture)

add_executable(test_grids test_grids.c)
target_link_libraries(test_grids PRIVATE keel_test_support keel_physics_fixture keel_spy)
keel_run(physics.grids.lanes1 ENVIRONMENT KEEL_LANES=1 COMMAND test_grids)
keel_test(sensor_edits LANES LINK keel_physics_fixture)
keel_test(awake_edits LANES LINK keel_physics_fixture)
