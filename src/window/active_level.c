// Loads a level on a thread, and then runs, pauses, rewinds and restarts it, frame by frame.
#include "window/active_level.h"

#include "compute/gl_interop.h"
#include "session/level.h"

#include <string.h>

static const float kill_depth = 20;   // m below the lowest point of the scene, where the level restarts
static const float aim_distance = 30; // m
// Multiples of real time; the acceleration is per second.
static const double first_rewind_speed = 1, top_rewind_speed = 3, rewind_acceleration = 1.5;

static keel_session *read_level(const keel_level *level, LevelFiles *watched) {
    watched->has_new_scene |= file_watch_take(&watched->scene_files) && watched->scene_files.files.count;
    file_watch_take(&watched->character_files);
    keel_session *session = session_open(level, &watched->scene_files.files, &watched->character_files.files);
    file_watch_adopt(&watched->scene_files);
    file_watch_adopt(&watched->character_files);
    return session;
}

ActiveLevel *active_level_open(const keel_level *level, LevelFiles *reloaded) {
    ActiveLevel *active = NEW(ActiveLevel, 1);
    if (!active) {
        return NULL;
    }
    active->sent = stored_input_from(&KEEL_INPUT_DEFAULTS);
    active->watched = reloaded ? NULL : NEW(LevelFiles, 1);
    LevelFiles *watched = reloaded ? reloaded : active->watched;
    active->session = watched ? read_level(level, watched) : NULL;
    if (!active->session) {
        active_level_close(active);
        return NULL;
    }
    return active;
}

static void *load(void *argument) {
    ActiveLevel *active = argument;
    gl_interop_share_context(active->shared_device);
    bool is_ready = session_begin(active->session) && keel_world_compile(active->session->world);
    active->simulation = is_ready ? simulation_create(active->session, active->starts_in_debug) : NULL;
    active->load_failure = active->simulation ? NULL : text_copy(keel_last_error());
    active->has_loaded = true;
    return NULL;
}

bool active_level_start_loading(ActiveLevel *active, const Device *shared_device, bool debug) {
    active->shared_device = shared_device;
    active->starts_in_debug = debug;
    return thread_start(&active->loader, load, active) || FAIL("cannot start the loading thread");
}

static float lowest_point(const Snapshot *snapshot) {
    const SnapshotCharacter *player = snapshot_player(snapshot);
    float lowest = player ? player->state.position.y : 0;
    for (uint32_t index = 0; index < snapshot_section_count(snapshot); index++) {
        const Snapshot *section = snapshot_section(snapshot, index);
        for (uint32_t i = 0; i < section->shape_count; i++) {
            if (snapshot_shape_is_drawn(section, i) ||
                (section->shapes[i].is_covered && snapshot_shape_exists(section, i))) {
                lowest = fminf(lowest, snapshot_shape_bounds(section, i).low.y);
            }
        }
    }
    return lowest;
}

static void show(ActiveLevel *active, TickSnapshotPair snapshots) {
    active->view.snapshots = snapshots;
    active->interpolated = (InterpolatedSnapshot){snapshots.before, snapshots.after, snapshots.blend};
}

static void refresh_view(ActiveLevel *active) {
    simulation_view(active->simulation, &active->view);
    show(active, active->view.snapshots);
}

bool active_level_finish_loading(ActiveLevel *active) {
    thread_join(&active->loader);
    if (!active->simulation) {
        return FAIL("%s", active->load_failure ? active->load_failure : "out of memory");
    }
    active->device = world_device(active->session->world);
    active->tick_duration = world_tick_duration(active->session->world);
    refresh_view(active);
    active->camera = camera_start(active->interpolated.current);
    active->lowest = lowest_point(active->interpolated.current);
    return true;
}

bool active_level_close(ActiveLevel *active) {
    if (!active) {
        return true;
    }
    thread_join(&active->loader);
    bool ok = !active->simulation || simulation_halt(active->simulation);
    simulation_destroy(active->simulation);
    if (active->session && !active->was_played) {
        active->session->level.record = NULL;
    }
    ok = keel_session_end(active->session) && ok;
    spring_arm_free(&active->spring_arm);
    if (active->watched) {
        file_watch_free(&active->watched->scene_files);
        file_watch_free(&active->watched->character_files);
    }
    free(active->watched);
    free(active->restore_error);
    free(active->load_failure);
    free(active);
    return ok;
}

