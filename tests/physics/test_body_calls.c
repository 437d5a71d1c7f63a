// What the public calls on bodies accept and refuse.
#include "tests/physics/fixture.h"
#include "world/capture.h"

#include <math.h>
#include <string.h>

static int open_world(void **state) {
    *state = fixture_open(fixture_def(3));
    return 0;
}

static int close_world(void **state) {
    keel_world_destroy(*state);
    return 0;
}

static void assert_refused_id(keel_world *world, keel_body body) {
    uint64_t hash = fixture_hash(world);
    assert_false(keel_body_get(world, body, &KEEL_BODY_STATE));
    assert_false(keel_body_set_velocity(world, body, (keel_vec3){1, 0, 0}, (keel_vec3){0}));
    assert_false(keel_body_remove(world, body));
    assert_contains(keel_last_error(), "removed, or never added");
    assert_int_equal(fixture_hash(world), hash);
}

static void stale_ids_are_refused(void **state) {
    keel_world *world = *state;
    assert_refused_id(world, (keel_body){0});
    assert_refused_id(world, (keel_body){UINT64_MAX});
    keel_body old = fixture_cube(world, 0, 0);
    assert_ok(keel_body_remove(world, old));
    assert_refused_id(world, old);
    fixture_step(world, 1);
    keel_body successor = fixture_cube(world, 7, 0);
    assert_int_equal((uint32_t)successor.id, (uint32_t)old.id);
    assert_refused_id(world, old);
    assert_refused_id(world, (keel_body){(uint32_t)successor.id});
    assert_refused_id(world, (keel_body){successor.id + 1});
    assert_near(fixture_state(world, successor).position.x, 7, 0);
}

static void shorter_structs_from_older_programs_work(void **state) {
    keel_world_def world_def;
    memset(&world_def, 0xff, sizeof world_def);
    world_def.size = offsetof(keel_world_def, tick_rate);
    world_def.gravity = (keel_vec3){0, -6, 0};
    keel_world_destroy(*state);
    keel_world *world = *state = fixture_open(world_def);

    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.shape = keel_sphere(1);
    def.position.x = 4;
    def.size = offsetof(keel_body_def, rotation);
    memset((char *)&def + def.size, 0xff, sizeof def - def.size);
    keel_body body = keel_body_add(world, &def);
    assert_ok(body.id);
    fixture_step(world, 60);
    assert_near(fixture_state(world, body).velocity.y, -6, 1e-3);

    keel_body_state shorter = {.size = offsetof(keel_body_state, velocity), .velocity = {0, 42, 0}, .asleep = 42};
    assert_ok(keel_body_get(world, body, &shorter));
    assert_int_equal(shorter.size, offsetof(keel_body_state, velocity));
    assert_true(shorter.position.x == 4 && shorter.rotation.w == 1 && shorter.velocity.y == 42 && shorter.asleep == 42);
}

