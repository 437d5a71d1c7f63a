// Things that spin fast, press hard or must stay rigid, against what mechanics predicts.
#include "tests/physics/trials.h"

static keel_body add_box(keel_world *world, keel_vec3 size, float mass, float x, float y) {
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(size.x, size.y, size.z), x, y);
    def.mass = mass;
    return must_add(world, def);
}

static void spin_about_the_origin(keel_world *world, keel_body body, float spin) {
    float x = fixture_state(world, body).position.x;
    assert_ok(keel_body_set_velocity(world, body, (keel_vec3){0, spin * x, 0}, (keel_vec3){0, 0, spin}));
}

static void a_joint_does_not_brake_what_spins(void **state) {
    for (int trial = 0; trial < 6; trial++) {
        keel_world *world = open_at_rate(state, trial_rates[trial % 3], 0);
        float spin = 20 + 12 * (float)trial, length = 0.1F * (float)(1 + trial * trial);
        keel_vec3 size = {length, length / 5, length / 5};
        keel_body bar = add_box(world, size, 2, length / 2, 0), other = the_world;
        spin_about_the_origin(world, bar, spin);
        if (trial % 2) {
            other = add_box(world, size, 2, -length / 2, 0);
            spin_about_the_origin(world, other, spin);
        }
        must_join(world, joint_of(trial % 2 ? KEEL_WELD : KEEL_HINGE, other, bar, 0, 0));
        step_for(world, 5);
        assert_near(fixture_state(world, bar).angular_velocity.z / spin, 1, 0.02);
        keel_world_destroy(world);
    }
}

static void a_short_pendulum_swings_on(void **state) {
    for (int trial = 0; trial < 3; trial++) {
        keel_world *world = open_at_rate(state, 144, 10);
        float length = 0.03F * (float)(1 + 2 * trial), highest = -length;
        keel_body bob = must_add(world, body_at(KEEL_DYNAMIC, keel_sphere(0.005F), length, 0));
        must_join(world, joint_of(trial % 2 ? KEEL_BALL : KEEL_HINGE, the_world, bob, 0, 0));
        step_for(world, 10);
        for (int tick = 0; tick < 144; tick++) {
            fixture_step(world, 1);
            highest = fmaxf(highest, fixture_state(world, bob).position.y);
        }
        assert_between(highest / length, -0.05, 0.01);
        keel_world_destroy(world);
    }
}

static void a_heavy_crate_stops_dead_on_a_light_one(void **state) {
    static const float ratios[] = {5, 20, 100, 10, 1000, 50};
    for (size_t i = 0; i < COUNT_OF(ratios); i++) {
        keel_world *world = open_at_rate(state, trial_rates[i % 3], 10);
        fixture_floor(world, KEEL_STATIC);
        add_box(world, (keel_vec3){1, 0.6F, 1}, 10, 0, 0.3F);
        keel_body heavy = add_box(world, (keel_vec3){1, 1, 1}, 10 * ratios[i], 0.05F, 3.1F);
        step_for(world, 0.7F);
        for (int tick = 0; tick < (int)world->def.tick_rate; tick++) {
            fixture_step(world, 1);
            assert_near(fixture_state(world, heavy).position.y, 1.1, 0.03);
        }
        keel_world_destroy(world);
    }
}

static void a_ram_stalls_against_a_crate(void **state) {
    for (int trial = 0; trial < 3; trial++) {
        keel_world *world = open_at_rate(state, trial_rates[trial], 10);
        fixture_floor(world, KEEL_STATIC);
        must_add(world, body_at(KEEL_STATIC, keel_box(1, 2, 2), 2, 1));
        add_box(world, (keel_vec3){0.5F, 0.5F, 0.5F}, 2, 0.8F, 0.25F);
        keel_body ram = add_box(world, (keel_vec3){0.2F, 0.4F, 0.4F}, 5, 0, 0.25F);
        keel_joint_def slider = joint_of(KEEL_SLIDER, the_world, ram, 0, 0.25F);
        slider.motor_speed = 0.5F, slider.motor_force = 20000 / (float)(1 + 3 * trial);
        must_join(world, slider);
        step_for(world, 4);
        assert_near(fixture_state(world, ram).position.x, 0.9, 0.015);
        keel_world_destroy(world);
    }
}

