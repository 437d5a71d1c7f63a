// Forces, impulses, damping and water, against closed forms. A metre cube, or square, has a mass of 1000.
#include "tests/physics/fixture_2d_3d.h"

static void impulses_add_up_about_the_centre(void **state) {
    keel_world *world = open_awake(state, 0);
    keel_body cube = fixture_cube(world, 50, 20);
    assert_ok(
        keel_body_apply_impulse(world, cube, (keel_vec3){1000, 0, 0}, &(keel_vec3){50, 20.5F, 0}, (keel_vec3){0}));
    assert_ok(
        keel_body_apply_impulse(world, cube, (keel_vec3){0, 2000, 0}, &(keel_vec3){50.5F, 20, 0}, (keel_vec3){0}));
    assert_ok(keel_body_apply_impulse(world, cube, (keel_vec3){500, 0, 0}, NULL, (keel_vec3){0, 0, 100}));
    keel_body_state now = fixture_state(world, cube);
    assert_near(now.velocity.x, 1.5, 1e-5);
    assert_near(now.velocity.y, 2, 1e-5);
    assert_near(now.angular_velocity.z, (-500 + 1000 + 100) / (1000.0 / 6), 1e-4);
    assert_false(keel_body_apply_impulse(world, cube, (keel_vec3){NAN, 0, 0}, NULL, (keel_vec3){0}));
    assert_contains(keel_last_error(), "impulse: must be");
    keel_world_destroy(world);
}

static void a_force_lasts_one_tick(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body cube = fixture_cube(world, 0, 0);
    for (int tick = 0; tick < 60; tick++) {
        assert_ok(keel_body_apply_force(world, cube, (keel_vec3){2000, 10000, 0}, NULL, (keel_vec3){0, 0, 500}));
        fixture_step(world, 1);
    }
    assert_near(fixture_state(world, cube).position.y, 0, 1e-4);
    fixture_step(world, 30);
    keel_body_state now = fixture_state(world, cube);
    assert_near(now.velocity.x, 2, 1e-3);
    assert_near(now.velocity.y, -5, 1e-3);
    assert_near(now.angular_velocity.z, 3, 1e-3);
    keel_world_destroy(world);
}

static void damping_gravity_scale_and_locks_apply(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(1, 1, 1), 0, 0);
    def.velocity.x = def.angular_velocity.z = 4;
    def.linear_damping = 1, def.angular_damping = 2, def.gravity_scale = 0;
    keel_body damped = must_add(world, def);
    def = body_at(KEEL_DYNAMIC, keel_box(1, 1, 1), -10, 0);
    def.gravity_scale = -0.5F, def.lock_rotation = 1;
    keel_body balloon = must_add(world, def);
    assert_ok(keel_body_apply_impulse(world, balloon, (keel_vec3){0}, NULL, (keel_vec3){0, 0, 1000}));
    fixture_step(world, 60);
    assert_near(fixture_state(world, damped).velocity.x, 4 * exp(-1), 0.02);
    assert_near(fixture_state(world, damped).angular_velocity.z, 4 * exp(-2), 0.02);
    assert_near(fixture_state(world, damped).position.y, 0, 0);
    assert_near(fixture_state(world, balloon).velocity.y, 5, 1e-3);
    assert_near(angle_about_z(fixture_state(world, balloon).rotation), 0, 0);
    keel_world_destroy(world);
}

// Its surface is at y = 0.
static keel_body add_pool(keel_world *world, float x, float flow) {
    keel_body_def pool = body_at(KEEL_STATIC, keel_box(100, 100, 100), x, -50);
    pool.water_density = 1000;
    pool.water_flow.x = flow;
    return must_add(world, pool);
}

static keel_body add_floating_body(keel_world *world, keel_shape shape, float density, float x) {
    keel_body_def def = body_at(KEEL_DYNAMIC, shape, x, 1);
    def.density = density;
    def.rotation = about_z(0.3F);
    return must_add(world, def);
}

static void bodies_float_at_the_depth_that_displaces_their_mass(void **state) {
    bool is_flat = dimensions_of(state) == 2;
    keel_world *world = open_awake(state, 10);
    add_pool(world, -50, 0), add_pool(world, 50, 0);
    const keel_vec3 corners[] = {{-1, -0.2F, -1}, {1, -0.2F, -1}, {0, -0.2F, 1},
                                 {-1, 0.2F, -1},  {1, 0.2F, -1},  {0, 0.2F, 1}};
    // The raft lies across the boundary between the pools. The ball is submerged to half its radius.
    keel_body raft = add_floating_body(world, keel_box(2, 0.4F, 2), 250, 0),
              cork = add_floating_body(world, keel_box(2, 0.4F, 2), 5, 5);
    keel_body ball = add_floating_body(world, keel_sphere(1), is_flat ? 195.5F : 156.25F, 10);
    keel_body log = add_floating_body(world, keel_capsule(0.3F, 3), 500, 15);
    keel_body wedge = add_floating_body(world, keel_hull(world, corners, COUNT_OF(corners)), 250, 20);
    fixture_step(world, 900);
    assert_near(fixture_state(world, raft).position.y, 0.1, 0.003);
    assert_near(angle_about_z(fixture_state(world, raft).rotation), 0, 0.01);
    assert_near(fixture_state(world, cork).position.y, 0.198, 0.003);
    assert_near(fixture_state(world, ball).position.y, 0.5, 0.003);
    assert_near(fixture_state(world, log).position.y, 0, 0.003);
    assert_near(fabsf(angle_about_z(fixture_state(world, log).rotation)), M_PI / 2, 0.02);
    assert_near(fixture_state(world, wedge).position.y, 0.1, 0.003);
    keel_world_destroy(world);
}

