// Stated mass properties, kinematic targets and changes to bodies in play, against closed forms.
#include "base/vector.h"
#include "tests/physics/fixture_2d_3d.h"
#include "tests/physics/validate.h"

static const keel_vec3 zero = {0};
static const keel_quat unrotated = {0, 0, 0, 1};

static void assert_at(keel_vec3 actual, keel_vec3 expected, float tolerance) {
    assert_near(actual.x, expected.x, tolerance);
    assert_near(actual.y, expected.y, tolerance);
    assert_near(actual.z, expected.z, tolerance);
}

static keel_vec3 point_on(keel_world *world, keel_body body, keel_vec3 point) {
    keel_body_state now = fixture_state(world, body);
    versors rotation = {{now.rotation.x, now.rotation.y, now.rotation.z, now.rotation.w}};
    return keel_vec3_load(
        glms_vec3_add(vec3_from_keel(now.position), glms_quat_rotatev(rotation, vec3_from_keel(point))).raw);
}

static keel_mass mass_of(const keel_world *world, keel_body body) {
    keel_mass mass = KEEL_MASS;
    assert_ok(keel_body_get_mass(world, body, &mass));
    return mass;
}

static void an_impulse_meets_the_stated_mass_centre_and_inertia(void **state) {
    keel_world *world = open_awake(state, 0);
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(2, 1, 1), 0, 0);
    def.density = 0, def.mass = 12;
    keel_body box = must_add(world, def);
    assert_near(mass_of(world, box).inertia.z, 5, 1e-5);
    assert_ok(keel_body_set_scale(world, box, (keel_vec3){2, 1, 1}));
    assert_near(mass_of(world, box).mass, 12, 1e-5);
    assert_near(mass_of(world, box).inertia.z, 17, 1e-5);

    // A quarter turn about y makes the first moment the one about z.
    assert_ok(keel_body_set_centre_of_mass(world, box, &(keel_vec3){0.25F, 0, 0}) &&
              keel_body_set_inertia(world, box, (keel_vec3){3, 4, 6}, (keel_quat){0, 1, 0, 1}));
    assert_at(mass_of(world, box).centre_of_mass, (keel_vec3){0.5F, 0, 0}, 0);
    assert_at(fixture_state(world, box).position, zero, 1e-6F);
    assert_ok(keel_body_apply_impulse(world, box, (keel_vec3){0, 6, 0}, &(keel_vec3){1.5F, 0, 0}, zero) &&
              keel_body_set_mass(world, box, 24));
    float spin = dimensions_of(state) == 3 ? 2 : 1;
    assert_at(fixture_state(world, box).angular_velocity, (keel_vec3){0, 0, spin}, 1e-5F);
    fixture_step(world, 60);
    assert_at(point_on(world, box, (keel_vec3){0.5F, 0, 0}), (keel_vec3){0.5F, 0.5F, 0}, 1e-4F);

    assert_ok(keel_body_set_centre_of_mass(world, box, NULL) && keel_body_set_density(world, box, 10));
    assert_at(fixture_state(world, box).velocity,
              (keel_vec3){0.5F * spin * sinf(spin), 0.5F - 0.5F * spin * cosf(spin), 0}, 1e-3F);
    assert_near(mass_of(world, box).mass, 40, 1e-4);
    keel_world_destroy(world);
}

static void a_weighted_body_of_any_shape_rests_on_its_surface(void **state) {
    keel_world *world = open_awake(state, 10);
    fixture_floor(world, KEEL_STATIC);
    keel_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = (keel_vec3){i & 1 ? 0.5F : -0.5F, i & 2 ? 0.5F : -0.5F, i & 4 ? 0.5F : -0.5F};
    }
    const keel_shape shapes[] = {keel_sphere(0.5F), keel_capsule(0.5F, 1.2F), keel_box(1, 1, 1),
                                 keel_hull(world, corners, 8)};
    keel_body bodies[4];
    for (int i = 0; i < 4; i++) {
        keel_body_def def = body_at(KEEL_DYNAMIC, shapes[i], 3 * (float)i, 0.8F);
        def.rotation = about_z(i < 2 ? 2 : 0.6F);
        def.has_centre_of_mass = 1, def.centre_of_mass.y = -0.4F;
        def.angular_damping = 3;
        bodies[i] = must_add(world, def);
    }
    fixture_step(world, 420);
    for (int i = 0; i < 4; i++) {
        assert_near(angle_about_z(fixture_state(world, bodies[i]).rotation), 0, 0.02);
        assert_near(fixture_state(world, bodies[i]).position.y, i == 1 ? 0.6 : 0.5, 0.003);
    }
    keel_world_destroy(world);
}

