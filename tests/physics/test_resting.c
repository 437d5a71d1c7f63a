// Resting contact: mass ratios, friction on slopes, and waking.
#include "tests/physics/fixture_2d_3d.h"

static void a_cube_barely_sinks_into_one_a_hundredth_of_its_mass(void **state) {
    keel_world *world = open_awake(state, 10);
    fixture_floor(world, KEEL_STATIC);
    keel_body_def light = body_at(KEEL_DYNAMIC, keel_box(1, 1, 1), 0, 0.5F);
    light.density = 10;
    must_add(world, light);
    keel_body heavy = fixture_cube(world, 0, 1.5F);
    fixture_step(world, 120);
    for (int second = 0; second < 20; second++) {
        fixture_step(world, 61);
        keel_body_state top = fixture_state(world, heavy);
        assert_between(top.position.y, 1.47, 1.5);
        assert_near(hypotf(top.position.x, top.position.z), 0, 0.03);
    }
    assert_near(length_of(fixture_state(world, heavy).velocity), 0, 0.01);
    keel_world_destroy(world);
}

static void a_stack_rests_alike_at_any_density(void **state) {
    const float densities[] = {1000, 1, 0.001F};
    keel_world *world = open_awake(state, 10);
    fixture_floor(world, KEEL_STATIC);
    keel_body tops[3];
    for (int stack = 0; stack < 3; stack++) {
        for (int level = 0; level < 6; level++) {
            keel_body_def cube = body_at(KEEL_DYNAMIC, keel_box(1, 1, 1), 3 * (float)stack, 0.5F + (float)level);
            cube.density = densities[stack];
            tops[stack] = must_add(world, cube);
        }
    }
    fixture_step(world, 300);
    float height = fixture_state(world, tops[0]).position.y;
    assert_near(height, 5.5, 0.01);
    assert_near(fixture_state(world, tops[1]).position.y, height, 0.001);
    assert_near(fixture_state(world, tops[2]).position.y, height, 0.001);
    keel_world_destroy(world);
}

// The ramp passes through the origin, and falls towards -x.
static keel_body on_ramp(keel_world *world, keel_shape shape, float degrees) {
    float angle = degrees * DEGREES;
    keel_body_def ramp = body_at(KEEL_STATIC, keel_box(200, 1, 10), 0.5F * sinf(angle), -0.5F * cosf(angle));
    keel_body_def rider = body_at(KEEL_DYNAMIC, shape, -0.5F * sinf(angle), 0.5F * cosf(angle));
    ramp.rotation = rider.rotation = about_z(angle);
    must_add(world, ramp);
    return must_add(world, rider);
}

static float acceleration_on_ramp(void **state, keel_shape shape, float degrees) {
    keel_world *world = open_awake(state, 10);
    keel_body rider = on_ramp(world, shape, degrees);
    fixture_step(world, 30);
    float before = length_of(fixture_state(world, rider).velocity);
    fixture_step(world, 120);
    float gained = length_of(fixture_state(world, rider).velocity) - before;
    keel_world_destroy(world);
    return gained / 2;
}

// The friction angle is atan(0.6), or 31 degrees.
static void a_box_holds_below_the_friction_angle(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body box = on_ramp(world, keel_box(1, 1, 1), 29);
    fixture_step(world, 60);
    keel_vec3 before = fixture_state(world, box).position;
    fixture_step(world, 1200);
    keel_vec3 after = fixture_state(world, box).position;
    assert_near(length_of((keel_vec3){after.x - before.x, after.y - before.y, after.z - before.z}), 0, 2e-4);
    keel_world_destroy(world);
}

