// Clip events, root motion, IK and strikes, on animated characters.
#include "io/file.h"
#include "tests/character/bones.h"

static void events_come_once_a_loop_and_an_interrupted_punch_ends(void **state) {
    static const char *const names[] = {"first", "middle", "last"};
    static const float rates[] = {30, 60, 333};
    const char *model = hero_with("\"actions\": {\"tick\": {\"clip\": \"walk\", \"loops\": true,"
                                  "\"events\": {\"first\": 0, \"middle\": 0.5, \"last\": 0.999}}}");
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        Fixture fixture = animated_fixture_open(state, rates[i], model, false);
        keel_event event = {0};
        uint32_t counts[3] = {0};
        set_input(&fixture, (keel_input){.action = "tick"});
        for (int tick = 0; tick < (int)(3.3F * rates[i]); tick++) {
            run_for(&fixture, 0);
            for (int k = 0; k < 3; k++) {
                counts[k] += events_named(fixture.world, KEEL_EVENT_CLIP, names[k], &event);
            }
        }
        assert_memory_equal(counts, ((uint32_t[]){4, 3, 3}), sizeof counts);
        assert_true(event.character.id == fixture.hero.id && event.layer == KEEL_LAYER_ACTION);

        set_input(&fixture, (keel_input){.action = "punch"});
        for (int tick = 0; !events_named(fixture.world, KEEL_EVENT_CLIP, "hit_begin", &event); tick++) {
            assert_between(tick, 0, rates[i]);
            run_for(&fixture, 0);
        }
        uint32_t ends = events_named(fixture.world, KEEL_EVENT_CLIP, "hit_end", &event);
        set_input(&fixture, (keel_input){.action = "interact"});
        run_for(&fixture, 0);
        assert_int_equal(ends + events_named(fixture.world, KEEL_EVENT_CLIP, "hit_end", &event), 1);
        keel_world_destroy(fixture.world);
    }
}

static void footsteps_alternate_as_each_foot_lands(void **state) {
    Fixture fixture = animated_fixture_open(state, 60, "hero", false);
    set_input(&fixture, (keel_input){.move.x = 1, .gait = KEEL_WALK});
    run_for(&fixture, 1);
    uint32_t count = 0;
    keel_event event = {0}, before = {0};
    for (int tick = 0; tick < 180; tick++) {
        keel_character_state now = run_for(&fixture, 0);
        if (events_named(fixture.world, KEEL_EVENT_CLIP, "footstep", &event)) {
            assert_true(count++ == 0 || event.right_foot != before.right_foot);
            assert_true(event.body_a.id == now.ground.id && event.point.x == now.position.x);
            assert_between(named_bone_position(&fixture, event.right_foot ? "foot_r" : "foot_l").x - now.position.x,
                           0.15, 0.6);
            before = event;
        }
    }
    assert_int_equal(count, 6);
    keel_world_destroy(fixture.world);
}

// A triangle 1.8 m tall, whose second clip takes it 1.5 m ahead in a second.
static const char *root_motion_model(const char *members) {
    static const float data[] = {-0.3F, 0, 0, 0.3F, 0, 0, 0, 1.8F, 0, 0, 1, 0, 0, 0, 0, 0, 1.5F, 0, 0, 0, 0, 0, 0};
    assert_ok(file_write(scratch_path("traveller.bin"), data, sizeof data));
    scratch_file("traveller.gltf",
                 "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"name\": \"root\", "
                 "\"mesh\": 0}],"
                 "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
                 "\"buffers\": [{\"uri\": \"traveller.bin\", \"byteLength\": 92}], \"bufferViews\": [{\"buffer\": 0, "
                 "\"byteLength\": 92}],"
                 "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"},"
                 "{\"bufferView\": 0, \"byteOffset\": 36, \"componentType\": 5126, \"count\": 2, \"type\": \"SCALAR\"},"
                 "{\"bufferView\": 0, \"byteOffset\": 68, \"componentType\": 5126, \"count\": 2, \"type\": \"VEC3\"},"
                 "{\"bufferView\": 0, \"byteOffset\": 44, \"componentType\": 5126, \"count\": 2, \"type\": \"VEC3\"}],"
                 "\"animations\": [{\"name\": \"idle\", \"samplers\": [{\"input\": 1, \"output\": 2}],"
                 "\"channels\": [{\"sampler\": 0, \"target\": {\"node\": 0, \"path\": \"translation\"}}]},"
                 "{\"name\": \"go\", \"samplers\": [{\"input\": 1, \"output\": 3}],"
                 "\"channels\": [{\"sampler\": 0, \"target\": {\"node\": 0, \"path\": \"translation\"}}]}]}");
    char text[512];
    snprintf(text, sizeof text, "{\"model\": \"traveller.gltf\", \"up\": \"+y\", \"facing\": \"+z\", %s}", members);
    return scratch_file("traveller.json", text);
}

