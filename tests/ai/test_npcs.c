// NPCs in a world, through the public API.
#include "tests/sprite/art.h"
#include "world/world.h"

#include <math.h>
#include <string.h>

static const char *const TYPES =
    "{\"hunter\": {\"atlas\": \"beast.atlas\", \"health\": 30, \"baseAttack\": 5, \"jumpHeight\": 1.2, \"scale\": "
    "{\"x\": 0.8},"
    "  \"tasks\": {\"chase\": {\"viewDistance\": 9, \"chaseSpeed\": 2}}, \"attacks\": {\"melee\": {\"rate\": 2}}},"
    " \"pacer\": {\"atlas\": \"beast.atlas\", \"tasks\": {\"straightWander\": {\"wanderSpeed\": 3}}},"
    " \"post\": {\"atlas\": \"beast.atlas\", \"health\": 30, \"corpseTime\": 1, \"scale\": {\"x\": 0.8}},"
    " \"tall\": {\"atlas\": \"beast.atlas\", \"health\": 30, \"scale\": {\"x\": 0.8, \"y\": 2}},"
    " \"actor\": {\"character\": \"actor.json\"},"
    " \"guard\": {\"character\": \"hero\", \"baseAttack\": 7, \"attacks\": {\"melee\": {\"range\": 1.1}},"
    "  \"tasks\": {\"chase\": {\"viewDistance\": 9, \"chaseSpeed\": 3}}}}";

static keel_world *world;

static void add_block(float x, float y, float width, float height) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = KEEL_STATIC;
    def.shape = keel_box(width, height, width);
    def.position = (keel_vec3){x, y, 0};
    assert_ok(keel_body_add(world, &def).id);
}

// `floor` is the floor's width. 0 makes a top-down world, with no gravity.
static void start(uint32_t dimensions, float floor) {
    keel_world_destroy(world);
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = dimensions;
    def.gravity.y = floor > 0 ? -10 : 0;
    world = keel_world_create(&def);
    art_beast("idle walk_left walk_right attack hurt death cheer");
    scratch_file("actor.json", "{\"model\": \"" KEEL_SOURCE_DIR "/assets/characters/hero.glb\","
                               "\"actions\": {\"death\": {\"clip\": \"wave\", \"duration\": 0.4}}}");
    assert_ok(world && keel_npc_types_load(world, scratch_file("npcs.json", TYPES)));
    if (floor > 0) {
        add_block(0, -0.5f, floor, 1);
    }
}

static keel_character add_player(const char *model, keel_vec3 position) {
    keel_character player = keel_character_add(
        world, &(keel_character_def){sizeof(keel_character_def), 1, NULL, model, position, (float)M_PI_2, NULL, 0});
    assert_ok(player.id);
    return player;
}

static keel_npc add(const char *type, keel_npc_motion motion, float x) {
    keel_npc_def def = KEEL_NPC_DEFAULTS;
    def.type = def.name = type;
    def.motion = motion;
    def.position.x = x;
    keel_npc npc = keel_npc_add(world, &def);
    assert_ok(npc.id);
    return npc;
}

static keel_npc_state state_of(keel_npc npc) {
    keel_npc_state state = KEEL_NPC_STATE;
    assert_ok(keel_npc_get(world, npc, &state));
    return state;
}

static int count_events(const char *name) {
    int count = 0;
    keel_npc_event event = KEEL_NPC_EVENT;
    for (uint32_t i = 0; i < keel_npc_event_count(world) && keel_npc_event_get(world, i, &event); i++) {
        count += strcmp(event.name, name) == 0;
    }
    return count;
}

// Counts the events of this name.
static int run(int ticks, const char *name) {
    int count = 0;
    for (int tick = 0; tick < ticks; tick++) {
        assert_ok(keel_world_step(world));
        count += count_events(name);
    }
    return count;
}

static void a_body_or_mover_chases_over_a_wall_and_attacks(void **state) {
    (void)state;
    for (int mix = 0; mix < 4; mix++) {
        start(2 + mix / 2, 40);
        add_block(-4, 0.35f, 1, 0.7f);
        add_player(NULL, (keel_vec3){-8, 0, 0});
        keel_npc hunter = add("hunter", mix % 2, 0);
        run(60, "");
        assert_near(state_of(hunter).velocity.x, -2, 0.01);
        assert_string_equal(state_of(hunter).animation, "walk_left");
        assert_string_equal(state_of(hunter).task, "chase");
        assert_between(run(300, "jump"), 1, 2);
        assert_near(state_of(hunter).position.x, -7.15, 0.2);
        assert_near(state_of(hunter).position.y, 0, 0.02);
        assert_int_equal(run(120, "hit"), 4);
        assert_int_equal(world_reads_per_tick(world), 1);
    }
}

