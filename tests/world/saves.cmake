keel_test(saves LANES LINK keel_physics_fixture)
keel_test(systems LINK keel_physics_fixture)
keel_test(save_mutations LINK keel_physics_fixture)
# 3,000 seeds on each lane width, in parts that fit the time limit.
foreach(lanes 1 8)
  foreach(first RANGE 0 2750 250)
    math(EXPR seed "${lanes}000000 + ${first}")
    keel_run(world.save_mutations.long.from${first}.lanes${lanes} SLOW ENVIRONMENT KEEL_LANES=${lanes}
             COMMAND test_save_mutations 250 ${seed})
  endforeach()
endforeach()