// Boxes in a row from the origin, each joined to the last. Returns the end of the row.
static keel_body add_beam(keel_world *world, int count, float length, keel_joint_def joint) {
    joint.body_b = the_world;
    for (int i = 0; i < count; i++) {
        joint.body_a = joint.body_b, joint.anchor.x = length * (float)i;
        joint.body_b = add_box(world, (keel_vec3){length, 0.1F, 0.1F}, 5, length * ((float)i + 0.5F), 0);
        must_join(world, joint);
    }
    return joint.body_b;
}

static void a_beam_of_welds_or_servos_stays_level_and_sleeps(void **state) {
    for (int trial = 0; trial < 6; trial++) {
        keel_world *world = open_at_rate(state, trial_rates[trial % 3], 10);
        int count = trial % 2 ? 3 + trial / 2 : 4 + 2 * trial;
        keel_joint_def joint = joint_of(trial % 2 ? KEEL_HINGE : KEEL_WELD, the_world, the_world, 0, 0);
        joint.servo = trial % 2, joint.motor_force = trial % 2 ? 5000 : 0;
        keel_body end = add_beam(world, count, 0.5F, joint);
        step_for(world, 8);
        assert_near(fixture_state(world, end).position.y / (0.5 * count), 0, 0.005);
        assert_true(fixture_state(world, end).asleep);
        keel_world_destroy(world);
    }
}

static void a_piston_follows_its_crank_at_600_rpm(void **state) {
    for (int trial = 0; trial < 3; trial++) {
        keel_world *world = open_at_rate(state, trial_rates[trial], 10);
        keel_body crank = add_box(world, (keel_vec3){0.1F, 0.02F, 0.02F}, 0.5F, 0.05F, 0);
        keel_body rod = add_box(world, (keel_vec3){0.3F, 0.02F, 0.02F}, 0.3F, 0.25F, 0);
        keel_body piston = add_box(world, (keel_vec3){0.1F, 0.1F, 0.1F}, 5, 0.4F, 0);
        keel_joint_def motor = joint_of(KEEL_HINGE, the_world, crank, 0, 0);
        motor.motor_speed = 20 * (float)M_PI, motor.motor_force = 5000;
        must_join(world, motor);
        must_join(world, joint_of(KEEL_HINGE, crank, rod, 0.1F, 0));
        must_join(world, joint_of(KEEL_HINGE, rod, piston, 0.4F, 0));
        must_join(world, joint_of(KEEL_SLIDER, the_world, piston, 0.4F, 0));
        step_for(world, 0.5F);
        for (int tick = 0; tick < 60; tick++) {
            fixture_step(world, 1);
            float angle = angle_about_z(fixture_state(world, crank).rotation), lift = 0.1F * sinf(angle);
            assert_near(fixture_state(world, piston).position.x, 0.1 * cosf(angle) + sqrt(0.09 - lift * lift), 0.004);
        }
        keel_world_destroy(world);
    }
}

// A disc on a ball joint, with its axis level. It precesses at its weight's moment over its angular momentum.
static void a_gyroscope_precesses_and_keeps_its_spin(void **state) {
    static const float spins[] = {150, 80, 400};
    for (int trial = 0; trial < 3; trial++) {
        keel_world *world = open_at_rate(state, trial_rates[trial], 10);
        keel_body_def def = body_at(KEEL_DYNAMIC, keel_cylinder(0.2F, 0.04F), 0.2F, 0);
        def.rotation = about_z(90 * DEGREES), def.angular_velocity.x = spins[trial];
        keel_body disc = must_add(world, def);
        must_join(world, joint_of(KEEL_BALL, the_world, disc, 0, 0));
        step_for(world, 2);
        keel_vec3 at = fixture_state(world, disc).position;
        assert_near(fabsf(atan2f(at.z, at.x)) / (2 * 100 / spins[trial]), 1, 0.05);
        step_for(world, 10);
        assert_near(length_of(fixture_state(world, disc).angular_velocity) / spins[trial], 1, 0.01);
        assert_near(fixture_state(world, disc).position.y, 0, 0.02);
        keel_world_destroy(world);
    }
}

