// A table with a valid use of every public call, and a level that has one of everything for them to act on.
#pragma once

#include "keel/keel.h"

#include <stddef.h>

// Every field is one id. The table's calls remove the `doomed` ones.
typedef struct Ids {
    keel_body crate, wheel_body, lift, doomed_body;
    keel_joint hinge, axle, socket, doomed_joint;
    keel_character hero, doomed_character;
    keel_figure statue, doomed_figure;
    keel_figure face;
    keel_emitter torch, doomed_emitter;
    keel_npc fox, doomed_npc;
    keel_atlas atlas;
    keel_sprite sprite, doomed_sprite;
    keel_tile_map doomed_map;
    keel_prop banner, doomed_prop;
    keel_light lamp, doomed_light;
    keel_attachment hat, load, doomed_attachment;
} Ids;

typedef struct Subject {
    keel_session *session;
    keel_world *world;
    Ids ids;
} Subject;

// What the manual says that a call does.
typedef enum Effect {
    NEEDS_NO_WORLD,
    GETS,
    READS,
    CHANGES,
    ADDS_OR_REMOVES,
    DRAWS,
    CONTROLS,
    USES_A_WINDOW,
    EFFECT_COUNT
} Effect;

typedef struct PublicCall {
    const char *name;
    Effect effect;
    const char *source; // of its arguments, which shows the ids that it takes
} PublicCall;

// Fills a world of two dimensions, which needs no step before the table's calls.
void subject_populate(Subject *subject);
// Goes through the table in order, and makes the calls for which `is_chosen` is true. It passes `check` each one's
// result, which is true for a call that has none. The last error is empty before each.
void public_calls_run(const Subject *subject, bool (*is_chosen)(const PublicCall *call, void *user),
                      void (*check)(const PublicCall *call, bool result, void *user), void *user);
