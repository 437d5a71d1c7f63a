// A character's collision shape, scale and up direction, depenetration, and removal.
#include "tests/character/fixture.h"

static void every_shape_climbs_stairs_and_stops_at_its_radius(void **state) {
    for (keel_form form = KEEL_FORM_CAPSULE; form <= KEEL_FORM_SPHERE; form++) {
        Fixture fixture = character_fixture(state, 60, 0, 0);
        SET_CONTROLLER(&fixture, shape, form);
        add_stairs(&fixture);
        add_block(&fixture, 6, 7, 4);
        set_input(&fixture, (keel_input){.move.x = 1});
        for (int tick = 0; tick < 150; tick++) {
            assert_true(run_for(&fixture, 0).grounded);
        }
        keel_character_state end = run_for(&fixture, 0);
        assert_near(end.position.x, 5.7, 1e-3);
        assert_near(end.position.y, 1.8, 1e-3);
        assert_near(end.height, form == KEEL_FORM_SPHERE ? 0.6 : 1.8, 1e-6);
        assert_near(end.wall_normal.x, -1, 1e-4);
        keel_world_destroy(fixture.world);
    }
}

static void it_crouches_under_a_ledge_and_cannot_stand_there(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    must_add(fixture.world, body_at(KEEL_STATIC, keel_box(3, 1, 9), 2.5F, 1.7F));
    set_input(&fixture, (keel_input){.move.x = 1});
    assert_near(run_for(&fixture, 1).position.x, 0.7, 1e-3);
    set_input(&fixture, (keel_input){.move.x = 1, .crouch = 1});
    keel_character_state now = run_for(&fixture, 1);
    assert_near(now.velocity.x, 1.2, 1e-3);
    assert_string_equal(now.layers[KEEL_LAYER_LOCOMOTION], "crouch_walk");
    set_input(&fixture, (keel_input){0});
    now = run_for(&fixture, 1);
    assert_true(now.crouching && now.cramped);
    assert_near(now.height, 1.08, 1e-6);
    assert_string_equal(now.layers[KEEL_LAYER_IDLE], "crouch");
    set_input(&fixture, (keel_input){.move.x = 1});
    while (now.crouching) {
        now = run_for(&fixture, 0);
        assert_between(now.velocity.x, 0, 1.7);
    }
    assert_between(now.position.x, 4.28, 4.36);
    assert_string_equal(run_for(&fixture, 0.1F).layers[KEEL_LAYER_IDLE], "stand");
    keel_world_destroy(fixture.world);
}

static void scale_changes_its_shape_and_step_where_there_is_room(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    keel_body roof = must_add(fixture.world, body_at(KEEL_STATIC, keel_box(3, 1, 9), 0, 3));
    add_block(&fixture, 3, 9, 0.65F), add_block(&fixture, 6, 9, 5);
    run_for(&fixture, 0);
    assert_ok(keel_character_set_scale(fixture.world, fixture.hero, 2, (keel_vec3){1.5F, 1, 1.5F}));
    keel_character_state now = run_for(&fixture, 0.2F);
    assert_true(now.cramped);
    assert_near(now.height, 1.8, 1e-6);
    assert_ok(keel_body_remove(fixture.world, roof));
    set_input(&fixture, (keel_input){.move.x = 1});
    now = run_for(&fixture, 2);
    assert_near(now.height, 3.6, 1e-6);
    assert_near(now.position.x, 6 - 0.9, 1e-3);
    assert_near(now.position.y, 0.65, 1e-3);
    keel_world_destroy(fixture.world);
}

static void it_walks_and_jumps_on_a_wall_with_a_custom_up(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 3);
    add_block(&fixture, 2, 3, 50);
    SET_CONTROLLER(&fixture, up, ((keel_vec3){-1, 0, 0}));
    keel_character_state now = run_for(&fixture, 1);
    assert_true(now.grounded);
    assert_near(now.position.x, 2, 1e-3);
    tap_jump(&fixture);
    float furthest = 2;
    for (int tick = 0; tick < 60; tick++) {
        furthest = fminf(furthest, run_for(&fixture, 0).position.x);
    }
    assert_near(furthest, 1, 0.006);
    set_input(&fixture, (keel_input){.move.y = 1});
    assert_near(run_for(&fixture, 1).velocity.y, 4.5, 1e-3);
    keel_world_destroy(fixture.world);
}

