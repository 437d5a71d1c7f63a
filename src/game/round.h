// One level in a window: its session and physics thread, the camera, and rewinding.
#pragma once

#include "base/file_watch.h"
#include "render/boom.h"
#include "session/pacer.h"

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

typedef struct Round {
    Sources *sources; // NULL for a reload, until it takes over
    keel_session *session;
    Pacer *pacer;

    pthread_t loader;
    const Device *sharer; // or NULL
    char *load_failure;
    bool is_loading;
    atomic_bool has_loaded;
    bool starts_in_debug;

    bool was_played;
    const Device *device;
    double tick_duration; // s
    PacerView view;
    Moment moment;
    Camera camera;
    Boom *boom;
    float lowest; // m
    Steering sent;
    Rewind rewind;
    char *refusal;       // why a restore failed, for the window to take; or NULL
    bool has_steered;    // until then, the scene's scripted input rules
    bool has_new_models; // a restore has replaced those that were drawn
    bool has_run_out;    // of its ticks or its replay
} Round;

// What the window asks of a frame.
typedef struct RoundOrders {
    const Controls *controls;
    float seconds;      // since the last frame
    uint64_t last_step; // it stops once its session has played this many ticks
    bool is_paused, restarts, debug, profile;
} RoundOrders;

// Reads the level's files. A reload notes them in the sources of the round that it will replace; else give NULL.
Round *round_open(const keel_level *level, Sources *reloaded);
// Makes the world on another thread, so that the window keeps answering while kernels compile.
bool round_start_loading(Round *round, const Device *sharer, bool debug);
// Call it once `has_loaded` is set.
bool round_finish_loading(Round *round);
// Waits for the loading, if need be. False if a tick had failed, or the recording could not be written. It may be NULL.
bool round_close(Round *round);

// Runs, pauses, rewinds or restarts the session, and moves the camera to the moment to be drawn.
bool round_update(Round *round, const RoundOrders *orders);
keel_input round_input(const Round *round, const Controls *controls);
bool round_steer(Round *round, const Controls *controls);
