// Mistakes that a program can make with the public calls. Each is refused, and harms nothing.
#include "keel/keel.h"
#include "tests/base/warnings.h"
#include "tests/support/testing.h"

#define assert_refused(call, cause) (assert_false(call), assert_contains(keel_last_error(), cause))

static void a_world_that_was_not_made_fails_later_calls(void **state) {
    (void)state;
    keel_world *world = keel_world_load("no such scene.json", NULL);
    assert_null(world);
    assert_refused(keel_world_step(world), "keel_world_step: the world is NULL");
    assert_refused(keel_body_add(world, &KEEL_BODY_DEFAULTS).id, "keel_body_add: the world is NULL");
    assert_refused(keel_joint_find(world, "door").id, "keel_joint_find");
    assert_refused(keel_character_find(world, NULL).id, "keel_character_find");
    assert_refused(keel_figure_joint_name(world, (keel_figure){1}, 0), "keel_figure_joint_name");
    assert_refused(keel_query_ask(world, &KEEL_QUERY_DEFAULTS).id, "keel_query_ask");
    assert_refused(keel_npc_types_load(world, "npcs.json"), "keel_npc_types_load");
    assert_refused(keel_event_count(world), "keel_event_count");
    assert_refused(keel_session_step(NULL), "keel_session_step: the session is NULL");
    keel_session_sound(NULL, "step", NULL, 1, 1);
}

static void misuse_from_on_tick(keel_world *world, void *ticks) {
    size_t size = 0;
    assert_refused(keel_world_step(world), "from on_tick");
    assert_refused(keel_world_save(world, &size), "save it between steps");
    assert_refused(keel_world_restore(world, "", 0), "from on_tick");
    keel_world_destroy(world);
    ++*(int *)ticks;
}

static void on_tick_cannot_destroy_or_replace_its_world(void **state) {
    (void)state;
    int ticks = 0;
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.on_tick = misuse_from_on_tick;
    def.user = &ticks;
    keel_world *world = keel_world_create(&def);
    const Warnings *warnings = warnings_collect();
    assert_ok(keel_world_step(world) && keel_world_step(world));
    assert_int_equal(ticks, 2);
    assert_int_equal(warnings->count, 2);
    assert_refused(keel_world_hash(world, NULL), "the hash is NULL");
    assert_refused(keel_world_save(world, NULL), "the size is NULL");
    assert_refused(keel_world_save_file(world, NULL), "the path is NULL");
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_that_was_not_made_fails_later_calls),
        cmocka_unit_test(on_tick_cannot_destroy_or_replace_its_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
