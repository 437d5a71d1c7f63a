// The physics thread: it steps a world in real time, whatever the thread that draws is doing.
#pragma once

#include "world/snapshot.h"

typedef struct Runner Runner;

// Runs the first tick, so that there is something to draw, and starts the thread. The world is the runner's until it
// is stopped. It ends by itself after `last_tick`, unless that is 0.
Runner *runner_start(keel_world *world, uint64_t last_tick, bool debug);
// False, with the last error set, if a tick failed.
bool runner_stop(Runner *runner);

// Queues input for the next tick to start. Every input is applied in order, so a brief press is not lost.
// An action's name is copied. One that the character lacks is warned of once, and the rest of the input applies.
bool runner_send_input(Runner *runner, keel_character character, const keel_input *input);
// Whether that has happened to this action.
bool runner_lacks_action(Runner *runner, keel_character character, const char *name);

// Whether the snapshots of later ticks hold what the debug view needs.
void runner_set_debug(Runner *runner, bool debug);

// The last two ticks, and how far from the one to the other the present is.
typedef struct RunnerView {
    const Snapshot *before, *after;
    float blend;
    bool has_ended; // at its last tick, or by a failure; the blend is then 1
} RunnerView;

// For one thread. The snapshots last until its next call, and holding them never holds up the ticks.
RunnerView runner_view(Runner *runner);
