// Tests joints' frames, targets, settings in play and reports. A metre cube, or square, has a mass of 1000 kg.
#include "base/vector.h"
#include "tests/physics/fixture_2d_3d.h"

#define assert_refused(call, cause) (assert_false(call), assert_contains(keel_last_error(), cause))

static keel_joint_state joint_state(keel_world *world, keel_joint joint) {
    keel_joint_state state = KEEL_JOINT_STATE;
    assert_ok(keel_joint_get(world, joint, &state));
    return state;
}

static versors versor_of(keel_quat q) {
    return (versors){{q.x, q.y, q.z, q.w}};
}

static keel_quat quat_of(versors q) {
    return (keel_quat){q.x, q.y, q.z, q.w};
}

static float angle_between(versors a, versors b) {
    versors between = glms_quat_mul(glms_quat_conjugate(a), b);
    return 2 * atan2f(glms_vec3_norm(vec3_load(between.raw)), fabsf(between.w));
}

static keel_vec3 random_point(void **state, uint64_t *seed, float most) {
    float x = random_between(seed, -most, most), y = random_between(seed, -most, most);
    return (keel_vec3){x, y, dimensions_of(state) == 3 ? random_between(seed, -most, most) : 0};
}

static keel_quat random_turn(void **state, uint64_t *seed, float most) {
    vec3s axis = dimensions_of(state) == 3 ? vec3_from_keel(random_point(state, seed, 1)) : (vec3s){{0, 0, 1}};
    return quat_of(glms_quatv(random_between(seed, -most, most), axis));
}

typedef struct PlacedFrame {
    vec3s position;
    versors rotation;
} PlacedFrame;

static PlacedFrame placed(keel_world *world, keel_body body, keel_joint_frame frame) {
    keel_body_state at = fixture_state(world, body);
    versors turn = versor_of(at.rotation);
    return (PlacedFrame){
        glms_vec3_add(vec3_from_keel(at.position), glms_quat_rotatev(turn, vec3_from_keel(frame.position))),
        glms_quat_mul(turn, versor_of(frame.rotation))};
}

// The bodies' centres of mass and principal axes are not their own frames.
static void frames_that_start_apart_come_together(void **state) {
    enum { COUNT = 30 };
    const keel_joint_type types[] = {KEEL_WELD, KEEL_HINGE, KEEL_SLIDER, KEEL_BALL, KEEL_JOINT_WHEEL};
    keel_world *world = open_awake(state, 0);
    uint64_t seed = 12;
    keel_part part = KEEL_PART_DEFAULTS;
    part.shape = keel_box(1, 0.6F, 0.8F), part.position.x = 0.3F, part.rotation = about_z(0.5F);
    keel_shape shape = keel_compound(world, &part, 1);
    keel_joint_def defs[COUNT];
    keel_joint joints[COUNT];
    for (int i = 0; i < COUNT; i++) {
        keel_body ends[2];
        for (int end = 0; end < 2; end++) {
            keel_body_def body = body_at(KEEL_DYNAMIC, shape, (float)end, 8 * (float)i);
            body.rotation = random_turn(state, &seed, 3), body.collides_with = 0;
            ends[end] = must_add(world, body);
        }
        defs[i] = joint_of(types[i % 5], ends[0], ends[1], 0, 0);
        defs[i].has_frames = 1, defs[i].spring_hertz = i % 5 ? 3 : 0, defs[i].spring_damping = 1;
        defs[i].frame_a = (keel_joint_frame){random_point(state, &seed, 0.5F), random_turn(state, &seed, 3)};
        defs[i].frame_b = (keel_joint_frame){random_point(state, &seed, 0.5F), random_turn(state, &seed, 3)};
        defs[i].brake = defs[i].type == KEEL_JOINT_WHEEL ? 1e4F : 0;
        joints[i] = must_join(world, defs[i]);
    }
    for (int pass = 0; pass < 2; pass++, fixture_step(world, pass == 1 ? 150 : 0)) {
        for (int i = 0; i < COUNT; i++) {
            PlacedFrame a = placed(world, defs[i].body_a, defs[i].frame_a),
                        b = placed(world, defs[i].body_b, defs[i].frame_b);
            keel_joint_state now = joint_state(world, joints[i]);
            assert_near(glms_vec3_distance(vec3_from_keel(now.anchor_a), a.position), 0, 1e-4);
            assert_near(glms_vec3_distance(vec3_from_keel(now.anchor_b), b.position), 0, 1e-4);
            assert_near(angle_between(glms_quat_mul(a.rotation, versor_of(now.rotation)), b.rotation), 0, 1e-4);
            if (pass == 1) {
                assert_near(glms_vec3_distance(a.position, b.position), 0, 2e-3);
                assert_near(defs[i].type == KEEL_JOINT_WHEEL ? now.steering : angle_between(a.rotation, b.rotation), 0,
                            5e-3);
                // They began with no momentum, and every freedom is damped.
                assert_between(length_of(fixture_state(world, defs[i].body_b).velocity), 0, 0.1);
            }
        }
    }
    keel_world_destroy(world);
}

