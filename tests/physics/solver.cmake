foreach(test energy restitution surfaces)
  keel_test(${test} LANES SLOW_RUNS lanes1 LINK keel_physics_fixture)
endforeach()
