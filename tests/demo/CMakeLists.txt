add_executable(test_launches test_launches.c)
target_link_libraries(test_launches PRIVATE keel_demo keel_test_support)
keel_run(demo.launches.lanes1 ENVIRONMENT KEEL_LANES=1 COMMAND test_launches)
keel_run(demo.launches.whole_tour.lanes1 SLOW ENVIRONMENT KEEL_LANES=1 COMMAND test_launches lamp)