static void root_motion_moves_the_mover_at_any_rate(void **state) {
    static const float rates[] = {31, 60, 240};
    const char *model = root_motion_model(
        "\"actions\": {\"go\": {\"clip\": \"go\", \"loops\": true, \"whole_body\": true, \"root_motion\": true}}");
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        Fixture fixture = animated_fixture_open(state, rates[i], model, false);
        add_block(&fixture, 16, 17, 3);
        set_input(&fixture, (keel_input){.action = "go"});
        assert_near(run_for(&fixture, 10).position.x, 15, 5e-4);
        assert_near(named_bone_position(&fixture, "root").x, 15, 5e-4);
        assert_near(run_for(&fixture, 1).position.x, 15.7, 0.02);
        keel_world_destroy(fixture.world);
    }
}

static void a_gait_with_root_motion_keeps_the_wanted_speed(void **state) {
    Fixture fixture = animated_fixture_open(
        state, 60, root_motion_model("\"states\": {\"walk\": {\"clip\": \"go\", \"root_motion\": true}}"), false);
    set_input(&fixture, (keel_input){.move.x = -1, .gait = KEEL_WALK});
    float start = run_for(&fixture, 2).position.x;
    assert_near(run_for(&fixture, 2).position.x - start, -3, 0.01);
    set_input(&fixture, (keel_input){0});
    assert_near(run_for(&fixture, 0.5F).velocity.x, 0, 1e-4);
    keel_world_destroy(fixture.world);
}

// The furthest that the ball of the left foot slides while it is planted.
static float measure_slip(const Fixture *fixture, float resting_height) {
    float slip = 0, landing = NAN;
    int planted_ticks = 0;
    for (int tick = 0; tick < 300; tick++) {
        run_for(fixture, 0);
        vec3s toe = named_bone_position(fixture, "toe_l");
        landing = toe.y > resting_height + 0.004F ? NAN : isnan(landing) ? toe.x : landing;
        slip = fmaxf(slip, fabsf(toe.x - landing));
        planted_ticks += !isnan(landing);
    }
    assert_between(planted_ticks, 60, 200);
    return slip;
}

static void a_planted_foot_holds_at_any_pace_and_a_wall_ends_the_walk(void **state) {
    Fixture fixture = animated_fixture_open(state, 120, "hero", false);
    add_block(&fixture, 14, 15, 3);
    run_for(&fixture, 0.5F);
    float resting_height = named_bone_position(&fixture, "toe_l").y;
    set_input(&fixture, (keel_input){.move.x = 1, .gait = KEEL_WALK});
    for (int halves = 1; halves <= 3; halves += 2) {
        keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
        controller.walk_speed = 0.75F * (float)halves;
        assert_ok(keel_character_set_controller(fixture.world, fixture.hero, &controller));
        assert_near(run_for(&fixture, 0.7F).velocity.x, controller.walk_speed, 0.01);
        assert_between(measure_slip(&fixture, resting_height), 0, 0.02);
    }
    keel_character_state stopped = run_for(&fixture, 3);
    assert_near(stopped.position.x, 13.7, 0.02);
    assert_null(stopped.layers[KEEL_LAYER_LOCOMOTION]);
    keel_world_destroy(fixture.world);
}

