keel_test(tasks SOURCES ../sprite/art.c LINK keel_ai)
keel_test(npcs LANES SLOW_RUNS lanes1 SOURCES ../sprite/art.c LINK keel_world)
