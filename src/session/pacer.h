// The physics thread: it steps a session in real time, whatever the thread that draws is doing.
// One thread makes all these calls. While the pacer is halted, that thread may use the session too.
#pragma once

#include "session/film.h"
#include "world/world.h"

typedef struct Pacer Pacer;

// Runs the first tick, so that there is something to draw. It starts halted.
Pacer *pacer_create(keel_session *session, bool debug);
// Halts it, and leaves the session. It may be NULL.
void pacer_destroy(Pacer *pacer);

// It stops by itself once the session has played `last_step` ticks, and before a replay rewinds or after it ends.
bool pacer_run(Pacer *pacer, uint64_t last_step);
// Waits for the thread. False, with the last error set, if a tick failed.
bool pacer_halt(Pacer *pacer);
bool pacer_is_halted(const Pacer *pacer);

// Queues input for the next tick to start. Every input is applied in order, so a brief press is not lost.
bool pacer_steer(Pacer *pacer, const keel_input *input);
// Whether later snapshots hold what the debug view needs, and whether stages are timed.
bool pacer_inspect(Pacer *pacer, bool debug, bool profile);

typedef struct PacerView {
    ShotPair shots;
    bool has_stopped; // by itself, or by a failure: halt it
    Sounds sounds;    // since the last view
    Profile profile;  // in seconds a tick, lately
    char lacking_action[ACTION_NAME_SIZE];
} PacerView;

// The snapshots last until the next call, and holding them never holds up the ticks.
void pacer_view(Pacer *pacer, PacerView *view);

// ---- While it is halted ----

// The tick that a rewind to `tick` would land on; UINT64_MAX if there is none.
uint64_t pacer_find_landing(const Pacer *pacer, uint64_t tick);
// What a tick from such a landing on looked like.
ShotPair pacer_look_back(const Pacer *pacer, double tick);
// Restores a landing, or tick 0, and plays one tick. Models that earlier views pointed to are gone.
// If it fails and has not restored, nothing has changed.
bool pacer_go_back(Pacer *pacer, uint64_t tick, bool *has_restored);
// Plays one tick, which is shown with no blend. A replay that stopped to rewind does so now.
bool pacer_step(Pacer *pacer);
