// A window's frame: this thread reads input and draws, while the simulation thread ticks.
#include "def/definitions.h"
#include "platform/interrupts.h"
#include "platform/platform.h"
#include "render/overlay_colors.h"
#include "window/window.h"

#include <string.h>

static const double shortest_frame = 1. / 250; // s; for drivers that do not wait for the display
static const double loading_frame = 0.1;       // s; drawing more often would only slow the loading
static const double long_load = 1.5;           // s of loading, after which the wait is explained
static const uint32_t STATS = KEEL_OVERLAY_LAYERS | KEEL_OVERLAY_STATUS | KEEL_OVERLAY_STAGES;

// False for a reload, during which the old level keeps running.
static bool is_loading_new_level(const keel_window *window) {
    return window->loading && window->loading->watched;
}

static void read_controls(keel_window *window) {
    bool is_waiting = !window->current || is_loading_new_level(window);
    platform_sleep(window->polled_at + (is_waiting ? loading_frame : shortest_frame) - platform_now());
    double now = platform_now();
    window->seconds = (float)(now - window->polled_at);
    window->polled_at = now;
    stats_count_frame(&window->rate, now);
    Controls *controls = &window->controls;
    *controls = canvas_poll(window->canvas);
    menu_begin(&window->menu, canvas_input(window->canvas), controls);
    window->is_paused ^= controls->pause;
    window->wants_restart |= controls->restart;
    window->wants_quit |= controls->quit || interrupt_is_pending();
    window->overlays ^= (controls->debug ? KEEL_OVERLAY_DEBUG : 0) | (controls->help ? KEEL_OVERLAY_HELP : 0);
    if (controls->stats) {
        window->overlays =
            window->overlays & KEEL_OVERLAY_STAGES ? window->overlays & ~STATS : window->overlays | STATS;
    }
}

// Removes an action that the player lacks, so that the help line omits it.
static void unbind_action(InputMap *map, const char *name) {
    for (uint32_t i = FIRST_ACTION; i < map->count; i++) {
        if (strcmp(map->bindings[i].name, name) == 0) {
            map->bindings[i].source_count = 0;
        }
    }
}

// The listener is near the camera's focus, so that zooming out does not quieten the player's footsteps.
static void play_sounds(Audio *audio, const ActiveLevel *active) {
    const Camera *camera = &active->camera;
    vec3s ahead = vec3_from_keel(camera_direction(camera));
    vec3s up = glms_vec3_cross(vec3_from_keel(camera_right(camera)), ahead);
    vec3s listener = glms_vec3_muladds(ahead, -fminf(camera->distance, 2), vec3_from_keel(camera->focus));
    audio_listen(audio, keel_vec3_load(listener.raw), keel_vec3_load(ahead.raw), keel_vec3_load(up.raw));
    for (uint32_t i = 0; i < active->view.sounds.count; i++) {
        const Sound *sound = &active->view.sounds.items[i];
        audio_play(audio, sound->name, sound->has_point ? &sound->point : NULL, sound->gain, sound->pitch);
    }
}

static bool update_level(keel_window *window) {
    ActiveLevel *active = window->current;
    uint64_t ticks_left = window->ticks - MIN(window->ticks, window->earlier_ticks);
    ActiveLevelOptions options = {.controls = &window->controls,
                                  .seconds = window->seconds,
                                  .last_step = window->ticks ? ticks_left : UINT64_MAX,
                                  .is_paused = window->is_paused || window->wants_quit,
                                  .restarts = window->wants_restart && !window->wants_quit,
                                  .debug = window->overlays & KEEL_OVERLAY_DEBUG,
                                  .profile = window->overlays & KEEL_OVERLAY_STAGES,
                                  .camera = window->camera.size ? &window->camera : NULL};
    window->wants_restart = false;
    if (!active_level_update(active, &options)) {
        return false;
    }
    if (active->restore_error) {
        error_set("%s", active->restore_error);
        window_show_error(window, RELOAD_ADVICE);
        free(active->restore_error);
        active->restore_error = NULL;
    }
    if (active->has_new_models) {
        renderer_forget_models(window->renderer);
        active->has_new_models = false;
    }
    window->input = active_level_input(active, &window->controls);
    window->wants_quit |= active->has_finished;
    play_sounds(window->audio, active);
    bool takes_input = !window->menu.was_shown && !window->is_paused;
    bool ok = active_level_steer(active, takes_input ? &window->controls : &(const Controls){0});
    unbind_action(&window->map, active->view.missing_action);
    return ok;
}

