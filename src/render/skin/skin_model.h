// A model's meshes and images on the graphics device.
#pragma once

#include "asset/model/model.h"
#include "gfx/quality.h"

#include <glad/gl.h>

typedef struct SkinModel {
    const Model *model;
    GLuint array, vertices, indices; // all the meshes, end to end
    GLuint *images;                  // one for each of the model's, then a white one
    uint32_t image_count;
    uint32_t first_source; // of its bindings, among the shared skins'
} SkinModel;

bool skin_model_create(SkinModel *skin, const Model *model, const Quality *quality);
// The model may have been freed already.
void skin_model_destroy(SkinModel *skin);
// With the program in use. `hidden` may be NULL.
void skin_model_draw(const SkinModel *skin, const bool *hidden, GLint color_location);
