// The stress scene, in assets/scenes/stress.json: thousands of bodies pour into a pit, where a paddle keeps them awake.
#include "demo/rules.h"

#include <stdio.h>

enum { BODY_COUNT = 5000, SPOUTS = 6, SIDE = 3, TICKS_PER_LAYER = 12 };

typedef struct Stress {
    Play play;
    uint32_t ticks, poured;
} Stress;

static bool pour(keel_world *world, Stress *stress, uint32_t spout, uint32_t column, uint32_t row) {
    static const uint32_t colors[SPOUTS] = {0xe8503aff, 0xf2802eff, 0xf6c23bff, 0x35b679ff, 0x22a5d0ff, 0x9a62d8ff};
    float turn = 6.2831853f * (float)spout / SPOUTS + 0.004f * (float)stress->ticks;
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.shape = stress->poured++ % 7 ? keel_box(0.5f, 0.5f, 0.5f) : keel_sphere(0.3f);
    def.position = (keel_vec3){7.5f * sinf(turn) + 0.75f * ((float)column - 1),
                               14 + random_range(&stress->play, 0, 0.2f), 7.5f * cosf(turn) + 0.75f * ((float)row - 1)};
    def.velocity.y = -4;
    def.angular_velocity = (keel_vec3){random_range(&stress->play, -2, 2), 0, random_range(&stress->play, -2, 2)};
    def.density = 60;
    def.friction = 0.4f;
    def.color = colors[spout];
    def.events = stress->poured % 50 == 0;
    return keel_body_add(world, &def).id;
}

static bool tick(keel_session *session, void *user) {
    Stress *stress = keel_session_state(session);
    bool ok = play_tick(session, user), is_due = stress->ticks++ % TICKS_PER_LAYER == 0;
    for (uint32_t i = 0; ok && is_due && i < SPOUTS * SIDE * SIDE && stress->poured < BODY_COUNT; i++) {
        ok = pour(keel_session_world(session), stress, i / (SIDE * SIDE), i % SIDE, i / SIDE % SIDE);
    }
    return ok;
}

static void show(keel_window *window, const keel_frame *frame) {
    const Stress *stress = frame->state;
    char line[64];
    snprintf(line, sizeof line, "%u of %d bodies", stress->poured, BODY_COUNT);
    hud_goal(window, line);
}

const Level STRESS = {"stress",
                      "Stress test",
                      "5,000 bodies that never sleep,\nwith the time of each stage",
                      sizeof(Stress),
                      .overlays = KEEL_OVERLAY_LAYERS | KEEL_OVERLAY_STATUS | KEEL_OVERLAY_STAGES,
                      .pitch = 0.36f,
                      .on_start = play_start,
                      .on_tick = tick,
                      .show = show};
