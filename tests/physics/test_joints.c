// Tests each joint type against the closed form of its motion. A metre cube, or square, has a mass of 1000 kg.
#include "def/joint_def.h"
#include "tests/physics/fixture_2d_3d.h"

// The mean time between the upward crossings of `level` by the body's x, or by its y.
static float period_of(keel_world *world, keel_body body, bool of_y, float level) {
    float first = 0, last = 0, before = 1;
    int crossings = 0;
    for (int tick = 0; tick < 400; tick++) {
        fixture_step(world, 1);
        keel_vec3 p = fixture_state(world, body).position;
        float now = (of_y ? p.y : p.x) - level;
        if (before < 0 && now >= 0) {
            last = ((float)tick + before / (before - now)) / 60;
            first = crossings++ ? first : last;
        }
        before = now;
    }
    assert_true(crossings > 1);
    return (last - first) / (float)(crossings - 1);
}

// A type that the definitions accept, but the host or the kernels do not handle, is refused or lets its body fall.
static void every_joint_type_holds_a_hanging_body(void **state) {
    for (keel_joint_type type = 1; (int)type < JOINT_DEF_TYPE_END; type++) {
        keel_world *world = open_awake(state, 10);
        keel_body cube = fixture_cube(world, 0, -1);
        keel_joint_def def = joint_of(type, the_world, cube, 0, 0);
        def.anchor_b.y = -1;
        must_join(world, def);
        fixture_step(world, 30);
        assert_near(fixture_state(world, cube).position.y, -1, 1e-3);
        keel_world_destroy(world);
    }
}

static void pendulums_keep_time(void **state) {
    const keel_joint_type types[] = {KEEL_HINGE, KEEL_BALL, KEEL_DISTANCE};
    for (int i = 0; i < 3; i++) {
        keel_world *world = open_awake(state, 10);
        keel_body bob = fixture_cube(world, 0.1F, -sqrtf(0.99F));
        keel_joint_def def = joint_of(types[i], the_world, bob, 0, 0);
        def.anchor_b = fixture_state(world, bob).position;
        must_join(world, def);
        // On a rod to its centre, the cube does not turn.
        float inertia = types[i] == KEEL_DISTANCE ? 1 : 1 + 1.0F / 6, period = 2 * (float)M_PI * sqrtf(inertia / 10);
        assert_near(period_of(world, bob, false, 0), period, 0.005 * period);
        assert_near(length_of(fixture_state(world, bob).position), 1, 1e-3);
        keel_world_destroy(world);
    }
}

static void a_spring_has_its_frequency_and_its_sag(void **state) {
    const keel_joint_type types[] = {KEEL_DISTANCE, KEEL_SLIDER, KEEL_WELD};
    for (int i = 0; i < 3; i++) {
        keel_world *world = open_awake(state, 10);
        keel_body weight = fixture_cube(world, 0, -2);
        keel_joint_def def = joint_of(types[i], the_world, weight, 0, types[i] == KEEL_DISTANCE ? 0 : -2);
        def.anchor_b.y = -2;
        def.axis.y = 1;
        def.spring_hertz = 1;
        def.spring_damping = 0.05F;
        must_join(world, def);
        float rest = -2 - 10 / (4 * (float)(M_PI * M_PI));
        assert_near(period_of(world, weight, true, rest), 1, 0.01);
        fixture_step(world, 900);
        assert_near(fixture_state(world, weight).position.y, rest, 1e-3);
        keel_world_destroy(world);
    }
}

static void limits_hold(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body door = fixture_cube(world, 1, 0), sled = fixture_cube(world, 10, 0), bucket = fixture_cube(world, 20, -1);
    keel_joint_def hinge = joint_of(KEEL_HINGE, the_world, door, 0, 0),
                   slider = joint_of(KEEL_SLIDER, sled, the_world, 10, 0);
    keel_joint_def rope = joint_of(KEEL_DISTANCE, the_world, bucket, 20, 0);
    hinge.lower = -30 * DEGREES, hinge.upper = 10 * DEGREES;
    slider.axis = (keel_vec3){1, 1, 0}, slider.upper = sqrtf(2);
    rope.anchor_b = (keel_vec3){20, -1, 0}, rope.upper = 3;
    must_join(world, hinge), must_join(world, slider), must_join(world, rope);
    for (int tick = 0; tick < 120; tick++) {
        fixture_step(world, 1);
        assert_between(angle_about_z(fixture_state(world, door).rotation) / DEGREES, -30.3, 0);
        assert_between(fixture_state(world, bucket).position.y, -3.003, -1);
    }
    assert_near(angle_about_z(fixture_state(world, door).rotation) / DEGREES, -30, 0.1);
    assert_near(fixture_state(world, sled).position.x, 9, 1e-3);
    assert_near(fixture_state(world, sled).position.y, -1, 1e-3);
    assert_near(angle_about_z(fixture_state(world, sled).rotation), 0, 1e-3);
    assert_near(fixture_state(world, bucket).position.y, -3, 1e-3);
    keel_world_destroy(world);
}