static void feet_find_slopes_of_every_kind_of_shape(void **state) {
    const float slope = tanf(25 * DEGREES);
    const keel_vec3 corners[] = {
        {-20, -20 * slope + 12, -9}, {20, 20 * slope + 12, -9}, {20, 20 * slope + 12, 9}, {-20, -20 * slope + 12, 9}};
    for (int is_box = 0; is_box < 2; is_box++) {
        Fixture fixture = animated_fixture_open(state, 60, "hero", false);
        run_for(&fixture, 1);
        float level = named_bone_position(&fixture, "toe_l").y;
        if (is_box) {
            add_slope(&fixture, -12 / slope, 25);
        } else {
            keel_shape shape = dimensions_of(state) == 3
                                   ? keel_mesh(fixture.world, corners, 4, (uint32_t[]){0, 1, 2, 0, 2, 3}, 2)
                                   : keel_chain(fixture.world, corners, 2, false);
            must_add(fixture.world, body_at(KEEL_STATIC, shape, 0, 0));
        }
        assert_ok(keel_character_teleport(fixture.world, fixture.hero, (keel_vec3){0, 12.05F, 0},
                                          is_box ? 0.3F : 90 * DEGREES));
        run_for(&fixture, 1.5F);
        for (int side = 0; side < 2; side++) {
            vec3s toe = named_bone_position(&fixture, side ? "toe_r" : "toe_l");
            assert_near((toe.y - 12 - toe.x * slope) * cosf(25 * DEGREES), level, 0.012);
        }
        assert_int_equal(world_reads_per_tick(fixture.world), 1);
        keel_world_destroy(fixture.world);
    }
}

static void a_hand_rests_on_a_near_wall_but_not_a_far_one(void **state) {
    for (int is_near = 0; is_near < 2; is_near++) {
        Fixture fixture = animated_fixture_open(state, 60, "hero", false);
        float wall = is_near ? 0.4F : 0.7F;
        add_block(&fixture, wall, 2, 3);
        run_for(&fixture, 1);
        vec3s hand = named_bone_position(&fixture, "hand_r");
        assert_between(wall - hand.x, is_near ? 0.02 : 0.5, is_near ? 0.06 : 0.9);
        assert_between(hand.y, is_near ? 1.1 : 0.6, is_near ? 1.5 : 1);
        keel_world_destroy(fixture.world);
    }
}

// Counts the strikes of one punch, which must all come between its hit_begin and hit_end events.
static uint32_t punch(const Fixture *fixture, keel_event *strike) {
    uint32_t count = 0;
    bool is_open = false;
    keel_event event = {0};
    set_input(fixture, (keel_input){.action = "punch"});
    set_input(fixture, (keel_input){0});
    for (int tick = 0; tick < (int)fixture->rate; tick++) {
        run_for(fixture, 0);
        is_open |= events_named(fixture->world, KEEL_EVENT_CLIP, "hit_begin", &event);
        uint32_t landed = events_named(fixture->world, KEEL_EVENT_STRIKE, "punch", strike);
        assert_true(is_open || !landed);
        is_open &= !events_named(fixture->world, KEEL_EVENT_CLIP, "hit_end", &event);
        count += landed;
    }
    return count;
}

static void a_punch_lands_on_a_character_a_wall_and_a_crate(void **state) {
    for (int has_hulls = 0; has_hulls < 2; has_hulls++) {
        Fixture fixture = animated_fixture_open(state, has_hulls ? 30 : 60, "hero", has_hulls);
        keel_character other = add_animated_character(fixture.world, "hero", 0.8F, false);
        keel_event strike = {0};
        assert_int_equal(punch(&fixture, &strike), 1);
        assert_true(strike.victim.id == other.id && strike.character.id == fixture.hero.id && !strike.body_a.id);
        assert_between(strike.point.x, 0.49, 0.7);
        assert_between(strike.point.y, 1.1, 1.6);
        assert_between(get_character_state(fixture.world, other).position.x, 1, 3);
        assert_ok(keel_character_remove(fixture.world, other));
        assert_int_equal(punch(&fixture, &strike), 0);

        keel_body wall = must_add(fixture.world, body_at(KEEL_STATIC, keel_box(0.02F, 3, 3), 0.61F, 1.5F));
        assert_int_equal(punch(&fixture, &strike), 1);
        assert_true(strike.body_a.id == wall.id && strike.impulse == 0 && strike.normal.x < -0.99F &&
                    strike.speed > 0.5F);
        assert_ok(keel_body_remove(fixture.world, wall));

        keel_body_def crate = body_at(KEEL_DYNAMIC, keel_box(0.5F, 0.5F, 0.5F), 0.85F, 1.35F);
        crate.gravity_scale = 0;
        crate.density = 40;
        keel_body target = must_add(fixture.world, crate);
        assert_int_equal(punch(&fixture, &strike), 1);
        assert_true(strike.body_a.id == target.id && strike.impulse > 0);
        assert_between(fixture_state(fixture.world, target).velocity.x, 4, 10);
        keel_world_destroy(fixture.world);
    }
}