static void a_box_slides_above_it_and_a_ball_rolls(void **state) {
    for (int degrees = 33; degrees < 45; degrees += 7) {
        float angle = (float)degrees * DEGREES, sliding = 10 * (sinf(angle) - 0.6F * cosf(angle));
        assert_near(acceleration_on_ramp(state, keel_box(1, 1, 1), (float)degrees), sliding, 0.03 * sliding);
    }
    float rolling = (dimensions_of(state) == 3 ? 5.0F / 7 : 2.0F / 3) * 10 * sinf(20 * DEGREES);
    assert_near(acceleration_on_ramp(state, keel_sphere(0.5F), 20), rolling, 0.02 * rolling);
}

static void nothing_sinks_into_a_dynamic_tray(void **state) {
    bool is_flat = dimensions_of(state) == 2;
    keel_world *world = open_awake(state, 10);
    fixture_floor(world, KEEL_STATIC);
    must_add(world, body_at(KEEL_DYNAMIC, is_flat ? keel_box(190, 0.2F, 0) : keel_box(10, 0.2F, 10), 0, 0.1F));
    keel_body boxes[400];
    for (int i = 0; i < 400; i++) {
        int column = i % 20, row = i / 20;
        keel_vec3 place = is_flat ? (keel_vec3){0.45F * (float)(i - 200), 0.4F, 0}
                                  : (keel_vec3){0.45F * ((float)column - 9.5F), 0.4F, 0.45F * ((float)row - 9.5F)};
        boxes[i] = fixture_add(world, KEEL_DYNAMIC, keel_box(0.4F, 0.4F, 0.4F), place);
    }
    fixture_step(world, 300);
    for (int i = 0; i < 400; i++) {
        keel_body_state box = fixture_state(world, boxes[i]);
        assert_near(box.position.y, 0.4, 0.005);
        assert_near(length_of(box.velocity), 0, 0.01);
    }
    keel_world_destroy(world);
}

typedef enum Change { REMOVE, LOWER, SHRINK, SET_MOVING, STOP_COLLIDING, CHANGE_COUNT } Change;

static void change_support(keel_world *world, keel_body support, Change change) {
    if (change == LOWER) {
        assert_ok(keel_body_set_pose(world, support, (keel_vec3){0, -3, 0}, about_z(0)));
    } else if (change == SHRINK) {
        assert_ok(keel_body_set_shape(world, support, keel_box(4, 0.5F, 4)));
    } else if (change == SET_MOVING) {
        assert_ok(keel_body_set_velocity(world, support, (keel_vec3){0, -2, 0}, (keel_vec3){0}));
    } else {
        assert_ok(change == REMOVE ? keel_body_remove(world, support) : keel_body_set_layers(world, support, 1, 0));
    }
}

static void a_sleeping_stack_wakes_when_its_support_changes(void **state) {
    for (Change change = REMOVE; change < CHANGE_COUNT; change++) {
        keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
        keel_body support =
            must_add(world, body_at(change == SET_MOVING ? KEEL_KINEMATIC : KEEL_STATIC, keel_box(4, 1, 4), 0, -0.5F));
        must_add(world, body_at(KEEL_STATIC, keel_box(4, 1, 4), 10, -0.5F));
        keel_body bystander = fixture_cube(world, 10, 0.5F), top = {0};
        for (int level = 0; level < 4; level++) {
            top = fixture_cube(world, 0, 0.5F + (float)level);
        }
        fixture_step(world, 120);
        assert_true(fixture_state(world, top).asleep);
        change_support(world, support, change);
        fixture_step(world, 2);
        assert_false(fixture_state(world, top).asleep);
        assert_between(fixture_state(world, top).velocity.y, -0.35, -0.2);
        assert_true(fixture_state(world, bystander).asleep);
        keel_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(a_cube_barely_sinks_into_one_a_hundredth_of_its_mass),
        IN_BOTH(a_stack_rests_alike_at_any_density),
        IN_BOTH(a_box_holds_below_the_friction_angle),
        IN_BOTH(a_box_slides_above_it_and_a_ball_rolls),
        IN_BOTH(nothing_sinks_into_a_dynamic_tray),
        IN_BOTH(a_sleeping_stack_wakes_when_its_support_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
