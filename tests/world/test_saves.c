// Saving and restoring.
#include "io/file.h"
#include "tests/physics/fixture_2d_3d.h"

#include <string.h>

static void warn(keel_log_level level, const char *message, void *user) {
    *(int *)user += level == KEEL_LOG_WARNING && strstr(message, "another build");
}

typedef struct Fixture {
    keel_world *world;
    keel_body *pile, sleeper, gone, bob;
    keel_joint hinge;
    keel_character hero;
} Fixture;

// A world with a collapsing pile, a sleeping body, water, a hinge and a character.
static Fixture build_fixture(void **state) {
    Fixture fixture = {.world = fixture_open(fixture_def(dimensions_of(state)))};
    keel_world *world = fixture.world;
    fixture.pile = fixture_pile(world, 150, true);
    must_add(world, body_at(KEEL_STATIC, keel_box(60, 1, 10), 60, -0.5F));
    fixture.sleeper = fixture_cube(world, 40, 0.5F);
    fixture.gone = fixture_cube(world, 43, 0.5F);
    keel_body_def pool = body_at(KEEL_STATIC, keel_box(6, 2, 6), 80, 1),
                  wedge = body_at(KEEL_DYNAMIC, pool.shape, 80, 4);
    const keel_vec3 corners[] = {{0, 0, 0}, {2, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    pool.water_density = 1000;
    wedge.shape = keel_hull(world, corners, 4), wedge.density = 400, wedge.name = "wedge";
    must_add(world, pool), must_add(world, wedge);
    wedge.position.x = 70, wedge.name = NULL;
    fixture.bob = must_add(world, wedge);
    keel_joint_def hinge = KEEL_JOINT_DEFAULTS;
    hinge.type = KEEL_HINGE, hinge.body_b = fixture.bob, hinge.anchor = wedge.position, hinge.name = "hinge";
    fixture.hinge = keel_joint_add(world, &hinge);

    keel_character_def hero = KEEL_CHARACTER_DEFAULTS;
    hero.position.x = 46, hero.name = "hero", hero.player = 1;
    fixture.hero = keel_character_add(world, &hero);
    for (int level = 0; level < 4; level++) {
        keel_body_def crate = body_at(KEEL_DYNAMIC, keel_box(0.6F, 0.6F, 0.6F), 52, 0.3F + 0.6F * (float)level);
        crate.density = 30, crate.events = 1;
        must_add(world, crate);
    }
    keel_input input = KEEL_INPUT_DEFAULTS;
    input.move.x = 1, input.action = "punch";
    assert_ok(fixture.hinge.id && keel_character_set_input(world, fixture.hero, &input));
    fixture_step(world, 75);
    assert_true(fixture_state(world, fixture.sleeper).asleep);
    assert_ok(keel_body_remove(world, fixture.gone) && keel_body_remove(world, fixture.pile[0]));
    assert_ok(keel_body_apply_force(world, fixture.pile[1], (keel_vec3){0, 1e5F, 0}, NULL, (keel_vec3){0}));
    return fixture;
}

static void free_fixture(Fixture *fixture) {
    keel_world_destroy(fixture->world);
    free(fixture->pile);
}

// Bodies are added during the run, because the next free ids are state too.
static uint64_t continue_and_hash(keel_world *world) {
    uint64_t events = count_events(world, 3, KEEL_EVENT_END, NULL);
    for (int i = 0; i < 3; i++) {
        fixture_cube(world, 0, 12 + 2 * (float)i);
    }
    events += count_events(world, 397, KEEL_EVENT_BEGIN, NULL) << 16;
    return fixture_hash(world) ^ events;
}

static void a_restored_world_goes_on_bit_for_bit(void **state) {
    Fixture fixture = build_fixture(state), unsaved = build_fixture(state);
    const char *path = scratch_path("fixture.keelsave");
    assert_ok(keel_world_save_file(fixture.world, path));
    uint64_t at_save = fixture_hash(fixture.world), later = continue_and_hash(fixture.world);
    assert_int_equal(continue_and_hash(unsaved.world), later);

    keel_world *fresh = fixture_open(fixture_def(3));
    keel_world *worlds[] = {fresh, fixture.world};
    for (int i = 0; i < 2; i++) {
        assert_ok(keel_world_restore_file(worlds[i], path));
        assert_int_equal(fixture_hash(worlds[i]), at_save);
        assert_true(fixture_state(worlds[i], fixture.sleeper).asleep);
        assert_false(keel_body_remove(worlds[i], fixture.gone));
        assert_int_equal(keel_joint_find(worlds[i], "hinge").id, fixture.hinge.id);
        assert_int_equal(keel_character_find(worlds[i], NULL).id, fixture.hero.id);
        assert_int_equal(continue_and_hash(worlds[i]), later);
    }
    keel_world_destroy(fresh);
    free_fixture(&fixture), free_fixture(&unsaved);
}

static void an_empty_world_and_one_that_never_ticked_come_back(void **state) {
    keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
    for (int round = 0; round < 2; round++) {
        size_t size = 0;
        void *save = keel_world_save(world, &size);
        assert_ok(save);
        fixture_step(world, 20);
        uint64_t later = fixture_hash(world);
        assert_ok(keel_world_restore(world, save, size));
        fixture_step(world, 20);
        assert_int_equal(fixture_hash(world), later);
        assert_ok(keel_world_restore(world, save, size));
        fixture_floor(world, KEEL_STATIC), fixture_cube(world, 0, 0.6F);
        free(save);
    }
    keel_world_destroy(world);
}

static void a_damaged_save_is_refused_and_changes_nothing(void **state) {
    Fixture fixture = build_fixture(state);
    size_t size = 0;
    char *save = keel_world_save(fixture.world, &size);
    uint64_t hash = fixture_hash(fixture.world), seed = 5;
    for (int trial = 0; trial < 100; trial++) {
        size_t place = 12 + random_next(&seed) % (size - 12);
        save[place] ^= 0x10;
        assert_false(keel_world_restore(fixture.world, save, size));
        assert_contains(keel_last_error(), "damaged");
        save[place] ^= 0x10;
        assert_false(keel_world_restore(fixture.world, save, place));
    }
    save[8] = 3;
    assert_false(keel_world_restore(fixture.world, save, size));
    assert_contains(keel_last_error(), "use a newer Keel");
    assert_false(
        keel_world_restore_file(fixture.world, scratch_file("notes.txt", "These are some notes, and no save.")));
    assert_contains(keel_last_error(), "notes.txt: it is not a Keel save");
    assert_false(keel_world_save_file(fixture.world, scratch_path("no/such/folder")));
    assert_int_equal(fixture_hash(fixture.world), hash);
    free(save);
    free_fixture(&fixture);
}

static keel_world *load_yard(void **state, const char *bodies, const char *joints) {
    bool is_flat = dimensions_of(state) == 2;
    char *text =
        text_format("{\"dimensions\": %d, \"bodies\": [%s], \"joints\": [%s]}", is_flat ? 2 : 3, bodies, joints);
    keel_world *world = keel_world_load(scratch_file("yard.json", text), NULL);
    assert_non_null(world);
    free(text);
    return world;
}

static void an_edit_that_fails_refuses_the_save_and_changes_nothing(void **state) {
    bool is_flat = dimensions_of(state) == 2;
    char *floor =
        text_format("{\"name\": \"floor\", \"type\": \"static\", \"shape\": {\"sphere\": 9}, \"position\": [0, -9%s]}",
                    is_flat ? "" : ", 0");
    char *ball =
        text_format("{\"name\": \"ball\", \"shape\": {\"sphere\": 0.5}, \"position\": [1, 1%s], \"remove_at\": 1}",
                    is_flat ? "" : ", 0");
    char *before = text_format("%s, %s, {\"shape\": {\"sphere\": 0.1}, \"remove_at\": 0.1}", floor, ball);
    char *after = text_format("%s, %s", ball, floor);
    keel_world *world = load_yard(state, before, "");
    fixture_step(world, 30);
    size_t size = 0;
    void *save = keel_world_save(world, &size);
    keel_world_destroy(world);
    uint64_t hashes[2];
    for (int tries = 0; tries < 2; tries++) {
        world = load_yard(state, after, "{\"name\": \"tether\", \"type\": \"weld\", \"bodies\": [\"ball\", null]}");
        fixture_step(world, 5);
        if (tries) {
            assert_false(keel_world_restore(world, save, size));
            assert_contains(keel_last_error(), "\"tether\" cannot be matched");
        }
        fixture_step(world, 70);
        assert_true(keel_body_find(world, "floor").id && !keel_body_find(world, "ball").id);
        hashes[tries] = fixture_hash(world);
        keel_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
    free(save), free(floor), free(ball), free(before), free(after);
}

static const char *sample_save(void **state) {
    return dimensions_of(state) == 3 ? KEEL_SOURCE_DIR "/tests/world/format1_3d.keelsave"
                                     : KEEL_SOURCE_DIR "/tests/world/format1_2d.keelsave";
}

// The files were written by Keel 0.1.0, in format 1.
static void a_save_from_the_first_release_plays_on(void **state) {
    Fixture fixture = build_fixture(state);
    keel_world *world = fixture_open(fixture_def(3));
    int warnings = 0;
    keel_set_log(warn, &warnings);
    assert_ok(keel_world_restore_file(world, sample_save(state)));
    keel_set_log(NULL, NULL);
    assert_int_equal(warnings, 1);
    assert_near(keel_world_time(world), 1.25, 1e-9);
    assert_false(keel_body_remove(world, fixture.gone));
    // The hero has yet to reach the pool.
    fixture_step(world, 300);
    assert_between(fixture_state(world, keel_body_find(world, "wedge")).position.y, 1, 3);
    fixture_step(world, 300);
    assert_near(fixture_state(world, fixture.sleeper).position.y, 0.5, 0.002);
    keel_vec3 pivot = fixture_state(world, fixture.bob).position;
    assert_near(length_of((keel_vec3){pivot.x - 70, pivot.y - 4, pivot.z}), 0, 0.002);
    keel_character_state hero = KEEL_CHARACTER_STATE;
    assert_ok(keel_character_get(world, keel_character_find(world, "hero"), &hero));
    assert_between(hero.position.x, 60, 100);
    assert_string_equal(hero.layers[KEEL_LAYER_ACTION], "punch");
    keel_world_destroy(world);
    free_fixture(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(a_restored_world_goes_on_bit_for_bit),
        IN_BOTH(an_empty_world_and_one_that_never_ticked_come_back),
        IN_BOTH(a_damaged_save_is_refused_and_changes_nothing),
        IN_BOTH(an_edit_that_fails_refuses_the_save_and_changes_nothing),
        IN_BOTH(a_save_from_the_first_release_plays_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