// A restore reloads the characters' files, so it fails while one is broken. A restart then only teleports the player to
// the start.
static bool respawn_player(const keel_session *session) {
    const SceneCharacter *player = session->scene && !session->level.record ? level_player(session->scene) : NULL;
    keel_character id = player ? keel_character_find(session->world, NULL) : (keel_character){0};
    return !id.id || keel_character_teleport(session->world, id, player->def.position, player->def.heading);
}

// The restored world has the input of its own tick, so the present input is sent again.
static bool rewind_to(ActiveLevel *active, uint64_t tick) {
    keel_input held = stored_input_get(&active->sent);
    active->rewind.is_on = false;
    if (!simulation_halt(active->simulation) || (active->has_steered && !simulation_steer(active->simulation, &held))) {
        return false;
    }
    bool has_restored = false;
    if (!simulation_rewind(active->simulation, tick, &has_restored)) {
        free(active->restore_error);
        active->restore_error = text_copy(keel_last_error());
        if (has_restored || (tick == 0 && !respawn_player(active->session))) {
            return false;
        }
    }
    active->has_new_models = true;
    refresh_view(active);
    return true;
}

static bool restart(ActiveLevel *active) {
    if (!rewind_to(active, 0)) {
        return false;
    }
    active->camera = active->restore_error ? active->camera : camera_start(active->interpolated.current);
    return true;
}

static void start_rewind(ActiveLevel *active) {
    uint64_t now = world_tick_count(active->session->world),
             checkpoint = simulation_find_checkpoint(active->simulation, now);
    active->rewind = (Rewind){checkpoint <= now, (double)now, first_rewind_speed, checkpoint};
}

// Only checkpoints can be restored, so after the key is released the rewind continues to the next one.
static bool continue_rewind(ActiveLevel *active, bool is_held, double seconds) {
    Rewind *rewind = &active->rewind;
    rewind->speed = fmin(rewind->speed + rewind_acceleration * seconds, top_rewind_speed);
    rewind->tick -= rewind->speed * seconds / active->tick_duration;
    if (is_held) {
        rewind->checkpoint = simulation_find_checkpoint(active->simulation, (uint64_t)fmax(rewind->tick, 0));
    }
    rewind->tick = fmax(rewind->tick, (double)rewind->checkpoint);
    if (!is_held && rewind->tick == (double)rewind->checkpoint) {
        return rewind_to(active, rewind->checkpoint);
    }
    show(active, simulation_view_past(active->simulation, rewind->tick));
    return true;
}

static bool player_has_fallen(const ActiveLevel *active) {
    const SnapshotCharacter *player = snapshot_player(active->interpolated.current);
    return player && player->state.position.y < active->lowest - kill_depth;
}

// Restarts the halted simulation thread, unless the level is paused or has finished.
static bool resume(ActiveLevel *active, const ActiveLevelOptions *options) {
    keel_session *session = active->session;
    bool is_over = keel_session_is_over(session);
    if (is_over && !active->has_finished && !replay_will_rewind(session) && !session_finish_replay(session)) {
        return false;
    }
    active->has_finished = is_over || session->step_count >= options->last_step;
    if (active->has_finished || options->is_paused) {
        return true;
    }
    if (replay_will_rewind(session)) {
        active->has_new_models = true;
        if (!simulation_step(active->simulation)) {
            return false;
        }
        refresh_view(active);
    }
    return simulation_run(active->simulation, options->last_step);
}

