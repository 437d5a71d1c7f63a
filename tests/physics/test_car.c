// Tests a car on wheel joints against what mechanics predicts. It drives along +x, and in 3D its left is -z.
#include "tests/physics/fixture_2d_3d.h"

static const float chassis_mass = 1000, wheel_mass = 20, radius = 0.35F, wheelbase = 2.6F, track = 1.6F, grip = 0.9F;
static const float gravity = 10, hertz = 1.5F, ride = 0.5F, width = 0.2F;

typedef struct Car {
    keel_world *world;
    keel_body chassis, wheels[4];
    keel_joint joints[4]; // front and rear on the left, and in 3D the same on the right
    uint32_t count;
    float rate;
    float wheel_inertia;
} Car;

static void add_ground(const Car *car, keel_shape shape, float x, float y, float slope) {
    keel_body_def def = body_at(KEEL_STATIC, shape, x, y);
    def.friction = grip, def.rotation = about_z(slope);
    must_add(car->world, def);
}

static Car open_car(void **state, float rate) {
    bool is_flat = dimensions_of(state) == 2;
    keel_world_def world_def = fixture_def(dimensions_of(state));
    world_def.gravity.y = -gravity, world_def.tick_rate = rate;
    Car car = {fixture_open(world_def), .count = is_flat ? 2 : 4, .rate = rate};
    add_ground(&car, keel_box(1600, 2, 400), 700, -1, 0);
    keel_body_def body = body_at(KEEL_DYNAMIC, keel_box(3, 0.25F, 1.4F), 0, ride);
    body.density = chassis_mass / (0.75F * (is_flat ? 1 : 1.4F));
    car.chassis = must_add(car.world, body);
    car.wheel_inertia = 0.5F * wheel_mass * radius * radius;
    for (uint32_t i = 0; i < car.count; i++) {
        body = body_at(KEEL_DYNAMIC, is_flat ? keel_sphere(radius) : keel_cylinder(radius, width),
                       (i % 2 ? -0.5F : 0.5F) * wheelbase, radius);
        body.position.z = is_flat ? 0 : (i / 2 ? 0.5F : -0.5F) * track;
        body.density = wheel_mass / ((float)M_PI * radius * radius * (is_flat ? 1 : width));
        body.rotation = is_flat ? about_z(0) : (keel_quat){sqrtf(0.5F), 0, 0, sqrtf(0.5F)};
        body.friction = grip;
        car.wheels[i] = must_add(car.world, body);
        keel_joint_def def = joint_of(KEEL_JOINT_WHEEL, car.chassis, car.wheels[i], 0, 0);
        def.anchor = body.position, def.axle.z = -1;
        def.spring_hertz = hertz, def.spring_damping = 0.7F, def.lower = -0.1F, def.upper = 0.22F;
        car.joints[i] = must_join(car.world, def);
    }
    return car;
}

static void run(const Car *car, float seconds) {
    fixture_step(car->world, (uint32_t)lroundf(seconds * car->rate));
}

// The torques are for the whole car.
static void drive(const Car *car, float speed, float torque, float brake) {
    for (uint32_t i = 0; i < car->count; i++) {
        assert_ok(keel_joint_set_motor(car->world, car->joints[i], speed / radius, torque / (float)car->count));
        assert_ok(keel_joint_set_brake(car->world, car->joints[i], brake / (float)car->count));
    }
}

static keel_body_state chassis_of(const Car *car) {
    return fixture_state(car->world, car->chassis);
}

static keel_joint_state wheel_of(const Car *car, uint32_t i) {
    keel_joint_state state = KEEL_JOINT_STATE;
    assert_ok(keel_joint_get(car->world, car->joints[i], &state));
    return state;
}

static float sag(void) {
    return gravity / powf(2 * (float)M_PI * hertz, 2);
}

// With the wheels' spin.
static float rolling_mass(const Car *car) {
    return chassis_mass + (float)car->count * (wheel_mass + car->wheel_inertia / (radius * radius));
}

static void assert_level(const Car *car, float ground) {
    keel_body_state now = chassis_of(car);
    assert_near(now.position.y, ground + ride - sag(), 0.005);
    assert_near(hypotf(now.rotation.x, now.rotation.z), 0, 0.005);
}