// Sums thin rods along a capsule's axis, which is tilted from y towards x. Gives the volume under y = 0, and its moment
// along x about the centre.
static void integrate_capsule(bool is_flat, double radius, double half_span, double tilt, double y, double wet[2]) {
    enum { CELLS = 200 };
    double cell = 2 * radius / CELLS;
    for (int row = 0; row < (is_flat ? 1 : CELLS); row++) {
        for (int column = 0; column < CELLS; column++) {
            double u = (column + 0.5) * cell - radius, w = is_flat ? 0 : (row + 0.5) * cell - radius;
            double squared = radius * radius - u * u - w * w, reach = squared > 0 ? half_span + sqrt(squared) : 0;
            double top = fmin(fmax((u * sin(tilt) - y) / cos(tilt), -reach), reach);
            double volume = (top + reach) * cell * (is_flat ? 1 : cell);
            wet[0] += volume, wet[1] += volume * (u * cos(tilt) + (top - reach) / 2 * sin(tilt));
        }
    }
}

static void a_capsule_is_lifted_by_its_true_submerged_volume(void **state) {
    bool is_flat = dimensions_of(state) == 2;
    keel_world *world = open_awake(state, 10);
    keel_body_def pool = body_at(KEEL_STATIC, keel_box(100, 100, 100), 0, -50);
    pool.water_density = 1000, pool.water_drag = 0;
    must_add(world, pool);
    uint64_t seed = 14;
    for (int trial = 0; trial < 60; trial++) {
        float radius = random_between(&seed, 0.05F, 0.5F), half_span = random_between(&seed, 0.01F, 2);
        float tilt = trial % 10 ? random_between(&seed, -1.55F, 1.55F) : 0;
        float y = random_between(&seed, -1, 1) * (half_span * cosf(tilt) + radius);
        keel_body_def def = body_at(KEEL_DYNAMIC, keel_capsule(radius, 2 * (half_span + radius)), 0, y);
        // In 3D it leans towards (0.6, 0, -0.8). Every other one is upside down.
        keel_vec3 pivot = is_flat ? (keel_vec3){0, 0, -1} : (keel_vec3){-0.8F, 0, -0.6F};
        float half_turn = (tilt + (float)(trial % 2) * (float)M_PI) / 2;
        def.rotation = (keel_quat){pivot.x * sinf(half_turn), 0, pivot.z * sinf(half_turn), cosf(half_turn)};
        def.mass = 1e4F, def.inertia = (keel_vec3){1e5F, 1e5F, 1e5F};
        keel_body body = must_add(world, def);
        fixture_step(world, 1);
        keel_body_state now = fixture_state(world, body);
        double wet[2] = {0}, whole[2] = {0};
        integrate_capsule(is_flat, radius, half_span, tilt, y, wet);
        integrate_capsule(is_flat, radius, half_span, tilt, -10, whole);
        double spin = now.angular_velocity.x * pivot.x + now.angular_velocity.z * pivot.z;
        assert_near((now.velocity.y * 60 + 10.0) * 1e4 / (1000 * 10), wet[0], 0.003 * whole[0]);
        assert_near(-spin * 60 * 1e5 / (1000 * 10), wet[1], 0.003 * whole[0] * (half_span + radius));
        assert_ok(keel_body_remove(world, body));
    }
    keel_world_destroy(world);
}

static void overlapping_water_counts_once(void **state) {
    keel_world *world = open_awake(state, 10);
    // They cover x from -90 to 10, and twice from -10 to 90. The brine covers 40 to 60, and is turned round in 3D.
    add_pool(world, -40, 0), add_pool(world, 40, 0), add_pool(world, 40, 0);
    keel_body_def brine = body_at(KEEL_STATIC, keel_box(20, 20, 20), 50, -10);
    brine.water_density = 2000;
    brine.rotation = dimensions_of(state) == 3 ? (keel_quat){0, 0.6F, 0, 0.8F} : brine.rotation;
    must_add(world, brine);
    const float places[] = {-20, 0, 10, 20, 50};
    keel_body rafts[COUNT_OF(places)];
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        rafts[i] = add_floating_body(world, keel_box(2, 0.4F, 2), 250, places[i]);
    }
    fixture_step(world, 900);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        assert_near(fixture_state(world, rafts[i]).position.y, places[i] == 50 ? 0.15 : 0.1, 0.003);
    }
    keel_world_destroy(world);
}

