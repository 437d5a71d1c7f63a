// The physics thread: it steps a session in real time, whatever the thread that draws is doing.
// One thread makes all these calls. While the pacer is halted, that thread may use the session too.
#pragma once

#include "session/rewind_buffer.h"
#include "world/world.h"

typedef struct SimulationThread SimulationThread;

// Runs the first tick, so that there is something to draw. It starts halted.
SimulationThread *simulation_create(keel_session *session, bool debug);
// Halts it, and leaves the session. It may be NULL.
void simulation_destroy(SimulationThread *simulation);

// It stops by itself once the session has played `last_step` ticks, and before a replay rewinds or after it ends.
bool simulation_run(SimulationThread *simulation, uint64_t last_step);
// Waits for the thread. False, with the last error set, if a tick failed.
bool simulation_halt(SimulationThread *simulation);
bool simulation_is_halted(const SimulationThread *simulation);

// Queues input for the next tick to start. Every input is applied in order, so a brief press is not lost.
bool simulation_steer(SimulationThread *simulation, const keel_input *input);
// Whether later snapshots hold what the debug view needs, and whether stages are timed.
bool simulation_inspect(SimulationThread *simulation, bool debug, bool profile);

typedef struct SimulationView {
    TickSnapshotPair shots;
    bool has_stopped; // by itself, or by a failure: halt it
    Sounds sounds;    // since the last view
    Profile profile;  // in seconds a tick, lately
    char lacking_action[ACTION_NAME_SIZE];
} SimulationView;

// The snapshots last until the next call, and holding them never holds up the ticks.
void simulation_view(SimulationThread *simulation, SimulationView *view);

// ---- While it is halted ----

// The tick that a rewind to `tick` would land on; UINT64_MAX if there is none.
uint64_t simulation_find_landing(const SimulationThread *simulation, uint64_t tick);
// What a tick from such a landing on looked like.
TickSnapshotPair simulation_look_back(const SimulationThread *simulation, double tick);
// Restores a landing, or tick 0, and plays one tick. Models that earlier views pointed to are gone.
// If it fails and has not restored, nothing has changed.
bool simulation_go_back(SimulationThread *simulation, uint64_t tick, bool *has_restored);
// Plays one tick, which is shown with no blend. A replay that stopped to rewind does so now.
bool simulation_step(SimulationThread *simulation);
