// Changing the level in a window.
#include "base/platform.h"
#include "game/game.h"

static bool refuse_level(keel_window *window) {
    if (!window->round) {
        return false;
    }
    free(window->notice);
    window->notice = text_copy(keel_last_error());
    log_warning("%s", keel_last_error());
    return true;
}

void keel_window_play(keel_window *window, const keel_level *level) {
    if (!window_works(window)) {
        return;
    }
    Round *round = round_open(level);
    round_close(window->waiting);
    window->waiting = round;
    window_check(window, round || refuse_level(window));
}

static bool end_round(keel_window *window) {
    Round *round = window->round;
    bool ok = !round || pacer_halt(round->pacer);
    window->earlier_ticks += round ? round->session->step_count : 0;
    window->round = NULL;
    return round_close(round) && ok;
}

static bool take_loaded_level(keel_window *window) {
    Round *round = window->loading;
    window->loading = NULL;
    bool has_loaded = round_finish_loading(round);
    if (!has_loaded || window->waiting) {
        bool ok = window->waiting || refuse_level(window);
        round_close(round);
        return ok;
    }
    bool ok = end_round(window);
    renderer_forget_models(window->renderer);
    free(window->notice);
    window->notice = NULL;
    window->round = round;
    return ok;
}

bool window_tend_levels(keel_window *window) {
    if (window->loading && window->loading->has_loaded && !take_loaded_level(window)) {
        return false;
    }
    if (window->loading || !window->waiting) {
        return true;
    }
    window->loading = window->waiting;
    window->waiting = NULL;
    window->loading_since = platform_now();
    return round_start_loading(window->loading, window->overlays & KEEL_OVERLAY_DEBUG);
}

bool window_close_levels(keel_window *window) {
    round_close(window->waiting);
    round_close(window->loading);
    return end_round(window);
}
