keel_test(queries LANES SOURCES query_scene.c LINK keel_world)
keel_test(queries_tick LANES SOURCES query_scene.c LINK keel_world)
keel_test(queries_random LANES SOURCES query_scene.c query_reference.c LINK keel_world)
keel_test(queries_small SLOW LANES OCLGRIND SOURCES query_scene.c LINK keel_world)
