// A character's interactions with bodies: roles, filters, hits, and the impulse stream.
#include "tests/character/fixture.h"

enum { GHOSTS = 2 };

static void each_layer_has_its_role(void **state) {
    for (int role = 0; role < 4; role++) {
        Fixture fixture = character_fixture(state, 60, 0, 0);
        keel_body crate = add_crate(&fixture, 2, 0.5F, 1, 10);
        assert_ok(keel_body_set_layers(fixture.world, crate, GHOSTS, KEEL_ALL_LAYERS));
        SET_CONTROLLER(&fixture, body_layers, role == 0 ? GHOSTS : 0);
        SET_CONTROLLER(&fixture, platform_layers, role == 1 ? GHOSTS : 0);
        SET_CONTROLLER(&fixture, ground_layers, role == 2 ? GHOSTS | 1 : 1);
        SET_CONTROLLER(&fixture, character_layers, 0);
        set_input(&fixture, (keel_input){.move.x = 1});
        float reached = run_for(&fixture, 1.5F).position.x, pushed = fixture_state(fixture.world, crate).position.x;
        assert_between(reached, role % 3 ? 1.19 : 4, role % 3 ? 1.21 : 7);
        assert_between(pushed, role ? 1.99 : 4, role ? 2.01 : 20);
        keel_world_destroy(fixture.world);
    }
}

static void only_platform_layers_carry(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 1);
    keel_body_def belt = body_at(KEEL_KINEMATIC, keel_box(20, 1, 4), 0, 0.5F);
    belt.velocity.x = 1;
    must_add(fixture.world, belt);
    SET_CONTROLLER(&fixture, platform_layers, 0);
    keel_character_state end = run_for(&fixture, 1);
    assert_near(end.position.x, 0, 1e-4);
    assert_near(end.position.y, 1, 1e-3);
    keel_world_destroy(fixture.world);
}

static void no_collision_lets_a_body_through_both_ways(void **state) {
    for (int by_layer = 0; by_layer < 2; by_layer++) {
        Fixture fixture = character_fixture(state, 60, 0, 0);
        Fixture other = {fixture.world, add_character(fixture.world, (keel_vec3){8, 0, 0}), 60};
        keel_body crate = add_crate(&fixture, 2, 0.5F, 1, 1000);
        assert_ok(keel_body_set_layers(fixture.world, crate, GHOSTS, KEEL_ALL_LAYERS));
        set_input(&fixture, (keel_input){.move.x = 1});
        run_for(&fixture, 1);
        set_filter(&fixture, (keel_filter){.layers = by_layer ? GHOSTS : 0,
                                           .body.id = by_layer ? 0 : crate.id,
                                           .character = fixture.hero,
                                           .no_collision = 1});
        float before = fixture_state(fixture.world, crate).position.x;
        set_input(&fixture, (keel_input){.move.x = 1, .gait = KEEL_WALK});
        assert_between(run_for(&fixture, 2).position.x, 2.1, 3);
        assert_near(fixture_state(fixture.world, crate).position.x, before, 2e-3);
        assert_ok(keel_character_teleport(fixture.world, fixture.hero, (keel_vec3){-9, 0, 0}, 0));
        set_input(&other, (keel_input){.move.x = -1});
        assert_near(run_for(&other, 2).position.x, 2.8, 0.06);
        keel_world_destroy(fixture.world);
    }
}

static void no_collision_on_one_of_a_bodys_layers_lets_it_through(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    set_filter(&fixture, (keel_filter){.layers = GHOSTS, .no_collision = 1});
    keel_body crate = add_crate(&fixture, 0, 4, 0.4F, 1000);
    assert_ok(keel_body_set_layers(fixture.world, crate, GHOSTS | 1, KEEL_ALL_LAYERS));
    assert_near(run_for(&fixture, 2).position.x, 0, 1e-4);
    keel_vec3 rest = fixture_state(fixture.world, crate).position;
    assert_near(rest.x, 0, 1e-3);
    assert_near(rest.y, 0.2, 0.01);
    keel_world_destroy(fixture.world);
}

static void filters_forbid_steps_and_ground(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    keel_body kerb = add_block(&fixture, 1, 20, 0.2F);
    set_filter(&fixture, (keel_filter){.body = kerb, .no_step = 1});
    set_input(&fixture, (keel_input){.move.x = 1});
    assert_near(run_for(&fixture, 1).position.y, 0, 1e-3);
    set_filter(&fixture, (keel_filter){.body = kerb});
    assert_near(run_for(&fixture, 1).position.y, 0.2, 1e-3);
    keel_world_destroy(fixture.world);

    fixture = character_fixture(state, 60, -2, 1.5F);
    keel_body_def roof = body_at(KEEL_STATIC, keel_box(8, 0.2F, 8), 0, 2);
    roof.rotation = about_z(20 * DEGREES);
    set_filter(&fixture, (keel_filter){.body = must_add(fixture.world, roof), .not_ground = 1});
    keel_character_state end = run_for(&fixture, 3);
    assert_between(end.position.x, -9, -4);
    assert_near(end.position.y, 0, 1e-3);
    keel_world_destroy(fixture.world);
}

