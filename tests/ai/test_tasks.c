// NPC files, and NPC agents stepped without a world.
#include "ai/npc.h"
#include "tests/base/warnings.h"
#include "tests/sprite/art.h"

#include <math.h>

#define TICK (1.0f / 60)

typedef struct Fixture {
    NpcFile *file;
    NpcType *type;
    NpcAgent npc;
    NpcPerception perception;
    float damage, speed;
    uint32_t events; // of the last run
} Fixture;

static NpcFile *load(const char *keys) {
    char *text = text_format("{\"dog\": {\"atlas\": \"beast.atlas\",\n%s}}", keys);
    NpcFile *file = npc_file_load(scratch_file("npcs.json", text));
    free(text);
    return file;
}

static Fixture *start(const char *keys, float target) {
    static Fixture fixture;
    npc_file_destroy(fixture.file);
    art_beast("idle walk_left walk_right attack hurt death");
    fixture = (Fixture){load(keys), .perception = {NPC_TOP_DOWN, .target = {target}, .has_target = true}};
    assert_non_null(fixture.file);
    fixture.type = fixture.file->types.items;
    fixture.npc = npc_start(fixture.type, fixture.perception.position, 1);
    return &fixture;
}

static void run(Fixture *fixture, int ticks) {
    fixture->events = 0;
    for (int tick = 0; tick < ticks; tick++) {
        NpcIntent intent;
        npc_step(&fixture->npc, fixture->type, &fixture->perception, TICK, &intent);
        for (int i = 0; i < 3; i++) {
            fixture->perception.position[i] += intent.velocity[i] * TICK;
        }
        fixture->speed = hypotf(intent.velocity[0], intent.velocity[1]);
        fixture->damage += intent.damage;
        fixture->events |= intent.events;
    }
}

static const char *shown_region(const Fixture *fixture) {
    Sprite sprite;
    npc_sprite(&fixture->npc, fixture->type, &sprite);
    return fixture->type->flipbooks.atlas->regions.items[sprite.region].name;
}

static void a_wanderer_roams_within_its_radius_and_rests(void **state) {
    (void)state;
    Fixture *fixture = start("\"tasks\": {\"wander\": {\"wanderRadius\": 3, \"waitTime\": 1, \"wanderSpeed\": 2}}", 0);
    float furthest = 0;
    int resting = 0;
    for (int tick = 0; tick < 20000; tick++) {
        run(fixture, 1);
        furthest = fmaxf(furthest, hypotf(fixture->perception.position[0], fixture->perception.position[1]));
        resting += fixture->speed == 0;
        assert_near(fixture->speed, fixture->speed > 0 ? 2 : 0, 1e-5);
        assert_int_equal(shown_region(fixture)[0], fixture->speed > 0 ? 'w' : 'i');
    }
    assert_between(furthest, 2.8, 3);
    // Two points in a disc are 0.905 radii apart on average.
    assert_near(resting / 20000.0, 1 / (1 + 0.905 * 3 / 2), 0.05);
}

static void a_straight_wanderer_turns_back_only_when_stopped(void **state) {
    (void)state;
    Fixture *fixture = start("\"tasks\": {\"straightWander\": {\"wanderSpeed\": 1.5}}", 0);
    fixture->perception.plane = NPC_SIDE_VIEW;
    run(fixture, 120);
    assert_near(fabsf(fixture->perception.position[0]), 3, 1e-3);
    fixture->perception.is_blocked = true;
    run(fixture, 1);
    fixture->perception.is_blocked = false;
    run(fixture, 119);
    assert_near(fixture->perception.position[0], 0, 1e-3);
}

static const char *const HUNTER =
    "\"health\": 40, \"baseAttack\": 5, \"attacks\": {\"melee\": {\"range\": 0.9, \"rate\": 2}}, \"tasks\": {"
    "\"chase\": {\"viewDistance\": 5, \"chaseDistance\": 6, \"chaseSpeed\": 2}, \"runAway\": {\"activationHealth\": "
    "0.5}}";

static void a_chase_starts_in_view_and_ends_further_out(void **state) {
    (void)state;
    Fixture *fixture = start(HUNTER, -5.5f);
    run(fixture, 60);
    assert_near(fixture->perception.position[0], 0, 0);
    fixture->perception.target[0] = -4.9f;
    run(fixture, 30);
    assert_near(fixture->perception.position[0], -1, 1e-3);
    assert_int_equal(fixture->events, NPC_EVENT(NPC_RUN));
    assert_string_equal(shown_region(fixture), "walk_left");
    fixture->perception.target[0] = -6.9f;
    run(fixture, 1);
    assert_near(fixture->speed, 2, 1e-5);
    fixture->perception.target[0] = -7.2f;
    run(fixture, 1);
    assert_string_equal(shown_region(fixture), "idle");
}

