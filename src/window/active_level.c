#include "window/active_level.h"

#include "compute/gl_interop.h"
#include "session/level.h"

#include <string.h>

static const float fatal_fall = 20; // m below the lowest thing in the scene
// Times real time, and what it gains in a second.
static const double first_rewind_speed = 1, top_rewind_speed = 3, rewind_acceleration = 1.5;

static keel_session *read_level(const keel_level *level, Sources *sources) {
    sources->has_new_scenery |= file_watch_take(&sources->scenery) && sources->scenery.files.count;
    file_watch_take(&sources->cast);
    keel_session *session = session_open(level, &sources->scenery.files, &sources->cast.files);
    file_watch_adopt(&sources->scenery);
    file_watch_adopt(&sources->cast);
    return session;
}

ActiveLevel *round_open(const keel_level *level, Sources *reloaded) {
    ActiveLevel *round = NEW(ActiveLevel, 1);
    if (!round) {
        return NULL;
    }
    round->sent = stored_input_from(&KEEL_INPUT_DEFAULTS);
    round->spring_arm = spring_arm_create();
    round->sources = reloaded ? NULL : NEW(Sources, 1);
    Sources *sources = reloaded ? reloaded : round->sources;
    round->session = round->spring_arm && sources ? read_level(level, sources) : NULL;
    if (!round->session) {
        round_close(round);
        return NULL;
    }
    return round;
}

static void *load(void *argument) {
    ActiveLevel *round = argument;
    gl_interop_share_context(round->sharer);
    round->simulation =
        session_begin(round->session) ? simulation_create(round->session, round->starts_in_debug) : NULL;
    round->load_failure = round->simulation ? NULL : text_copy(keel_last_error());
    round->has_loaded = true;
    return NULL;
}

bool round_start_loading(ActiveLevel *round, const Device *sharer, bool debug) {
    round->sharer = sharer;
    round->starts_in_debug = debug;
    round->is_loading = pthread_create(&round->loader, NULL, load, round) == 0;
    return round->is_loading || FAIL("cannot start the loading thread");
}

static void wait_for_loader(ActiveLevel *round) {
    if (round->is_loading) {
        pthread_join(round->loader, NULL);
        round->is_loading = false;
    }
}

static float lowest_point(const Snapshot *snapshot) {
    const SnapshotCharacter *player = snapshot_player(snapshot);
    float lowest = player ? player->state.position.y : 0;
    for (uint32_t i = 0; i < snapshot->shape_count; i++) {
        if (snapshot_shape_is_drawn(snapshot, i)) {
            lowest = fminf(lowest, snapshot_shape_bounds(snapshot, i).low.y);
        }
    }
    return lowest;
}

static void show(ActiveLevel *round, TickSnapshotPair shots) {
    round->view.shots = shots;
    round->interpolated = (InterpolatedSnapshot){shots.before, shots.after, shots.blend};
}

static void look(ActiveLevel *round) {
    simulation_view(round->simulation, &round->view);
    show(round, round->view.shots);
}

bool round_finish_loading(ActiveLevel *round) {
    wait_for_loader(round);
    if (!round->simulation) {
        return FAIL("%s", round->load_failure ? round->load_failure : "out of memory");
    }
    round->device = world_device(round->session->world);
    round->tick_duration = world_tick_duration(round->session->world);
    look(round);
    round->camera = camera_start(round->interpolated.current);
    round->lowest = lowest_point(round->interpolated.current);
    return true;
}

bool round_close(ActiveLevel *round) {
    if (!round) {
        return true;
    }
    wait_for_loader(round);
    bool ok = !round->simulation || simulation_halt(round->simulation);
    simulation_destroy(round->simulation);
    if (round->session && !round->was_played) {
        round->session->level.record = NULL;
    }
    ok = keel_session_end(round->session) && ok;
    spring_arm_destroy(round->spring_arm);
    if (round->sources) {
        file_watch_free(&round->sources->scenery);
        file_watch_free(&round->sources->cast);
    }
    free(round->sources);
    free(round->refusal);
    free(round->load_failure);
    free(round);
    return ok;
}

// A restore reads the characters' files, and is refused while one is broken. Then only the player can go back.
static bool send_player_home(const keel_session *session) {
    const SceneCharacter *player = session->scene && !session->level.record ? level_player(session->scene) : NULL;
    keel_character id = player ? keel_character_find(session->world, NULL) : (keel_character){0};
    return !id.id || keel_character_teleport(session->world, id, player->def.position, player->def.heading);
}

// The restored world holds the keys of its own time, so the present ones are sent again.
static bool go_back(ActiveLevel *round, uint64_t tick) {
    keel_input held = stored_input_get(&round->sent);
    round->rewind.is_on = false;
    if (!simulation_halt(round->simulation) || (round->has_steered && !simulation_steer(round->simulation, &held))) {
        return false;
    }
    bool has_restored = false;
    if (!simulation_go_back(round->simulation, tick, &has_restored)) {
        free(round->refusal);
        round->refusal = text_copy(keel_last_error());
        if (has_restored || (tick == 0 && !send_player_home(round->session))) {
            return false;
        }
    }
    round->has_new_models = true;
    look(round);
    return true;
}