static bool update_playback(ActiveLevel *active, const ActiveLevelOptions *options) {
    bool is_live = !active->session->level.replay && !active->has_finished;
    bool wants_rewind =
        is_live && options->controls->rewind && active->session->level.rewind > 0 && !options->is_paused;
    bool restarts =
        is_live && (options->restarts || (!active->rewind.is_on && !wants_rewind && player_has_fallen(active)));
    // Going back runs a tick, and the thread may have run the last one since this frame's view was taken.
    if ((restarts || wants_rewind) && !simulation_halt(active->simulation)) {
        return false;
    }
    if ((restarts || wants_rewind) && active->session->step_count >= options->last_step) {
        refresh_view(active);
        return resume(active, options);
    }
    if (restarts) {
        return restart(active) && resume(active, options);
    }
    if (wants_rewind && !active->rewind.is_on) {
        start_rewind(active);
    }
    if (active->rewind.is_on && !continue_rewind(active, wants_rewind, options->seconds)) {
        return false;
    }
    if ((options->is_paused || active->view.has_stopped) && !simulation_halt(active->simulation)) {
        return false;
    }
    return active->rewind.is_on || !simulation_is_halted(active->simulation) || resume(active, options);
}

bool active_level_update(ActiveLevel *active, const ActiveLevelOptions *options) {
    if (!simulation_set_debug(active->simulation, options->debug, options->profile)) {
        return false;
    }
    active->was_played = true;
    refresh_view(active);
    if (!update_playback(active, options)) {
        return false;
    }
    keel_camera settings = options->camera ? *options->camera : interpolated_camera(&active->interpolated);
    active->camera =
        camera_step_with(active->camera, &settings, &active->interpolated, options->controls, options->seconds);
    return true;
}

// A side view has no direction to offer, so the player keeps its own, and the forward and back controls tilt the aim.
static void face_and_aim(const ActiveLevel *active, const Controls *controls, keel_input *input) {
    const SnapshotCharacter *player = snapshot_player(active->interpolated.current);
    input->aiming = controls->aim;
    if (!active->camera.is_side) {
        input->face = camera_direction(&active->camera);
        input->aim_at = controls->aim ? camera_look_point(&active->camera) : (keel_vec3){0};
    } else if (player) {
        keel_vec3 at = player->state.position;
        input->face.x = player->state.heading < 0 ? -1 : 1;
        keel_vec3 ahead = {at.x + aim_distance * input->face.x,
                           at.y + player->height + aim_distance * controls->forward, 0};
        input->aim_at = controls->aim ? ahead : (keel_vec3){0};
    }
}

keel_input active_level_input(const ActiveLevel *active, const Controls *controls) {
    keel_input input = KEEL_INPUT_DEFAULTS;
    input.move = camera_move(&active->camera, controls);
    input.gait = controls->gait;
    input.jump = controls->jump;
    input.action = controls->action;
    input.crouch = controls->crouch;
    input.looking = controls->look;
    input.look_at = controls->look ? camera_look_point(&active->camera) : (keel_vec3){0};
    if (controls->strafe || controls->aim) {
        face_and_aim(active, controls, &input);
    }
    return input;
}

static bool same_vector(keel_vec3 a, keel_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool same_input(const StoredInput *first, const StoredInput *second) {
    const keel_input *a = &first->input, *b = &second->input;
    return same_vector(a->move, b->move) && a->gait == b->gait && a->jump == b->jump && a->crouch == b->crouch &&
           a->looking == b->looking && same_vector(a->look_at, b->look_at) && same_vector(a->face, b->face) &&
           a->aiming == b->aiming && same_vector(a->aim_at, b->aim_at) && strcmp(first->action, second->action) == 0;
}

// Only changes are sent, so a scene's scripted input applies until a key is pressed.
static bool send(ActiveLevel *active, keel_input input) {
    StoredInput held_input = stored_input_from(&input);
    if (same_input(&held_input, &active->sent)) {
        return true;
    }
    active->sent = held_input;
    active->has_steered = true;
    return active->rewind.is_on || simulation_steer(active->simulation, &input);
}

// A newly pressed button is released first, or taps in two consecutive frames would merge into one press.
bool active_level_steer(ActiveLevel *active, const Controls *controls) {
    keel_input released = stored_input_get(&active->sent);
    released.jump = released.jump && !controls->jump_pressed;
    released.action = controls->action_pressed ? NULL : released.action;
    return active->session->level.replay ||
           (send(active, released) && send(active, active_level_input(active, controls)));
}