#define ASSERT_REFUSED(field, ...)                                                                                     \
    do {                                                                                                               \
        keel_body_def bad = good;                                                                                      \
        bad.field = __VA_ARGS__;                                                                                       \
        assert_false(keel_body_add(world, &bad).id);                                                                   \
        assert_contains(keel_last_error(), #field);                                                                    \
    } while (0)

static void try_bad_calls(keel_world *world, keel_body floor, keel_body cube) {
    keel_body_def good = KEEL_BODY_DEFAULTS;
    good.shape = keel_box(1, 1, 1);
    good.name = "crate";
    ASSERT_REFUSED(size, 0);
    ASSERT_REFUSED(size, sizeof good + 8);
    ASSERT_REFUSED(type, (keel_body_type)99);
    ASSERT_REFUSED(shape, (keel_shape){0});
    ASSERT_REFUSED(shape, keel_box(1, -1, 1));
    ASSERT_REFUSED(shape, keel_sphere(NAN));
    ASSERT_REFUSED(shape, keel_capsule(1, 1));
    ASSERT_REFUSED(position, (keel_vec3){INFINITY, 0, 0});
    ASSERT_REFUSED(rotation, (keel_quat){0});
    ASSERT_REFUSED(velocity, (keel_vec3){0, NAN, 0});
    ASSERT_REFUSED(angular_velocity, (keel_vec3){0, 0, 1e30F});
    ASSERT_REFUSED(density, 0);
    ASSERT_REFUSED(friction, -1);
    ASSERT_REFUSED(restitution, 1.5F);
    ASSERT_REFUSED(rolling_resistance, -0.1F);
    ASSERT_REFUSED(surface_velocity, (keel_vec3){NAN, 0, 0});
    ASSERT_REFUSED(locks, 64);
    ASSERT_REFUSED(mass, -1);
    ASSERT_REFUSED(centre_of_mass, (keel_vec3){0, NAN, 0});
    ASSERT_REFUSED(inertia, (keel_vec3){1, 0, 1});
    ASSERT_REFUSED(inertia, (keel_vec3){1, NAN, 1});
    ASSERT_REFUSED(inertia_rotation, (keel_quat){0});
    assert_false(keel_body_set_type(world, cube, (keel_body_type)3) || keel_body_set_friction(world, cube, -1) ||
                 keel_body_set_damping(world, cube, 1, NAN) || keel_body_set_density(world, cube, 0) ||
                 keel_body_set_mass(world, (keel_body){0}, 1) ||
                 keel_body_move_to(world, cube, (keel_vec3){0}, (keel_quat){0, 0, 0, 1}, 1));
    assert_false(keel_body_set_velocity_many(world, 2, (keel_body[]){cube, floor}, NULL, NULL));
    assert_contains(keel_last_error(), "body 1 of 2");
    assert_false(keel_body_set_pose_many(world, 2, (keel_body[]){cube, {0}}, (keel_vec3[2]){0}, NULL));
    assert_false(
        keel_body_apply_force_many(world, 2, (keel_body[]){cube, cube}, (keel_vec3[]){{1, 0, 0}, {NAN, 0, 0}}, NULL));
    assert_false(keel_body_add(world, NULL).id);
    assert_false(keel_body_find(world, "crate").id);
    assert_false(keel_body_set_velocity(world, cube, (keel_vec3){NAN, 0, 0}, (keel_vec3){0}));
    assert_false(keel_body_set_velocity(world, floor, (keel_vec3){1, 0, 0}, (keel_vec3){0}));
    assert_contains(keel_last_error(), "kinematic");
}

static void refused_calls_leave_no_trace(void **state) {
    keel_world *worlds[] = {*state, fixture_open(fixture_def(3))};
    for (int i = 0; i < 2; i++) {
        keel_body floor = fixture_floor(worlds[i], KEEL_STATIC), cube = fixture_cube(worlds[i], 0, 1);
        fixture_step(worlds[i], 5);
        uint64_t hash = fixture_hash(worlds[i]);
        if (i == 0) {
            try_bad_calls(worlds[i], floor, cube);
        }
        assert_int_equal(fixture_hash(worlds[i]), hash);
        fixture_cube(worlds[i], 0.2F, 3);
        fixture_step(worlds[i], 60);
    }
    assert_int_equal(fixture_hash(worlds[0]), fixture_hash(worlds[1]));
    keel_world_destroy(worlds[1]);
}

// Reading the world applies the pending edits early, in smaller batches.
static void reading_between_edits_changes_nothing(void **state) {
    (void)state;
    uint64_t hashes[2];
    for (int reads = 0; reads < 2; reads++) {
        Churn churn = churn_begin(fixture_open(fixture_def(3)), 64, 3);
        for (int edit = 1; edit <= 200; edit++) {
            churn_edit(&churn);
            hashes[reads] = reads ? fixture_hash(churn.world) : 0;
            fixture_step(churn.world, edit % 4 == 0);
        }
        hashes[reads] = fixture_hash(churn.world);
        churn_end(&churn);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void a_body_that_leaves_the_world_harms_no_other(void **state) {
    keel_world *world = *state;
    fixture_floor(world, KEEL_STATIC);
    keel_body stays = fixture_cube(world, 0, 0.5F), leaves = fixture_cube(world, 150, 5);
    assert_ok(keel_body_set_velocity(world, leaves, (keel_vec3){1e6F, 0, 0}, (keel_vec3){0, 0, 1e6F}));
    fixture_step(world, 700);
    assert_between(fixture_state(world, leaves).position.x, 1e6, 1e7);
    assert_near(fixture_state(world, stays).position.y, 0.5, 0.01);
    assert_ok(keel_body_remove(world, leaves) && keel_world_step(world));
}

static void many_at_once_are_the_same_as_one_by_one(void **state) {
    enum { COUNT = 300 };
    keel_world *world = *state, *other = fixture_open(fixture_def(3));
    keel_vec3 positions[COUNT];
    keel_quat rotations[COUNT];
    keel_body ids[COUNT], singles[COUNT];
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.shape = keel_capsule(0.2F, 1);
    uint64_t seed = 5, empty = fixture_hash(world);
    for (int i = 0; i < COUNT; i++) {
        keel_body_def random = fixture_random_def(world, 1, 8, &seed);
        def.position = positions[i] = random.position;
        def.rotation = rotations[i] = random.rotation;
        singles[i] = keel_body_add(other, &def);
    }
    keel_vec3 last = positions[COUNT - 1];
    positions[COUNT - 1].y = NAN;
    assert_false(keel_body_add_many(world, &def, COUNT, positions, rotations, ids));
    assert_contains(keel_last_error(), "body 299 of 300: position");
    assert_false(keel_body_add_many(world, &def, COUNT, NULL, rotations, ids));
    assert_ok(keel_body_add_many(world, &def, 0, NULL, NULL, NULL));
    assert_int_equal(fixture_hash(world), empty);

    positions[COUNT - 1] = last;
    assert_ok(keel_body_add_many(world, &def, COUNT, positions, rotations, ids));
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(IMPORTED(world, ids[i]).id, IMPORTED(other, singles[i]).id);
    }
    fixture_step(world, 5);
    fixture_step(other, 5);
    assert_int_equal(fixture_hash(world), fixture_hash(other));
    keel_world_destroy(other);
}

static void assert_looks(keel_world *world, const keel_body *bodies, uint32_t count, const keel_body_def *given) {
    Capture *capture = capture_create();
    assert_ok(capture && capture_begin(capture, world));
    const Snapshot *snapshot = capture_finish(capture);
    uint32_t matches = 0;
    for (uint32_t index = 0; index < snapshot_section_count(snapshot); index++) {
        const Snapshot *section = snapshot_section(snapshot, index);
        for (uint32_t i = 0; i < section->shape_count; i++) {
            matches += section->shapes[i].color == given->color && section->shapes[i].look == given->look;
        }
    }
    assert_int_equal(matches, count);
    capture_destroy(capture);
    for (uint32_t i = 0; i < count; i++) {
        const keel_body_def *stored = physics_body_def(world->physics, (uint32_t)bodies[i].id);
        assert_true(stored->color == 0 && stored->look == KEEL_LOOK_AUTO);
    }
}

static void looks_stay_out_of_physics_and_survive_a_new_shape_and_a_save(void **state) {
    keel_world *world = *state;
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.shape = keel_box(1, 1, 1);
    def.color = 0x336699ff;
    def.look = KEEL_LOOK_WOOD;
    keel_body bodies[3];
    assert_ok(keel_body_add_many(world, &def, 3, (keel_vec3[]){{0, 0, 0}, {2, 0, 0}, {4, 0, 0}}, NULL, bodies));
    assert_ok(keel_body_set_shape(world, bodies[0], keel_sphere(1)));
    assert_looks(world, bodies, 3, &def);

    // The plain cube takes the removed body's index, and must not take its look.
    assert_ok(keel_body_remove(world, bodies[2]) && keel_world_step(world));
    fixture_cube(world, 9, 0);
    size_t size;
    void *save = keel_world_save(world, &size);
    assert_ok(save && keel_world_restore(world, save, size));
    free(save);
    assert_looks(world, bodies, 2, &def);
}

#define WORLD_TEST(test) cmocka_unit_test_setup_teardown(test, open_world, close_world)

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(stale_ids_are_refused),
        WORLD_TEST(shorter_structs_from_older_programs_work),
        WORLD_TEST(many_at_once_are_the_same_as_one_by_one),
        WORLD_TEST(refused_calls_leave_no_trace),
        WORLD_TEST(looks_stay_out_of_physics_and_survive_a_new_shape_and_a_save),
        cmocka_unit_test(reading_between_edits_changes_nothing),
        WORLD_TEST(a_body_that_leaves_the_world_harms_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
