#include "render/model/material_programs.h"

#include "io/file.h"
#include "io/file_watch.h"

#include <string.h>

enum { IDLE_FRAMES = 600 };

// What a game's shader may use besides frame.glsl and lighting.glsl. model.frag defines the function and sets the rest.
static const char GAME_PRELUDE[] = "vec2 uv; vec3 local_position; float parameters[8], opacity; bool is_unlit;\n"
                                   "vec4 color_at(vec2 place);\n";

typedef struct MaterialVariant {
    uint32_t uses, shader;
    LitShader *lit;        // NULL if it only writes depth, or did not compile
    GfxProgram depth_only; // likewise
    BoundProgram bound;
} MaterialVariant;

typedef struct GameShader {
    FileWatch watch; // its one file is the shader's; a vacant slot has none
    char *source;    // the last that compiled, with the prelude; NULL if none has
    char *problem;
    uint32_t last_frame;
} GameShader;

static void free_variant(MaterialVariant *variant) {
    lit_shader_destroy(variant->lit);
    gfx_program_destroy(variant->depth_only);
}

static bool compile(const MaterialPrograms *programs, MaterialVariant *variant, const char *source) {
    char *defines = uses_defines(variant->uses, source);
    bool ok = defines;
    if (ok && variant->uses & USES_DEPTH_ONLY) {
        ok = shader_build(&variant->depth_only, "model.vert", "model.frag", defines, programs->quality);
    } else if (ok) {
        const char *path = source ? programs->game_shaders.items[variant->shader - 1].watch.files.items[0] : NULL;
        variant->lit =
            lit_shader_create((LitShaderDef){"model.vert", "model.frag", defines, source, path}, programs->quality);
        ok = variant->lit;
    }
    if (!ok) {
        gfx_program_destroy(variant->depth_only);
        variant->depth_only = (GfxProgram){0};
    }
    free(defines);
    return ok;
}

// A variant that fails is listed too, so that it is tried only once.
static bool add_variant(MaterialPrograms *programs, uint32_t uses, uint32_t shader) {
    return ARRAY_PUSH(programs->variants, (MaterialVariant){.uses = uses, .shader = shader}) &&
           compile(programs, &programs->variants.items[programs->variants.count - 1],
                   shader ? programs->game_shaders.items[shader - 1].source : NULL);
}

bool material_programs_init(MaterialPrograms *programs, const Quality *quality) {
    programs->quality = quality;
    // Compiling these now shows most errors in the shaders at once.
    return add_variant(programs, 1U << MAP_COLOR, 0) && add_variant(programs, USES_DEPTH_ONLY | USES_SHADOW_VIEW, 0);
}

static void remove_variants(MaterialPrograms *programs, uint32_t shader) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < programs->variants.count; i++) {
        if (programs->variants.items[i].shader == shader) {
            free_variant(&programs->variants.items[i]);
        } else {
            programs->variants.items[kept++] = programs->variants.items[i];
        }
    }
    programs->variants.count = kept;
}

static void free_game_shader(MaterialPrograms *programs, uint32_t shader) {
    GameShader *game = &programs->game_shaders.items[shader - 1];
    remove_variants(programs, shader);
    file_watch_free(&game->watch);
    free(game->source);
    free(game->problem);
    *game = (GameShader){0};
}

void material_programs_free(MaterialPrograms *programs) {
    for (uint32_t i = 0; i < programs->game_shaders.count; i++) {
        free_game_shader(programs, i + 1);
    }
    remove_variants(programs, 0);
    gfx_texture_destroy(programs->morph_texture);
    free(programs->variants.items);
    free(programs->game_shaders.items);
}

