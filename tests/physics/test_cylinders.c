// Cylinders in a world, against closed forms: rolling, resting, stacking, mass, floating, queries and saves.
#include "tests/physics/shape_fixture.h"

#define GRAVITY (-KEEL_WORLD_DEFAULTS.gravity.y)

typedef enum Floor { FLOOR_BOX, FLOOR_TILES, FLOOR_MESH, FLOOR_HEIGHT_FIELD, FLOOR_KINDS } Floor;

// Level, at y = 0, and 40 m by 8 m.
static void add_floor(keel_world *world, Floor floor) {
    static const float heights[81 * 17];
    for (int i = 0; i < (floor == FLOOR_TILES ? 20 : floor == FLOOR_BOX); i++) {
        add_body(world, floor == FLOOR_BOX ? body_at(keel_box(40, 1, 8), KEEL_STATIC, 0, -0.5F, 0)
                                           : body_at(keel_box(2, 1, 8), KEEL_STATIC, 2.0F * (float)i - 19, -0.5F, 0));
    }
    if (floor >= FLOOR_MESH) {
        keel_shape shape =
            floor == FLOOR_MESH ? flat_mesh(world, 40, 8) : keel_height_field(world, heights, 81, 17, 0.5F, 0.5F);
        add_body(world, body_at(shape, KEEL_STATIC, 0, 0, 0));
    }
}

static keel_world *world_with_floor(Floor floor) {
    keel_world *world = open_world(3);
    add_floor(world, floor);
    return world;
}

// Its axis is along z.
static keel_body_def lying(float radius, float height, float x, float y, float z) {
    keel_body_def def = body_at(keel_cylinder(radius, height), KEEL_DYNAMIC, x, y, z);
    def.rotation = axis_angle(GLM_PI_2f, 1, 0, 0);
    return def;
}

static vec3s axis_of(keel_body_state state) {
    keel_quat q = state.rotation;
    return glms_quat_rotatev((versors){{q.x, q.y, q.z, q.w}}, GLMS_YUP);
}

static float length_of(keel_vec3 v) {
    return glms_vec3_norm(vec3_from_keel(v));
}

static float lowest_point(keel_body_state state, float radius, float height) {
    vec3s axis = axis_of(state);
    return state.position.y - fabsf(axis.y) * height / 2 - radius * hypotf(axis.x, axis.z);
}

static void it_rolls_on_every_floor_without_bumps_or_loss(void **state) {
    (void)state;
    static const struct {
        float radius, height, speed, heading, z;
    } cases[] = {{0.3F, 0.2F, 30, 0, -3.3F},      {0.3F, 0.2F, 5, 0.1F, -1.5F}, {0.3F, 1.3F, 1, 0, 0},
                 {0.012F, 0.002F, 1, 0.3F, 1.3F}, {0.3F, 0.2F, 0.2F, 0, 2.1F},  {0.05F, 0.5F, 3, 0, 3}};
    for (Floor floor = 0; floor < FLOOR_KINDS; floor++) {
        keel_world *world = world_with_floor(floor);
        keel_body bodies[COUNT_OF(cases)];
        for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
            float sine = sinf(cases[i].heading), cosine = cosf(cases[i].heading), speed = cases[i].speed;
            keel_body_def def = lying(cases[i].radius, cases[i].height, -18.1F, cases[i].radius, cases[i].z);
            def.rotation = axis_angle(GLM_PI_2f, cosine, 0, sine);
            def.velocity = (keel_vec3){speed * cosine, 0, speed * sine};
            def.angular_velocity = (keel_vec3){speed * sine / cases[i].radius, 0, -speed * cosine / cases[i].radius};
            bodies[i] = add_body(world, def);
        }
        for (int tick = 0; tick < 70; tick++) {
            run_ticks(world, 1);
            for (uint32_t i = 0; tick > 5 && i < COUNT_OF(cases); i++) {
                keel_body_state now = state_of(world, bodies[i]);
                assert_near(now.position.y, cases[i].radius, 5e-4);
                assert_near(now.velocity.y, 0, 0.01);
                assert_near(length_of(now.velocity), cases[i].speed, 0.005 * cases[i].speed);
            }
        }
        keel_world_destroy(world);
    }
}