static void a_ball_joint_keeps_to_its_cone_and_twist(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(3));
    keel_body arm = fixture_cube(world, 1, 0), screw = fixture_cube(world, 10, -1);
    keel_joint_def shoulder = joint_of(KEEL_BALL, the_world, arm, 0, 0),
                   wrist = joint_of(KEEL_BALL, the_world, screw, 10, 0);
    shoulder.axis.x = 1, shoulder.cone = 25 * DEGREES;
    wrist.lower = -0.2F, wrist.upper = 0.5F;
    must_join(world, shoulder), must_join(world, wrist);
    assert_ok(keel_body_set_velocity(world, arm, (keel_vec3){0, 0, 3}, (keel_vec3){0}));
    for (int tick = 0; tick < 180; tick++) {
        assert_ok(keel_body_apply_force(world, screw, (keel_vec3){0}, NULL, (keel_vec3){0, 500, 0}));
        fixture_step(world, 1);
        assert_between(acosf(fminf(fixture_state(world, arm).position.x, 1)) / DEGREES, 0, 25.5);
    }
    assert_near(acosf(fixture_state(world, arm).position.x) / DEGREES, 25, 0.3);
    assert_near(2 * asinf(fixture_state(world, screw).rotation.y), 0.5, 0.005);
    keel_world_destroy(world);
}

// Twist is singular where the two axes are opposite, and changes very fast close by.
static void a_ball_joint_gains_no_energy_by_folding_right_back(void **state) {
    (void)state;
    const float rates[] = {60, 1000};
    uint64_t seed = 7;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        keel_world_def def = fixture_def(3);
        def.gravity.y = 0, def.sleep = 0, def.tick_rate = rates[i];
        keel_world *world = fixture_open(def);
        keel_body cubes[100];
        for (size_t k = 0; k < COUNT_OF(cubes); k++) {
            cubes[k] = fixture_cube(world, 3 * (float)k, 0);
            keel_joint_def joint = joint_of(KEEL_BALL, the_world, cubes[k], 3 * (float)k, 0);
            joint.lower = -0.3F, joint.upper = 0.3F;
            must_join(world, joint);
            float way = random_between(&seed, 0, 2 * (float)M_PI), twist = random_between(&seed, -0.9F, 0.9F);
            keel_vec3 spin = {6 * cosf(way), twist * twist * twist, 6 * sinf(way)};
            assert_ok(keel_body_set_velocity(world, cubes[k], (keel_vec3){0}, spin));
        }
        for (int tick = 0; tick < 2 * (int)rates[i]; tick++) {
            fixture_step(world, 1);
            for (size_t k = 0; k < COUNT_OF(cubes); k++) {
                assert_between(length_of(fixture_state(world, cubes[k]).angular_velocity), 0, 6.1);
            }
        }
        keel_world_destroy(world);
    }
}

static void a_motor_gives_no_more_than_its_force(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body wheel = fixture_cube(world, 0, 0), lift = fixture_cube(world, 10, 0);
    keel_joint_def axle = joint_of(KEEL_HINGE, the_world, wheel, 0, 0),
                   shaft = joint_of(KEEL_SLIDER, the_world, lift, 10, 0);
    axle.motor_speed = 5, axle.motor_force = 500;
    shaft.axis.y = 1, shaft.motor_speed = 3, shaft.motor_force = 12000;
    keel_joint motor = must_join(world, axle);
    must_join(world, shaft);
    fixture_step(world, 60);
    assert_near(fixture_state(world, wheel).angular_velocity.z, 500 / (1000.0 / 6), 0.01);
    assert_near(fixture_state(world, lift).velocity.y, 2, 0.01);
    fixture_step(world, 60);
    assert_near(fixture_state(world, wheel).angular_velocity.z, 5, 1e-3);
    assert_near(fixture_state(world, lift).velocity.y, 3, 1e-3);
    assert_ok(keel_joint_set_motor(world, motor, -1, 1e6F));
    fixture_step(world, 2);
    assert_near(fixture_state(world, wheel).angular_velocity.z, -1, 1e-3);
    keel_world_destroy(world);
}