// Tries the file in one variant. If that compiles, the others are made again as they are needed.
static bool load(MaterialPrograms *programs, uint32_t shader) {
    GameShader *game = &programs->game_shaders.items[shader - 1];
    file_watch_take(&game->watch);
    file_watch_adopt(&game->watch);
    char *text = file_read(game->watch.files.items[0], NULL);
    const char *start = text && strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
    char *source = text ? text_format("%s#line 1\n%s", GAME_PRELUDE, start) : NULL;
    MaterialVariant trial = {.uses = 1U << MAP_COLOR, .shader = shader};
    bool ok = source &&
              (strstr(text, "material") ||
               FAIL("%s: a shader must define `void material(inout Surface surface)`", game->watch.files.items[0])) &&
              compile(programs, &trial, source);
    free_variant(&trial);
    free(text);
    free(game->problem);
    game->problem = ok ? NULL : text_copy(keel_last_error());
    if (!ok) {
        log_warning("%s", keel_last_error());
        free(source);
        return false;
    }
    remove_variants(programs, shader);
    free(game->source);
    game->source = source;
    return true;
}

void material_programs_begin_frame(MaterialPrograms *programs) {
    programs->frame++;
    for (uint32_t i = 0; i < programs->game_shaders.count; i++) {
        GameShader *game = &programs->game_shaders.items[i];
        if (game->watch.files.count && programs->frame - game->last_frame > IDLE_FRAMES) {
            free_game_shader(programs, i + 1);
        } else if (game->watch.files.count && file_watch_changed(&game->watch) && load(programs, i + 1)) {
            log_progress("reloaded %s", game->watch.files.items[0]);
        }
    }
}

void game_shader_hold(MaterialPrograms *programs, uint32_t shader) {
    programs->game_shaders.items[shader - 1].last_frame = programs->frame;
}

bool game_shader_find(MaterialPrograms *programs, const char *path, uint32_t *shader) {
    uint32_t vacant = programs->game_shaders.count;
    for (uint32_t i = 0; i < programs->game_shaders.count; i++) {
        const TextList *files = &programs->game_shaders.items[i].watch.files;
        if (files->count && strcmp(files->items[0], path) == 0) {
            game_shader_hold(programs, *shader = i + 1);
            return true;
        }
        vacant = files->count ? vacant : i;
    }
    if (!ARRAY_RESERVE(programs->game_shaders, (size_t)vacant + 1) ||
        !text_list_add(&programs->game_shaders.items[vacant].watch.files, path)) {
        return false;
    }
    programs->game_shaders.count = MAX(programs->game_shaders.count, vacant + 1);
    game_shader_hold(programs, *shader = vacant + 1);
    load(programs, *shader);
    return true;
}

const char *game_shader_problem(const MaterialPrograms *programs) {
    for (uint32_t i = 0; i < programs->game_shaders.count; i++) {
        const GameShader *game = &programs->game_shaders.items[i];
        if (game->problem && game->last_frame == programs->frame) {
            return game->problem;
        }
    }
    return NULL;
}

void material_begin(MaterialPrograms *programs) {
    programs->variant = NO_INDEX;
    programs->model = NULL;
}

static uint32_t find_variant(MaterialPrograms *programs, uint32_t uses, uint32_t shader) {
    uint32_t index = 0;
    while (index < programs->variants.count &&
           (programs->variants.items[index].uses != uses || programs->variants.items[index].shader != shader)) {
        index++;
    }
    if (index == programs->variants.count) {
        programs->variant = NO_INDEX; // compiling changes the program in use
        if (!add_variant(programs, uses, shader)) {
            log_warning("%s", keel_last_error());
        }
    }
    const MaterialVariant *variant = index < programs->variants.count ? &programs->variants.items[index] : NULL;
    return variant && (variant->lit || variant->depth_only.id) ? index : NO_INDEX;
}

static void use_variant(MaterialVariant *variant) {
    static const char *const samplers[] = {"color_map",     "metal_map",    "normal_map",
                                           "occlusion_map", "emissive_map", "morph_deltas"};
    _Static_assert(COUNT_OF(samplers) == UNIT_MORPHS - UNIT_FIRST_MAP + 1, "every unit needs a sampler");
    GfxProgram program = variant->lit ? lit_shader_use(variant->lit) : variant->depth_only;
    gfx_use_program(program);
    if (program.id == variant->bound.program.id) {
        return;
    }
    variant->bound = (BoundProgram){program,
                                    gfx_uniform(program, "factors"),
                                    gfx_uniform(program, "first_binding"),
                                    gfx_uniform(program, "morph_count"),
                                    gfx_uniform(program, "morphs"),
                                    gfx_uniform(program, "morph_start")};
    for (int i = 0; i < (int)COUNT_OF(samplers); i++) {
        gfx_set_int(gfx_uniform(program, samplers[i]), UNIT_FIRST_MAP + i);
    }
}

