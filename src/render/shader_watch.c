#include "render/shader_watch.h"

#include "base/embedded.h"
#include "io/file.h"
#include "platform/platform.h"

extern const EmbeddedFile render_shaders[];

static bool differs(const char *path, const EmbeddedFile *built_in) {
    char *text = platform_is_file(path) ? file_read(path, NULL) : NULL;
    bool is_edited = text && strcmp(text, built_in->data) != 0;
    free(text);
    return is_edited;
}

// Starts watching. Returns whether any file differs from its embedded copy.
static bool start(ShaderWatch *shaders) {
    char *first = platform_asset_path("../shaders/frame.glsl");
    shaders->has_started = true;
    shaders->folder = first ? path_beside(first, ".") : NULL;
    bool is_edited = false;
    for (const EmbeddedFile *file = render_shaders; shaders->folder && file->name; file++) {
        char *path = text_format("%s/%s", shaders->folder, file->name + strlen("shaders/"));
        is_edited |= path && text_list_add(&shaders->watch.files, path) && differs(path, file);
        free(path);
    }
    file_watch_adopt(&shaders->watch);
    free(first);
    return is_edited;
}

void shader_watch_step(ShaderWatch *shaders, Canvas *canvas, Renderer **renderer) {
    if (shaders->has_started ? !file_watch_changed(&shaders->watch) : !start(shaders)) {
        return;
    }
    file_watch_take(&shaders->watch);
    Renderer *fresh = renderer_create_from(canvas, shaders->folder);
    free(shaders->problem);
    shaders->problem = fresh ? NULL : text_copy(keel_last_error());
    if (!fresh) {
        log_warning("%s", keel_last_error());
        return;
    }
    renderer_destroy(*renderer);
    *renderer = fresh;
    log_progress("reloaded the shaders");
}

void shader_watch_free(ShaderWatch *shaders) {
    file_watch_free(&shaders->watch);
    free(shaders->folder);
    free(shaders->problem);
}