static void it_rolls_down_a_slope_at_two_thirds_of_g_sine(void **state) {
    (void)state;
    for (Floor floor = 0; floor < FLOOR_KINDS; floor++) {
        keel_world_def def = KEEL_WORLD_DEFAULTS;
        def.gravity = (keel_vec3){GRAVITY * sinf(0.4F), -GRAVITY * cosf(0.4F), 0};
        keel_world *world = keel_world_create(&def);
        add_floor(world, floor);
        keel_body body = add_body(world, lying(0.25F, 0.6F, -15, 0.25F, 0.1F));
        run_ticks(world, 120);
        keel_body_state end = state_of(world, body);
        float expected = 2 * (2.0F / 3 * def.gravity.x);
        assert_near(end.velocity.x, expected, 0.003 * expected);
        assert_near(end.angular_velocity.z, -expected / 0.25, 0.003 * expected / 0.25);
        assert_near(end.position.z, 0.1, 0.01);
        keel_world_destroy(world);
    }
}

static void it_stands_and_stacks_on_its_caps(void **state) {
    (void)state;
    static const struct {
        float radius, height, offset;
    } stacks[] = {{0.5F, 1, 0}, {0.3F, 0.1F, 0.03F}, {0.5F, 0.5F, 0.1F}, {0.1F, 0.1F, 0.01F}};
    enum { LEVELS = 6 };
    for (Floor floor = FLOOR_BOX; floor <= FLOOR_MESH; floor += FLOOR_MESH) {
        keel_world *world = world_with_floor(floor);
        keel_body bodies[COUNT_OF(stacks) * LEVELS];
        keel_vec3 starts[COUNT_OF(bodies)];
        uint64_t seed = 3;
        for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
            uint32_t k = i / LEVELS;
            keel_body_def def = body_at(keel_cylinder(stacks[k].radius, stacks[k].height), KEEL_DYNAMIC,
                                        2.0F * (float)k + random_between(&seed, -1, 1) * stacks[k].offset,
                                        ((float)(i % LEVELS) + 0.5F) * stacks[k].height,
                                        random_between(&seed, -1, 1) * stacks[k].offset);
            def.rotation = axis_angle(random_between(&seed, 0, 6), 0, 1, 0);
            bodies[i] = add_body(world, def), starts[i] = def.position;
        }
        run_ticks(world, 300);
        for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
            keel_body_state end = state_of(world, bodies[i]);
            assert_near(hypotf(end.position.x - starts[i].x, end.position.z - starts[i].z), 0, 0.005);
            assert_near(end.position.y, starts[i].y, 0.03 * starts[i].y);
            assert_near(length_of(end.velocity), 0, 0.002);
        }
        keel_world_destroy(world);
    }
}

// A log in the groove between two fixed ones, and a plank that moves twice as fast as its rollers.
static void it_rests_and_rolls_on_its_side_against_others(void **state) {
    (void)state;
    keel_world *world = world_with_floor(FLOOR_BOX);
    for (int side = -1; side < 2; side += 2) {
        keel_body_def fixed = lying(0.3F, 2, 0.3F * (float)side - 10, 0.3F, 0);
        fixed.type = KEEL_STATIC;
        add_body(world, fixed);
        keel_body_def roller = lying(0.2F, 1, (float)side, 0.2F, 0);
        roller.velocity.x = 0.5F, roller.angular_velocity.z = -2.5F;
        add_body(world, roller);
    }
    keel_body log = add_body(world, lying(0.3F, 2, -9.95F, 0.9F, 0.4F));
    keel_body_def def = body_at(keel_box(6, 0.1F, 0.6F), KEEL_DYNAMIC, -0.5F, 0.45F, 0);
    def.velocity.x = 1;
    keel_body plank = add_body(world, def);
    run_ticks(world, 120);
    keel_body_state end = state_of(world, log);
    assert_near(end.position.y, 0.3 + 0.3 * sqrt(3), 0.003);
    assert_near(end.position.z, 0.4, 0.003);
    assert_near(length_of(end.velocity), 0, 0.003);
    end = state_of(world, plank);
    assert_near(end.position.x, 1.5, 0.02);
    assert_near(end.position.y, 0.45, 0.003);
    keel_world_destroy(world);
}