// The fist's hull reaches about 8 cm beyond its wrist.
static void a_hull_hits_only_what_the_fist_visibly_reaches(void **state) {
    Fixture fixture = animated_fixture_open(state, 120, "hero", true);
    set_input(&fixture, (keel_input){.action = "punch"});
    float reach = 0;
    for (int tick = 0; tick < 60; tick++) {
        run_for(&fixture, 0);
        reach = fmaxf(reach, named_bone_position(&fixture, "hand_r").x);
    }
    set_input(&fixture, (keel_input){0});
    run_for(&fixture, 1);
    keel_event strike = {0};
    add_block(&fixture, reach + 0.16F, 5, 3);
    assert_int_equal(punch(&fixture, &strike), 0);
    add_block(&fixture, reach + 0.05F, 5, 3);
    assert_int_equal(punch(&fixture, &strike), 1);
    keel_world_destroy(fixture.world);
}

static void limbs_nudge_what_the_capsule_misses(void **state) {
    for (int trial = 0; trial < 3; trial++) {
        bool has_hulls = trial > 0;
        Fixture fixture = animated_fixture_open(state, 60, "hero", has_hulls);
        // In the last trial, more pieces are near than the mover's list of candidates can hold.
        for (int i = 0; trial == 2 && i < 2 * MAX_CANDIDATES; i++) {
            must_add(fixture.world,
                     body_at(KEEL_STATIC, keel_box(0.02F, 0.02F, 0.02F), -0.35F, 0.8F + 0.004F * (float)i));
        }
        keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(0.2F, 0.6F, 0.6F), 0.62F, 1.3F);
        def.gravity_scale = 0;
        def.density = 10;
        keel_body lantern = must_add(fixture.world, def);
        set_input(&fixture, (keel_input){.action = "interact"});
        uint32_t nudges = 0;
        for (int tick = 0; tick < 40; tick++) {
            run_for(&fixture, 0);
            keel_impulse impulse = KEEL_IMPULSE;
            nudges += keel_impulse_count(fixture.world) && keel_impulse_get(fixture.world, 0, &impulse) &&
                      impulse.kind == KEEL_IMPULSE_LIMB && impulse.body.id == lantern.id;
        }
        assert_int_equal(nudges > 0, has_hulls);
        assert_between(fixture_state(fixture.world, lantern).velocity.x, has_hulls ? 0.2 : 0, has_hulls ? 4 : 0);
        keel_world_destroy(fixture.world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_BOTH(events_come_once_a_loop_and_an_interrupted_punch_ends),
                                       IN_BOTH(footsteps_alternate_as_each_foot_lands),
                                       IN_BOTH(root_motion_moves_the_mover_at_any_rate),
                                       IN_BOTH(a_gait_with_root_motion_keeps_the_wanted_speed),
                                       IN_BOTH(a_planted_foot_holds_at_any_pace_and_a_wall_ends_the_walk),
                                       IN_BOTH(feet_find_slopes_of_every_kind_of_shape),
                                       IN_BOTH(a_hand_rests_on_a_near_wall_but_not_a_far_one),
                                       IN_BOTH(a_punch_lands_on_a_character_a_wall_and_a_crate),
                                       IN_BOTH(a_hull_hits_only_what_the_fist_visibly_reaches),
                                       IN_BOTH(limbs_nudge_what_the_capsule_misses)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
