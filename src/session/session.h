// The struct of a session, and the parts of its public calls that a window runs separately.
#pragma once

#include "base/text_list.h"
#include "keel/session.h"
#include "scene/scene.h"
#include "session/history.h"
#include "session/recording.h"

enum { SOUND_NAME_SIZE = 32, MAX_SOUNDS = 32 };

typedef struct Sound {
    char name[SOUND_NAME_SIZE];
    keel_vec3 point;
    bool has_point;
    float gain, pitch;
} Sound;

// Sounds beyond MAX_SOUNDS are dropped.
typedef struct Sounds {
    uint32_t count;
    Sound items[MAX_SOUNDS];
} Sounds;

struct keel_session {
    keel_level level; // its pointers are to `world_def` and `texts`
    keel_world_def world_def;
    TextList texts;
    const char *label; // for errors
    Scene *scene;      // or NULL
    keel_world *world;
    void *state;

    StoredInput held_input;
    keel_input input; // its action points into `held_input`
    TextList missing_actions;
    Sounds sounds; // of the last tick

    uint64_t step_count; // ticks run, including those that were rewound
    History history;
    uint64_t next_checkpoint; // a tick
    Recording recording, replay;
    uint32_t next_entry;            // of the replay
    ARRAY(uint64_t) rewind_targets; // the ticks that the replay will go back to
};

// keel_session_start in two halves. The first reads the files, and lists them as level_load_listing_files does. The
// second creates the world, which is slow if kernels must be compiled.
keel_session *session_open(const keel_level *given, TextList *scene_files, TextList *character_files);
bool session_begin(keel_session *session);

// keel_session_step in three parts: the tick, the rules, and the end of a replay. Take a snapshot after the first.
bool session_advance(keel_session *session);
bool session_conclude(keel_session *session);
// After a replay's last tick, applies the remaining entries and checks the hash. It may restore the world.
bool session_finish_replay(keel_session *session);

// Whether the held input names an action that the player's character lacks.
bool session_lacks_action(const keel_session *session);
// Ticks between rewind snapshots: a fifteenth of a second. Checkpoints fall on multiples of it.
uint32_t session_rewind_interval(const keel_session *session);
// Restores the checkpoint of this tick.
bool session_restore_checkpoint(keel_session *session, uint64_t tick);

// ---- replay.c ----

// Reads the recording, which supplies the scene and character unless the level names them.
bool replay_open(keel_session *session);
// Warns if the device, build or level differs from the recorded one.
void replay_check_start(const keel_session *session);
bool replay_check_end(keel_session *session);
// Applies the entries that are due before the next tick.
bool replay_play(keel_session *session);
// Whether those entries include a rewind.
bool replay_will_rewind(const keel_session *session);
bool replay_needs_checkpoint(const keel_session *session, uint64_t tick);