static void no_npc_walks_off_a_ledge(void **state) {
    (void)state;
    for (int mix = 0; mix < 4; mix++) {
        start(2, 6);
        add_block(8, -0.5f, 2, 1);
        add_player(NULL, (keel_vec3){8, 0, 0});
        keel_npc npc = add(mix / 2 ? "hunter" : "pacer", mix % 2, 0);
        float low = 0, high = 0;
        for (int tick = 0; tick < 500; tick++) {
            run(1, "");
            low = fminf(low, state_of(npc).position.x), high = fmaxf(high, state_of(npc).position.x);
        }
        assert_between(high, 2.2, 3);
        assert_between(low, mix / 2 ? -0.01 : -3, mix / 2 ? 0 : -2.2);
        assert_near(state_of(npc).position.y, 0, 0.02);
    }
}

static void a_top_down_npc_chases_along_both_axes(void **state) {
    (void)state;
    start(2, 0);
    add_player(NULL, (keel_vec3){3, -4, 0});
    keel_npc hunter = add("hunter", KEEL_NPC_MOVER, 0);
    run(40, "");
    assert_near(state_of(hunter).velocity.x, 1.2, 0.02);
    assert_near(state_of(hunter).velocity.y, -1.6, 0.02);
    assert_between(run(300, "hit"), 4, 8);
}

static void the_same_tasks_drive_a_skeletal_character(void **state) {
    (void)state;
    start(3, 40);
    keel_character player = add_player(NULL, (keel_vec3){-3, 0, 6}), guard;
    keel_npc npc = add("guard", KEEL_NPC_MOVER, 0);
    keel_character_state body = KEEL_CHARACTER_STATE;
    guard = state_of(npc).character;
    run(60, "");
    assert_ok(keel_character_get(world, guard, &body));
    assert_near(hypotf(body.velocity.x, body.velocity.z), 3, 0.02);
    assert_near(body.heading, atan2(-3, 6), 0.05);
    assert_non_null(body.layers[KEEL_LAYER_LOCOMOTION]);
    assert_non_null(body.layers[KEEL_LAYER_LOOK]);
    for (int tick = 0; tick < 200 && !run(1, "attack"); tick++) {
    }
    run(5, "");
    assert_ok(keel_character_get(world, guard, &body));
    assert_string_equal(body.layers[KEEL_LAYER_ACTION], "punch");
    assert_int_equal(run(20, "hit"), 1);
    // It turns on the spot to face a target that is already in reach.
    assert_ok(keel_character_get(world, guard, &body));
    assert_ok(keel_character_teleport(world, player, (keel_vec3){body.position.x, 0, body.position.z - 0.9f}, 0));
    run(55, "");
    assert_ok(keel_character_get(world, guard, &body));
    assert_near(fabsf(body.heading), M_PI, 0.6);
}

static void a_dead_skeletal_npc_ragdolls_after_its_death_action(void **state) {
    (void)state;
    for (int mix = 0; mix < 4; mix++) {
        start(2 + mix / 2, 40);
        keel_npc npc = add(mix % 2 ? "actor" : "guard", KEEL_NPC_MOVER, 0);
        keel_character character = state_of(npc).character;
        keel_character_state body = KEEL_CHARACTER_STATE;
        keel_body_state head = KEEL_BODY_STATE;
        run(10, "");
        assert_ok(keel_npc_hurt(world, npc, 1));
        assert_int_equal(run(20, "death"), 1);
        assert_ok(keel_character_get(world, character, &body));
        assert_int_equal(body.ragdoll, !(mix % 2));
        run(98, "");
        keel_body limb = keel_character_limb(world, character, "head");
        assert_ok(keel_body_get(world, limb, &head));
        assert_between(head.position.y, 0, 0.6);
        run(10, "");
        assert_false(keel_character_get(world, character, &body));
        assert_false(keel_body_get(world, limb, &head));
    }
}

static void a_punch_hurts_once_and_a_corpse_is_removed(void **state) {
    (void)state;
    for (int mix = 0; mix < 4; mix++) {
        start(2, 40);
        keel_character hero = add_player("hero", (keel_vec3){0});
        keel_npc ahead = add(mix / 2 ? "tall" : "post", mix % 2, 0.75f), behind = add("post", mix % 2, -0.75f);
        keel_input input = KEEL_INPUT_DEFAULTS;
        run(10, "");
        input.action = "punch";
        assert_ok(keel_character_set_input(world, hero, &input) &&
                  keel_character_set_input(world, hero, &KEEL_INPUT_DEFAULTS));
        assert_int_equal(run(60, "hurt"), 1);
        assert_near(state_of(ahead).health, 20, 0);
        assert_between(state_of(ahead).position.x, 0.9, 8);
        assert_near(state_of(behind).health, 30, 0);
        keel_npc_state last = state_of(behind);
        assert_ok(keel_npc_hurt(world, behind, 30));
        assert_int_equal(run(70, "death"), 1);
        assert_string_equal(state_of(behind).animation, "death");
        run(6, "");
        assert_false(keel_npc_get(world, behind, &last));
        assert_contains(keel_last_error(), "has been removed");
        assert_false(last.body.id ? keel_body_remove(world, last.body) : keel_character_remove(world, last.character));
    }
}