static void a_mass_filter_makes_a_heavy_crate_light(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    keel_body crate = add_crate(&fixture, 2, 0.5F, 1, 1000);
    set_filter(&fixture, (keel_filter){.body = crate, .mass = 10});
    set_input(&fixture, (keel_input){.move.x = 1});
    assert_between(run_for(&fixture, 1.5F).position.x, 4, 7);
    keel_world_destroy(fixture.world);
}

static void ice_is_slippery_and_a_jump_pad_launches(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0.2F);
    keel_body rink = add_block(&fixture, -1, 90, 0.2F);
    set_filter(&fixture, (keel_filter){.body = rink, .friction = 0.1F});
    run_for(&fixture, 0.1F);
    set_input(&fixture, (keel_input){.move.x = 1});
    assert_near(run_for(&fixture, 0.5F).velocity.x, 0.1 * 22.5 * 0.5, 0.02);
    run_for(&fixture, 2);
    set_input(&fixture, (keel_input){0});
    assert_near(run_for(&fixture, 0.6F).velocity.x, 4.5 / 2, 0.02);
    run_for(&fixture, 1);
    set_filter(&fixture, (keel_filter){.body = rink, .launch.y = 10});
    assert_near(apex_within(&fixture, 1.5F), 0.2 + 10 * 10 / (2 * 10.0), 0.01);
    keel_world_destroy(fixture.world);
}

// The character's hit on a body. The phase is 0 if there is none.
static keel_character_hit hit_on(const Fixture *fixture, keel_body body) {
    keel_character_hit hits[32] = {KEEL_CHARACTER_HIT};
    uint32_t count = 0;
    assert_ok(keel_character_hits(fixture->world, fixture->hero, hits, COUNT_OF(hits), &count));
    for (uint32_t i = 0; i < count; i++) {
        if (hits[i].body.id == body.id) {
            return hits[i];
        }
    }
    return KEEL_CHARACTER_HIT;
}

static void every_body_that_is_pushed_is_a_hit(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    for (int i = 0; i < 8; i++) {
        keel_body_def slat = body_at(KEEL_DYNAMIC, keel_box(0.1F, 0.1F, 1), 3, 0.45F + 0.14F * (float)i);
        slat.gravity_scale = 0, slat.mass = 0.1F;
        must_add(fixture.world, slat);
    }
    set_input(&fixture, (keel_input){.move.x = 1});
    uint32_t most = 0;
    for (int tick = 0; tick < 60; tick++) {
        run_for(&fixture, 0);
        most = MAX(most, keel_impulse_count(fixture.world));
        for (uint32_t i = 0; i < keel_impulse_count(fixture.world); i++) {
            keel_impulse impulse = KEEL_IMPULSE;
            assert_ok(keel_impulse_get(fixture.world, i, &impulse));
            assert_in_range(hit_on(&fixture, impulse.body).phase, KEEL_HIT_ENTER, KEEL_HIT_STAY);
        }
    }
    assert_true(most >= 6);
    keel_world_destroy(fixture.world);
}

static void hits_enter_stay_and_exit(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    keel_body wall = add_block(&fixture, 3, 4, 3);
    set_input(&fixture, (keel_input){.move.x = 1});
    while (!hit_on(&fixture, wall).phase) {
        assert_between(run_for(&fixture, 0).position.x, 0, 2.701);
    }
    keel_character_hit hit = hit_on(&fixture, wall);
    assert_int_equal(hit.phase, KEEL_HIT_ENTER);
    assert_near(hit.point.x, 3, 2e-3);
    assert_near(hit.normal.x, -1, 1e-5);
    assert_near(hit.velocity_before.x, 4.5, 1e-4);
    assert_near(hit.velocity_after.x, 0, 1e-4);
    for (int tick = 0; tick < 20; tick++) {
        run_for(&fixture, 0);
        assert_int_equal(hit_on(&fixture, wall).phase, KEEL_HIT_STAY);
    }
    set_input(&fixture, (keel_input){.move.x = -1});
    int exits = 0;
    for (int tick = 0; tick < 30; tick++) {
        run_for(&fixture, 0);
        exits += hit_on(&fixture, wall).phase == KEEL_HIT_EXIT;
    }
    assert_int_equal(exits, 1);
    assert_int_equal(hit_on(&fixture, wall).phase, 0);
    assert_int_equal(world_reads_per_tick(fixture.world), 1);
    keel_world_destroy(fixture.world);
}

