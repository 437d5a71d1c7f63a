// A program that was built against the release's headers links to this build's library, and runs.
// test_released_files.c is such a program too, and covers sprites, NPCs, figures, saves and sessions.
#include "abi.h"
#include "keel/keel.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// A struct as the release sized it, with bytes after it that the library must neither write nor take for fields.
#define GUARDED(type, name, start)                                                                                     \
    struct {                                                                                                           \
        type value;                                                                                                    \
        unsigned char guard[256];                                                                                      \
    }(name) = {.value = (start)};                                                                                      \
    memset((name).guard, 0xff, sizeof(name).guard)
#define assert_guard_intact(name)                                                                                      \
    assert_true((name).guard[0] == 0xff && memcmp((name).guard, (name).guard + 1, sizeof(name).guard - 1) == 0)

static void the_library_keeps_its_soname_and_functions(void **state) {
    (void)state;
    void *library = dlopen("libkeel.so.0", RTLD_NOW | RTLD_NOLOAD);
    assert_non_null(library);
    int count = 0;
    for (const AbiRow *row = released_abi; row->name; row++) {
        count += row->function && dlsym(library, row->name);
    }
    assert_int_equal(count, 123);
    dlclose(library);
}

static void layouts_and_constants_are_as_released(void **state) {
    (void)state;
    int count = 0;
    for (const AbiRow *then = released_abi, *now = current_abi; then->name; then++, now++, count++) {
        if (now->value != then->value || now->scalar_type != then->scalar_type ||
            (then->may_grow ? now->size < then->size : now->size != then->size)) {
            fail_msg("%s has changed since the release", then->name);
        }
    }
    assert_int_equal(count, 647);
}

static void count_tick(keel_world *world, void *user) {
    (void)world;
    ++*(int *)user;
}

static void move_along_x(const keel_stride *stride, keel_move *move, void *user) {
    (void)user;
    move->velocity.x = stride->input->move.x * stride->controller->walk_speed;
}

static keel_body add_body(keel_world *world, keel_body_type type, keel_shape shape, keel_vec3 position) {
    GUARDED(keel_body_def, def, KEEL_BODY_DEFAULTS);
    def.value.type = type, def.value.shape = shape, def.value.position = position, def.value.events = 1;
    keel_body body = keel_body_add(world, &def.value);
    assert_true(body.id);
    return body;
}

static keel_vec3 body_position(keel_world *world, keel_body body) {
    GUARDED(keel_body_state, state, KEEL_BODY_STATE);
    assert_true(keel_body_get(world, body, &state.value));
    assert_guard_intact(state);
    return state.value.position;
}

static keel_character add_walker(keel_world *world) {
    GUARDED(keel_controller, controller, KEEL_CONTROLLER_DEFAULTS);
    GUARDED(keel_character_def, def, KEEL_CHARACTER_DEFAULTS);
    GUARDED(keel_input, input, KEEL_INPUT_DEFAULTS);
    controller.value.walk_speed = 2, input.value.move.x = 1;
    def.value.model = NULL, def.value.position.z = 3, def.value.controller = &controller.value;
    keel_character walker = keel_character_add(world, &def.value);
    assert_true(keel_character_set_input(world, walker, &input.value));
    assert_true(keel_character_set_locomotion(world, walker, move_along_x, NULL));
    assert_true(keel_character_get_controller(world, walker, &controller.value));
    assert_guard_intact(controller);
    return walker;
}

// Returns how many contacts began.
static int step_for_a_second(keel_world *world) {
    int begun = 0;
    for (int tick = 0; tick < 60; tick++) {
        assert_true(keel_world_step(world));
        for (uint32_t i = 0; i < keel_event_count(world); i++) {
            GUARDED(keel_event, event, KEEL_EVENT);
            assert_true(keel_event_get(world, i, &event.value));
            assert_guard_intact(event);
            begun += event.value.type == KEEL_EVENT_BEGIN;
        }
    }
    return begun;
}

static void a_world_runs_through_the_main_calls(void **state) {
    (void)state;
    int ticks = 0;
    GUARDED(keel_world_def, def, KEEL_WORLD_DEFAULTS);
    def.value.on_tick = count_tick, def.value.user = &ticks;
    keel_world *world = keel_world_create(&def.value);
    assert_non_null(world);
    keel_part parts[] = {KEEL_PART_DEFAULTS, KEEL_PART_DEFAULTS};
    parts[0].shape = parts[1].shape = keel_box(1, 1, 1), parts[1].position.x = 1;
    keel_body floor = add_body(world, KEEL_STATIC, keel_box(20, 1, 20), (keel_vec3){0, -0.5F, 0});
    keel_body crate = add_body(world, KEEL_DYNAMIC, keel_compound(world, parts, 2), (keel_vec3){0, 1, 0});
    keel_body bob = add_body(world, KEEL_DYNAMIC, keel_sphere(0.2F), (keel_vec3){5, 3, 0});
    GUARDED(keel_joint_def, joint, KEEL_JOINT_DEFAULTS);
    joint.value.type = KEEL_HINGE, joint.value.body_b = bob, joint.value.anchor = (keel_vec3){5, 4, 0};
    assert_true(keel_joint_add(world, &joint.value).id);
    keel_character walker = add_walker(world);
    size_t size = 0;
    void *save = keel_world_save(world, &size);

    assert_true(step_for_a_second(world) > 0);
    assert_int_equal(ticks, 60);
    assert_in_range(100 * body_position(world, crate).y, 48, 52);
    assert_in_range(100 * body_position(world, bob).y, 298, 302);
    GUARDED(keel_character_state, character, KEEL_CHARACTER_STATE);
    assert_true(keel_character_get(world, walker, &character.value));
    assert_guard_intact(character);
    assert_in_range(100 * character.value.position.x, 190, 210);
    assert_int_equal(character.value.ground.id, floor.id);

    // An array of hits has the stride of the size in its first.
    GUARDED(keel_query_def, query, KEEL_QUERY_DEFAULTS);
    query.value.kind = KEEL_OVERLAP, query.value.shape = keel_sphere(0.5F);
    keel_hit hits[3] = {KEEL_HIT};
    uint32_t count = 0;
    assert_true(keel_query_now(world, &query.value, hits, 3, &count));
    assert_true(count == 2 && hits[0].body.id == floor.id && hits[1].body.id == crate.id && hits[2].size == 0);

    assert_true(keel_body_remove(world, crate));
    assert_false(keel_body_remove(world, crate));
    assert_true(keel_last_error()[0]);
    assert_true(keel_world_restore(world, save, size));
    assert_in_range(100 * body_position(world, crate).y, 99, 101);
    free(save);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_keeps_its_soname_and_functions),
        cmocka_unit_test(layouts_and_constants_are_as_released),
        cmocka_unit_test(a_world_runs_through_the_main_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
