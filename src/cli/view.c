// keel view: a character in a window, or in a picture.
#include "cli/inspect.h"
#include "cli/output.h"
#include "cli/sprite_files.h"
#include "cli/view_desk.h"
#include "cli/view_strip.h"
#include "io/file.h"
#include "io/file_watch.h"
#include "platform/platform.h"
#include "render/shader_watch.h"

#include <string.h>

static const double SHORTEST_FRAME = 1.0 / 60; // seconds, where the driver does not wait for the display

typedef struct Viewing {
    const Arguments *arguments;
    Exhibit exhibit;
    Desk desk;
    Device *device;
    Canvas *canvas;
    Renderer *renderer;
    FileWatch watch;
    char *problem;
    ShaderWatch shaders;
} Viewing;

// The entry of the same name and kind in a reloaded exhibit.
static uint32_t find_again(const Exhibit *old, uint32_t entry, const Exhibit *fresh, uint32_t otherwise) {
    for (uint32_t i = 0; entry != NO_INDEX && i < fresh->entries.count; i++) {
        const Entry *was = &old->entries.items[entry], *is = &fresh->entries.items[i];
        if (was->kind == is->kind && strcmp(was->name, is->name) == 0) {
            return i;
        }
    }
    return otherwise;
}

static void adopt(Viewing *viewing, Exhibit fresh) {
    Exhibit *old = &viewing->exhibit;
    Desk *desk = &viewing->desk;
    float growth = fresh.character.controller.height / old->character.controller.height;
    desk->playing.entry = find_again(old, desk->playing.entry, &fresh, 0);
    desk->playing.action = find_again(old, desk->playing.action, &fresh, NO_INDEX);
    desk->camera.distance *= growth;
    desk->camera.focus.y *= growth;
    renderer_forget_models(viewing->renderer);
    exhibit_free(old);
    *old = fresh;
    desk_reveal(desk, old, canvas_size(viewing->canvas));
}

static bool load(Viewing *viewing, Exhibit *exhibit) {
    file_watch_take(&viewing->watch);
    bool ok = exhibit_load(viewing->arguments->operand, exhibit, &viewing->watch.files);
    file_watch_adopt(&viewing->watch);
    return ok;
}

static bool prepare(const Viewing *viewing, Exhibit *exhibit) {
    return exhibit_prepare(exhibit, viewing->device) || FAIL_IN("%s", viewing->arguments->operand);
}

static void reload(Viewing *viewing) {
    Exhibit fresh;
    free(viewing->problem);
    viewing->problem = NULL;
    if (load(viewing, &fresh) && prepare(viewing, &fresh)) {
        adopt(viewing, fresh);
        log_progress("reloaded %s", viewing->arguments->operand);
    } else {
        viewing->problem = text_copy(keel_last_error());
        log_warning("%s", keel_last_error());
        exhibit_free(&fresh);
    }
}

static bool draw(Viewing *viewing) {
    Desk *desk = &viewing->desk;
    Showing showing = {&viewing->exhibit, desk->playing, desk->camera, desk->hides_skeleton ? 0 : 1,
                       desk_add_text,     desk};
    // The panels cover the left and the bottom, so the camera aims that way.
    float aside = 0.06F * desk->camera.distance;
    showing.camera.focus = (keel_vec3){aside * cosf(desk->camera.yaw), desk->camera.focus.y - 0.5F * aside,
                                       -aside * sinf(desk->camera.yaw)};
    return exhibit_pose(&viewing->exhibit, desk->playing) && exhibit_draw(viewing->renderer, &showing);
}

static bool run_window(Viewing *viewing) {
    for (double before = platform_now();;) {
        canvas_poll(viewing->canvas);
        const RawInput *input = canvas_input(viewing->canvas);
        if (input->should_close || input->pressed[GLFW_KEY_ESCAPE]) {
            return true;
        }
        if (file_watch_changed(&viewing->watch) || input->pressed[GLFW_KEY_R]) {
            reload(viewing);
        }
        shader_watch_step(&viewing->shaders, viewing->canvas, &viewing->renderer);
        viewing->desk.problem = viewing->problem ? viewing->problem : viewing->shaders.problem;
        double now = platform_now();
        desk_step(&viewing->desk, &viewing->exhibit, input, canvas_size(viewing->canvas), (float)(now - before));
        before = now;
        if (!draw(viewing)) {
            return false;
        }
        canvas_present(viewing->canvas);
        platform_sleep(fmax(now + SHORTEST_FRAME - platform_now(), 0));
    }
}

static bool show(Viewing *viewing) {
    const char *screenshot = viewing->arguments->screenshot;
    viewing->canvas = screenshot ? canvas_open_offscreen(0, 0) : canvas_open_window("Keel view", 0, 0);
    viewing->renderer = viewing->canvas ? renderer_create(viewing->canvas) : NULL;
    if (!viewing->renderer) {
        return false;
    }
    viewing->desk.camera = exhibit_camera(&viewing->exhibit, 1);
    viewing->desk.camera.distance *= 1.1F;
    desk_reveal(&viewing->desk, &viewing->exhibit, canvas_size(viewing->canvas));
    return screenshot ? draw(viewing) && canvas_save_png(viewing->canvas, screenshot) : run_window(viewing);
}

// --time counts in the clip, as a character file's times do.
static bool choose_start(Viewing *viewing) {
    const Arguments *arguments = viewing->arguments;
    const Exhibit *exhibit = &viewing->exhibit;
    Playing *playing = &viewing->desk.playing;
    *playing = (Playing){.action = NO_INDEX};
    if ((arguments->clip && !exhibit_find(exhibit, arguments->clip, &playing->entry)) ||
        (arguments->action && !exhibit_find(exhibit, arguments->action, &playing->action))) {
        return FAIL_IN("%s", arguments->operand);
    }
    playing->time = fminf(fmaxf(arguments->time - exhibit_timed(exhibit, *playing)->clip.start, 0),
                          exhibit_length(exhibit, *playing));
    viewing->desk.is_paused = !isnan(arguments->time);
    viewing->desk.title = path_name(arguments->operand);
    return true;
}

static bool view_character(const Arguments *arguments) {
    Viewing viewing = {.arguments = arguments};
    bool ok = output_check(arguments->strip) && output_check(arguments->screenshot) &&
              load(&viewing, &viewing.exhibit) && choose_start(&viewing) &&
              (viewing.device = device_open(&(DeviceOptions){.choice = arguments->device})) &&
              prepare(&viewing, &viewing.exhibit);
    if (ok && arguments->strip) {
        ok = strip_write(&viewing.exhibit, viewing.desk.playing, !arguments->clip && !arguments->action,
                         arguments->strip);
    }
    ok = ok && ((arguments->strip && !arguments->screenshot) || show(&viewing));
    renderer_destroy(viewing.renderer);
    canvas_close(viewing.canvas);
    exhibit_free(&viewing.exhibit);
    device_close(viewing.device);
    shader_watch_free(&viewing.shaders);
    file_watch_free(&viewing.watch);
    free(viewing.problem);
    return ok;
}

bool command_view(const Arguments *arguments) {
    FileKind kind = FILE_MODEL;
    if (!operand_kind(arguments, &kind)) {
        return false;
    }
    if (kind == FILE_SCENE || kind == FILE_NPCS) {
        return FAIL("%s: view shows a model, a character or an atlas; this is %s", arguments->operand,
                    kind == FILE_SCENE ? "a scene, for keel play" : "an NPC file, for keel inspect");
    }
    return (kind == FILE_ATLAS ? view_atlas : view_character)(arguments);
}
