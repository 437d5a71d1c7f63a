// The variants of the model shaders, each compiled when it is first needed, and the games' own shaders among them.
#pragma once

#include "render/model/gpu_model.h"
#include "render/model/morph_list.h"
#include "render/shader.h"
#include "render/view.h"

enum {
    UNIT_FIRST_MAP = FIRST_FREE_UNIT, // then the others, by ModelMap
    UNIT_MORPHS = UNIT_FIRST_MAP + MAP_COUNT
};

// The program in use, and its uniforms.
typedef struct BoundProgram {
    GfxProgram program;
    int factors, first_binding, morph_count, morphs, morph_start;
} BoundProgram;

// Starts zeroed.
typedef struct MaterialPrograms {
    const Quality *quality;
    ARRAY(struct MaterialVariant) variants;
    ARRAY(struct GameShader) game_shaders;
    GfxTexture morph_texture; // a view of a model's deltas
    uint32_t frame;
    // What the last mesh left bound.
    uint32_t variant;
    const GpuModel *model;
    const GpuMaterial *material;
} MaterialPrograms;

// The quality must outlive them.
bool material_programs_init(MaterialPrograms *programs, const Quality *quality);
void material_programs_free(MaterialPrograms *programs);
// Reloads the games' shaders that have been edited, and frees those that have not been used for a while.
void material_programs_begin_frame(MaterialPrograms *programs);

// Reads a game's shader if it is new, and gives its number, which is never 0. False only if memory is short.
bool game_shader_find(MaterialPrograms *programs, const char *path, uint32_t *shader);
// Keeps it through the next frame.
void game_shader_hold(MaterialPrograms *programs, uint32_t shader);
// Why a shader that the last frame used is not the one in its file; or NULL.
const char *game_shader_problem(const MaterialPrograms *programs);

typedef enum DrawPurpose { FOR_COLOR, FOR_DEPTH_PREPASS, FOR_SHADOW } DrawPurpose;

static inline DrawPurpose purpose_of(Viewer viewer) {
    return viewer == VIEWER_CAMERA ? FOR_COLOR : FOR_SHADOW;
}

typedef struct MeshDraw {
    const GpuModel *model;
    uint32_t mesh, material;
    uint32_t shader; // a game's, or 0
    bool is_mirrored;
    uint32_t morph_count;
    const MorphRow *morphs;
    DrawPurpose purpose;
} MeshDraw;

// Call before a series of material_bind, whenever anything else may have been bound.
void material_begin(MaterialPrograms *programs);
// Binds the mesh's program, material, morphs and vertices. NULL if the program does not compile, which is logged once.
const BoundProgram *material_bind(MaterialPrograms *programs, const MeshDraw *draw);
// Draws what is bound. The material chooses the culling; a blended one with two sides is drawn back faces first.
void material_draw(const MeshDraw *draw, GfxState state, uint32_t instance_count);