static bool restart(ActiveLevel *round) {
    if (!go_back(round, 0)) {
        return false;
    }
    round->camera = round->refusal ? round->camera : camera_start(round->interpolated.current);
    return true;
}

static bool start_rewind(ActiveLevel *round) {
    if (!simulation_halt(round->simulation)) {
        return false;
    }
    uint64_t now = world_tick_count(round->session->world), landing = simulation_find_landing(round->simulation, now);
    round->rewind = (Rewind){landing <= now, (double)now, first_rewind_speed, landing};
    return true;
}

// Only some ticks were saved, so once the key is let go it runs on to the nearest of them.
static bool continue_rewind(ActiveLevel *round, bool is_held, double seconds) {
    Rewind *rewind = &round->rewind;
    rewind->speed = fmin(rewind->speed + rewind_acceleration * seconds, top_rewind_speed);
    rewind->tick -= rewind->speed * seconds / round->tick_duration;
    if (is_held) {
        rewind->landing = simulation_find_landing(round->simulation, (uint64_t)fmax(rewind->tick, 0));
    }
    rewind->tick = fmax(rewind->tick, (double)rewind->landing);
    if (!is_held && rewind->tick == (double)rewind->landing) {
        return go_back(round, rewind->landing);
    }
    show(round, simulation_look_back(round->simulation, rewind->tick));
    return true;
}

static bool player_has_fallen(const ActiveLevel *round) {
    const SnapshotCharacter *player = snapshot_player(round->interpolated.current);
    return player && player->state.position.y < round->lowest - fatal_fall;
}

// The thread is halted.
static bool resume(ActiveLevel *round, const ActiveLevelOptions *orders) {
    keel_session *session = round->session;
    bool is_over = keel_session_is_over(session);
    if (is_over && !round->has_run_out && !replay_will_rewind(session) && !session_finish_replay(session)) {
        return false;
    }
    round->has_run_out = is_over || session->step_count >= orders->last_step;
    if (round->has_run_out || orders->is_paused) {
        return true;
    }
    if (replay_will_rewind(session)) {
        round->has_new_models = true;
        if (!simulation_step(round->simulation)) {
            return false;
        }
        look(round);
    }
    return simulation_run(round->simulation, orders->last_step);
}

static bool keep_time(ActiveLevel *round, const ActiveLevelOptions *orders) {
    bool is_live = !round->session->level.replay && !round->has_run_out;
    bool wants_rewind = is_live && orders->controls->rewind && round->session->level.rewind > 0 && !orders->is_paused;
    if (is_live && (orders->restarts || (!round->rewind.is_on && !wants_rewind && player_has_fallen(round)))) {
        return restart(round) && resume(round, orders);
    }
    if (wants_rewind && !round->rewind.is_on && !start_rewind(round)) {
        return false;
    }
    if (round->rewind.is_on && !continue_rewind(round, wants_rewind, orders->seconds)) {
        return false;
    }
    if ((orders->is_paused || round->view.has_stopped) && !simulation_halt(round->simulation)) {
        return false;
    }
    return round->rewind.is_on || !simulation_is_halted(round->simulation) || resume(round, orders);
}

bool round_update(ActiveLevel *round, const ActiveLevelOptions *orders) {
    if (!simulation_inspect(round->simulation, orders->debug, orders->profile)) {
        return false;
    }
    round->was_played = true;
    look(round);
    if (!keep_time(round, orders)) {
        return false;
    }
    round->camera = camera_step(round->camera, &round->interpolated, orders->controls, orders->seconds);
    return true;
}

keel_input round_input(const ActiveLevel *round, const Controls *controls) {
    keel_input input = KEEL_INPUT_DEFAULTS;
    input.move = camera_move(&round->camera, controls);
    input.gait = controls->gait;
    input.jump = controls->jump;
    input.action = controls->action;
    input.crouch = controls->crouch;
    input.looking = controls->look;
    input.look_at = controls->look ? camera_look_point(&round->camera) : (keel_vec3){0};
    return input;
}

static bool same_vector(keel_vec3 a, keel_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool same_steering(const StoredInput *first, const StoredInput *second) {
    const keel_input *a = &first->input, *b = &second->input;
    return same_vector(a->move, b->move) && a->gait == b->gait && a->jump == b->jump && a->crouch == b->crouch &&
           a->looking == b->looking && same_vector(a->look_at, b->look_at) &&
           strcmp(first->action, second->action) == 0;
}

// Only changes are sent, so a scene's scripted input rules until a key is touched.
static bool send(ActiveLevel *round, keel_input input) {
    StoredInput steering = stored_input_from(&input);
    if (same_steering(&steering, &round->sent)) {
        return true;
    }
    round->sent = steering;
    round->has_steered = true;
    return round->rewind.is_on || simulation_steer(round->simulation, &input);
}

// A button that is pressed anew is let go first, or taps in two frames running would be one long press.
bool round_steer(ActiveLevel *round, const Controls *controls) {
    keel_input released = stored_input_get(&round->sent);
    released.jump = released.jump && !controls->jump_pressed;
    released.action = controls->action_pressed ? NULL : released.action;
    return round->session->level.replay || (send(round, released) && send(round, round_input(round, controls)));
}