static void a_coin_wobbles_down_and_settles(void **state) {
    (void)state;
    for (Floor floor = FLOOR_BOX; floor <= FLOOR_MESH; floor += FLOOR_MESH) {
        keel_world *world = world_with_floor(floor);
        static const float radii[] = {0.012F, 0.1F, 0.5F};
        keel_body coins[COUNT_OF(radii)];
        for (uint32_t i = 0; i < COUNT_OF(radii); i++) {
            // Euler's disc precesses steadily at this rate, with its centre still.
            float radius = radii[i], tilt = 0.5F, rate = sqrtf(4 * GRAVITY / (radius * sinf(tilt)));
            keel_body_def def = body_at(keel_cylinder(radius, radius / 8), KEEL_DYNAMIC, 4.0F * (float)i,
                                        radius * (sinf(tilt) + cosf(tilt) / 16), 0);
            def.rotation = axis_angle(tilt, 0, 0, 1);
            def.angular_velocity = (keel_vec3){rate * sinf(tilt) * cosf(tilt), rate * sinf(tilt) * sinf(tilt), 0};
            coins[i] = add_body(world, def);
        }
        run_ticks(world, 60);
        assert_between(acosf(axis_of(state_of(world, coins[2])).y), 0.3, 0.6);
        run_ticks(world, 1740);
        for (uint32_t i = 0; i < COUNT_OF(radii); i++) {
            keel_body_state end = state_of(world, coins[i]);
            assert_near(end.position.y, radii[i] / 16, 3e-4);
            assert_near(length_of(end.angular_velocity), 0, 0.01);
        }
        keel_world_destroy(world);
    }
}

static void dropped_cylinders_of_every_size_end_on_the_floor(void **state) {
    (void)state;
    static const float sizes[][2] = {{0.0025F, 0.005F}, {0.012F, 0.002F}, {0.3F, 0.1F}, {0.75F, 0.005F},
                                     {0.0025F, 1.5F},   {0.3F, 0.9F},     {50, 100},    {50, 0.33F}};
    uint64_t seed = 5;
    for (Floor floor = FLOOR_BOX; floor <= FLOOR_MESH; floor += FLOOR_MESH) {
        keel_world *world = open_world(3);
        keel_body ground =
            add_body(world, floor == FLOOR_BOX ? body_at(keel_box(40, 1, 40), KEEL_STATIC, 0, -0.5F, 0)
                                               : body_at(flat_mesh(world, 40, 40), KEEL_STATIC, 0, 0, 0));
        assert_ok(keel_body_set_scale(world, ground, (keel_vec3){30, 1, 30}));
        keel_body bodies[3 * COUNT_OF(sizes)];
        for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
            float radius = sizes[i / 3][0], height = sizes[i / 3][1], reach = hypotf(radius, height / 2);
            keel_body_def def = body_at(keel_cylinder(radius, height), KEEL_DYNAMIC, 0, reach + 0.5F, 0);
            def.rotation = axis_angle(random_between(&seed, 0, 3), random_between(&seed, -1, 1), 0.3F, 1);
            def.layers = 2, def.collides_with = 1;
            bodies[i] = add_body(world, def);
        }
        for (int check = 0; check < 60; check++) {
            run_ticks(world, 10);
            for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
                float radius = sizes[i / 3][0], height = sizes[i / 3][1], reach = hypotf(radius, height / 2);
                keel_body_state now = state_of(world, bodies[i]);
                assert_between(now.position.y, 0, reach + 0.5F);
                if (check == 59) {
                    assert_near(lowest_point(now, radius, height), 0, 5e-4 + 2e-3 * reach);
                }
            }
        }
        keel_world_destroy(world);
    }
}

