// One level in a window: its session and physics thread, the camera, and rewinding.
#pragma once

#include "camera/spring_arm.h"
#include "io/file_watch.h"
#include "session/simulation_thread.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct Rewind {
    bool is_on;
    double tick;      // that is shown
    double speed;     // times real time
    uint64_t landing; // where it is heading
} Rewind;

// The files that a level was made from.
typedef struct Sources {
    FileWatch scenery, cast; // the scene with its shapes' models; and what its characters are made from
    bool has_new_scenery;    // since the last reload that worked
} Sources;

static inline bool sources_changed(Sources *sources) {
    return file_watch_changed(&sources->scenery) || file_watch_changed(&sources->cast);
}

typedef struct ActiveLevel {
    Sources *sources; // NULL for a reload, until it takes over
    keel_session *session;
    SimulationThread *simulation;

    pthread_t loader;
    const Device *sharer; // or NULL
    char *load_failure;
    bool is_loading;
    atomic_bool has_loaded;
    bool starts_in_debug;

    bool was_played;
    const Device *device;
    double tick_duration; // s
    SimulationView view;
    InterpolatedSnapshot interpolated;
    Camera camera;
    SpringArm *spring_arm;
    float lowest; // m
    StoredInput sent;
    Rewind rewind;
    char *refusal;       // why a restore failed, for the window to take; or NULL
    bool has_steered;    // until then, the scene's scripted input rules
    bool has_new_models; // a restore has replaced those that were drawn
    bool has_run_out;    // of its ticks or its replay
} ActiveLevel;

// What the window asks of a frame.
typedef struct ActiveLevelOptions {
    const Controls *controls;
    float seconds;      // since the last frame
    uint64_t last_step; // it stops once its session has played this many ticks
    bool is_paused, restarts, debug, profile;
} ActiveLevelOptions;

// Reads the level's files. A reload notes them in the sources of the round that it will replace; else give NULL.
ActiveLevel *round_open(const keel_level *level, Sources *reloaded);
// Makes the world on another thread, so that the window keeps answering while kernels compile.
bool round_start_loading(ActiveLevel *round, const Device *sharer, bool debug);
// Call it once `has_loaded` is set.
bool round_finish_loading(ActiveLevel *round);
// Waits for the loading, if need be. False if a tick had failed, or the recording could not be written. It may be NULL.
bool round_close(ActiveLevel *round);

// Runs, pauses, rewinds or restarts the session, and moves the camera to the moment to be drawn.
bool round_update(ActiveLevel *round, const ActiveLevelOptions *orders);
keel_input round_input(const ActiveLevel *round, const Controls *controls);
bool round_steer(ActiveLevel *round, const Controls *controls);