static void an_npc_attacks_at_its_rate_flees_when_weak_and_stays_dead(void **state) {
    (void)state;
    Fixture *fixture = start(HUNTER, 0.7f);
    run(fixture, 1);
    assert_string_equal(shown_region(fixture), "attack");
    run(fixture, 599);
    assert_near(fixture->damage, 10 * 2 * 5, 0);
    npc_hurt(&fixture->npc, fixture->type, 25);
    run(fixture, 1);
    assert_string_equal(shown_region(fixture), "hurt");
    run(fixture, 120);
    assert_near(fixture->perception.position[0], 0.7 - 3, 0.06);
    assert_near(fixture->damage, 100, 0);
    npc_hurt(&fixture->npc, fixture->type, 15);
    run(fixture, 1);
    assert_int_equal(fixture->events, NPC_EVENT(NPC_DEATH));
    npc_raise(&fixture->npc, NPC_ATTACK);
    npc_hurt(&fixture->npc, fixture->type, -100);
    run(fixture, 120);
    assert_int_equal(fixture->events, 0);
    assert_string_equal(shown_region(fixture), "death");
    assert_true(npc_animator_death_finished(&fixture->npc.animator, fixture->type));
}

static void a_charge_waits_then_dashes_at_where_the_target_was(void **state) {
    (void)state;
    Fixture *fixture =
        start("\"tasks\": {\"charge\": {\"chargeSpeed\": 6, \"waitTime\": 0.5, \"cooldownTime\": 5}}", 4);
    run(fixture, 29);
    assert_near(fixture->perception.position[0], 0, 0);
    run(fixture, 5);
    fixture->perception.target[1] = 3;
    run(fixture, 200);
    assert_near(fixture->perception.position[0], 4, 0.11);
    assert_near(fixture->perception.position[1], 0, 0);
}

static void assert_refused(const char *keys, const char *words) {
    assert_null(load(keys));
    assert_contains(keel_last_error(), words);
}

static void what_is_unknown_warns_and_what_is_wrong_is_refused(void **state) {
    (void)state;
    art_beast("idle walk");
    const Warnings *warnings = warnings_collect();
    NpcFile *file = load("\"isDirectable\": true, \"tasks\": {\"bossAttack\": {}}, \"attacks\": {\"ranged\": {}},"
                         "\"animations\": [{\"name\": \"wlak\", \"playMode\": \"LOOP\"}], \"scale\": {\"x\": 2}");
    assert_non_null(file);
    assert_true(file->types.items->is_directional);
    assert_near(file->types.items->body_size[1], 2, 0);
    assert_int_equal(warnings->count, 3);
    assert_contains(warnings->text, "npcs.json:2: dog.animations[0]");
    npc_file_destroy(file);
    assert_refused("\"health\": -1", "npcs.json:2: dog.health: must be above 0");
    assert_refused("\"tasks\": {\"chase\": {\"chaseSpeed\": \"fast\"}}", "dog.tasks.chase.chaseSpeed");
    assert_refused("\"animations\": [{\"name\": \"walk\", \"playMode\": \"BOUNCE\"}]", "LOOP_PINGPONG");
    art_beast("idle_left walk");
    assert_refused("", "dog: it has no idle animation");
    assert_null(npc_file_load(scratch_file("npcs.json", "{\"cat\": {}}")));
    assert_contains(keel_last_error(), "images/npc/cat/cat.atlas");
}

static void the_shipped_types_load_by_convention(void **state) {
    (void)state;
    const Warnings *warnings = warnings_collect();
    NpcFile *file = npc_file_load(KEEL_SOURCE_DIR "/assets/configs/npcs.json");
    assert_non_null(file);
    assert_string_equal(warnings->text, "");
    const FlipbookPair fox = file->types.items[0].events[NPC_WALK].pair,
                       frog = file->types.items[1].events[NPC_WALK].pair;
    assert_int_not_equal(fox.books[FACING_RIGHT], fox.books[FACING_LEFT]);
    assert_int_equal(frog.books[FACING_RIGHT], frog.books[FACING_LEFT]);
    npc_file_destroy(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wanderer_roams_within_its_radius_and_rests),
        cmocka_unit_test(a_straight_wanderer_turns_back_only_when_stopped),
        cmocka_unit_test(a_chase_starts_in_view_and_ends_further_out),
        cmocka_unit_test(an_npc_attacks_at_its_rate_flees_when_weak_and_stays_dead),
        cmocka_unit_test(a_charge_waits_then_dashes_at_where_the_target_was),
        cmocka_unit_test(what_is_unknown_warns_and_what_is_wrong_is_refused),
        cmocka_unit_test(the_shipped_types_load_by_convention),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
