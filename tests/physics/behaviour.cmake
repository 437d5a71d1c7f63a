foreach(test resting impacts joints events forces)
  keel_test(${test} LANES SLOW_RUNS lanes1 LINK keel_physics_fixture)
endforeach()