// Each tile is there twice, and the raft covers dozens.
static void a_raft_floats_on_tiles_as_on_one_pool(void **state) {
    keel_world *world = open_awake(state, 10);
    for (int row = 0; row < (dimensions_of(state) == 3 ? 10 : 1); row++) {
        for (int i = 0; i < 20; i++) {
            keel_body_def tile = body_at(KEEL_STATIC, keel_box(1, 4, 1), (float)(i % 10) - 4.5F, -2);
            tile.position.z = dimensions_of(state) == 3 ? (float)row - 4.5F : 0, tile.water_density = 1000;
            must_add(world, tile);
        }
    }
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(8.4F, 0.4F, 8.4F), 0, 0.1F);
    def.density = 250;
    keel_body raft = must_add(world, def);
    for (int tick = 0; tick < 30; tick++) {
        fixture_step(world, 1);
        assert_near(fixture_state(world, raft).position.y, 0.1, 0.001);
    }
    keel_world_destroy(world);
}

// Each raft carries 1000 kg, as cargo or as a force, and sinks until it displaces that and its own mass.
static void a_light_raft_bears_all_that_it_displaces(void **state) {
    const float densities[] = {20, 100, 300}, area = dimensions_of(state) == 2 ? 4 : 16;
    keel_world *world = open_awake(state, 10);
    add_pool(world, 0, 0);
    keel_body rafts[3][2];
    for (int i = 0; i < 3; i++) {
        keel_body_def raft = body_at(KEEL_DYNAMIC, keel_box(4, 0.5F, 4), 0, 0.25F),
                      cargo = body_at(KEEL_DYNAMIC, keel_box(1, 0.2F, 1), 10 * (float)i, 0.6F);
        raft.density = densities[i], cargo.density = 5000;
        for (int k = 0; k < 2; k++) {
            raft.position.x = 10 * (float)i + 5 * (float)k;
            rafts[i][k] = must_add(world, raft);
        }
        must_add(world, cargo);
    }
    for (int tick = 0; tick < 900; tick++) {
        for (int i = 0; i < 3; i++) {
            assert_ok(keel_body_apply_force(world, rafts[i][1], (keel_vec3){0, -10000, 0}, NULL, (keel_vec3){0}));
        }
        fixture_step(world, 1);
    }
    for (int i = 0; i < 6; i++) {
        assert_near(fixture_state(world, rafts[i / 2][i % 2]).position.y, 0.25 - densities[i / 2] / 2000 - 1 / area,
                    0.003);
    }
    keel_world_destroy(world);
}

static void a_cork_released_at_depth_barely_leaves_the_water(void **state) {
    keel_world *world = open_awake(state, 10);
    add_pool(world, 0, 0);
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_sphere(0.3F), 0, -10);
    def.density = 2;
    keel_body cork = must_add(world, def);
    float highest = -10;
    for (int tick = 0; tick < 2400; tick++) {
        fixture_step(world, 1);
        highest = fmaxf(highest, fixture_state(world, cork).position.y);
    }
    assert_between(highest, 0.25, 1);
    keel_world_destroy(world);
}

static void a_stone_sinks_at_its_terminal_speed_with_the_flow(void **state) {
    keel_world *world = open_awake(state, 10);
    add_pool(world, 0, 1.5F);
    keel_body stone = add_floating_body(world, keel_box(1, 1, 1), 2000, 0);
    fixture_step(world, 480);
    // Its weight in water is 10 kN, and the drag is 2000 kg/s.
    assert_near(fixture_state(world, stone).velocity.y, -5, 0.1);
    assert_near(fixture_state(world, stone).velocity.x, 1.5, 0.01);
    keel_world_destroy(world);
}

static void a_floating_body_sleeps_until_its_water_is_removed(void **state) {
    keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
    keel_body pool = add_pool(world, 0, 0), raft = add_floating_body(world, keel_box(2, 0.4F, 2), 500, 0);
    fixture_step(world, 600);
    assert_true(fixture_state(world, raft).asleep);
    assert_ok(keel_body_remove(world, pool));
    fixture_step(world, 6);
    assert_near(fixture_state(world, raft).velocity.y, -1, 1e-3);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(impulses_add_up_about_the_centre),
        IN_BOTH(a_force_lasts_one_tick),
        IN_BOTH(damping_gravity_scale_and_locks_apply),
        IN_BOTH(bodies_float_at_the_depth_that_displaces_their_mass),
        IN_BOTH(a_capsule_is_lifted_by_its_true_submerged_volume),
        IN_BOTH(overlapping_water_counts_once),
        IN_BOTH(a_raft_floats_on_tiles_as_on_one_pool),
        IN_BOTH(a_light_raft_bears_all_that_it_displaces),
        IN_BOTH(a_cork_released_at_depth_barely_leaves_the_water),
        IN_BOTH(a_stone_sinks_at_its_terminal_speed_with_the_flow),
        IN_BOTH(a_floating_body_sleeps_until_its_water_is_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
