keel_test(saves LANES LINK keel_physics_fixture)
keel_test(systems LINK keel_physics_fixture)
keel_test(save_mutations LINK keel_physics_fixture)
foreach(lanes 1 8)
  keel_run(world.save_mutations.long.lanes${lanes} SLOW ENVIRONMENT KEEL_LANES=${lanes}
           COMMAND test_save_mutations 3000 ${lanes}000000)
endforeach()
