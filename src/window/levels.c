// Changing the level in a window, and reloading it when its files are saved.
#include "platform/platform.h"
#include "window/window.h"

bool window_show_error(keel_window *window, const char *advice) {
    if (!window->current) {
        return false;
    }
    free(window->notice);
    window->notice = text_format("%.900s\n%s", keel_last_error(), advice);
    log_warning("%s", keel_last_error());
    return true;
}

static bool refuse_level(keel_window *window, bool is_reload) {
    return window_show_error(window, is_reload ? RELOAD_ADVICE : "The level was not changed.");
}

void keel_window_play(keel_window *window, const keel_level *level) {
    if (!callback_is_absent(__func__)) {
        return;
    }
    if (window_is_usable(window)) {
        active_level_close(window->waiting);
        window->waiting = active_level_open(level, NULL);
        window_check(window, window->waiting || refuse_level(window, false));
        if (window->waiting) {
            window_defer_interrupts(window, window->waiting->session);
        }
    }
}

// A level that is being recorded or replayed is never reloaded, since a recording assumes one version of it.
static bool needs_reload(const keel_window *window) {
    const keel_session *session = window->current ? window->current->session : NULL;
    return window->reloads && session && session->scene && !session->level.record && !session->level.replay &&
           !window->loading && !window->waiting && level_files_changed(window->current->watched);
}

static bool end_level(keel_window *window) {
    ActiveLevel *active = window->current;
    bool ok = !active || simulation_halt(active->simulation);
    window->earlier_ticks += active ? active->session->step_count : 0;
    window->current = NULL;
    return active_level_close(active) && ok;
}

static bool take_over(keel_window *window, ActiveLevel *active) {
    ActiveLevel *old = window->current;
    if (!active_level_finish_loading(active)) {
        return false;
    }
    if (active->watched) {
        return true;
    }
    if (!simulation_halt(old->simulation) || !reload_carry_over(old, active, old->watched->has_new_scene)) {
        return false;
    }
    active->watched = old->watched;
    active->watched->has_new_scene = false;
    old->watched = NULL;
    return true;
}

static bool take_loaded_level(keel_window *window) {
    ActiveLevel *active = window->loading;
    window->loading = NULL;
    if (window->waiting || !take_over(window, active)) {
        bool ok = window->waiting || refuse_level(window, !active->watched);
        active_level_close(active);
        return ok;
    }
    bool ok = end_level(window);
    renderer_forget_models(window->renderer);
    free(window->notice);
    window->notice = NULL;
    window->map = window->full_map;
    window->current = active;
    return ok;
}

bool window_update_levels(keel_window *window) {
    if (window->loading && window->loading->has_loaded && !take_loaded_level(window)) {
        return false;
    }
    if (needs_reload(window)) {
        window->waiting = active_level_open(&window->current->session->level, window->current->watched);
        if (!window->waiting) {
            return refuse_level(window, true);
        }
    }
    if (window->loading || !window->waiting) {
        return true;
    }
    window->loading = window->waiting;
    window->waiting = NULL;
    window->loading_since = platform_now();
    return active_level_start_loading(window->loading, window->shared_device, window->overlays & KEEL_OVERLAY_DEBUG);
}

bool window_close_levels(keel_window *window) {
    active_level_close(window->waiting);
    active_level_close(window->loading);
    return end_level(window);
}
