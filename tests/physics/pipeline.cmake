add_library(keel_physics_fixture STATIC fixture.c inspection.c validate.c validate_broad_phase.c)
target_link_libraries(keel_physics_fixture PUBLIC keel_world keel_test_support)

keel_test(id_pool LINK keel_physics)
keel_test(stages LANES LINK keel_physics_fixture)
keel_test(races LANES OCLGRIND SLOW_RUNS oclgrind1 oclgrind8 LINK keel_physics_fixture)
keel_run(physics.races.more.oclgrind SLOW ENVIRONMENT KEEL_LANES=1
         COMMAND ${PROJECT_SOURCE_DIR}/tests/support/under_oclgrind $<TARGET_FILE:test_races> more)
keel_test(solver LANES SOURCES soft_step.c LINK keel_physics_fixture)
keel_test(pair_sort LANES LINK keel_physics_fixture)
keel_test(sleeping_pairs LANES LINK keel_physics_fixture)
keel_test(solver_batches LINK keel_physics_fixture)
keel_test(stacks LANES SLOW_RUNS lanes1 LINK keel_physics_fixture)
keel_test(capacity LANES LINK keel_physics_fixture)
keel_test(determinism LANES SLOW_RUNS lanes1 LINK keel_physics_fixture)
keel_test(body_calls LANES LINK keel_physics_fixture)
keel_test(driver_calls LANES SLOW_RUNS lanes1 LINK keel_physics_fixture keel_spy)
keel_run(physics.driver_calls.many SLOW COMMAND test_driver_calls 1000)

# Each work-group size costs a compile of every kernel.
foreach(lanes 1 8)
  keel_run(physics.determinism.all_groups.lanes${lanes} SLOW ENVIRONMENT KEEL_LANES=${lanes}
           COMMAND test_determinism 1 32 256)
  foreach(size 1 32 256)
    foreach(test stages solver)
      keel_run(physics.${test}.group${size}.lanes${lanes} SLOW ENVIRONMENT KEEL_LANES=${lanes} KEEL_GROUP_SIZE=${size}
               COMMAND test_${test})
    endforeach()
  endforeach()
  keel_run(physics.capacity.large.lanes${lanes} SLOW ENVIRONMENT KEEL_LANES=${lanes} COMMAND test_capacity 10000)
endforeach()

# A CPU has one of these SIMD widths by default, so this is how the other is tested.
foreach(wide 8 16)
  foreach(test solver stages solver_batches impacts joints)
    keel_run(physics.${test}.wide${wide} SLOW ENVIRONMENT KEEL_LANES=8 KEEL_WIDE_LANES=${wide} COMMAND test_${test})
  endforeach()
endforeach()
