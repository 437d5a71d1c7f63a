// Locked axes, against closed forms, and collision groups.
#include "base/vector.h"
#include "tests/physics/fixture_2d_3d.h"

enum { NO_ROTATION = KEEL_LOCK_ROTATION_X | KEEL_LOCK_ROTATION_Y | KEEL_LOCK_ROTATION_Z };
static const keel_vec3 zero = {0};

static keel_body add_locked(keel_world *world, keel_shape shape, float x, float y, uint32_t locks) {
    keel_body_def def = body_at(KEEL_DYNAMIC, shape, x, y);
    def.locks = locks;
    return must_add(world, def);
}

// Every combination of locks, on a grid whose bodies start apart.
static void check_random_pile(void **state, uint64_t seed) {
    enum { COUNT = 64 };
    keel_world *world = open_awake(state, 10);
    fixture_floor(world, KEEL_STATIC);
    keel_body_def defs[COUNT];
    keel_body bodies[COUNT];
    uint32_t across = dimensions_of(state) == 3 ? 4 : 16, offset = random_next(&seed);
    for (uint32_t i = 0; i < COUNT; i++) {
        defs[i] = fixture_random_def(world, 0.8F, 1, &seed);
        uint32_t layer = i / 16, row = i % 16 / across;
        defs[i].position = (keel_vec3){1.7F * (float)(i % across), 1 + 1.7F * (float)layer, 1.7F * (float)row};
        defs[i].locks = (offset + 27 * i) % COUNT;
        bodies[i] = must_add(world, defs[i]);
        if (i % 8 == 1) {
            keel_joint_def hinge = joint_of(KEEL_HINGE, bodies[i - 1], bodies[i], 0, 0);
            hinge.anchor = (keel_vec3){defs[i].position.x - 0.85F, defs[i].position.y, defs[i].position.z};
            must_join(world, hinge);
        }
    }
    for (uint32_t tick = 0; tick < 120; tick++) {
        assert_ok(keel_body_apply_force(world, bodies[tick % COUNT], (keel_vec3){900, 900, 900}, NULL,
                                        (keel_vec3){90, 90, 90}));
        fixture_step(world, 1);
        for (uint32_t i = 0; i < COUNT; i++) {
            keel_body_state now = fixture_state(world, bodies[i]);
            vec3s moved = glms_vec3_sub(vec3_from_keel(now.position), vec3_from_keel(defs[i].position));
            for (uint32_t axis = 0; axis < 3; axis++) {
                assert_true(!(defs[i].locks >> axis & 1) ||
                            (moved.raw[axis] == 0 && vec3_from_keel(now.velocity).raw[axis] == 0));
                assert_true(!(defs[i].locks >> (3 + axis) & 1) || vec3_from_keel(now.angular_velocity).raw[axis] == 0);
            }
            assert_between(length_of(now.velocity), 0, 20);
        }
    }
    keel_world_destroy(world);
}

static void random_locks_hold_exactly_in_a_jointed_pile(void **state) {
    for (uint64_t seed = 11; seed < 23; seed++) {
        check_random_pile(state, seed);
    }
}

static void a_light_locked_shelf_carries_a_heavy_load_and_still_slides(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(4, 1, 1), 0, -0.5F);
    def.locks = KEEL_LOCK_Y | NO_ROTATION;
    def.density = 1;
    keel_body shelf = must_add(world, def), load = fixture_cube(world, 0, 2);
    fixture_step(world, 90);
    assert_near(fixture_state(world, load).position.y, 0.5, 0.005);
    assert_ok(keel_body_apply_impulse(world, load, (keel_vec3){1004, 0, 0}, NULL, zero));
    fixture_step(world, 60);
    assert_near(fixture_state(world, shelf).velocity.x, 1, 0.005);
    keel_world_destroy(world);
}

// The normal is at 45 degrees, so the bead's effective mass is twice its own.
static void a_ball_bounces_off_a_bead_on_a_rail(void **state) {
    keel_world *world = open_awake(state, 0);
    keel_body bead = add_locked(world, keel_sphere(0.5F), 0, 0, KEEL_LOCK_Y | KEEL_LOCK_Z);
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_sphere(0.5F), -1, 1);
    def.velocity = (keel_vec3){3, -3, 0};
    def.restitution = 1;
    def.friction = 0;
    keel_body ball = must_add(world, def);
    fixture_step(world, 30);
    assert_near(fixture_state(world, bead).velocity.x, 4, 0.08);
    assert_near(fixture_state(world, ball).velocity.x, -1, 0.08);
    assert_near(fixture_state(world, ball).velocity.y, 1, 0.08);
    keel_world_destroy(world);
}

static void a_body_locked_into_the_floor_is_not_fired_sideways(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body_def floor = body_at(KEEL_STATIC, keel_box(50, 1, 50), 0, -0.5F);
    floor.rotation = about_z(1e-4F);
    must_add(world, floor);
    keel_body ball = add_locked(world, keel_sphere(0.5F), 0, 0.45F, KEEL_LOCK_Y);
    keel_body box = add_locked(world, keel_box(1, 1, 1), 3, 0.45F, KEEL_LOCK_Y | NO_ROTATION);
    fixture_step(world, 60);
    assert_between(length_of(fixture_state(world, ball).velocity), 0, 1e-3);
    assert_between(length_of(fixture_state(world, box).velocity), 0, 1e-3);
    keel_world_destroy(world);
}