static void a_door_may_start_open_and_a_rod_takes_its_frames_distance(void **state) {
    keel_world *world = open_awake(state, 0);
    keel_body_def body = body_at(KEEL_DYNAMIC, keel_box(1, 1, 1), cosf(0.7F), sinf(0.7F));
    body.rotation = about_z(0.7F);
    keel_joint_def hinge = joint_of(KEEL_HINGE, the_world, must_add(world, body), 0, 0);
    keel_joint_def rod = joint_of(KEEL_DISTANCE, the_world, fixture_cube(world, 13.5F, 4), 0, 0);
    hinge.has_frames = rod.has_frames = 1;
    hinge.frame_b.position.x = -1, hinge.lower = 0, hinge.upper = 1;
    rod.frame_a.position.x = 10, rod.frame_b.position.x = -0.5F;
    keel_joint door = must_join(world, hinge), strut = must_join(world, rod);
    fixture_step(world, 10);
    assert_near(joint_state(world, door).position, 0.7, 1e-4);
    assert_near(joint_state(world, strut).position, 5, 1e-4);
    assert_ok(
        keel_body_set_velocity(world, hinge.body_b, (keel_vec3){sinf(0.7F), -cosf(0.7F), 0}, (keel_vec3){0, 0, -1}));
    assert_near(joint_state(world, door).speed, -1, 1e-4);
    fixture_step(world, 60);
    assert_near(angle_about_z(fixture_state(world, hinge.body_b).rotation), 0, 0.05);
    keel_world_destroy(world);
}

static void springs_and_servos_reach_their_targets(void **state) {
    const keel_joint_type types[] = {KEEL_HINGE, KEEL_SLIDER, KEEL_DISTANCE, KEEL_BALL};
    keel_world *world = open_awake(state, 0);
    keel_joint joints[8];
    for (int i = 0; i < 8; i++) {
        float y = 10 * (float)i;
        keel_joint_def def = joint_of(types[i / 2], the_world, fixture_cube(world, 0.3F, y), 0, y);
        def.anchor_b = (keel_vec3){0.3F, y, 0};
        def.spring_hertz = i % 2 ? 0 : 2, def.spring_damping = 1;
        def.servo = i % 2, def.motor_force = i % 2 ? 2e4F : 0;
        joints[i] = must_join(world, def);
    }
    const float targets[] = {1.2F, 2.9F, 0.4F};
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < 8; i++) {
            assert_ok(keel_joint_set_target(world, joints[i], targets[k]));
        }
        fixture_step(world, 100);
        for (int i = 0; i < 8; i++) {
            assert_near(joint_state(world, joints[i]).position, targets[k], 2e-3);
            assert_near(joint_state(world, joints[i]).speed, 0, 0.01);
        }
    }
    keel_world_destroy(world);
}

// The bob's inertia about the pivot is up to 1500 times that about its centre.
static void a_servo_keeps_to_its_speed_and_force_and_does_not_overshoot(void **state) {
    const float sizes[] = {1, 0.2F, 0.063F}, rates[] = {60, 30, 500};
    for (int k = 0; k < 3; k++) {
        keel_world_def world_def = fixture_def(dimensions_of(state));
        world_def.gravity.y = -10, world_def.tick_rate = rates[k];
        keel_world *world = fixture_open(world_def);
        keel_joint joints[2];
        for (int i = 0; i < 2; i++) {
            keel_body_def bob = body_at(KEEL_DYNAMIC, keel_box(sizes[k], sizes[k], sizes[k]), 10 * (float)i, -1);
            bob.density = 1 / powf(sizes[k], (float)dimensions_of(state));
            keel_joint_def def = joint_of(KEEL_HINGE, the_world, must_add(world, bob), 10 * (float)i, 0);
            def.servo = 1, def.target = 90 * DEGREES, def.motor_speed = 1, def.motor_force = i ? 5 : 40;
            joints[i] = must_join(world, def);
        }
        float highest = 0;
        for (int tick = 1; tick <= (int)(2.2F * rates[k]); tick++) {
            fixture_step(world, 1);
            keel_joint_state now = joint_state(world, joints[0]);
            assert_between(now.speed, -0.02, 1.02);
            assert_between(now.position, fminf((float)tick / rates[k] - 0.05F, 1.55F), 90.1 * DEGREES);
            assert_between(joint_state(world, joints[1]).torque.z, -5.001, 5.001);
            highest = fmaxf(highest, joint_state(world, joints[1]).position);
        }
        assert_near(joint_state(world, joints[0]).position, 90 * DEGREES, 1e-3);
        assert_near(joint_state(world, joints[0]).torque.z, 10, 0.1);
        // The weak one stalls at 30 degrees, and coasts on from there: 1 rad/s, against a stiffness of 10 cos 30.
        assert_near(highest, 30 * DEGREES + sqrtf((1 + sizes[k] * sizes[k] / 6) / 8.66F), 0.03);
        keel_world_destroy(world);
    }
}