static uint32_t uses_of(const MeshDraw *draw) {
    uint32_t uses = draw->model->materials[draw->material].uses;
    uses |= uses & 1U << MAP_NORMAL && draw->model->meshes[draw->mesh].has_tangents ? USES_TANGENTS : 0;
    uses |= (draw->model->is_posed ? USES_SKIN : 0) | (draw->morph_count ? USES_MORPHS : 0);
    return draw->purpose == FOR_COLOR ? uses
                                      : uses_for_depth(uses) | (draw->purpose == FOR_SHADOW ? USES_SHADOW_VIEW : 0);
}

static void bind_morphs(MaterialPrograms *programs, const BoundProgram *bound, const MeshDraw *draw) {
    const GpuMesh *mesh = &draw->model->meshes[draw->mesh];
    gfx_bind_buffer_texture(UNIT_MORPHS, &programs->morph_texture, draw->model->deltas);
    gfx_set_int(bound->morph_count, (int)draw->morph_count);
    gfx_set_int(bound->morph_start, (int)mesh->first_delta - 2 * (int)mesh->first_vertex);
    gfx_set_vectors(bound->morphs, (const float *)draw->morphs, (int)draw->morph_count);
}

const BoundProgram *material_bind(MaterialPrograms *programs, const MeshDraw *draw) {
    bool has_shader =
        draw->shader && draw->purpose == FOR_COLOR && programs->game_shaders.items[draw->shader - 1].source;
    uint32_t uses = uses_of(draw), index = find_variant(programs, uses, has_shader ? draw->shader : 0);
    if (index == NO_INDEX && has_shader) {
        index = find_variant(programs, uses, 0);
    }
    if (index == NO_INDEX) {
        return NULL;
    }
    MaterialVariant *variant = &programs->variants.items[index];
    if (programs->variant != index) {
        use_variant(variant);
        programs->variant = index;
        programs->material = NULL;
    }
    const GpuMaterial *material = &draw->model->materials[draw->material];
    if (programs->material != material && variant->bound.factors >= 0) {
        programs->material = material;
        gfx_set_vectors(variant->bound.factors, (const float *)&material->factors,
                        sizeof material->factors / sizeof(vec4));
        for (int map = 0; map < MAP_COUNT; map++) {
            if (uses >> map & 1) {
                gfx_bind_texture(UNIT_FIRST_MAP + map, material->textures[map]);
            }
        }
    }
    if (programs->model != draw->model) {
        programs->model = draw->model;
        gfx_bind_mesh(draw->model->geometry);
    }
    if (draw->morph_count) {
        bind_morphs(programs, &variant->bound, draw);
    }
    return &variant->bound;
}

void material_draw(const MeshDraw *draw, GfxState state, uint32_t instance_count) {
    const GpuMesh *mesh = &draw->model->meshes[draw->mesh];
    bool has_two_sides = draw->model->materials[draw->material].uses & USES_TWO_SIDES;
    state.is_mirrored = draw->is_mirrored;
    state.cull = has_two_sides ? GFX_CULL_NONE : GFX_CULL_BACK;
    if (has_two_sides && state.blend == GFX_BLEND_ALPHA) {
        state.cull = GFX_CULL_FRONT;
        gfx_set_state(state);
        gfx_draw_mesh(mesh->first_index, mesh->index_count, mesh->first_vertex, instance_count);
        state.cull = GFX_CULL_BACK;
    }
    gfx_set_state(state);
    gfx_draw_mesh(mesh->first_index, mesh->index_count, mesh->first_vertex, instance_count);
}
