#include "render/shader.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "io/file.h"
#include "keel/base.h"
#include "platform/platform.h"

#include <stdio.h>
#include <string.h>

extern const EmbeddedFile render_shaders[];

// What comes before a shader. Most vertex shaders get only the first.
static const char *const PRELUDE[] = {"frame.glsl",      "pattern.glsl",      "light/uniforms.glsl",
                                      "light/tone.glsl", "light/sky.glsl",    "light/shadow.glsl",
                                      "light/brdf.glsl", "light/lights.glsl", "lighting.glsl"};
enum { CUSTOM_SOURCE = 3, FIRST_PRELUDE_SOURCE = 10 };

static const struct {
    const char *name;
    int unit;
} SAMPLERS[] = {
    {"image", UNIT_IMAGE},
    {"shadow_map", UNIT_SHADOW_MAP},
    {"bindings", UNIT_BINDINGS},
    {"noise", UNIT_NOISE},
    {"light_table", UNIT_LIGHTS},
    {"light_clusters", UNIT_CLUSTERS},
    {"light_shadows", UNIT_LIGHT_SHADOWS},
    {"environment_map", UNIT_ENVIRONMENT},
    {"ambient_occlusion_map", UNIT_AMBIENT_OCCLUSION},
};

typedef struct Variant {
    uint32_t features;
    GfxProgram program; // zeroed if it did not compile
} Variant;

struct LitShader {
    char *vertex, *fragment, *defines, *custom_source, *custom_name;
    const Quality *quality;
    ARRAY(Variant) variants;
};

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

// Appends the text under its own GLSL source number, by which the driver locates an error. NULL passes through.
static char *append_source(char *source, size_t number, const char *text) {
    char *joined = source && text ? text_format("%s\n#line 1 %zu\n%s", source, number, text) : NULL;
    free(source);
    return joined;
}

static char *append_file(char *source, size_t number, const char *name, const Quality *quality) {
    char *text = read_shader(name, quality);
    source = append_source(source, number, text);
    free(text);
    return source;
}

// A log starts with the source number, as in 2:14(3) or ERROR: 2:14.
static bool blame(const char *name, const char *custom_name) {
    const char *digits = strpbrk(keel_last_error(), "0123456789");
    size_t number = digits ? strtoul(digits, NULL, 10) : 0;
    if (number >= FIRST_PRELUDE_SOURCE && number < FIRST_PRELUDE_SOURCE + COUNT_OF(PRELUDE)) {
        return FAIL_IN("shaders/%s (source %zu, before shaders/%s)", PRELUDE[number - FIRST_PRELUDE_SOURCE], number,
                       name);
    }
    return custom_name ? FAIL_IN("%s", custom_name) : FAIL_IN("shaders/%s (source 0)", name);
}

static bool add_stage(GfxProgram *program, GfxStage stage, const LitShaderDef *def, uint32_t features,
                      const Quality *quality) {
    bool is_fragment = stage == GFX_FRAGMENT_STAGE, is_custom = is_fragment && def->custom_source;
    const char *name = is_fragment ? def->fragment : def->vertex, *defines = def->defines ? def->defines : "";
    char *source = text_format("#version 330 core\n#define SHADOW_TAPS %d\n#define SHADOW_ROWS %d\n#define SIMPLE_BRDF "
                               "%d\n#define FEATURES %u\n%s%s",
                               quality->shadow_taps, quality->shadowed_lights, quality->has_simple_brdf, features,
                               is_fragment ? "#define FRAGMENT_STAGE\n" : "", defines);
    size_t count = is_fragment || strstr(defines, "LIT_VERTICES") ? COUNT_OF(PRELUDE) : 1;
    for (size_t i = 0; i < count; i++) {
        source = append_file(source, FIRST_PRELUDE_SOURCE + i, PRELUDE[i], quality);
    }
    source = append_file(append_source(source, CUSTOM_SOURCE, is_custom ? def->custom_source : ""), 0, name, quality);
    bool ok =
        source && (gfx_program_add_stage(program, stage, source) || blame(name, is_custom ? def->custom_name : NULL));
    free(source);
    return ok;
}

