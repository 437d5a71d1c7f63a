foreach(test energy machines properties restitution surfaces)
  keel_test(${test} LANES SLOW_RUNS lanes1 LINK keel_physics_fixture)
endforeach()
keel_run(physics.properties.many_trials SLOW COMMAND test_properties 100)