// The cart cannot turn or leave its rail, and the rod's plane is locked too, which makes three of the hinge's rows
// redundant. Their common centre of mass must stay still, and the rod must swing to the other side.
static void a_pendulum_swings_from_a_cart_on_a_rail(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body cart = add_locked(world, keel_box(0.4F, 0.5F, 0.2F), 0, 0, KEEL_LOCK_Y | KEEL_LOCK_Z | NO_ROTATION);
    keel_body rod =
        add_locked(world, keel_box(2, 0.1F, 0.2F), 1, 0, KEEL_LOCK_Z | KEEL_LOCK_ROTATION_X | KEEL_LOCK_ROTATION_Y);
    must_join(world, joint_of(KEEL_HINGE, cart, rod, 0, 0));
    float furthest = 0;
    for (int tick = 0; tick < 120; tick++) {
        fixture_step(world, 1);
        keel_vec3 a = fixture_state(world, cart).position, b = fixture_state(world, rod).position;
        assert_near(a.x + b.x, 1, 1e-3);
        assert_near(hypotf(b.x - a.x, b.y), 1, 0.005);
        furthest = fmaxf(furthest, a.x);
    }
    assert_near(furthest, 1, 0.02);
    keel_world_destroy(world);
}

// For a box of 1 by 2 by 3 m and 6,000 kg.
static vec3s momentum_of(keel_body_state state) {
    versors rotation = {{state.rotation.x, state.rotation.y, state.rotation.z, state.rotation.w}};
    vec3s own = glms_quat_rotatev(glms_quat_conjugate(rotation), vec3_from_keel(state.angular_velocity));
    return glms_quat_rotatev(rotation, glms_vec3_mul(own, (vec3s){{6500, 5000, 2500}}));
}

static void a_tilted_box_keeps_its_momentum_about_its_free_axes(void **state) {
    (void)state;
    keel_world_def world_def = fixture_def(3);
    world_def.gravity = zero;
    keel_world *world = fixture_open(world_def);
    for (uint32_t locks = 1; locks < 7; locks++) {
        keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(1, 2, 3), 10 * (float)locks, 0);
        def.rotation = (keel_quat){0.3F, 0.5F, -0.2F, 0.8F};
        def.locks = locks * KEEL_LOCK_ROTATION_X;
        keel_body box = must_add(world, def);
        keel_vec3 impulse = {4000, -5000, 6000};
        assert_ok(keel_body_apply_impulse(world, box, zero, NULL, impulse));
        float energy = 0;
        for (int tick = 0; tick < 120; tick++) {
            keel_body_state now = fixture_state(world, box);
            vec3s momentum = momentum_of(now);
            for (uint32_t axis = 0; axis < 3; axis++) {
                float expected = vec3_from_keel(impulse).raw[axis];
                assert_near(locks >> axis & 1 ? expected : momentum.raw[axis], expected, tick ? 60 : 0.1);
            }
            energy = tick ? energy : glms_vec3_dot(momentum, vec3_from_keel(now.angular_velocity));
            assert_near(glms_vec3_dot(momentum, vec3_from_keel(now.angular_velocity)) / energy, 1, 1e-3);
            fixture_step(world, 1);
        }
    }
    keel_world_destroy(world);
}

// The fast one tests CCD. Both land on the floor, which the group's own tile must not have made an internal face.
static void only_bodies_of_one_group_pass_through_each_other(void **state) {
    keel_world *world = open_awake(state, 10);
    fixture_floor(world, KEEL_STATIC);
    keel_body_def def = body_at(KEEL_STATIC, keel_box(300, 1, 300), 0, 0.5F);
    def.group = 7;
    must_add(world, def);
    keel_body bodies[4];
    for (uint32_t i = 0; i < 4; i++) {
        def = body_at(KEEL_DYNAMIC, keel_box(0.5F, 0.5F, 0.5F), 2 * (float)i, 2);
        def.group = (uint32_t[]){7, 7, 8, 0}[i];
        def.velocity.y = i == 1 ? -100 : 0;
        bodies[i] = must_add(world, def);
    }
    fixture_step(world, 90);
    for (uint32_t i = 0; i < 4; i++) {
        assert_near(fixture_state(world, bodies[i]).position.y, i < 2 ? 0.25 : 1.25, 0.005);
    }
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(random_locks_hold_exactly_in_a_jointed_pile),
        IN_BOTH(a_light_locked_shelf_carries_a_heavy_load_and_still_slides),
        IN_BOTH(a_ball_bounces_off_a_bead_on_a_rail),
        IN_BOTH(a_body_locked_into_the_floor_is_not_fired_sideways),
        IN_BOTH(a_pendulum_swings_from_a_cart_on_a_rail),
        cmocka_unit_test(a_tilted_box_keeps_its_momentum_about_its_free_axes),
        IN_BOTH(only_bodies_of_one_group_pass_through_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
