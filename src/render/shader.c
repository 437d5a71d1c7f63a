#include "render/shader.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "io/file.h"
#include "platform/platform.h"

#include <stdio.h>

#define STAGE_NAME "shaders/%s (source 0; 1 is frame.glsl and 2 is lighting.glsl)"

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

// Each file gets its own GLSL source number, by which the driver locates an error. The caller frees the text.
static char *assemble_stage(const char *name, bool is_lit, const char *defines, const Quality *quality) {
    char *frame = read_shader("frame.glsl", quality), *own = read_shader(name, quality);
    char *lighting = is_lit ? read_shader("lighting.glsl", quality) : text_copy("");
    char *text = NULL;
    if (frame && lighting && own) {
        text = text_format("#version 330 core\n#define SHADOW_TAPS %d\n%s\n#line 1 1\n%s\n#line 1 2\n%s\n#line 1 0\n%s",
                           quality->shadow_taps, defines, frame, lighting, own);
    }
    free(frame);
    free(lighting);
    free(own);
    return text;
}

bool shader_build(GfxProgram *program, const char *vertex, const char *fragment, const char *defines,
                  const Quality *quality) {
    char *vertex_text = assemble_stage(vertex, false, defines, quality);
    char *fragment_text = assemble_stage(fragment, true, defines, quality);
    char vertex_name[128], fragment_name[128];
    snprintf(vertex_name, sizeof vertex_name, STAGE_NAME, vertex);
    snprintf(fragment_name, sizeof fragment_name, STAGE_NAME, fragment);
    bool ok =
        vertex_text && fragment_text &&
        gfx_program_create(program, (GfxSource){vertex_name, vertex_text}, (GfxSource){fragment_name, fragment_text});
    free(vertex_text);
    free(fragment_text);
    if (ok) {
        gfx_program_bind_block(*program, "Frame", FRAME_BINDING);
        gfx_use_program(*program);
        gfx_set_int(gfx_uniform(*program, "image"), UNIT_IMAGE);
        gfx_set_int(gfx_uniform(*program, "shadow_map"), UNIT_SHADOW_MAP);
        gfx_set_int(gfx_uniform(*program, "noise"), UNIT_NOISE);
        gfx_set_int(gfx_uniform(*program, "bindings"), UNIT_BINDINGS);
    }
    return ok;
}
