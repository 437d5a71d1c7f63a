#include "render/shader.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "io/file.h"
#include "platform/platform.h"

#include <stdio.h>

extern const EmbeddedFile render_shaders[];

// From the shader folder if the file is there, or else the embedded copy. The caller frees it.
static char *read_shader(const char *name, const Quality *quality) {
    char *edited = quality->shader_folder ? text_format("%s/%s", quality->shader_folder, name) : NULL;
    char path[128];
    snprintf(path, sizeof path, "shaders/%s", name);
    const EmbeddedFile *file = embedded_find(render_shaders, path);
    char *source = edited && platform_is_file(edited) ? file_read(edited, NULL)
                                                      : text_copy(file ? file->data : "#error there is no such file\n");
    free(edited);
    return source;
}

// Each file gets its own GLSL source number, by which the driver locates an error.
static bool add_stage(GfxProgram *program, GfxStage stage, const char *name, const char *defines,
                      const Quality *quality) {
    char *frame = read_shader("frame.glsl", quality), *own = read_shader(name, quality);
    char *lighting = stage == GFX_FRAGMENT_STAGE ? read_shader("lighting.glsl", quality) : text_copy("");
    char *source = NULL;
    if (frame && lighting && own) {
        source =
            text_format("#version 330 core\n#define SHADOW_TAPS %d\n%s\n#line 1 1\n%s\n#line 1 2\n%s\n#line 1 0\n%s",
                        quality->shadow_taps, defines, frame, lighting, own);
    }
    bool ok = source && (gfx_program_add_stage(program, stage, source) ||
                         FAIL_IN("shaders/%s (source 0; 1 is frame.glsl and 2 is lighting.glsl)", name));
    free(frame);
    free(lighting);
    free(own);
    free(source);
    return ok;
}

bool shader_build(GfxProgram *program, const char *vertex, const char *fragment, const char *defines,
                  const Quality *quality) {
    if (!add_stage(program, GFX_VERTEX_STAGE, vertex, defines, quality) ||
        !add_stage(program, GFX_FRAGMENT_STAGE, fragment, defines, quality) ||
        !(gfx_program_link(*program) || FAIL_IN("shaders/%s", fragment))) {
        return false;
    }
    gfx_program_bind_block(*program, "Frame", FRAME_BINDING);
    gfx_use_program(*program);
    gfx_set_int(gfx_uniform(*program, "image"), UNIT_IMAGE);
    gfx_set_int(gfx_uniform(*program, "shadow_map"), UNIT_SHADOW_MAP);
    gfx_set_int(gfx_uniform(*program, "noise"), UNIT_NOISE);
    gfx_set_int(gfx_uniform(*program, "bindings"), UNIT_BINDINGS);
    return true;
}
