// A level starts empty, and then uses each part of Keel that has a program of its own. Run it under xvfb-run.
#include "base/embedded.h"
#include "keel/keel.h"
#include "tests/support/testing.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

enum { TICKS = 12 };

extern const EmbeddedFile physics_kernels[], animation_kernels[], character_kernels[], particle_kernels[];

typedef struct Run {
    uint32_t dimensions;
    uint64_t first_programs, last_programs, hash;
} Run;

static keel_body add_box(keel_world *world, keel_body_def def, float x) {
    def.shape = keel_box(1, 1, 1);
    def.position.x = x;
    return keel_body_add(world, &def);
}

static keel_figure hero_figure(keel_world *world) {
    return keel_character_figure(world, keel_character_find(world, "hero"));
}

static bool use_something_new(keel_world *world, uint64_t tick) {
    keel_body_def body = KEEL_BODY_DEFAULTS;
    keel_query_def ray = KEEL_QUERY_DEFAULTS;
    keel_joint_def joint = KEEL_JOINT_DEFAULTS;
    keel_character_def hero = KEEL_CHARACTER_DEFAULTS;
    keel_attachment_def torch = KEEL_ATTACHMENT_DEFAULTS;
    switch (tick) {
    case 2:
        body.events = 1;
        return add_box(world, body, 5).id && add_box(world, body, 5.9F).id;
    case 3:
        ray.translation.x = 9;
        return keel_query_ask(world, &ray).id;
    case 4:
        return keel_emitter_add(world, &KEEL_EMITTER_DEFAULTS).id;
    case 5:
        body.type = KEEL_STATIC, body.water_density = 1000;
        return add_box(world, body, 5).id;
    case 6:
        joint.type = KEEL_HINGE, joint.body_b = add_box(world, body, -5);
        return keel_joint_add(world, &joint).id;
    case 7:
        hero.model = "hero", hero.name = "hero";
        return keel_character_add(world, &hero).id;
    case 8:
        torch.name = "torch";
        return keel_attachment_add(world, hero_figure(world), &torch).id;
    case 9:
        return keel_figure_turn_bone(world, hero_figure(world), "head", &KEEL_TURN_DEFAULTS);
    case 10:
        return keel_character_set_ragdoll(world, keel_character_find(world, "hero"), true);
    default:
        return true;
    }
}

static bool play_tick(keel_session *session, void *user) {
    Run *run = user;
    keel_world *world = keel_session_world(session);
    uint64_t tick = world_tick_count(world);
    bool ok = use_something_new(world, tick) && (tick < TICKS || keel_world_hash(world, &run->hash));
    run->last_programs = device_counters(world_device(world)).programs;
    run->first_programs = tick == 1 ? run->last_programs : run->first_programs;
    return ok;
}

static keel_level level_for(Run *run, keel_world_def *def) {
    *def = KEEL_WORLD_DEFAULTS;
    def->dimensions = run->dimensions;
    keel_level level = KEEL_LEVEL_DEFAULTS;
    level.world = def, level.on_tick = play_tick, level.user = run, level.rewind = 1;
    return level;
}

static Run play_in_own_loop(uint32_t dimensions, bool compiles) {
    Run run = {.dimensions = dimensions};
    keel_world_def def;
    keel_level level = level_for(&run, &def);
    keel_session *session = keel_session_start(&level);
    assert_ok(session && (!compiles || keel_world_compile(keel_session_world(session))));
    for (int tick = 0; tick < TICKS; tick++) {
        assert_ok(keel_session_step(session));
    }
    assert_ok(keel_session_rewind(session, 1) && keel_session_restart(session));
    assert_int_equal(device_counters(world_device(keel_session_world(session))).programs, run.last_programs);
    assert_ok(keel_session_end(session));
    return run;
}

static Run play_in_window(uint32_t dimensions) {
    Run run = {.dimensions = dimensions};
    keel_world_def def;
    keel_level level = level_for(&run, &def);
    keel_window_def window_def = KEEL_WINDOW_DEFAULTS;
    window_def.width = 160, window_def.height = 100, window_def.ticks = TICKS;
    keel_window *window = keel_window_open(&window_def, &level);
    for (keel_frame frame = KEEL_FRAME; keel_window_poll(window, &frame);) {
    }
    assert_ok(keel_window_close(window));
    return run;
}

// A .cl file without `#pragma once` is a program's main file.
static uint32_t programs_in(const EmbeddedFile *files, const char *folder) {
    uint32_t count = 0;
    for (; files->name; files++) {
        count += strstr(files->name, folder) == files->name && strstr(files->name, ".cl") &&
                 !strstr(files->data, "#pragma once");
    }
    return count;
}

static void no_tick_loads_a_program(void **state) {
    (void)state;
    // The last is for sorting.
    uint32_t all =
        programs_in(physics_kernels, "kernels/physics") + programs_in(animation_kernels, "kernels/animation") +
        programs_in(character_kernels, "kernels/character") + programs_in(particle_kernels, "kernels/particle") + 1;
    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++) {
        Run lazy = play_in_own_loop(dimensions, false);
        assert_int_equal(lazy.first_programs, 2);
        assert_int_equal(lazy.last_programs, all);
        const Run runs[] = {play_in_own_loop(dimensions, true), play_in_window(dimensions)};
        for (int i = 0; i < 2; i++) {
            assert_int_equal(runs[i].first_programs, all);
            assert_int_equal(runs[i].last_programs, all);
            assert_int_equal(runs[i].hash, lazy.hash);
        }
    }
}

int main(void) {
    unsetenv("WAYLAND_DISPLAY");
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_tick_loads_a_program)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