static void it_runs_round_a_planet(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 25);
    must_add(fixture.world, body_at(KEEL_STATIC, keel_sphere(5), 0, 20));
    keel_character_state now = run_for(&fixture, 0.1F);
    float turned = 0;
    for (int tick = 0; tick < 480; tick++) {
        keel_vec3 up = {now.position.x, now.position.y - 20, 0};
        SET_CONTROLLER(&fixture, up, up);
        set_input(&fixture, (keel_input){.move = {up.y, -up.x, 0}});
        now = run_for(&fixture, 0);
        assert_true(now.grounded);
        assert_near(hypotf(now.position.x, now.position.y - 20), 5, 0.005);
        turned += remainderf(atan2f(now.position.x, now.position.y - 20) - atan2f(up.x, up.y), 360 * DEGREES);
    }
    assert_between(turned, 0.93 * 4.5 * 8 / 5, 4.5 * 8 / 5);
    keel_world_destroy(fixture.world);
}

static void depenetration_frees_it_from_a_wall(void **state) {
    const float starts[] = {0.9F, 1.1F, 2, 2.9F};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        Fixture fixture = character_fixture(state, 60, starts[i], 0);
        add_block(&fixture, 1, 3, 10);
        keel_character_state end = run_for(&fixture, 1);
        assert_near(fabsf(end.position.x - 2), 1.3, 0.02);
        assert_near(end.position.y, 0, 1e-3);
        assert_ok(keel_character_teleport(fixture.world, fixture.hero, (keel_vec3){-5, -0.2F * (float)(i + 1), 0}, 0));
        assert_near(run_for(&fixture, 1).position.y, 0, 1e-3);
        keel_world_destroy(fixture.world);
    }
}

static void no_clip_flies_through_everything(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    add_block(&fixture, 1, 3, 10);
    SET_CONTROLLER(&fixture, no_clip, 1);
    set_input(&fixture, (keel_input){.move.x = 1, .jump = 1});
    keel_character_state end = run_for(&fixture, 1);
    assert_near(end.position.x, 4.5, 1e-3);
    assert_near(end.position.y, 4.5, 1e-3);
    keel_world_destroy(fixture.world);
}

static void impossible_settings_are_refused_by_name(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    const struct {
        const char *name;
        size_t offset;
        float value;
    } cases[] = {
#define CASE(field, value) {#field, offsetof(keel_controller, field), value}
        CASE(step_height, 2),
        CASE(jog_speed, -1),
        CASE(radius, 0),
        CASE(height, 0.5F),
        CASE(mass, NAN),
        CASE(slope_limit, 2),
        CASE(crouch_height, 3),
        CASE(jump_height, -1),
        CASE(air_drag, -1),
        CASE(turn_rate, -1),
        CASE(swim_speed, INFINITY),
#undef CASE
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
        *(float *)((char *)&controller + cases[i].offset) = cases[i].value;
        assert_false(keel_character_set_controller(fixture.world, fixture.hero, &controller));
        assert_contains(keel_last_error(), cases[i].name);
        assert_false(keel_character_add(fixture.world,
                                        &(keel_character_def){sizeof(keel_character_def), .controller = &controller})
                         .id);
        assert_contains(keel_last_error(), cases[i].name);
    }
    assert_near(controller_of(&fixture).step_height, 0.35, 1e-6);
    keel_world_destroy(fixture.world);
}

static void a_removed_character_is_gone_and_its_id_is_stale(void **state) {
    Fixture fixture = character_fixture(state, 60, 0, 0);
    keel_character other = add_character(fixture.world, (keel_vec3){2, 0, 0});
    run_for(&fixture, 0.1F);
    assert_ok(keel_character_remove(fixture.world, other));
    keel_character later = add_character(fixture.world, (keel_vec3){-9, 0, 0});
    assert_int_not_equal(later.id, other.id);
    assert_false(keel_character_teleport(fixture.world, other, (keel_vec3){0}, 0));
    assert_contains(keel_last_error(), "removed");
    set_input(&fixture, (keel_input){.move.x = 1});
    assert_between(run_for(&fixture, 1).position.x, 4, 4.5);
    assert_near(get_character_state(fixture.world, later).position.x, -9, 1e-6);
    keel_world_destroy(fixture.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(every_shape_climbs_stairs_and_stops_at_its_radius),
        IN_BOTH(it_crouches_under_a_ledge_and_cannot_stand_there),
        IN_BOTH(scale_changes_its_shape_and_step_where_there_is_room),
        IN_BOTH(it_walks_and_jumps_on_a_wall_with_a_custom_up),
        IN_BOTH(it_runs_round_a_planet),
        IN_BOTH(depenetration_frees_it_from_a_wall),
        IN_BOTH(no_clip_flies_through_everything),
        IN_BOTH(impossible_settings_are_refused_by_name),
        IN_BOTH(a_removed_character_is_gone_and_its_id_is_stale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