static void a_fast_one_does_not_pass_through_and_is_not_passed_through(void **state) {
    (void)state;
    keel_world *world = world_with_floor(FLOOR_MESH);
    keel_body_def coin = body_at(keel_cylinder(0.02F, 0.004F), KEEL_DYNAMIC, 0.3F, 7, 0.2F);
    keel_body_def ball = body_at(keel_sphere(0.02F), KEEL_DYNAMIC, 5, 9, 0);
    coin.rotation = axis_angle(0.7F, 1, 0, 1), coin.velocity.y = ball.velocity.y = -200;
    add_body(world, body_at(keel_cylinder(1, 0.005F), KEEL_STATIC, 5.5F, 2, 0));
    keel_body fast_coin = add_body(world, coin), fast_ball = add_body(world, ball);
    for (int tick = 0; tick < 10; tick++) {
        run_ticks(world, 1);
        assert_true(state_of(world, fast_coin).position.y > 0 && state_of(world, fast_ball).position.y > 2);
    }
    keel_world_destroy(world);
}

static void assert_mass(keel_world *world, keel_body body, double mass, double about_y, double about_z) {
    assert_ok(keel_body_set_velocity(world, body, (keel_vec3){0}, (keel_vec3){0}));
    assert_ok(keel_body_apply_impulse(world, body, (keel_vec3){1, 0, 0}, NULL, (keel_vec3){0, 1, 1}));
    keel_body_state now = state_of(world, body);
    assert_near(now.velocity.x * mass, 1, 1e-4);
    assert_near(now.angular_velocity.z * about_z, 1, 1e-4);
    assert_near(now.angular_velocity.y * about_y, about_y > 0, 1e-4);
}

static void its_mass_is_exact_when_scaled_and_in_a_compound(void **state) {
    (void)state;
    keel_world *world = open_world(3);
    keel_part halves[] = {part_at(keel_cylinder(0.5F, 1), 0, 0.5F, 0), part_at(keel_cylinder(0.5F, 1), 0, -0.5F, 0)};
    keel_shape shapes[] = {keel_cylinder(0.5F, 2), keel_compound(world, halves, 2)};
    for (uint32_t i = 0; i < COUNT_OF(shapes); i++) {
        keel_body body = add_body(world, body_at(shapes[i], KEEL_DYNAMIC, 0, 0, 0));
        double mass = 1000 * M_PI * 0.25 * 2;
        assert_mass(world, body, mass, mass * 0.25 / 2, mass * (3 * 0.25 + 4) / 12);
        assert_ok(keel_body_set_scale(world, body, (keel_vec3){1, 3, 2}));
        mass = 1000 * M_PI * 6;
        assert_mass(world, body, mass, mass / 2, mass * (3 + 36) / 12);
    }
    keel_body_def flat = body_at(keel_cylinder(1, 0), KEEL_DYNAMIC, 0, 0, 0);
    assert_int_equal(keel_body_add(world, &flat).id, 0);
    assert_contains(keel_last_error(), "a cylinder's height");
    flat.shape = keel_cylinder(NAN, 1);
    assert_int_equal(keel_body_add(world, &flat).id, 0);
    assert_contains(keel_last_error(), "a cylinder's radius");
    keel_world_destroy(world);
}

static void in_two_dimensions_it_is_a_rectangle(void **state) {
    (void)state;
    keel_world *world = open_world(2);
    add_body(world, body_at(keel_box(9, 1, 1), KEEL_STATIC, 0, -0.5F, 0));
    keel_body_def def = body_at(keel_cylinder(0.25F, 2), KEEL_DYNAMIC, 0, 0.6F, 0);
    def.rotation = axis_angle(GLM_PI_2f, 0, 0, 1);
    keel_body body = add_body(world, def);
    assert_ok(keel_body_set_scale(world, body, (keel_vec3){2, 1, 5}));
    assert_mass(world, body, 2000, 0, 2000.0 * (1 + 4) / 12);
    run_ticks(world, 60);
    assert_near(state_of(world, body).position.y, 0.5, 0.002);
    keel_world_destroy(world);
}

