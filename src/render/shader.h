// Builds programs from the files of shaders/, which are embedded in the binary.
#pragma once

#include "gfx/gfx.h"
#include "render/quality.h"

// Where every program finds the Frame uniform block, and the samplers of these names.
enum { FRAME_BINDING = 0 };
enum { UNIT_IMAGE, UNIT_SHADOW_MAP, UNIT_BINDINGS, UNIT_NOISE };

// Both stages start with `defines`, which is GLSL, and frame.glsl; the fragment stage has lighting.glsl too.
// Destroy the program even if this fails.
bool shader_build(GfxProgram *program, const char *vertex, const char *fragment, const char *defines,
                  const Quality *quality);