static void a_slow_servo_sleeps_only_once_it_has_arrived(void **state) {
    keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
    keel_body hand = fixture_cube(world, 0, 0);
    keel_joint_def def = joint_of(KEEL_HINGE, the_world, hand, 0, 0);
    def.servo = 1, def.target = 0.02F, def.motor_speed = 0.01F, def.motor_force = 1000;
    keel_joint joint = must_join(world, def);
    fixture_step(world, 240);
    assert_near(joint_state(world, joint).position, 0.02, 1e-4);
    assert_true(fixture_state(world, hand).asleep);
    keel_world_destroy(world);
}

static void a_ball_joint_turns_to_any_rotation(void **state) {
    enum { COUNT = 24 };
    keel_world *world = open_awake(state, 0);
    uint64_t seed = 3;
    keel_body bodies[COUNT];
    keel_joint joints[COUNT];
    keel_quat targets[COUNT];
    for (int i = 0; i < COUNT; i++) {
        bodies[i] = must_add(world, body_at(KEEL_DYNAMIC, keel_box(1, 0.4F, 0.6F), 5 * (float)i, 0));
        keel_joint_def def = joint_of(KEEL_BALL, the_world, bodies[i], 5 * (float)i - 0.3F, 0);
        def.axis = random_point(state, &seed, 1);
        def.spring_hertz = i % 2 ? 0 : 3, def.spring_damping = 1;
        def.servo = i % 2, def.motor_force = i % 2 ? 5000 : 0;
        joints[i] = must_join(world, def);
    }
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < COUNT; i++) {
            targets[i] = random_turn(state, &seed, 3.1F);
            assert_ok(keel_joint_set_target_rotation(world, joints[i], targets[i]));
        }
        fixture_step(world, 100);
        for (int i = 0; i < COUNT; i++) {
            assert_near(angle_between(versor_of(fixture_state(world, bodies[i]).rotation), versor_of(targets[i])), 0,
                        3e-3);
        }
    }
    keel_world_destroy(world);
}

static void limits_springs_and_brakes_change_in_play(void **state) {
    keel_world_def world_def = fixture_def(dimensions_of(state));
    world_def.gravity.y = -10;
    keel_world *world = fixture_open(world_def);
    keel_body lift = fixture_cube(world, 0, 0);
    keel_joint_def def = joint_of(KEEL_SLIDER, the_world, lift, 0, 0);
    def.axis.y = 1, def.lower = -0.1F;
    keel_joint joint = must_join(world, def);
    fixture_step(world, 90);
    assert_true(fixture_state(world, lift).asleep);
    assert_ok(keel_joint_set_limits(world, joint, -0.6F, 1));
    fixture_step(world, 60);
    assert_near(joint_state(world, joint).position, -0.6, 1e-3);
    assert_ok(keel_joint_set_limits(world, joint, -KEEL_NO_LIMIT, 1) && keel_joint_set_spring(world, joint, 2, 1));
    fixture_step(world, 90);
    assert_near(joint_state(world, joint).position, -10 / (16 * M_PI * M_PI), 2e-3);
    assert_ok(keel_joint_set_spring(world, joint, 0, 0));
    fixture_step(world, 30);
    assert_near(joint_state(world, joint).speed, -5, 0.02);
    assert_ok(keel_joint_set_brake(world, joint, 12000) && keel_joint_set_motor(world, joint, 1, 3000));
    fixture_step(world, 30);
    assert_near(joint_state(world, joint).speed, -2.5, 0.02);
    fixture_step(world, 40);
    assert_near(joint_state(world, joint).speed, 0, 1e-3);
    assert_ok(keel_joint_set_motor(world, joint, 1, 23000));
    fixture_step(world, 30);
    assert_near(joint_state(world, joint).speed, 0.5, 0.01);
    assert_ok(keel_joint_get_def(world, joint, &def));
    assert_true(def.brake == 12000 && def.upper == 1 && def.motor_force == 23000 && def.body_b.id == lift.id);
    def.break_force = 5000;
    assert_ok(keel_joint_change(world, joint, &def));
    assert_int_equal(count_events(world, 2, KEEL_EVENT_BREAK, NULL), 1);
    keel_world_destroy(world);
}