static void it_rests_accelerates_and_stops_as_predicted(void **state) {
    const float rates[] = {60, 30, 240};
    for (size_t k = 0; k < COUNT_OF(rates); k++) {
        Car car = open_car(state, rates[k]);
        run(&car, 2.5F);
        assert_level(&car, 0);
        assert_true(chassis_of(&car).asleep);
        assert_near(wheel_of(&car, 1).position, sag(), 0.002);
        assert_near(wheel_of(&car, 1).force.y, -chassis_mass * gravity / (float)car.count, 25);

        drive(&car, 12, 1600, 0);
        run(&car, 2);
        assert_near(chassis_of(&car).velocity.x, 2 * 1600 / radius / rolling_mass(&car), 0.1);
        run(&car, 1.5F);
        keel_body_state before = chassis_of(&car);
        assert_near(before.velocity.x, 12, 0.06);
        assert_near(wheel_of(&car, 0).spin_speed, 12 / radius, 0.05);

        drive(&car, 0, 0, 1600);
        run(&car, 4);
        float distance = 12 * 12 / (2 * 1600 / radius / rolling_mass(&car));
        assert_near(chassis_of(&car).position.x - before.position.x, distance, 0.02 * distance);
        assert_near(chassis_of(&car).position.z, 0, 0.05);
        assert_near(chassis_of(&car).velocity.x, 0, 0.01);
        keel_world_destroy(car.world);
    }
}

static void it_holds_a_high_speed_and_skids_on_locked_wheels(void **state) {
    const float rates[] = {60, 30}, speed = 50;
    for (size_t k = 0; k < COUNT_OF(rates); k++) {
        Car car = open_car(state, rates[k]);
        drive(&car, speed, 2400, 0);
        run(&car, 10);
        keel_body_state before = chassis_of(&car);
        assert_near(before.velocity.x, speed, 0.005 * speed);
        assert_near(before.position.z, 0, 0.005 * before.position.x);
        assert_level(&car, 0);
        drive(&car, 0, 0, 1e5F);
        run(&car, 7);
        float distance = speed * speed / (2 * grip * gravity);
        assert_near(chassis_of(&car).position.x - before.position.x, distance, 0.02 * distance);
        keel_world_destroy(car.world);
    }
}

static void its_wheels_steer_at_their_speed(void **state) {
    Car car = open_car(state, 60);
    assert_ok(keel_joint_set_steering(car.world, car.joints[0], -0.52F));
    for (int tick = 1; tick <= 15; tick++) {
        fixture_step(car.world, 1);
        assert_near(wheel_of(&car, 0).steering, -fminf(3 * (float)tick / 60, 0.52F), 0.005);
    }
    keel_world_destroy(car.world);
}

// With Ackermann's angles, all four axles meet at the centre of the turn.
static void it_turns_on_the_circle_that_its_wheels_point_round(void **state) {
    // In the last, a wheel makes three quarters of a turn in a tick.
    const float radii[] = {6, -15, 600}, speeds[] = {3, 8, 50}, rates[] = {60, 60, 30};
    for (size_t k = 0; k < COUNT_OF(radii); k++) {
        Car car = open_car(state, rates[k]);
        drive(&car, speeds[k], 2400, 0);
        run(&car, speeds[k] / 5);
        drive(&car, 0, 0, 0);
        for (uint32_t i = 0; i < 4; i += 2) {
            float across = radii[k] + (i ? 0.5F : -0.5F) * track;
            assert_ok(keel_joint_set_steering(car.world, car.joints[i], atanf(wheelbase / across)));
            assert_ok(keel_joint_set_motor(car.world, car.joints[i + 1], speeds[k] * across / radii[k] / radius, 500));
        }
        run(&car, 2);
        assert_near(wheel_of(&car, 0).steering, atanf(wheelbase / (radii[k] - track / 2)), 0.005);
        for (int sample = 0; sample < 10; sample++) {
            run(&car, 0.3F);
            keel_body_state now = chassis_of(&car);
            float expected = copysignf(hypotf(radii[k], wheelbase / 2), radii[k]);
            assert_near(length_of(now.velocity) / now.angular_velocity.y, expected, 0.03 * fabsf(expected));
            assert_near(now.angular_velocity.y * radii[k], speeds[k], 0.03 * speeds[k]);
        }
        keel_world_destroy(car.world);
    }
}

static void it_climbs_a_kerb(void **state) {
    const float speeds[] = {1, 8}, height = 0.15F;
    for (size_t k = 0; k < COUNT_OF(speeds); k++) {
        Car car = open_car(state, 60);
        add_ground(&car, keel_box(100, height, 20), 52 + speeds[k], height / 2, 0);
        drive(&car, speeds[k], 3000, 0);
        run(&car, 6.5F);
        assert_level(&car, height);
        assert_near(chassis_of(&car).velocity.x, speeds[k], 0.02 * speeds[k]);
        assert_near(chassis_of(&car).position.z, 0, 0.02 * chassis_of(&car).position.x);
        keel_world_destroy(car.world);
    }
}