static void a_kinematic_body_reaches_its_target_and_stops(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body_def def = body_at(KEEL_KINEMATIC, keel_box(1, 2, 3), 0, 0);
    def.has_centre_of_mass = 1, def.centre_of_mass.x = 0.3F;
    keel_body body = must_add(world, def), other = must_add(world, def);
    uint64_t seed = 3;
    for (uint32_t round = 0; round < 12; round++) {
        keel_body_def target = fixture_random_def(world, 1, 10, &seed);
        uint32_t ticks = round % 3 * 10;
        assert_ok(keel_body_move_to(world, body, target.position, target.rotation, (float)ticks / 60) &&
                  keel_body_set_pose(world, other, target.position, target.rotation));
        for (int stays = 0; stays < 2; stays++) {
            fixture_step(world, ticks ? ticks : 1);
            assert_at(point_on(world, body, (keel_vec3){1, 1, 0}), point_on(world, other, (keel_vec3){1, 1, 0}), 1e-4F);
            assert_at(point_on(world, body, zero), point_on(world, other, zero), 1e-4F);
        }
        assert_at(fixture_state(world, body).velocity, zero, 0);
    }
    keel_world_destroy(world);
}

static void a_body_on_its_way_carries_a_load(void **state) {
    keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
    keel_body lift = must_add(world, body_at(KEEL_KINEMATIC, keel_box(4, 1, 4), 0, -0.5F));
    keel_body load = fixture_cube(world, 0, 0.5F);
    fixture_step(world, 60);
    assert_true(fixture_state(world, load).asleep);
    assert_ok(keel_body_move_to(world, lift, (keel_vec3){2, 1.5F, 0}, unrotated, 2));
    fixture_step(world, 60);
    assert_at(fixture_state(world, load).velocity, (keel_vec3){1, 1, 0}, 0.01F);
    assert_ok(keel_body_set_velocity(world, lift, zero, zero));
    fixture_step(world, 10);
    assert_at(fixture_state(world, lift).position, (keel_vec3){1, 0.5F, 0}, 1e-4F);
    keel_world_destroy(world);
}

static void changes_reach_a_sleeping_body(void **state) {
    keel_world_def world_def = fixture_def(dimensions_of(state));
    world_def.gravity.x = 3;
    keel_world *world = fixture_open(world_def);
    keel_body floor = fixture_floor(world, KEEL_STATIC), cube = fixture_cube(world, 0, 0.5F);
    fixture_step(world, 60);
    assert_true(fixture_state(world, cube).asleep);
    assert_ok(keel_body_set_friction(world, floor, 0.01F / 0.6F));
    fixture_step(world, 60);
    assert_near(fixture_state(world, cube).velocity.x, 2, 0.02);

    assert_ok(keel_body_set_gravity_scale(world, cube, -1) && keel_body_set_damping(world, cube, 5, 0));
    fixture_step(world, 120);
    assert_near(fixture_state(world, cube).velocity.y, 2, 0.2);
    assert_ok(keel_body_set_locks(world, cube, KEEL_LOCK_Y));
    assert_true(fixture_state(world, cube).velocity.y == 0);

    assert_ok(keel_body_set_gravity_scale(world, cube, 0) && keel_body_set_damping(world, cube, 0, 0) &&
              keel_body_set_locks(world, cube, 0) && keel_body_set_restitution(world, cube, 0.5F) &&
              keel_body_set_velocity(world, cube, (keel_vec3){0, -10, 0}, zero));
    fixture_step(world, 40);
    assert_near(fixture_state(world, cube).velocity.y, 5, 0.1);
    assert_ok(keel_body_set_group(world, cube, 4) && keel_body_set_group(world, floor, 4) &&
              keel_body_set_velocity(world, cube, (keel_vec3){0, -10, 0}, zero));
    fixture_step(world, 40);
    assert_near(fixture_state(world, cube).velocity.y, -10, 0);
    keel_world_destroy(world);
}

static void a_body_that_gets_much_lighter_does_not_jump(void **state) {
    keel_world *world = open_awake(state, 10);
    fixture_floor(world, KEEL_STATIC);
    keel_body cube = fixture_cube(world, 0, 0.5F), hung = fixture_cube(world, 3, 3);
    must_join(world, joint_of(KEEL_HINGE, the_world, hung, 3, 4));
    fixture_step(world, 30);
    assert_ok(keel_body_set_mass(world, cube, 0.01F) && keel_body_set_mass(world, hung, 0.01F));
    for (int tick = 0; tick < 10; tick++) {
        fixture_step(world, 1);
        assert_at(fixture_state(world, cube).velocity, zero, 0.05F);
        assert_at(fixture_state(world, hung).velocity, zero, 0.05F);
    }
    keel_world_destroy(world);
}

