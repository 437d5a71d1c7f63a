foreach(test resting impacts joints events forces)
  keel_test(${test} LANES LINK keel_scenery)
endforeach()