static void it_floats_as_deep_as_archimedes_says(void **state) {
    (void)state;
    keel_world *world = open_world(3);
    keel_body_def water = body_at(keel_box(40, 10, 40), KEEL_STATIC, 0, -5, 0), log = lying(0.5F, 4, 0, 0, 0);
    keel_body_def raft = body_at(keel_cylinder(1, 0.4F), KEEL_DYNAMIC, 5, 0, 0);
    water.water_density = 1000, raft.density = 250, raft.rotation = axis_angle(0.6F, 1, 0, 1);
    // The circular segment below half of the radius.
    log.density = 1000 * (GLM_PIf / 3 - sqrtf(3) / 4) / GLM_PIf;
    add_body(world, water);
    keel_body floating_log = add_body(world, log), floating_raft = add_body(world, raft);
    run_ticks(world, 900);
    assert_near(state_of(world, floating_log).position.y, 0.25, 0.002);
    assert_near(state_of(world, floating_raft).position.y, 0.1, 0.002);
    assert_near(axis_of(state_of(world, floating_raft)).y, 1, 1e-4);
    keel_world_destroy(world);
}

static keel_hit ask(keel_world *world, keel_query_kind kind, keel_shape shape, vec3s origin, vec3s translation) {
    keel_query_def def = KEEL_QUERY_DEFAULTS;
    def.kind = kind, def.shape = shape;
    def.origin = keel_vec3_load(origin.raw), def.translation = keel_vec3_load(translation.raw);
    keel_hit hit = KEEL_HIT;
    assert_ok(keel_query_now(world, &def, &hit, 1, NULL));
    return hit;
}

// The fraction at which a ray enters an upright cylinder of radius 1 and height 1, or more than 1.
static double ray_fraction(vec3s from, vec3s move, bool *is_on_cap) {
    double a = (double)move.x * move.x + (double)move.z * move.z, b = (double)from.x * move.x + (double)from.z * move.z;
    double root = sqrt(b * b - a * ((double)from.x * from.x + (double)from.z * from.z - 1));
    double side = (-b - root) / a, cap = -from.y / move.y - 0.5 / fabsf(move.y), enter = fmax(side, cap);
    *is_on_cap = cap > side;
    return root >= 0 && enter <= fmin((-b + root) / a, cap + 1 / fabsf(move.y)) ? enter : 2;
}

static void queries_see_its_true_shape(void **state) {
    (void)state;
    keel_world *world = open_world(3);
    add_body(world, body_at(keel_cylinder(1, 1), KEEL_STATIC, 0, 0, 0));
    uint64_t seed = 9;
    for (int i = 0; i < 300; i++) {
        vec3s from, target;
        for (int axis = 0; axis < 3; axis++) {
            from.raw[axis] = random_between(&seed, -1, 1), target.raw[axis] = random_between(&seed, -1, 1);
        }
        from = glms_vec3_scale_as(from, random_between(&seed, 2, 30));
        vec3s move = glms_vec3_scale(glms_vec3_sub(target, from), 3);
        bool is_on_cap;
        double fraction = ray_fraction(from, move, &is_on_cap);
        keel_hit hit = ask(world, KEEL_RAY, (keel_shape){0}, from, move);
        assert_int_equal(hit.body.id != 0, fraction <= 1);
        if (hit.body.id) {
            vec3s point = glms_vec3_muladds(move, (float)fraction, from);
            vec3s normal = is_on_cap ? (vec3s){{0, 2 * point.y, 0}} : (vec3s){{point.x, 0, point.z}};
            assert_near(glms_vec3_distance(vec3_from_keel(hit.point), point), 0, 2e-4);
            assert_near(glms_vec3_distance(vec3_from_keel(hit.normal), normal), 0, 1e-3);
        }
    }
    keel_hit hit = ask(world, KEEL_CAST, keel_cylinder(0.5F, 1), (vec3s){{5, 0.3F, 0.9F}}, (vec3s){{-10, 0, 0}});
    assert_near(hit.fraction, 0.38, 1e-5);
    assert_near(hit.point.x, 0.8, 1e-4);
    assert_near(hit.normal.z, 0.6, 1e-4);
    hit = ask(world, KEEL_CAST, keel_sphere(0.5F), (vec3s){{0, 5, 1.3F}}, (vec3s){{0, -10, 0}});
    assert_near(hit.fraction, 0.41, 1e-5);
    // These are all inside its AABB.
    assert_false(ask(world, KEEL_OVERLAP, keel_box(0.2F, 1, 0.2F), (vec3s){{0.81F, 0, 0.81F}}, GLMS_VEC3_ZERO).body.id);
    assert_true(ask(world, KEEL_OVERLAP, keel_box(0.2F, 1, 0.2F), (vec3s){{0.8F, 0, 0.8F}}, GLMS_VEC3_ZERO).body.id);
    keel_world_destroy(world);
}