static bool build(GfxProgram *program, const LitShaderDef *def, uint32_t features, const Quality *quality) {
    if (!add_stage(program, GFX_VERTEX_STAGE, def, features, quality) ||
        !add_stage(program, GFX_FRAGMENT_STAGE, def, features, quality)) {
        return false;
    }
    if (!gfx_program_link(*program)) {
        return def->custom_source ? FAIL_IN("%s", def->custom_name) : FAIL_IN("shaders/%s", def->fragment);
    }
    gfx_program_bind_block(*program, "Frame", FRAME_BINDING);
    gfx_program_bind_block(*program, "ShadowView", SHADOW_VIEW_BINDING);
    gfx_program_bind_block(*program, "Lighting", LIGHTING_BINDING);
    gfx_use_program(*program);
    for (size_t i = 0; i < COUNT_OF(SAMPLERS); i++) {
        gfx_set_int(gfx_uniform(*program, SAMPLERS[i].name), SAMPLERS[i].unit);
    }
    return true;
}

bool shader_build(GfxProgram *program, const char *vertex, const char *fragment, const char *defines,
                  const Quality *quality) {
    // It has one variant, and this one suits both kinds of view.
    return build(program, &(LitShaderDef){vertex, fragment, .defines = defines}, FEATURE_ORTHOGRAPHIC, quality);
}

// A variant that fails is listed too, so that it is tried only once.
static bool add_variant(LitShader *shader) {
    if (!ARRAY_RESERVE(shader->variants, (size_t)shader->variants.count + 1)) {
        return false;
    }
    LitShaderDef def = {shader->vertex, shader->fragment, shader->defines, shader->custom_source, shader->custom_name};
    Variant *variant = &shader->variants.items[shader->variants.count++];
    variant->features = shader->quality->features;
    bool ok = build(&variant->program, &def, variant->features, shader->quality);
    if (!ok) {
        gfx_program_destroy(variant->program);
        variant->program = (GfxProgram){0};
    }
    return ok;
}

static bool copy_text(char **copy, const char *text) {
    *copy = text ? text_copy(text) : NULL;
    return *copy || !text;
}

LitShader *lit_shader_create(LitShaderDef def, const Quality *quality) {
    LitShader *shader = NEW(LitShader, 1);
    if (!shader) {
        return NULL;
    }
    shader->quality = quality;
    if (!copy_text(&shader->vertex, def.vertex) || !copy_text(&shader->fragment, def.fragment) ||
        !copy_text(&shader->defines, def.defines) || !copy_text(&shader->custom_source, def.custom_source) ||
        !copy_text(&shader->custom_name, def.custom_name ? def.custom_name : "the custom shader") ||
        !add_variant(shader)) {
        lit_shader_destroy(shader);
        return NULL;
    }
    return shader;
}

void lit_shader_destroy(LitShader *shader) {
    if (!shader) {
        return;
    }
    for (uint32_t i = 0; i < shader->variants.count; i++) {
        gfx_program_destroy(shader->variants.items[i].program);
    }
    free(shader->variants.items);
    free(shader->vertex);
    free(shader->fragment);
    free(shader->defines);
    free(shader->custom_source);
    free(shader->custom_name);
    free(shader);
}

GfxProgram lit_shader_use(LitShader *shader) {
    uint32_t index = 0;
    while (index < shader->variants.count && shader->variants.items[index].features != shader->quality->features) {
        index++;
    }
    if (index == shader->variants.count && !add_variant(shader)) {
        log_warning("%s", keel_last_error());
    }
    bool is_built = index < shader->variants.count && shader->variants.items[index].program.id;
    GfxProgram program = shader->variants.items[is_built ? index : 0].program;
    gfx_use_program(program);
    return program;
}
