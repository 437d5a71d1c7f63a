// Changing the level in a window, and reloading it when its files are saved.
#include "platform/platform.h"
#include "window/reload.h"
#include "window/window.h"

bool window_refuse(keel_window *window, const char *advice) {
    if (!window->round) {
        return false;
    }
    free(window->notice);
    window->notice = text_format("%.900s\n%s", keel_last_error(), advice);
    log_warning("%s", keel_last_error());
    return true;
}

static bool refuse_level(keel_window *window, bool is_reload) {
    return window_refuse(window, is_reload ? RELOAD_ADVICE : "The level was not changed.");
}

void keel_window_play(keel_window *window, const keel_level *level) {
    if (window_works(window)) {
        round_close(window->waiting);
        window->waiting = round_open(level, NULL);
        window_check(window, window->waiting || refuse_level(window, false));
    }
}

// A recording holds one version of its level.
static bool needs_reload(const keel_window *window) {
    const keel_session *session = window->round ? window->round->session : NULL;
    return window->reloads && session && session->scene && !session->level.record && !session->level.replay &&
           !window->loading && !window->waiting && sources_changed(window->round->sources);
}

static bool end_round(keel_window *window) {
    ActiveLevel *round = window->round;
    bool ok = !round || simulation_halt(round->simulation);
    window->earlier_ticks += round ? round->session->step_count : 0;
    window->round = NULL;
    return round_close(round) && ok;
}

static bool take_over(keel_window *window, ActiveLevel *round) {
    ActiveLevel *old = window->round;
    if (!round_finish_loading(round)) {
        return false;
    }
    if (round->sources) {
        return true;
    }
    if (!simulation_halt(old->simulation) || !reload_carry_over(old, round, old->sources->has_new_scenery)) {
        return false;
    }
    round->sources = old->sources;
    round->sources->has_new_scenery = false;
    old->sources = NULL;
    return true;
}

static bool take_loaded_level(keel_window *window) {
    ActiveLevel *round = window->loading;
    window->loading = NULL;
    if (window->waiting || !take_over(window, round)) {
        bool ok = window->waiting || refuse_level(window, !round->sources);
        round_close(round);
        return ok;
    }
    bool ok = end_round(window);
    renderer_forget_models(window->renderer);
    free(window->notice);
    window->notice = NULL;
    window->map = window->full_map;
    window->round = round;
    return ok;
}

bool window_tend_levels(keel_window *window) {
    if (window->loading && window->loading->has_loaded && !take_loaded_level(window)) {
        return false;
    }
    if (needs_reload(window)) {
        window->waiting = round_open(&window->round->session->level, window->round->sources);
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
    return round_start_loading(window->loading, window->sharer, window->overlays & KEEL_OVERLAY_DEBUG);
}

bool window_close_levels(keel_window *window) {
    round_close(window->waiting);
    round_close(window->loading);
    return end_round(window);
}
