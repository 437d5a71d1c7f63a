// The simulation thread steps a session in real time, however long frames take. All these calls must come from one
// other thread, which may also use the session while the simulation is halted.
#pragma once

#include "session/rewind_buffer.h"
#include "world/world.h"

typedef struct SimulationThread SimulationThread;

// Runs the first tick, so that there is something to draw. It starts halted.
SimulationThread *simulation_create(keel_session *session, bool debug);
// Halts the thread, but does not end the session. NULL is allowed.
void simulation_destroy(SimulationThread *simulation);

// The thread stops by itself once the session has run `last_step` ticks, before a replay rewinds, and when a replay
// ends.
bool simulation_run(SimulationThread *simulation, uint64_t last_step);
// Waits for the thread. False, with the last error set, if a tick failed.
bool simulation_halt(SimulationThread *simulation);
bool simulation_is_halted(const SimulationThread *simulation);

// Queues input for the next tick to start. Every input is applied in order, so a brief press is not lost.
bool simulation_steer(SimulationThread *simulation, const keel_input *input);
// Sets whether later snapshots hold debug data, and whether stages are timed.
bool simulation_set_debug(SimulationThread *simulation, bool debug, bool profile);

typedef struct SimulationView {
    TickSnapshotPair snapshots;
    bool has_stopped; // by itself or by a failure; call simulation_halt
    Sounds sounds;    // since the last view
    Profile profile;  // mean seconds per tick, over the last few ticks
    char missing_action[ACTION_NAME_SIZE];
} SimulationView;

// The snapshots stay valid until the next call. Holding them never blocks the ticks.
void simulation_view(SimulationThread *simulation, SimulationView *view);

// ---- While it is halted ----

// The checkpoint that a rewind to `tick` would restore; UINT64_MAX if there is none.
uint64_t simulation_find_checkpoint(const SimulationThread *simulation, uint64_t tick);
// The snapshots around a past tick, which must not be before the earliest such checkpoint.
TickSnapshotPair simulation_view_past(const SimulationThread *simulation, double tick);
// Restores a checkpoint, or tick 0, and runs one tick. The models that earlier views pointed to are freed. If it fails
// and `has_restored` is false, nothing has changed.
bool simulation_rewind(SimulationThread *simulation, uint64_t tick, bool *has_restored);
// Runs one tick, which is shown without interpolation. A replay that stopped to rewind does so now.
bool simulation_step(SimulationThread *simulation);