static void a_joint_breaks_above_its_force_only(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body bodies[4];
    keel_joint joints[4];
    for (int i = 0; i < 4; i++) {
        bodies[i] = fixture_cube(world, 10 * (float)i + 1, 0);
        keel_joint_def def = joint_of(KEEL_WELD, the_world, bodies[i], 10 * (float)i, 0);
        *(i < 2 ? &def.break_force : &def.break_torque) = i % 2 ? 9700 : 10300;
        joints[i] = must_join(world, def);
    }
    keel_event event = KEEL_EVENT;
    assert_int_equal(count_events(world, 60, KEEL_EVENT_BREAK, &event), 2);
    assert_int_equal(event.joint.id, joints[3].id);
    assert_int_equal(event.body_b.id, bodies[3].id);
    for (int i = 0; i < 4; i++) {
        assert_near(fixture_state(world, bodies[i]).position.y, i % 2 ? -5 : 0, i % 2 ? 0.3 : 1e-3);
        assert_int_equal(keel_joint_remove(world, joints[i]), i % 2 == 0);
    }
    assert_contains(keel_last_error(), "it broke");
    keel_world_destroy(world);
}

// Releases a horizontal chain of thirty links with a weight of ten links at its end. Returns its greatest stretch.
static float swing_chain(keel_world *world, bool launch_each_step) {
    keel_body links[31];
    for (int i = 0; i <= 30; i++) {
        keel_body_def link = body_at(KEEL_DYNAMIC, keel_box(0.5F, 0.1F, 0.1F), 0.5F * (float)i + 0.25F, 0);
        link.density *= i == 30 ? 10 : 1;
        links[i] = must_add(world, link);
        must_join(world, joint_of(KEEL_BALL, i ? links[i - 1] : the_world, links[i], 0.5F * (float)i, 0));
    }
    float longest = 0;
    for (int tick = 0; tick < 300; tick++) {
        fixture_choose_solver(world, launch_each_step);
        fixture_step(world, 1);
        longest = fmaxf(longest, length_of(fixture_state(world, links[30]).position));
    }
    return longest / 15.25F;
}

