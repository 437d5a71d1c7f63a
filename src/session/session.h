// The insides of a session, and the halves of its public calls that a window needs apart.
#pragma once

#include "io/path_list.h"
#include "keel/session.h"
#include "scene/scene.h"
#include "session/history.h"
#include "session/recording.h"

enum { SOUND_NAME_SIZE = 32, MOST_SOUNDS = 32 };

typedef struct Sound {
    char name[SOUND_NAME_SIZE];
    keel_vec3 point;
    bool has_point;
    float gain, pitch;
} Sound;

// Any more are dropped.
typedef struct Sounds {
    uint32_t count;
    Sound items[MOST_SOUNDS];
} Sounds;

struct keel_session {
    keel_level level; // it points to the two below
    keel_world_def world_def;
    PathList texts;
    const char *label; // for errors
    Scene *scene;      // or NULL
    keel_world *world;
    void *state;
    bool is_in_rules;

    StoredInput steering;
    keel_input input; // points into the steering
    PathList lacking_actions;
    Sounds sounds; // of the last tick

    uint64_t step_count; // ticks played, those that were taken back included
    History history;
    uint64_t next_checkpoint; // a tick
    Recording recording, replay;
    uint32_t next_deed;             // of the replay
    ARRAY(uint64_t) rewind_targets; // the ticks that the replay will go back to
};

// keel_session_start in two halves. The first reads the files, and lists them as level_load_noting does.
// The second makes the world, which can take long.
keel_session *session_open(const keel_level *given, PathList *scenery, PathList *cast);
bool session_begin(keel_session *session);

// keel_session_step in three parts: the tick, the rules, and a replay's end. A snapshot belongs after the first.
bool session_advance(keel_session *session);
bool session_conclude(keel_session *session);
// After a replay's last tick, does what was recorded after it and checks the hash. It may restore the world.
bool session_finish_replay(keel_session *session);

// Whether the last steering named an action that the player lacks.
bool session_lacks_action(const keel_session *session);
// Checkpoints fall on multiples of this many ticks: a fifteenth of a second.
uint32_t session_beat(const keel_session *session);
// Restores the checkpoint of this tick.
bool session_go_back(keel_session *session, uint64_t tick);

// ---- replay.c ----

// Reads the replay, and takes from it what the level leaves out.
bool replay_open(keel_session *session);
// Warns if it will not play as it was recorded.
void replay_check_start(const keel_session *session);
bool replay_check_end(keel_session *session);
// Does all that is due before the next tick.
bool replay_play(keel_session *session);
// Whether that includes a restore.
bool replay_will_rewind(const keel_session *session);
bool replay_needs_checkpoint(const keel_session *session, uint64_t tick);