static void a_jointed_body_changes_its_type_shape_and_centre(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body upper = must_add(world, body_at(KEEL_DYNAMIC, keel_box(1, 0.4F, 0.4F), 1, 0));
    keel_body lower = must_add(world, body_at(KEEL_DYNAMIC, keel_box(1, 0.4F, 0.4F), 3, 0));
    must_join(world, joint_of(KEEL_HINGE, the_world, upper, 0, 0));
    must_join(world, joint_of(KEEL_HINGE, upper, lower, 2, 0));
    assert_ok(keel_body_set_scale(world, upper, (keel_vec3){2, 1, 1}));
    keel_shape wedge = keel_hull(world, (keel_vec3[]){{-1, 0, 0}, {1, 0, 0}, {1, 1, 0}, {1, 0, 1}}, 4);
    for (int phase = 0; phase < 8; phase++) {
        keel_body_state before = fixture_state(world, upper);
        bool is_static = phase == 1 || phase == 2;
        assert_ok(keel_body_set_type(world, upper, is_static ? KEEL_STATIC : KEEL_DYNAMIC) &&
                  keel_body_set_type(world, lower, phase == 2 ? KEEL_STATIC : KEEL_DYNAMIC));
        assert_ok(phase != 4 || keel_body_set_shape(world, lower, wedge));
        assert_ok(phase != 6 || keel_body_set_centre_of_mass(world, upper, &(keel_vec3){0.2F, 0.1F, 0}));
        for (int tick = 0; tick < 15; tick++) {
            fixture_step(world, 1);
            assert_at(point_on(world, upper, (keel_vec3){-1, 0, 0}), zero, 0.01F);
            assert_at(point_on(world, upper, (keel_vec3){1, 0, 0}), point_on(world, lower, (keel_vec3){-1, 0, 0}),
                      0.01F);
        }
        vec3s moved =
            glms_vec3_sub(vec3_from_keel(fixture_state(world, upper).position), vec3_from_keel(before.position));
        assert_true(is_static == (glms_vec3_norm(moved) < 1e-5F));
    }
    keel_vec3 scale;
    assert_ok(keel_body_get_scale(world, upper, &scale));
    assert_at(scale, (keel_vec3){2, 1, 1}, 0);
    keel_world_destroy(world);
}

static void change_at_random(keel_world *world, keel_body body, uint64_t *seed) {
    keel_body_def other = fixture_random_def(world, 0.6F, 3, seed), def = KEEL_BODY_DEFAULTS;
    float amount = random_between(seed, 0.1F, 0.9F);
    uint32_t choice = random_next(seed) % 8, bits = random_next(seed);
    assert_ok(choice > 1 || keel_body_set_type(world, body, (keel_body_type)(bits % 3)));
    assert_ok(choice != 2 || keel_body_set_shape(world, body, other.shape));
    assert_ok(choice != 3 ||
              (keel_body_set_mass(world, body, 200 * amount) && keel_body_set_locks(world, body, bits % 64)));
    assert_ok(choice != 4 || keel_body_set_centre_of_mass(world, body, &(keel_vec3){0, amount / 5, 0}));
    assert_ok(choice != 5 || keel_body_set_inertia(world, body, (keel_vec3){5, 6, 9 * amount}, other.rotation));
    assert_ok(choice != 6 ||
              (keel_body_set_group(world, body, bits % 3) && keel_body_set_friction(world, body, amount)));
    assert_ok(choice != 7 || keel_body_set_scale(world, body, (keel_vec3){1, 0.5F + amount, 1}));
    assert_ok(keel_body_get_def(world, body, &def));
    assert_ok(def.type != KEEL_KINEMATIC || keel_body_move_to(world, body, other.position, other.rotation, amount));
}

static void random_changes_keep_the_tables_valid_and_survive_a_save(void **state) {
    enum { COUNT = 24 };
    keel_world *world = fixture_open(fixture_def(dimensions_of(state))), *copy = fixture_open(fixture_def(3));
    keel_body *bodies = fixture_pile(world, COUNT, true);
    for (uint32_t i = 1; i < COUNT; i += 4) {
        keel_vec3 at = fixture_state(world, bodies[i]).position;
        must_join(world, joint_of(KEEL_HINGE, bodies[i - 1], bodies[i], at.x, at.y));
    }
    uint64_t seed = 8;
    for (uint32_t tick = 0; tick < 200; tick++) {
        if (tick % 50 == 0) {
            size_t size;
            void *save = keel_world_save(world, &size);
            assert_ok(save && keel_world_restore(copy, save, size));
            free(save);
        }
        keel_body body = bodies[random_next(&seed) % COUNT];
        uint64_t same_seed = seed;
        change_at_random(world, body, &seed);
        change_at_random(copy, body, &same_seed);
        assert_ok(physics_aim_at_targets(world->physics)); // so that the checks see which bodies this wakes
        validate_ticks(world, 1, &(Coverage){0});
        fixture_step(copy, 1);
        assert_int_equal(fixture_hash(world), fixture_hash(copy));
    }
    free(bodies);
    keel_world_destroy(world);
    keel_world_destroy(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(an_impulse_meets_the_stated_mass_centre_and_inertia),
        IN_BOTH(a_weighted_body_of_any_shape_rests_on_its_surface),
        IN_BOTH(a_kinematic_body_reaches_its_target_and_stops),
        IN_BOTH(a_body_on_its_way_carries_a_load),
        IN_BOTH(changes_reach_a_sleeping_body),
        IN_BOTH(a_body_that_gets_much_lighter_does_not_jump),
        IN_BOTH(a_jointed_body_changes_its_type_shape_and_centre),
        IN_BOTH(random_changes_keep_the_tables_valid_and_survive_a_save),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