static bool when_near_home(const keel_npc_senses *senses, void *user) {
    (void)user;
    return senses->time > 0 || fabsf(senses->state->position.x - senses->home.x) < 0.1f;
}

static void march(const keel_npc_senses *senses, keel_npc_plan *plan, void *user) {
    (void)user;
    plan->velocity.x = 1;
    plan->done = ++plan->memory[0] == 60;
    assert_false(keel_npc_remove(world, senses->npc));
    assert_ok(!plan->done || keel_npc_raise(world, senses->npc, "cheer"));
}

static void add_march(const char *type) {
    keel_task_def task = KEEL_TASK_DEFAULTS;
    task.name = "march", task.priority = 20, task.wants = when_near_home, task.step = march;
    assert_ok(keel_npc_task_add(world, type, &task));
}

static void a_user_task_outranks_built_in_ones_and_raises_a_custom_event(void **state) {
    (void)state;
    start(2, 40);
    add_player(NULL, (keel_vec3){-5, 0, 0});
    keel_npc hunter = add("hunter", KEEL_NPC_BODY, 0);
    add_march("hunter");
    assert_int_equal(run(59, "cheer"), 0);
    assert_string_equal(state_of(hunter).task, "march");
    assert_int_equal(run(1, "cheer"), 1);
    assert_near(state_of(hunter).position.x, 1, 0.03);
    run(5, "");
    assert_string_equal(state_of(hunter).animation, "cheer");
    assert_string_equal(state_of(hunter).task, "chase");
}

static uint64_t hash(void) {
    uint64_t digest = 0;
    assert_ok(keel_world_hash(world, &digest));
    return digest;
}

static void a_save_replays_identically_here_and_in_a_new_world(void **state) {
    (void)state;
    start(2, 12);
    add_player("hero", (keel_vec3){-4, 0, 0});
    add_march("hunter");
    add("hunter", KEEL_NPC_BODY, 0);
    add("pacer", KEEL_NPC_MOVER, 4);
    assert_ok(keel_npc_remove(world, add("post", KEEL_NPC_BODY, 2)));
    assert_int_equal(run(60, "cheer"), 1);
    size_t size;
    void *save = keel_world_save(world, &size);
    uint64_t before = hash();
    int hits = run(300, "hit");
    uint64_t after = hash(), next = add("post", KEEL_NPC_BODY, 2).id;
    for (int is_new = 0; is_new < 2; is_new++) {
        if (is_new) {
            start(3, 5);
            add_march("hunter");
        }
        assert_ok(keel_world_restore(world, save, size));
        assert_int_equal(hash(), before);
        assert_int_equal(count_events("cheer"), 1);
        assert_int_equal(run(300, "hit"), hits);
        assert_int_equal(hash(), after);
        assert_int_equal(world_reads_per_tick(world), 1);
        assert_ok(keel_npc_hurt(world, keel_npc_find(world, "hunter"), 1));
        assert_int_not_equal(hash(), after);
        assert_int_equal(add("post", KEEL_NPC_BODY, 2).id, next);
    }
    free(save);
}

static void misuse_is_refused_by_name(void **state) {
    (void)state;
    start(2, 12);
    keel_npc_def def = KEEL_NPC_DEFAULTS;
    def.type = "huntr";
    assert_false(keel_npc_add(world, &def).id);
    assert_contains(keel_last_error(), "the nearest is \"hunter\"");
    def.type = "guard", def.motion = KEEL_NPC_BODY;
    assert_false(keel_npc_add(world, &def).id);
    assert_contains(keel_last_error(), "needs a mover");
    assert_false(keel_npc_task_add(world, "post", &KEEL_TASK_DEFAULTS));
    assert_false(keel_npc_event_get(world, 0, &KEEL_NPC_EVENT));
    keel_npc post = add("post", KEEL_NPC_BODY, 0);
    assert_false(keel_npc_hurt(world, post, NAN) || keel_npc_raise(world, post, NULL));
    assert_ok(keel_body_remove(world, state_of(post).body));
    run(1, "");
    assert_false(keel_npc_raise(world, post, "hurt"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_or_mover_chases_over_a_wall_and_attacks),
        cmocka_unit_test(no_npc_walks_off_a_ledge),
        cmocka_unit_test(a_top_down_npc_chases_along_both_axes),
        cmocka_unit_test(the_same_tasks_drive_a_skeletal_character),
        cmocka_unit_test(a_dead_skeletal_npc_ragdolls_after_its_death_action),
        cmocka_unit_test(a_punch_hurts_once_and_a_corpse_is_removed),
        cmocka_unit_test(a_user_task_outranks_built_in_ones_and_raises_a_custom_event),
        cmocka_unit_test(a_save_replays_identically_here_and_in_a_new_world),
        cmocka_unit_test(misuse_is_refused_by_name),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    keel_world_destroy(world);
    return failures;
}
