// Queries and watched bodies in the tick: tickets, reads, allocations and hashes.
#include "tests/world/query_scene.h"

#include "base/memory.h"

static void add_pile(keel_world *world, keel_body *crates, int count) {
    add_body(world, KEEL_STATIC, keel_box(50, 1, 50), AT(0, -0.5F, 0));
    for (int i = 0; i < count; i++) {
        int layer = i / 4;
        crates[i] =
            add_body(world, KEEL_DYNAMIC, keel_box(1, 1, 1), AT(1.02F * (float)(i % 4), 0.5F + (float)layer, 0));
    }
}

static keel_body_state state_of(keel_world *world, keel_body body) {
    keel_body_state state = KEEL_BODY_STATE;
    assert_ok(keel_body_get(world, body, &state));
    return state;
}

static void assert_no_answer(const keel_world *world, keel_ticket ticket, const char *message) {
    assert_false(keel_query_answer(world, ticket, NULL, 0, NULL));
    assert_contains(keel_last_error(), message);
}

static void a_ticket_is_good_for_one_tick_in_its_own_world(void **state) {
    (void)state;
    keel_world *world = new_world(3), *other = new_world(3);
    keel_body ball = add_body(world, KEEL_DYNAMIC, keel_sphere(1), AT(0, 0, 0));
    keel_query_def down = ray_query(AT(0, 5, 0), AT(0, -10, 0));
    keel_ticket ticket = ask(world, down), foreign = ask(other, down);
    assert_no_answer(world, ticket, "no answer yet");
    assert_ok(keel_world_step(world));
    keel_ticket later = ask(world, down);
    first_hit_now(world, ray_query(AT(9, 9, 9), AT(1, 0, 0)));
    assert_near(first_hit(world, ticket).point.y, state_of(world, ball).position.y + 1, 1e-5);
    assert_no_answer(world, foreign, "not from this world");
    assert_no_answer(world, (keel_ticket){0}, "empty");
    assert_ok(keel_body_remove(world, ball));
    assert_int_equal(first_hit(world, ticket).body.id, ball.id);
    assert_ok(keel_world_step(world));
    assert_no_answer(world, ticket, "expired");
    assert_int_equal(first_hit(world, later).body.id, 0);
    assert_ok(keel_world_step(world));
    assert_no_answer(world, later, "expired");
    keel_world_destroy(world);
    keel_world_destroy(other);
}

static void thousands_of_queries_share_the_one_read_and_allocate_nothing(void **state) {
    (void)state;
    keel_world *world = new_world(3);
    keel_body crates[4];
    add_pile(world, crates, 4);
    DeviceCounters before = {0};
    keel_ticket tickets[3000];
    for (int tick = 0; tick < 8; tick++) {
        before = tick == 3 ? device_counters(world_device(world)) : before;
        for (size_t i = 0; i < COUNT_OF(tickets); i++) {
            float x = (float)(i % 4);
            tickets[i] = ask(world, i % 3 ? ray_query(AT(x, 5, 0), AT(0, -9, 0))
                                          : overlap_query(keel_sphere(0.2F), AT(x, 1, 0)));
        }
        assert_ok(keel_world_step(world));
        for (size_t i = 0; i < COUNT_OF(tickets); i++) {
            assert_int_equal(first_hit(world, tickets[i]).body.id, crates[i % 4].id);
        }
    }
    assert_int_equal(read_count(world) - before.blocking_reads, 5);
    assert_int_equal(device_counters(world_device(world)).allocations, before.allocations);
    assert_int_equal(world_reads_per_tick(world), 1);
    keel_world_destroy(world);
}

static void a_huge_overlap_costs_one_extra_read_once(void **state) {
    (void)state;
    enum { COUNT = 3000 };
    keel_world *world = new_world(3);
    keel_body *bodies = NEW(keel_body, COUNT);
    keel_hit *hits = NEW(keel_hit, COUNT);
    uint64_t seed = 2;
    for (int i = 0; i < COUNT; i++) {
        keel_vec3 place = {random_between(&seed, -50, 50), 0, random_between(&seed, -50, 50)};
        bodies[i] = add_body(world, KEEL_STATIC, keel_sphere(0.1F), place);
    }
    keel_query_def def = overlap_query(keel_box(101, 1, 101), AT(0, 0, 0));
    for (int round = 0; round < 4; round++) {
        uint64_t before = read_count(world);
        uint32_t count = 0;
        hits[0] = KEEL_HIT;
        if (round < 2) {
            keel_ticket ticket = ask(world, def);
            assert_ok(keel_world_step(world) && keel_query_answer(world, ticket, hits, COUNT, &count));
        } else {
            assert_ok(keel_query_now(world, &def, hits, COUNT, &count));
        }
        assert_int_equal(read_count(world) - before, round % 2 ? 1 : 2);
        assert_int_equal(count, COUNT);
        for (int i = 0; i < COUNT; i++) {
            assert_int_equal(hits[i].body.id, bodies[i].id);
        }
    }
    free(bodies);
    free(hits);
    keel_world_destroy(world);
}

static void ask_from_the_tick(keel_world *world, void *user) {
    *(keel_ticket *)user = ask(world, overlap_query(keel_sphere(30), AT(0, 0, 0)));
}

