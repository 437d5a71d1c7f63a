// Opens and closes a window, and has the calls that a game makes between a poll and a draw.
#include "window/window.h"

#include "def/definitions.h"
#include "def/scenery_def.h"
#include "io/output.h"
#include "platform/interrupts.h"
#include "platform/platform.h"

#include <string.h>

enum { LARGEST_SIDE = 16384 };

bool window_check(keel_window *window, bool ok) {
    if (!ok && !window->failure) {
        window->failure = text_copy(keel_last_error());
        window->is_over = true;
    }
    return ok;
}

void window_defer_interrupts(keel_window *window, const keel_session *session) {
    if (!window->defers_interrupts && (window->screenshot || session->level.record)) {
        window->defers_interrupts = true;
        interrupts_defer();
    }
}

static bool open_canvas(keel_window *window, const keel_window_def *def) {
    if (def->width > LARGEST_SIDE || def->height > LARGEST_SIDE) {
        return FAIL("keel_window_def: the width and the height can be at most %d", LARGEST_SIDE);
    }
    window->canvas = canvas_open_window(def->title ? def->title : "", (int)def->width, (int)def->height);
    if (!window->canvas) {
        return false;
    }
    window->map = window->full_map;
    canvas_use_map(window->canvas, &window->map);
    window->shared_device = canvas_share(window->canvas, window->waiting->session->world_def.device);
    window->renderer = renderer_create(window->canvas);
    return window->renderer != NULL;
}

static bool has_device(const keel_session *session) {
    DeviceInfo infos[MAX_DEVICES];
    uint32_t count = 0, chosen = 0;
    return device_list(session->world_def.device, infos, &count, &chosen);
}

// The files and the device are checked first, so that a bad one is refused before a window appears.
static bool set_up(keel_window *window, const keel_window_def *given, const keel_level *level) {
    keel_window_def def = KEEL_WINDOW_DEFAULTS;
    if (!definition_read(&def, given, "keel_window_def")) {
        return false;
    }
    window->overlays = def.overlays;
    window->ticks = def.ticks;
    window->reloads = def.reload;
    window->input = KEEL_INPUT_DEFAULTS;
    window->polled_at = platform_now();
    window->audio = audio_create();
    window->waiting = window->audio ? active_level_open(level, NULL) : NULL;
    const Output outputs[] = {{def.screenshot, OUTPUT_PICTURE},
                              {window->waiting ? window->waiting->session->level.record : NULL, OUTPUT_RECORDING}};
    if (!window->waiting || !input_map_load(&window->full_map, def.controls) ||
        (def.screenshot &&
         !(output_check(outputs, COUNT_OF(outputs)) && (window->screenshot = text_copy(def.screenshot))))) {
        return false;
    }
    window_defer_interrupts(window, window->waiting->session);
    return has_device(window->waiting->session) && open_canvas(window, &def);
}

keel_window *keel_window_open(const keel_window_def *def, const keel_level *level) {
    if (!callback_is_absent(__func__)) {
        return NULL;
    }
    keel_window *window = NEW(keel_window, 1);
    if (window && !window_check(window, set_up(window, def, level))) {
        keel_window_close(window);
        return NULL;
    }
    return window;
}

bool keel_window_close(keel_window *window) {
    if (!callback_is_absent(__func__)) {
        return false;
    }
    if (!window) {
        return false;
    }
    renderer_destroy(window->renderer);
    shader_watch_free(&window->shaders);
    audio_destroy(window->audio);
    // Closing a level waits for its loader, so the window is closed first, unless a device shares its OpenGL context
    // and so needs it to the end.
    canvas_close(window->shared_device ? NULL : window->canvas);
    window_check(window, window_close_levels(window));
    canvas_close(window->shared_device ? window->canvas : NULL);
    bool ok = !window->failure || FAIL("%s", window->failure);
    if (window->defers_interrupts) {
        interrupts_resume();
    }
    labels_free(&window->labels);
    free(window->screenshot);
    free(window->notice);
    free(window->failure);
    free(window);
    return ok;
}

void keel_window_restart(keel_window *window) {
    if (!callback_is_absent(__func__)) {
        return;
    }
    if (window) {
        window->wants_restart = true;
    }
}

void keel_window_pause(keel_window *window, bool paused) {
    if (!callback_is_absent(__func__)) {
        return;
    }
    if (window) {
        window->is_paused = paused;
    }
}

void keel_window_quit(keel_window *window) {
    if (!callback_is_absent(__func__)) {
        return;
    }
    if (window) {
        window->wants_quit = true;
    }
}

void keel_window_show(keel_window *window, uint32_t overlays) {
    if (!callback_is_absent(__func__)) {
        return;
    }
    if (window) {
        window->overlays = overlays;
    }
}

void keel_window_aim(keel_window *window, float heading, float pitch, float distance) {
    if (!callback_is_absent(__func__)) {
        return;
    }
    if (window_is_usable(window) && window->current) {
        camera_aim(&window->current->camera, heading, pitch, distance);
    }
}

void keel_window_set_camera(keel_window *window, const keel_camera *camera) {
    if (!callback_is_absent(__func__) || !window_is_usable(window)) {
        return;
    }
    keel_camera read = KEEL_CAMERA_DEFAULTS;
    bool ok =
        !camera ||
        (definition_read(&read, camera, "keel_camera") && camera_check(&read) &&
         ((!read.parent.body.id && !read.parent.figure.id) || FAIL("parent: only a world's camera can have one")));
    if (!window_check(window, ok || FAIL_IN("camera"))) {
        return;
    }
    window->camera = camera ? read : (keel_camera){0};
    ActiveLevel *active = window->current;
    if (active) {
        read = camera ? read : interpolated_camera(&active->interpolated);
        active->camera = camera_step_with(active->camera, &read, &active->interpolated, NULL, 0);
    }
}

bool keel_window_get_camera(const keel_window *window, keel_camera *camera) {
    if (!callback_is_absent(__func__)) {
        return false;
    }
    if (!window_is_usable(window) || !window->current) {
        return FAIL("%s: the window is showing no level", __func__);
    }
    keel_camera shown = camera_settings(&window->current->camera);
    return definition_write(camera, &shown, "keel_camera");
}

void keel_window_text(keel_window *window, const keel_text *text) {
    if (!callback_is_absent(__func__)) {
        return;
    }
    if (window_is_usable(window)) {
        window_check(window, labels_add(&window->labels, text));
    }
}

int keel_window_menu(keel_window *window, const keel_menu *menu) {
    if (!callback_is_absent(__func__)) {
        return -1;
    }
    int chosen = -1;
    if (window_is_usable(window)) {
        window_check(
            window, menu_show(&window->menu, menu, canvas_input(window->canvas), canvas_size(window->canvas), &chosen));
    }
    return chosen;
}

void keel_window_add_sound(keel_window *window, const char *name, const float *samples, uint32_t count,
                           uint32_t samples_a_second) {
    if (!callback_is_absent(__func__)) {
        return;
    }
    if (window_is_usable(window)) {
        bool is_named = (name && *name && strlen(name) < SOUND_NAME_SIZE) ||
                        FAIL("a sound's name must have from 1 to %d bytes", SOUND_NAME_SIZE - 1);
        window_check(window, is_named && audio_add(window->audio, name, samples, count, samples_a_second));
    }
}