static void it_lands_a_jump(void **state) {
    const float slope = 10 * DEGREES, length = 10, speed = 16, foot = 40;
    Car car = open_car(state, 60);
    add_ground(&car, keel_box(length, 1, 20), foot + length / 2 * cosf(slope) + 0.5F * sinf(slope),
               length / 2 * sinf(slope) - 0.5F * cosf(slope), slope);
    drive(&car, speed, 2400, 0);
    float peak = 0, rise = speed * sinf(slope);
    for (int tick = 0; tick < 540; tick++) {
        fixture_step(car.world, 1);
        peak = fmaxf(peak, chassis_of(&car).position.y);
        for (uint32_t i = 0; i < car.count; i++) {
            assert_between(wheel_of(&car, i).position, -0.11, 0.24);
            // Contacts are soft, and the suspension bottoms out with the whole chassis on one light wheel.
            assert_between(fixture_state(car.world, car.wheels[i]).position.y, radius - 0.03, 10);
        }
    }
    assert_near(peak, ride - sag() + length * sinf(slope) + rise * rise / (2 * gravity), 0.15);
    assert_level(&car, 0);
    assert_near(chassis_of(&car).velocity.x, speed, 0.1);
    keel_world_destroy(car.world);
}

// The push is that of a slope of 17 degrees.
static void its_brakes_hold_it_without_creeping(void **state) {
    Car car = open_car(state, 60);
    drive(&car, 0, 0, 3000);
    float settled = 0;
    for (int tick = 0; tick < 300; tick++) {
        assert_ok(keel_body_apply_force(car.world, car.chassis, (keel_vec3){3000, 0, 0}, NULL, (keel_vec3){0}));
        fixture_step(car.world, 1);
        settled = tick == 120 ? chassis_of(&car).position.x : settled;
    }
    assert_near(chassis_of(&car).position.x, settled, 1e-3);
    keel_world_destroy(car.world);
}

// Its anchor is ahead of its centre, so it swings round to trail behind.
static void a_wheel_with_no_steering_force_is_a_caster(void **state) {
    keel_world *world = open_awake(state, 0);
    keel_body_def body = body_at(KEEL_KINEMATIC, keel_sphere(0.1F), 0, 1);
    body.velocity.x = 2;
    keel_body trolley = must_add(world, body);
    body = body_at(KEEL_DYNAMIC, keel_sphere(0.1F), 0, 0);
    body.position.z = -0.2F, body.linear_damping = 10;
    keel_joint_def def = joint_of(KEEL_JOINT_WHEEL, trolley, must_add(world, body), 0, 0);
    def.steering_force = 0;
    Car car = {world, .joints = {must_join(world, def)}};
    fixture_step(world, 120);
    assert_near(wheel_of(&car, 0).steering, 90 * DEGREES, 0.01);
    keel_world_destroy(world);
}

static void a_restored_car_drives_on_exactly_with_a_wheel_gone(void **state) {
    Car car = open_car(state, 60);
    drive(&car, 5, 1000, 0);
    assert_ok(keel_joint_set_steering(car.world, car.joints[0], 0.3F) && keel_joint_remove(car.world, car.joints[1]));
    run(&car, 0.1F);
    size_t size = 0;
    void *save = keel_world_save(car.world, &size);
    run(&car, 0.5F);
    uint64_t hash = fixture_hash(car.world);
    assert_ok(keel_world_restore(car.world, save, size));
    run(&car, 0.5F);
    assert_int_equal(fixture_hash(car.world), hash);
    free(save);
    keel_world_destroy(car.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(it_rests_accelerates_and_stops_as_predicted),
        IN_BOTH(it_holds_a_high_speed_and_skids_on_locked_wheels),
        cmocka_unit_test_prestate(its_wheels_steer_at_their_speed, &(uint32_t){3}),
        cmocka_unit_test_prestate(it_turns_on_the_circle_that_its_wheels_point_round, &(uint32_t){3}),
        IN_BOTH(it_climbs_a_kerb),
        IN_BOTH(it_lands_a_jump),
        IN_BOTH(its_brakes_hold_it_without_creeping),
        cmocka_unit_test_prestate(a_wheel_with_no_steering_force_is_a_caster, &(uint32_t){3}),
        IN_BOTH(a_restored_car_drives_on_exactly_with_a_wheel_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