static void characters_stand_on_it_and_walk_round_it(void **state) {
    (void)state;
    for (keel_form form = KEEL_FORM_CAPSULE; form <= KEEL_FORM_SPHERE; form++) {
        keel_world *world = world_with_floor(FLOOR_BOX);
        add_body(world, body_at(keel_cylinder(1, 2), KEEL_STATIC, 0, 1, 0));
        keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
        controller.shape = form;
        keel_character_def def = KEEL_CHARACTER_DEFAULTS;
        def.controller = &controller, def.model = NULL, def.position = (keel_vec3){0.5F, 2.5F, 0.5F};
        keel_character above = keel_character_add(world, &def);
        def.position = (keel_vec3){-3, 0, 0.7F};
        keel_character walker = keel_character_add(world, &def);
        keel_input input = {.size = sizeof input, .move.x = 1};
        assert_ok(keel_character_set_input(world, walker, &input));
        keel_character_state now = KEEL_CHARACTER_STATE;
        float nearest = INFINITY;
        for (int tick = 0; tick < 180; tick++) {
            run_ticks(world, 1);
            assert_ok(keel_character_get(world, walker, &now));
            float corner = form == KEEL_FORM_BOX ? 0.3F : 0;
            float x = fmaxf(fabsf(now.position.x) - corner, 0), z = fmaxf(fabsf(now.position.z) - corner, 0);
            nearest = fminf(nearest, hypotf(x, z) - 1.3F + corner);
        }
        assert_near(nearest, 0, 0.006);
        assert_true(now.position.x > 2);
        assert_ok(keel_character_get(world, above, &now));
        assert_true(now.grounded);
        assert_near(now.position.y, 2, 1e-3);
        keel_world_destroy(world);
    }
}

static void a_mixed_heap_settles_and_replays_from_a_save(void **state) {
    (void)state;
    keel_world *world = world_with_floor(FLOOR_HEIGHT_FIELD);
    for (int wall = 0; wall < 4; wall++) {
        float at = wall & 1 ? 1.5F : -1.5F;
        add_body(world, wall < 2 ? body_at(keel_box(1, 20, 4), KEEL_STATIC, at, 10, 0)
                                 : body_at(keel_box(4, 20, 1), KEEL_STATIC, 0, 10, at));
    }
    keel_part axle[] = {part_at(keel_cylinder(0.2F, 0.06F), 0, 0.2F, 0), part_at(keel_cylinder(0.05F, 0.4F), 0, 0, 0)};
    keel_shape shapes[] = {
        keel_cylinder(0.3F, 0.1F),     keel_box(0.4F, 0.3F, 0.4F),
        keel_cylinder(0.2F, 0.4F),     keel_capsule(0.1F, 0.5F),
        keel_cylinder(0.08F, 0.6F),    keel_sphere(0.2F),
        keel_compound(world, axle, 2), box_hull(world, (keel_vec3){0}, (keel_vec3){0.3F, 0.2F, 0.2F})};
    enum { BODIES = 64 };
    keel_body bodies[BODIES];
    uint64_t seed = 1, hashes[2];
    for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
        keel_body_def def = body_at(shapes[i % COUNT_OF(shapes)], KEEL_DYNAMIC,
                                    random_between(&seed, -0.1F, 0.1F) + (i & 1 ? 0.45F : -0.45F),
                                    0.5F + 0.2F * (float)i, i & 2 ? 0.45F : -0.45F);
        def.rotation = axis_angle(random_between(&seed, 0, 6), 1, random_between(&seed, -1, 1), 0.5F);
        bodies[i] = add_body(world, def);
    }
    run_ticks(world, 70);
    size_t size;
    void *save = keel_world_save(world, &size);
    for (int pass = 0; pass < 2; pass++) {
        assert_ok(pass == 0 || keel_world_restore(world, save, size));
        run_ticks(world, 30);
        assert_ok(keel_world_hash(world, &hashes[pass]));
    }
    assert_int_equal(hashes[0], hashes[1]);
    run_ticks(world, 500);
    float total_speed = 0;
    for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
        keel_body_state end = state_of(world, bodies[i]);
        assert_between(end.position.y, -0.001, 2);
        total_speed += length_of(end.velocity);
    }
    assert_near(total_speed / BODIES, 0, 0.01);
    free(save);
    keel_world_destroy(world);
}

