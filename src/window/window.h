// The struct of a public window.
#pragma once

#include "audio/audio.h"
#include "base/callback.h"
#include "render/shader_watch.h"
#include "window/active_level.h"
#include "window/labels.h"
#include "window/menu.h"
#include "window/stats.h"

#define RELOAD_ADVICE "This is the last good version. Save again to reload."

struct keel_window {
    Canvas *canvas;
    const Device *shared_device; // the device that shares the OpenGL context, or NULL
    Renderer *renderer;
    Audio *audio;
    ShaderWatch shaders;
    InputMap map, full_map; // `map` is `full_map` less the actions that the player lacks
    bool reloads;
    bool defers_interrupts;
    char *screenshot;
    uint64_t ticks;         // the limit, or 0
    uint64_t earlier_ticks; // run by the levels that have ended

    ActiveLevel *current; // the one being shown, or NULL
    ActiveLevel *loading; // or NULL
    ActiveLevel *waiting; // loads next, and makes `loading` obsolete; or NULL
    double loading_since;

    keel_camera camera; // in place of the world's, unless its size is 0
    Controls controls;
    keel_input input;
    double polled_at;
    float seconds; // since the poll before
    FrameRate rate;
    uint32_t overlays;
    bool is_paused, wants_restart, wants_quit, is_last, is_over;

    Labels labels;
    Menu menu;
    char *notice;  // why the last level was refused, or NULL
    char *failure; // or NULL
};

// Whether the window exists and has not failed.
static inline bool window_is_usable(const keel_window *window) {
    return window && !window->failure && !window->is_over;
}

// Unless `ok`, ends the window's loop with the last error. Returns `ok`.
bool window_check(keel_window *window, bool ok);
// If the window or the level has a file to write at its end, makes SIGINT and SIGTERM wait for that.
void window_defer_interrupts(keel_window *window, const keel_session *session);

// ---- levels.c ----

// Shows the last error on screen, and logs it as a warning. False if there is no current level to continue with.
bool window_show_error(keel_window *window, const char *advice);
// Swaps in a level that has loaded, and starts loading the next.
bool window_update_levels(keel_window *window);
bool window_close_levels(keel_window *window);
