// What the demo's levels share.
#pragma once

#include "keel/keel.h"

#include <math.h>
#include <stddef.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { FULL_HEALTH = 5 };

// Every level's state starts with one.
typedef struct Play {
    keel_character player; // 0 if there is none
    keel_vec3 position;
    float fall_speed; // m/s, a tick ago
    bool was_grounded, was_wet;
    bool has_splashed; // in this tick
    uint32_t random_state;
    int health;
    double hurt_at, won_at; // s; 0 for never
} Play;

typedef struct Level {
    const char *name; // of its shipped scene too
    const char *title, *note;
    uint32_t state_size;
    float rewind; // s
    uint32_t overlays;
    float pitch; // radians that the camera looks down at first; 0 for the usual
    keel_rules_fn *on_start, *on_tick;
    void (*show)(keel_window *window, const keel_frame *frame); // optional
} Level;

extern const Level LIGHTHOUSE, MEADOW, STRESS;

// ---- play.c ----

bool play_start(keel_session *session, void *user);
// Tracks the player, and plays the sounds of steps, punches, impacts and splashes.
bool play_tick(keel_session *session, void *user);
// Takes the NPCs' hits from the player's health. At zero it sends the player back to `respawn_point`.
bool play_take_hits(keel_session *session, keel_vec3 respawn_point, float heading);
void play_win(keel_session *session);

// The generator's state is part of the level's, so that it is rewound and replayed.
static inline float random_range(Play *play, float low, float high) {
    play->random_state = play->random_state * 1664525 + 1013904223;
    return low + (high - low) * (float)(play->random_state >> 8) / (1 << 24);
}

static inline keel_vec3 along(keel_vec3 from, keel_vec3 direction, float distance) {
    return (keel_vec3){from.x + distance * direction.x, from.y + distance * direction.y,
                       from.z + distance * direction.z};
}

static inline float distance_between(keel_vec3 a, keel_vec3 b) {
    keel_vec3 step = along(b, a, -1);
    return sqrtf(step.x * step.x + step.y * step.y + step.z * step.z);
}

// ---- sounds.c ----

void sounds_add(keel_window *window);

// ---- hud.c ----

static const uint32_t WHITE = 0xffffffff, GOLD = 0xffd47eff, RED = 0xff6b5eff, PANEL = 0x121a26b4;

// Shows the goal, centred at the top.
void hud_goal(keel_window *window, const char *text);
// Hearts, and under them a line of score. They make way for the overlays in that corner.
void hud_score(keel_window *window, const keel_frame *frame, const char *score);
void hud_mark(keel_window *window, keel_vec3 point, const char *text, uint32_t color, float scale);
// Shows a banner across the middle.
void hud_banner(keel_window *window, const char *title, const char *line);