static keel_frame describe_frame(const keel_window *window) {
    keel_frame frame = {.size = sizeof frame,
                        .overlays = window->overlays,
                        .input = &window->input,
                        .loading = window->loading != NULL,
                        .paused = window->is_paused,
                        .last = window->is_last};
    const ActiveLevel *active = window->current;
    if (active) {
        const SnapshotCharacter *player = snapshot_player(active->interpolated.current);
        frame.time = interpolated_time(&active->interpolated);
        frame.state = active->view.snapshots.state;
        frame.user = active->session->level.user;
        frame.player = player ? &player->state : NULL;
        frame.rewinding = active->rewind.is_on;
    }
    return frame;
}

bool keel_window_poll(keel_window *window, keel_frame *frame) {
    if (!callback_is_absent(__func__)) {
        return false;
    }
    if (!window_is_usable(window) || window->is_last) {
        return false;
    }
    read_controls(window);
    if (!window_check(window, window_update_levels(window) && (!window->current || update_level(window)))) {
        return false;
    }
    // If a screenshot was requested, quitting waits until there is a level to draw.
    window->is_last = window->wants_quit && (window->current || !window->screenshot);
    keel_frame described = describe_frame(window);
    return window_check(window, definition_write(frame, &described, "keel_frame"));
}

static void show_pause_menu(keel_window *window) {
    static const char *const items[] = {"Resume", "Restart", "Quit"};
    keel_menu menu = {.size = sizeof menu, .count = COUNT_OF(items), .title = "Paused", .items = items};
    int chosen = keel_window_menu(window, &menu);
    window->is_paused = chosen < 0;
    window->wants_restart |= chosen == 1;
    window->wants_quit |= chosen == 2;
}

static void show_loading(keel_window *window) {
    keel_text text = KEEL_TEXT_DEFAULTS;
    bool is_long = platform_now() - window->loading_since > long_load;
    text.text = is_long ? "Loading\nA first start compiles kernels, which can take a minute" : "Loading";
    text.x = text.y = 0.5f;
    text.panel = PANEL;
    keel_window_text(window, &text);
}

static void add_game_text(const OverlayContext *ui, void *user) {
    keel_window *window = user;
    if (window->current && window->overlays & KEEL_OVERLAY_STAGES) {
        stats_draw_stages(ui, &window->current->view.profile);
    }
    labels_draw(&window->labels, ui);
    if (window->menu.is_shown) {
        menu_draw(&window->menu, ui);
    }
}

static bool draw_level(keel_window *window, Overlay overlay) {
    ActiveLevel *active = window->current;
    char status[128];
    stats_describe(&window->rate, device_info(active->device), status, sizeof status);
    overlay.status = window->overlays & KEEL_OVERLAY_STATUS ? status : NULL;
    overlay.controls = window->overlays & KEEL_OVERLAY_HELP && !window->menu.is_shown;
    overlay.layers = window->overlays & KEEL_OVERLAY_LAYERS && !window->menu.is_shown;
    overlay.can_rewind = active->session->level.rewind > 0;
    overlay.has_placed_camera = active->camera.is_placed;
    return spring_arm_step(&active->spring_arm, &active->camera, &active->interpolated, window->seconds) &&
           renderer_draw(window->renderer, &active->interpolated, &active->camera, &overlay);
}

static bool draw_nothing(keel_window *window, const Overlay *overlay) {
    const Snapshot nothing = {.player = -1};
    InterpolatedSnapshot interpolated = interpolated_at(&nothing);
    Camera camera = camera_start(&nothing);
    camera_aim(&camera, NAN, -0.2f, NAN);
    return renderer_draw(window->renderer, &interpolated, &camera, overlay);
}

void keel_window_draw(keel_window *window) {
    if (!callback_is_absent(__func__)) {
        return;
    }
    if (!window_is_usable(window)) {
        return;
    }
    if (window->is_paused && !window->menu.is_shown) {
        show_pause_menu(window);
    }
    if (is_loading_new_level(window)) {
        show_loading(window);
    }
    if (window->reloads) {
        shader_watch_step(&window->shaders, window->canvas, &window->renderer);
    }
    char problem[1024] = "";
    const char *shader_problem = window->shaders.problem ? window->shaders.problem : renderer_problem(window->renderer);
    if (shader_problem) {
        snprintf(problem, sizeof problem, "%.900s\n" RELOAD_ADVICE, shader_problem);
    }
    Overlay overlay = {.notice = window->notice ? window->notice : problem,
                       .map = &window->map,
                       .uses_pad = window->controls.uses_pad,
                       .add_more = add_game_text,
                       .user = window};
    bool ok = (window->current ? draw_level(window, overlay) : draw_nothing(window, &overlay)) &&
              (!window->is_last || !window->screenshot || canvas_save_png(window->canvas, window->screenshot));
    if (window_check(window, ok)) {
        canvas_present(window->canvas);
    }
}