static void a_joint_reports_its_load_even_asleep(void **state) {
    keel_world_def world_def = fixture_def(dimensions_of(state));
    world_def.gravity.y = -10;
    keel_world *world = fixture_open(world_def);
    keel_body beam = fixture_cube(world, 1, 0), weight = fixture_cube(world, 1, -3);
    keel_joint_def def = joint_of(KEEL_DISTANCE, beam, weight, 1, 0);
    def.anchor_b = (keel_vec3){1, -3, 0};
    keel_joint root = must_join(world, joint_of(KEEL_WELD, the_world, beam, 0, 0)), rod = must_join(world, def);
    fixture_step(world, 120);
    assert_true(fixture_state(world, beam).asleep);
    assert_near(joint_state(world, rod).force.y, 1e4, 20);
    assert_near(joint_state(world, rod).position, 3, 1e-3);
    assert_near(joint_state(world, root).force.y, 2e4, 40);
    assert_near(joint_state(world, root).torque.z, 2e4, 40);
    keel_world_destroy(world);
}

static void joints_are_listed_named_saved_and_guarded(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body a = fixture_cube(world, 0, 0), b = fixture_cube(world, 2, 0);
    keel_joint_def def = joint_of(KEEL_HINGE, a, b, 1, 0);
    def.name = "elbow", def.user_data = 1ULL << 40, def.servo = 1, def.motor_force = 1e5F, def.target = 1;
    keel_joint base = must_join(world, joint_of(KEEL_WELD, the_world, a, 0, 0)), elbow = must_join(world, def),
               list[2] = {0};
    assert_true(keel_joint_list(world, list, 1) == 2 && list[0].id == base.id && !list[1].id);
    assert_true(keel_joint_list_of(world, b, list, 2) == 1 && list[0].id == elbow.id);
    assert_true(keel_joint_exists(world, base) && !keel_joint_exists(world, (keel_joint){99}));
    assert_string_equal(keel_joint_name(world, elbow), "elbow");
    assert_string_equal(keel_joint_name(world, base), "");
    fixture_step(world, 5);

    uint64_t hash = fixture_hash(world);
    assert_ok(keel_joint_set_user_data(world, base, 7));
    assert_refused(keel_joint_set_limits(world, elbow, 1, 0), "upper:");
    assert_refused(keel_joint_set_limits(world, base, 0, 1), "limits: a weld joint has none");
    assert_refused(keel_joint_set_spring(world, elbow, -1, 0), "spring_hertz:");
    assert_refused(keel_joint_set_target(world, elbow, NAN), "target:");
    assert_refused(keel_joint_set_brake(world, elbow, -1), "brake:");
    assert_refused(keel_joint_set_steering(world, elbow, 0), "steering: a hinge joint has none");
    assert_refused(keel_joint_change(world, base, &def), "type:");
    assert_refused(keel_joint_get(world, (keel_joint){99}, &KEEL_JOINT_STATE), "is not in this world");
    def.frame_b.rotation.w = 0;
    assert_refused(keel_joint_add(world, &def).id, "frame_b:");
    def = joint_of(KEEL_DISTANCE, a, b, 0, 0), def.lower = -2, def.upper = -1;
    assert_refused(keel_joint_add(world, &def).id, "upper: a length cannot be negative");
    def = joint_of(KEEL_JOINT_WHEEL, a, b, 0, 0), def.axis.x = 1;
    if (dimensions_of(state) == 3) {
        assert_refused(keel_joint_add(world, &def).id, "axle:");
    }
    assert_int_equal(fixture_hash(world), hash);

    size_t size = 0;
    void *save = keel_world_save(world, &size);
    fixture_step(world, 20);
    uint64_t later = fixture_hash(world);
    assert_ok(keel_joint_set_target(world, elbow, 0));
    assert_int_not_equal(fixture_hash(world), later);
    assert_ok(keel_world_restore(world, save, size));
    fixture_step(world, 20);
    assert_int_equal(fixture_hash(world), later);
    assert_ok(keel_joint_get_def(world, elbow, &def));
    assert_true(def.user_data == 1ULL << 40 && def.target == 1 && strcmp(def.name, "elbow") == 0);
    assert_int_equal(keel_joint_user_data(world, base), 7);
    free(save);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(frames_that_start_apart_come_together),
        IN_BOTH(a_door_may_start_open_and_a_rod_takes_its_frames_distance),
        IN_BOTH(springs_and_servos_reach_their_targets),
        IN_BOTH(a_servo_keeps_to_its_speed_and_force_and_does_not_overshoot),
        IN_BOTH(a_slow_servo_sleeps_only_once_it_has_arrived),
        IN_BOTH(a_ball_joint_turns_to_any_rotation),
        IN_BOTH(limits_springs_and_brakes_change_in_play),
        IN_BOTH(a_joint_reports_its_load_even_asleep),
        IN_BOTH(joints_are_listed_named_saved_and_guarded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