static void a_weak_weld_does_not_stop_a_blow(void **state) {
    for (int trial = 0; trial < 3; trial++) {
        keel_world *world = open_at_rate(state, trial_rates[trial], 0);
        keel_body_def def = body_at(KEEL_DYNAMIC, keel_sphere(0.3F), -1, 0);
        def.mass = 100, def.velocity.x = 10;
        keel_body ball = must_add(world, def);
        keel_joint_def weld = joint_of(KEEL_WELD, the_world, add_box(world, (keel_vec3){0.1F, 1, 1}, 10, 0, 0), 0, 0);
        weld.break_force = 10, weld.user_data = 77;
        must_join(world, weld);
        keel_event event = KEEL_EVENT;
        for (int tick = 0; tick < 30 && !count_events(world, 1, KEEL_EVENT_BREAK, &event);) {
            tick++;
        }
        assert_int_equal(keel_joint_user_data(world, event.joint), 77);
        step_for(world, 0.3F);
        assert_near(fixture_state(world, ball).velocity.x, 10 * 100.0 / 110, 0.05);
        keel_world_destroy(world);
    }
}

// Six boxes of 5 kg and 0.5 m put 450 N m on the root. A load that comes on at once peaks at about twice that.
static void a_welded_beam_bears_its_own_weight(void **state) {
    for (int trial = 0; trial < 3; trial++) {
        keel_world *world = open_at_rate(state, trial_rates[trial], 10);
        keel_joint_def weld = joint_of(KEEL_WELD, the_world, the_world, 0, 0);
        weld.break_torque = 2.3F * 450;
        add_beam(world, 6, 0.5F, weld);
        assert_int_equal(count_events(world, 4 * (uint32_t)trial_rates[trial], KEEL_EVENT_BREAK, NULL), 0);
        keel_world_destroy(world);
    }
}

// Stiffening its joints lifts a bridge out of its sag, which must not catapult the load.
static void a_plank_bridge_does_not_throw_its_load(void **state) {
    static const struct {
        int planks;
        float load;
    } bridges[] = {{40, 1000}, {10, 1000}, {20, 80}, {100, 1000}, {60, 300}};
    for (size_t trial = 0; trial < COUNT_OF(bridges); trial++) {
        keel_world *world = open_at_rate(state, trial_rates[trial % 3], 10);
        int count = bridges[trial].planks;
        keel_body last = the_world;
        for (int i = 0; i <= count; i++) {
            float x = 0.5F * (float)i;
            keel_body next = i < count ? add_box(world, (keel_vec3){0.45F, 0.06F, 1.5F}, 10, x + 0.25F, 0) : the_world;
            must_join(world, joint_of(trial % 2 ? KEEL_BALL : KEEL_HINGE, last, next, x, 0));
            last = next;
        }
        keel_body crate = add_box(world, (keel_vec3){1, 1, 1}, bridges[trial].load, 0.25F * (float)count, 0.53F);
        float deepest = 0;
        for (int tick = 0; tick < 10 * (int)world->def.tick_rate; tick++) {
            fixture_step(world, 1);
            keel_body_state now = fixture_state(world, crate);
            deepest = fmaxf(deepest, 0.53F - now.position.y);
            assert_true(now.velocity.y <= sqrtf(2 * 10 * deepest));
        }
        keel_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(a_joint_does_not_brake_what_spins),
        IN_BOTH(a_short_pendulum_swings_on),
        IN_BOTH(a_heavy_crate_stops_dead_on_a_light_one),
        IN_BOTH(a_ram_stalls_against_a_crate),
        IN_BOTH(a_beam_of_welds_or_servos_stays_level_and_sleeps),
        IN_BOTH(a_piston_follows_its_crank_at_600_rpm),
        cmocka_unit_test_prestate(a_gyroscope_precesses_and_keeps_its_spin, &(uint32_t){3}),
        IN_BOTH(a_weak_weld_does_not_stop_a_blow),
        IN_BOTH(a_welded_beam_bears_its_own_weight),
        IN_BOTH(a_plank_bridge_does_not_throw_its_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
