// Finding a name, and setting a filter, look at a few entries however many there are.
#include "character/character_system_internal.h"
#include "tests/physics/fixture_2d_3d.h"

#include <stdio.h>

enum { COUNT = 30000, MAX_CHAIN = 12 };

static void assert_short_chains(const HashIndex *index) {
    uint32_t found = 0;
    for (uint32_t bucket = 0; bucket < index->capacity; bucket++) {
        uint32_t length = 0;
        for (uint32_t item = index->slots[bucket].first; item; item = hash_index_next(index, item)) {
            length++;
        }
        assert_in_range(length, 0, MAX_CHAIN);
        found += length;
    }
    assert_int_equal(found, COUNT);
}

static void names_and_filters_are_found_by_hash(void **state) {
    (void)state;
    static keel_body bodies[COUNT];
    keel_world *world = fixture_open(fixture_def(3));
    char name[32];
    for (uint32_t i = 0; i < COUNT; i++) {
        keel_body_def def = body_at(KEEL_STATIC, keel_sphere(1), 3 * (float)i, 0);
        snprintf(name, sizeof name, "body %u", i);
        def.name = name;
        bodies[i] = must_add(world, def);
    }
    DeviceCounters before = device_counters(world->device);
    // The second filter for each body replaces the first.
    for (uint32_t i = 0; i < 2 * COUNT; i++) {
        snprintf(name, sizeof name, "body %u", i % COUNT);
        keel_filter filter = KEEL_FILTER_DEFAULTS;
        filter.body = keel_body_find(world, name), filter.friction = i < COUNT ? 2 : 3;
        assert_int_equal(filter.body.id, bodies[i % COUNT].id);
        assert_ok(keel_filter_set(world, &filter));
    }
    assert_int_equal(device_counters(world->device).bytes_sent, before.bytes_sent);
    const FilterSet *filters = &world->characters->filters;
    assert_int_equal(filters->given.count, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_near(filters->given.items[i].friction, 3, 0);
    }
    assert_short_chains(&filters->index);
    assert_short_chains(&world->named_bodies.by_name);
    assert_short_chains(&world->named_bodies.by_id);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(names_and_filters_are_found_by_hash)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
