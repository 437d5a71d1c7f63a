// Builds programs from the files of shaders/, which are embedded in the binary.
#pragma once

#include "gfx/gfx.h"
#include "render/quality.h"

// Where every program finds the uniform blocks of frame.glsl and lighting.glsl.
enum { FRAME_BINDING, SHADOW_VIEW_BINDING, LIGHTING_BINDING, FIRST_FREE_BINDING };

// Texture units, of which OpenGL 3.3 promises 16. The table in shader.c gives each sampler's name its unit.
enum {
    UNIT_IMAGE,
    UNIT_SHADOW_MAP,
    UNIT_BINDINGS,
    UNIT_NOISE,
    UNIT_LIGHTS,
    UNIT_CLUSTERS,
    UNIT_LIGHT_SHADOWS,
    UNIT_ENVIRONMENT,
    UNIT_AMBIENT_OCCLUSION,
    FIRST_FREE_UNIT, // a pass may use this and the rest as it likes, and UNIT_IMAGE too
};

// For a program that does not shade. Both stages start with `defines`, which is GLSL, and frame.glsl; the fragment
// stage has lighting.glsl too. Destroy the program even if this fails.
bool shader_build(GfxProgram *program, const char *vertex, const char *fragment, const char *defines,
                  const Quality *quality);

// A program that calls the shading functions of lighting.glsl. It has a variant for each set of features that a frame
// has used, since a software rasteriser pays for both sides of every branch.
typedef struct LitShader LitShader;

typedef struct LitShaderDef {
    const char *vertex, *fragment; // files of shaders/
    const char *defines;           // optional
    // With LIT_VERTICES among the defines, the vertex stage has lighting.glsl too.
    // Optional: a game's own GLSL, which goes between lighting.glsl and the fragment shader, and its name for errors.
    const char *custom_source, *custom_name;
} LitShaderDef;

// Copies the definition and compiles one variant, so that errors show here. The quality must outlive the shader.
LitShader *lit_shader_create(LitShaderDef def, const Quality *quality);
void lit_shader_destroy(LitShader *shader);
// Uses the variant for the quality's present features. Uniforms' locations and values belong to the program returned.
GfxProgram lit_shader_use(LitShader *shader);
