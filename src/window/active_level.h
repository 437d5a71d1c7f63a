// One level in a window: its session, simulation thread, camera and rewind state.
#pragma once

#include "camera/spring_arm.h"
#include "io/file_watch.h"
#include "platform/thread.h"
#include "session/simulation_thread.h"

#include <stdatomic.h>

typedef struct Rewind {
    bool is_on;
    double tick;         // the one being shown
    double speed;        // as a multiple of real time
    uint64_t checkpoint; // the checkpoint that will be restored
} Rewind;

// The files that a level was loaded from, watched for hot reloading.
typedef struct LevelFiles {
    FileWatch scene_files, character_files; // the scene with its models and images; the characters' files
    bool has_new_scene;                     // since the last successful reload
} LevelFiles;

static inline bool level_files_changed(LevelFiles *watched) {
    return file_watch_changed(&watched->scene_files) || file_watch_changed(&watched->character_files);
}

typedef struct ActiveLevel {
    LevelFiles *watched; // NULL for a reload, until it replaces the current level
    keel_session *session;
    SimulationThread *simulation;

    Thread loader;
    const Device *shared_device; // the device that shares the OpenGL context, or NULL
    char *load_failure;
    atomic_bool has_loaded;
    bool starts_in_debug;

    bool was_played;
    const Device *device;
    double tick_duration; // s
    SimulationView view;
    InterpolatedSnapshot interpolated;
    Camera camera;
    SpringArm spring_arm;
    float lowest; // m
    StoredInput sent;
    Rewind rewind;
    char *restore_error; // why a restore failed, until the window shows it; or NULL
    bool has_steered;    // until then, the scene's scripted input applies
    bool has_new_models; // a restore has replaced the models that were drawn
    bool has_finished;   // it has reached its tick limit or the end of its replay
} ActiveLevel;

// The inputs of one frame.
typedef struct ActiveLevelOptions {
    const Controls *controls;
    float seconds;      // since the last frame
    uint64_t last_step; // the simulation stops once the session has run this many ticks
    bool is_paused, restarts, debug, profile;
    const keel_camera *camera; // in place of the world's, or NULL
} ActiveLevelOptions;

// Reads the level's files. For a reload, `reloaded` is the file list of the level that it will replace; else NULL.
ActiveLevel *active_level_open(const keel_level *level, LevelFiles *reloaded);
// Creates the world on another thread, so that the window stays responsive while kernels compile.
bool active_level_start_loading(ActiveLevel *active, const Device *shared_device, bool debug);
// Call it once `has_loaded` is set.
bool active_level_finish_loading(ActiveLevel *active);
// Waits for the loader. False if a tick had failed, or the recording could not be written. NULL is allowed.
bool active_level_close(ActiveLevel *active);

// Runs, pauses, rewinds or restarts the session, and moves the camera to the instant that will be drawn.
bool active_level_update(ActiveLevel *active, const ActiveLevelOptions *options);
keel_input active_level_input(const ActiveLevel *active, const Controls *controls);
bool active_level_steer(ActiveLevel *active, const Controls *controls);

// For hot reloading: copies the old level's whole state to the new one, or only the player's position if the scene
// changed. Both must be halted. A failure leaves the old level unchanged.
bool reload_carry_over(const ActiveLevel *old, ActiveLevel *active, bool has_new_scene);