static void try_move_reports_what_blocks_it(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    keel_body wall = add_block(&fixture, 3, 4, 3);
    keel_hit hit = KEEL_HIT;
    assert_ok(keel_character_try_move(fixture.world, fixture.hero, (keel_vec3){10, 0, 0}, &hit));
    assert_int_equal(hit.body.id, wall.id);
    assert_near(hit.fraction, 0.27, 1e-4);
    assert_ok(keel_character_try_move(fixture.world, fixture.hero, (keel_vec3){-10, 0, 0}, &hit));
    assert_true(hit.fraction == 1 && !hit.body.id);
    assert_near(run_for(&fixture, 0).position.x, 0, 0);
    keel_world_destroy(fixture.world);
}

static void recorded_impulses_can_be_scaled_or_dropped(void **state) {
    for (int halves = 0; halves <= 2; halves++) {
        Fixture fixture = character_fixture(state, 60, 0, 0);
        keel_body_def ball = body_at(KEEL_DYNAMIC, keel_sphere(0.3F), 3, 1);
        ball.gravity_scale = 0, ball.density = 100;
        keel_body body = must_add(fixture.world, ball);
        set_input(&fixture, (keel_input){.move.x = 1});
        while (keel_impulse_count(fixture.world) == 0) {
            assert_between(run_for(&fixture, 0).position.x, 0, 2.401);
        }
        keel_impulse impulse = KEEL_IMPULSE;
        assert_ok(keel_impulse_get(fixture.world, 0, &impulse) &&
                  keel_impulse_scale(fixture.world, 0, (float)halves / 2));
        assert_true(impulse.kind == KEEL_IMPULSE_PUSH && impulse.body.id == body.id &&
                    impulse.source.id == fixture.hero.id);
        assert_false(keel_impulse_get(fixture.world, 1, &impulse));
        run_for(&fixture, 0);
        double mass = 100 * M_PI * 0.09 * (dimensions_of(state) == 3 ? 0.4 : 1);
        assert_between(impulse.impulse.x, 1, 80 * 4.5);
        assert_near(fixture_state(fixture.world, body).velocity.x, halves / 2.0 * impulse.impulse.x / mass, 1e-3);
        keel_world_destroy(fixture.world);
    }
}

static void a_heavy_body_pushes_it_and_a_light_one_bounces_off(void **state) {
    for (int is_heavy = 0; is_heavy < 2; is_heavy++) {
        Fixture fixture = character_fixture(state, 60, 0, 0);
        keel_body_def ball = body_at(KEEL_DYNAMIC, keel_sphere(0.5F), -3, 1);
        ball.gravity_scale = 0, ball.density = is_heavy ? 4000 : 1, ball.velocity.x = 6;
        keel_body body = must_add(fixture.world, ball);
        float moved = run_for(&fixture, 1).position.x;
        assert_between(moved, is_heavy ? 2.5 : 0, is_heavy ? 4.5 : 0.02);
        assert_between(moved - fixture_state(fixture.world, body).position.x, 0.78, 3);
        keel_world_destroy(fixture.world);
    }
}

static void a_heavy_character_pushes_a_light_one(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    Fixture other = {fixture.world, add_character(fixture.world, (keel_vec3){2, 0, 0}), 60};
    SET_CONTROLLER(&fixture, mass, 400);
    set_input(&fixture, (keel_input){.move.x = 1});
    set_input(&other, (keel_input){.move.x = -1});
    float ahead = 0;
    for (int tick = 0; tick < 180; tick++) {
        float behind = run_for(&fixture, 0).position.x;
        ahead = get_character_state(fixture.world, other.hero).position.x;
        assert_between(ahead - behind, 0.599, 2);
    }
    assert_between(ahead, 4, 14);
    keel_world_destroy(fixture.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(each_layer_has_its_role),
        IN_BOTH(only_platform_layers_carry),
        IN_BOTH(no_collision_lets_a_body_through_both_ways),
        IN_BOTH(no_collision_on_one_of_a_bodys_layers_lets_it_through),
        IN_BOTH(filters_forbid_steps_and_ground),
        IN_BOTH(a_mass_filter_makes_a_heavy_crate_light),
        IN_BOTH(ice_is_slippery_and_a_jump_pad_launches),
        IN_BOTH(every_body_that_is_pushed_is_a_hit),
        IN_BOTH(hits_enter_stay_and_exit),
        IN_BOTH(try_move_reports_what_blocks_it),
        IN_BOTH(recorded_impulses_can_be_scaled_or_dropped),
        IN_BOTH(a_heavy_body_pushes_it_and_a_light_one_bounces_off),
        IN_BOTH(a_heavy_character_pushes_a_light_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