// A rim that hangs over a step's edge is lower than that step, and must not be taken to have sunk into it.
static void it_gains_no_energy_as_it_tumbles_down_stairs(void **state) {
    (void)state;
    enum { SIDE = 121 };
    static float heights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int step = i % SIDE / 4;
        heights[i] = 0.2F * (float)step;
    }
    keel_world *world = open_world(3);
    add_body(world, body_at(keel_height_field(world, heights, SIDE, SIDE, 0.1F, 0.1F), KEEL_STATIC, 0, 0, 0));
    for (uint64_t trial = 0, seed = 1; trial < 24; trial++) {
        keel_body_def def = body_at(keel_cylinder(0.5F, 1), KEEL_DYNAMIC, random_between(&seed, 4, 4.4F), 6.3F, 0);
        def.rotation = axis_angle(random_between(&seed, 0, 6), 1, random_between(&seed, -1, 1), 0.5F);
        def.rolling_resistance = 0.02F;
        keel_body barrel = add_body(world, def);
        float least = INFINITY;
        for (int tick = 0; tick < 240; tick++) {
            run_ticks(world, 1);
            keel_body_state now = state_of(world, barrel);
            // For each kilogram. Its inertia is between these two, about any axis.
            float spin = length_of(now.angular_velocity), speed = length_of(now.velocity);
            float moving = GRAVITY * now.position.y + speed * speed / 2;
            assert_true(moving + 0.125F * spin * spin / 2 < least + 0.3F);
            least = fminf(least, moving + 0.146F * spin * spin / 2);
        }
        assert_ok(keel_body_remove(world, barrel));
    }
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_rolls_on_every_floor_without_bumps_or_loss),
                                       cmocka_unit_test(it_rolls_down_a_slope_at_two_thirds_of_g_sine),
                                       cmocka_unit_test(it_stands_and_stacks_on_its_caps),
                                       cmocka_unit_test(it_rests_and_rolls_on_its_side_against_others),
                                       cmocka_unit_test(a_coin_wobbles_down_and_settles),
                                       cmocka_unit_test(it_gains_no_energy_as_it_tumbles_down_stairs),
                                       cmocka_unit_test(dropped_cylinders_of_every_size_end_on_the_floor),
                                       cmocka_unit_test(a_fast_one_does_not_pass_through_and_is_not_passed_through),
                                       cmocka_unit_test(its_mass_is_exact_when_scaled_and_in_a_compound),
                                       cmocka_unit_test(in_two_dimensions_it_is_a_rectangle),
                                       cmocka_unit_test(it_floats_as_deep_as_archimedes_says),
                                       cmocka_unit_test(queries_see_its_true_shape),
                                       cmocka_unit_test(characters_stand_on_it_and_walk_round_it),
                                       cmocka_unit_test(a_mixed_heap_settles_and_replays_from_a_save)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
