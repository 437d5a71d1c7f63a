// keel view: a model or a character in a window, or in a picture.
#include "cli/inspect/inspect.h"
#include "cli/output.h"
#include "cli/view/viewer_state.h"
#include "io/file.h"
#include "io/file_watch.h"
#include "platform/platform.h"
#include "render/shader_watch.h"

#include <string.h>

static const double SHORTEST_FRAME = 1.0 / 60; // seconds, where the driver does not wait for the display

typedef struct Viewer {
    const Arguments *arguments;
    Preview preview;
    ViewerState state;
    Device *device;
    Canvas *canvas;
    Renderer *renderer;
    FileWatch watch;
    char *problem;
    ShaderWatch shaders;
} Viewer;

// The entry of the same name and kind in a reloaded preview.
static uint32_t find_same_entry(const Preview *old, uint32_t entry, const Preview *fresh, uint32_t otherwise) {
    for (uint32_t i = 0; entry != NO_INDEX && i < fresh->entries.count; i++) {
        const Entry *was = &old->entries.items[entry], *is = &fresh->entries.items[i];
        if (was->kind == is->kind && strcmp(was->name, is->name) == 0) {
            return i;
        }
    }
    return otherwise;
}

static void replace_preview(Viewer *viewer, Preview fresh) {
    Preview *old = &viewer->preview;
    ViewerState *state = &viewer->state;
    float height_ratio = fresh.character.controller.height / old->character.controller.height;
    state->selection.entry = find_same_entry(old, state->selection.entry, &fresh, 0);
    state->selection.action = find_same_entry(old, state->selection.action, &fresh, NO_INDEX);
    state->camera.distance *= height_ratio;
    state->camera.focus.y = preview_camera(&fresh, 1).focus.y;
    renderer_forget_models(viewer->renderer);
    preview_free(old);
    *old = fresh;
    viewer_scroll_to_current(state, old, canvas_size(viewer->canvas));
}

static bool load(Viewer *viewer, Preview *preview) {
    file_watch_take(&viewer->watch);
    bool ok = preview_load(viewer->arguments->operand, viewer->arguments->clip, viewer->arguments->action, preview,
                           &viewer->watch.files);
    file_watch_adopt(&viewer->watch);
    return ok;
}

static bool prepare(Viewer *viewer, Preview *preview) {
    if (!preview->object && !viewer->device) {
        viewer->device = device_open(&(DeviceOptions){.choice = viewer->arguments->device});
    }
    return (preview->object || viewer->device) &&
           (preview_prepare(preview, viewer->device) || FAIL_IN("%s", viewer->arguments->operand));
}

static void reload(Viewer *viewer) {
    Preview fresh;
    free(viewer->problem);
    viewer->problem = NULL;
    if (load(viewer, &fresh) && prepare(viewer, &fresh)) {
        replace_preview(viewer, fresh);
        log_progress("reloaded %s", viewer->arguments->operand);
    } else {
        viewer->problem = text_copy(keel_last_error());
        log_warning("%s", keel_last_error());
        preview_free(&fresh);
    }
}

static bool draw(Viewer *viewer) {
    ViewerState *state = &viewer->state;
    PreviewFrame shown = {
        &viewer->preview, state->selection, state->camera, state->hides_skeleton ? 0 : 1, viewer_add_text, state};
    // The panels cover the left and the bottom, so the camera aims that way.
    float aside = preview_is_still(&viewer->preview) ? 0 : 0.06F * state->camera.distance;
    shown.camera.focus = (keel_vec3){aside * cosf(state->camera.yaw), state->camera.focus.y - 0.5F * aside,
                                     -aside * sinf(state->camera.yaw)};
    return preview_pose(&viewer->preview, state->selection) && preview_draw(viewer->renderer, &shown);
}

static bool run_window(Viewer *viewer) {
    for (double before = platform_now();;) {
        canvas_poll(viewer->canvas);
        const RawInput *input = canvas_input(viewer->canvas);
        if (input->should_close || input->pressed[GLFW_KEY_ESCAPE]) {
            return true;
        }
        if (file_watch_changed(&viewer->watch) || input->pressed[GLFW_KEY_R]) {
            reload(viewer);
        }
        shader_watch_step(&viewer->shaders, viewer->canvas, &viewer->renderer);
        viewer->state.problem = viewer->problem ? viewer->problem : viewer->shaders.problem;
        double now = platform_now();
        viewer_step(&viewer->state, &viewer->preview, input, canvas_size(viewer->canvas), (float)(now - before));
        before = now;
        if (!draw(viewer)) {
            return false;
        }
        canvas_present(viewer->canvas);
        platform_sleep(fmax(now + SHORTEST_FRAME - platform_now(), 0));
    }
}

static bool show(Viewer *viewer) {
    const char *screenshot = viewer->arguments->screenshot;
    viewer->canvas = screenshot ? canvas_open_offscreen(0, 0) : canvas_open_window("Keel view", 0, 0);
    viewer->renderer = viewer->canvas ? renderer_create(viewer->canvas) : NULL;
    if (!viewer->renderer) {
        return false;
    }
    viewer->state.camera = preview_camera(&viewer->preview, viewer->preview.object ? 1.25F : 1);
    viewer->state.camera.distance *= 1.1F;
    viewer_scroll_to_current(&viewer->state, &viewer->preview, canvas_size(viewer->canvas));
    return screenshot ? draw(viewer) && canvas_save_png(viewer->canvas, screenshot) : run_window(viewer);
}

// --time counts in the clip, as a character file's times do.
static bool choose_start(Viewer *viewer) {
    const Arguments *arguments = viewer->arguments;
    const Preview *preview = &viewer->preview;
    Selection *selection = &viewer->state.selection;
    // An object's first clip comes after its rest pose.
    *selection = (Selection){preview->object && preview->entries.count > 1, .action = NO_INDEX};
    if ((arguments->clip && !preview_find(preview, arguments->clip, &selection->entry)) ||
        (arguments->action && !preview_find(preview, arguments->action, &selection->action))) {
        return FAIL_IN("%s", arguments->operand);
    }
    selection->time = fminf(fmaxf(arguments->time - preview_timeline_entry(preview, *selection)->clip.start, 0),
                            preview_length(preview, *selection));
    viewer->state.is_paused = !isnan(arguments->time);
    viewer->state.title = path_name(arguments->operand);
    return true;
}

static bool view_character(const Arguments *arguments) {
    Viewer viewer = {.arguments = arguments};
    bool ok = load(&viewer, &viewer.preview) && output_check_arguments(arguments) && choose_start(&viewer) &&
              prepare(&viewer, &viewer.preview);
    if (ok && arguments->strip) {
        ok = strip_write(&viewer.preview, viewer.state.selection,
                         !arguments->clip && !arguments->action && !viewer.preview.object, arguments->strip);
    }
    ok = ok && ((arguments->strip && !arguments->screenshot) || show(&viewer));
    renderer_destroy(viewer.renderer);
    canvas_close(viewer.canvas);
    preview_free(&viewer.preview);
    device_close(viewer.device);
    shader_watch_free(&viewer.shaders);
    file_watch_free(&viewer.watch);
    free(viewer.problem);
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
    output_begin();
    return output_end((kind == FILE_ATLAS ? view_atlas : view_character)(arguments));
}