static void a_long_chain_stays_together_in_either_solver(void **state) {
    uint64_t hashes[2];
    for (int each_step = 0; each_step < 2; each_step++) {
        keel_world_def def = fixture_def(dimensions_of(state));
        // At the default rate it stretches by 3.6%, and stiffness goes with the rate's square.
        def.solver_rate = 480;
        keel_world *world = fixture_open(def);
        assert_between(swing_chain(world, each_step), 1, 1.015);
        hashes[each_step] = fixture_hash(world);
        keel_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void a_body_carries_more_joints_than_there_are_colours(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body hub = must_add(world, body_at(KEEL_DYNAMIC, keel_box(20, 0.5F, 1), 0, 0)), weights[60];
    must_join(world, joint_of(KEEL_WELD, the_world, hub, 0, 0));
    for (int i = 0; i < 60; i++) {
        float x = 0.3F * ((float)i - 29.5F);
        weights[i] = must_add(world, body_at(KEEL_DYNAMIC, keel_sphere(0.1F), x, -1));
        must_join(world, joint_of(KEEL_HINGE, hub, weights[i], x, 0));
    }
    fixture_step(world, 120);
    for (int i = 0; i < 60; i++) {
        assert_near(fixture_state(world, weights[i]).position.y, -1, 0.002);
    }
    keel_world_destroy(world);
}

static void joined_bodies_pass_through_each_other_and_sleep_together(void **state) {
    keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
    fixture_floor(world, KEEL_STATIC);
    keel_body lower = fixture_cube(world, 0, 0.5F), upper = fixture_cube(world, 0, 1.5F),
              far = fixture_cube(world, 5, 0.5F);
    fixture_step(world, 90);
    keel_joint_def def = joint_of(KEEL_SLIDER, lower, upper, 0, 1), rope = joint_of(KEEL_DISTANCE, lower, far, 0, 0.5F);
    def.axis.y = 1, def.lower = -0.2F;
    rope.anchor_b = (keel_vec3){5, 0.5F, 0};
    keel_joint slider = must_join(world, def);
    must_join(world, rope);
    fixture_step(world, 90);
    assert_near(fixture_state(world, upper).position.y, 1.3, 0.003);
    assert_true(fixture_state(world, far).asleep);
    assert_ok(keel_joint_remove(world, slider));
    fixture_step(world, 1);
    assert_false(fixture_state(world, far).asleep);
    fixture_step(world, 60);
    assert_near(fixture_state(world, upper).position.y, 1.5, 0.003);
    keel_world_destroy(world);
}

// Scaling moves this compound's centre of mass, from which the device measures the anchor.
static void an_anchor_stays_put_when_its_body_is_scaled(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_part part = KEEL_PART_DEFAULTS;
    part.shape = keel_box(1, 0.5F, 0.25F), part.position.x = 1, part.rotation = about_z(0.4F);
    keel_body arm = must_add(world, body_at(KEEL_DYNAMIC, keel_compound(world, &part, 1), 0, 3));
    must_join(world, joint_of(KEEL_WELD, the_world, arm, 0.5F, 3));
    for (int i = 0; i < 4; i++) {
        float scale = 2 - 0.4F * (float)i;
        assert_ok(keel_body_set_scale(world, arm, (keel_vec3){scale, scale, scale}));
        fixture_step(world, i == 1 ? 0 : 30);
        keel_body_state now = fixture_state(world, arm);
        assert_near(hypotf(now.position.x, now.position.y - 3), 0, 1e-3);
        assert_near(angle_about_z(now.rotation), 0, 1e-3);
    }
    keel_world_destroy(world);
}

static void bad_joints_are_refused_and_change_nothing(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body floor = fixture_floor(world, KEEL_STATIC), cube = fixture_cube(world, 0, 3),
              gone = fixture_cube(world, 5, 3);
    keel_joint orphan = must_join(world, joint_of(KEEL_WELD, cube, gone, 0, 3));
    assert_ok(keel_body_remove(world, gone));
    assert_false(keel_joint_set_motor(world, orphan, 1, 1));
    uint64_t hash = fixture_hash(world);
    struct {
        keel_joint_def def;
        const char *message;
    } cases[] = {{joint_of(KEEL_HINGE, cube, gone, 0, 0), "joint bad: body_b: body"},
                 {joint_of(KEEL_HINGE, cube, cube, 0, 0), "joined to itself"},
                 {joint_of(KEEL_HINGE, floor, the_world, 0, 0), "must be dynamic"},
                 {joint_of(0, floor, cube, 0, 0), "type: must be"},
                 {joint_of(KEEL_BALL, floor, cube, NAN, 0), "anchor: must be"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cases[i].def.name = "bad";
        assert_int_equal(keel_joint_add(world, &cases[i].def).id, 0);
        assert_contains(keel_last_error(), cases[i].message);
    }
    assert_int_equal(fixture_hash(world), hash);
    fixture_step(world, 90);
    assert_near(fixture_state(world, cube).position.y, 0.5, 0.002);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(every_joint_type_holds_a_hanging_body),
        IN_BOTH(pendulums_keep_time),
        IN_BOTH(a_spring_has_its_frequency_and_its_sag),
        IN_BOTH(limits_hold),
        cmocka_unit_test(a_ball_joint_keeps_to_its_cone_and_twist),
        cmocka_unit_test(a_ball_joint_gains_no_energy_by_folding_right_back),
        IN_BOTH(a_motor_gives_no_more_than_its_force),
        IN_BOTH(a_joint_breaks_above_its_force_only),
        IN_BOTH(a_long_chain_stays_together_in_either_solver),
        IN_BOTH(a_body_carries_more_joints_than_there_are_colours),
        IN_BOTH(joined_bodies_pass_through_each_other_and_sleep_together),
        IN_BOTH(an_anchor_stays_put_when_its_body_is_scaled),
        IN_BOTH(bad_joints_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
