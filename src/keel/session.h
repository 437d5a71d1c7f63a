// A session is one play-through of a level: a world, the rules of a game, and the player's input. It needs no window.
// It can be rewound and recorded, provided that the rules depend on nothing but the world, the input and their state.
#ifndef KEEL_SESSION_H
#define KEEL_SESSION_H

#include "keel/character.h"

typedef struct keel_session keel_session;

// It may change the world, but not step, save or restore it. False ends the session, with the last error as the cause.
typedef bool keel_rules_fn(keel_session *session, void *user);

// All of it is copied, and any pointer may be NULL.
typedef struct keel_level {
    uint32_t size;
    uint32_t state_size;         // bytes that the rules keep: zero at first, and rewound with the world
    const char *name;            // a recording is refused by a level of another name
    const char *scene;           // a scene file, or a shipped scene such as "demo"; NULL is an empty world
    const char *character;       // replaces the model of the scene's player, or adds a player
    const keel_world_def *world; // as for keel_world_load
    keel_rules_fn *on_start;     // once, before the first tick; a restart goes back to just after it
    keel_rules_fn *on_tick;      // after each tick, while its events are fresh
    void *user;
    const char *record; // a file to write the recording to when the session ends
    const char *replay; // a recording to play back; it also supplies `scene` and `character` if they are NULL
    float rewind;       // seconds that can be rewound. Above 0, the world is saved about three times a second
    uint32_t reserved;
} keel_level;

#define KEEL_LEVEL_DEFAULTS ((keel_level){.size = sizeof(keel_level)})

// ---- For the rules ----

// The session owns it, so keel_world_destroy refuses it.
KEEL_API keel_world *keel_session_world(const keel_session *session);
// Plain data: keep ids in it, but no pointers into the world. Query tickets and body watches expire at a rewind.
KEEL_API void *keel_session_state(const keel_session *session);
// What the player is holding, whether or not there is a character to steer.
KEEL_API const keel_input *keel_session_input(const keel_session *session);
// Plays a sound that the window was given, at a point, or with no position for NULL. A gain and a pitch of 1 leave
// it as it is. With no window it does nothing.
KEEL_API void keel_session_sound(keel_session *session, const char *name, const keel_vec3 *point, float gain,
                                 float pitch);

// ---- With no window. A window does all this itself. ----

KEEL_API keel_session *keel_session_start(const keel_level *level);
// Destroys the world. False if the recording could not be written. The session may be NULL.
KEEL_API bool keel_session_end(keel_session *session);

// Sets the player's input. An action that the character lacks gets one warning, and is ignored.
KEEL_API bool keel_session_steer(keel_session *session, const keel_input *input);
// Runs one tick, and then the rules.
KEEL_API bool keel_session_step(keel_session *session);
// Goes back by at least this many seconds, or as far as it can.
KEEL_API bool keel_session_rewind(keel_session *session, double seconds);
KEEL_API bool keel_session_restart(keel_session *session);
// Whether a replay has played its last tick.
KEEL_API bool keel_session_is_over(const keel_session *session);

#endif