static void a_tick_that_overflows_answers_when_it_is_repeated(void **state) {
    (void)state;
    keel_ticket ticket = {0};
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.contact_capacity = 1;
    def.on_tick = ask_from_the_tick;
    def.user = &ticket;
    keel_world *world = keel_world_create(&def);
    keel_body crates[12];
    add_pile(world, crates, 12);
    assert_ok(keel_world_step(world));
    assert_int_equal(read_count(world), 2);
    uint32_t count = 0;
    assert_ok(keel_query_answer(world, ticket, NULL, 0, &count));
    assert_int_equal(count, 13);
    keel_world_destroy(world);
}

static uint64_t hash_after_play(bool runs_queries) {
    keel_world *world = new_world(3);
    keel_body crates[12];
    add_pile(world, crates, 12);
    for (int tick = 0; tick < 60; tick++) {
        if (tick % 10 == 5) {
            assert_ok(keel_body_remove(world, crates[tick / 10]));
            assert_ok(keel_body_set_velocity(world, crates[11], AT(-1, 2, 0), AT(0, 1, 0)));
        }
        if (runs_queries) {
            uint64_t before = read_count(world);
            assert_true(first_hit_now(world, cast_query(keel_sphere(1), AT(1, 9, 0), AT(0, -20, 0))).body.id);
            assert_int_equal(read_count(world) - before, 1);
            ask(world, overlap_query(keel_sphere(3), AT(0, 0, 0)));
            assert_ok(keel_body_watch(world, crates[10], true));
        }
        if (tick % 10 == 5) {
            add_body(world, KEEL_DYNAMIC, keel_sphere(0.4F), AT(1, 5, 0));
        }
        assert_ok(keel_world_step(world));
    }
    uint64_t hash = 0;
    assert_ok(keel_world_hash(world, &hash));
    keel_world_destroy(world);
    return hash;
}

static void asking_changes_no_hash(void **state) {
    (void)state;
    assert_int_equal(hash_after_play(true), hash_after_play(false));
}

static uint64_t reads_to_get(keel_world *world, keel_body body) {
    uint64_t before = read_count(world);
    state_of(world, body);
    return read_count(world) - before;
}

static void a_watched_body_costs_no_read(void **state) {
    (void)state;
    keel_world *world = new_world(3), *twin = new_world(3);
    keel_body crates[4], twins[4];
    add_pile(twin, twins, 4);
    add_pile(world, crates, 4);
    for (int i = 0; i < 4; i++) {
        assert_ok(keel_body_watch(world, crates[i], true) && keel_body_watch(world, crates[i], true));
    }
    // Its watch has no state yet, but a body that was just added is where it was put.
    keel_body_state added = state_of(world, crates[3]), unwatched = state_of(twin, twins[3]);
    assert_memory_equal(&added, &unwatched, sizeof added);
    assert_int_equal(reads_to_get(world, crates[3]), 0);
    assert_ok(keel_body_watch(world, crates[0], false));
    for (int tick = 0; tick < 60; tick++) {
        uint64_t before = read_count(world);
        assert_ok(keel_world_step(world) && keel_world_step(twin));
        for (int i = 1; i < 4; i++) {
            keel_body_state watched = state_of(world, crates[i]), read = state_of(twin, twins[i]);
            assert_memory_equal(&watched, &read, sizeof read);
        }
        assert_int_equal(read_count(world) - before, 1);
    }
    assert_true(state_of(world, crates[3]).asleep);
    first_hit_now(world, ray_query(AT(0, 5, 0), AT(0, -9, 0)));
    assert_int_equal(reads_to_get(world, crates[3]), 0);
    assert_int_equal(reads_to_get(world, crates[0]), 1);
    keel_world_destroy(world);
    keel_world_destroy(twin);
}

static void a_watch_never_hides_an_edit_and_ends_with_its_body(void **state) {
    (void)state;
    keel_world *world = new_world(3);
    keel_body ball = add_body(world, KEEL_KINEMATIC, keel_sphere(1), AT(0, 0, 0));
    assert_ok(keel_body_watch(world, ball, true));
    for (int way = 0; way < 3; way++) {
        uint64_t hash = 0;
        assert_ok(keel_world_step(world) && keel_body_set_velocity(world, ball, AT(1 + (float)way, 0, 0), AT(0, 0, 0)));
        assert_ok(way != 1 || keel_world_hash(world, &hash));
        assert_true(way != 2 || first_hit_now(world, ray_query(AT(0, 5, 0), AT(0, -9, 0))).body.id);
        assert_near(state_of(world, ball).velocity.x, 1 + way, 0);
    }
    assert_ok(keel_body_remove(world, ball) && keel_world_step(world));
    assert_false(keel_body_watch(world, ball, true));
    assert_contains(keel_last_error(), "removed");
    keel_body heir = add_body(world, KEEL_KINEMATIC, keel_sphere(1), AT(0, 0, 0));
    assert_ok(keel_world_step(world));
    assert_int_equal(reads_to_get(world, heir), 1);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ticket_is_good_for_one_tick_in_its_own_world),
        cmocka_unit_test(thousands_of_queries_share_the_one_read_and_allocate_nothing),
        cmocka_unit_test(a_huge_overlap_costs_one_extra_read_once),
        cmocka_unit_test(a_tick_that_overflows_answers_when_it_is_repeated),
        cmocka_unit_test(asking_changes_no_hash),
        cmocka_unit_test(a_watched_body_costs_no_read),
        cmocka_unit_test(a_watch_never_hides_an_edit_and_ends_with_its_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
