// The steps of building materials that every importer shares.
#pragma once

#include "asset/import/import.h"

// Which of the file's UV sets a material's vertices take.
typedef struct UvPlan {
    uint8_t sets[2]; // for `uv` and `uv2`
    bool has_second;
    float transform[2][3]; // applied to `uv`
} UvPlan;

// The maps' `uv_set` and `transform` must be the file's, and become the model's. The first map's transform moves into
// the vertices, so that most materials need none when they are drawn.
bool material_plan_uvs(Import *import, ModelMaterial *material, UvPlan *plan);
void uv_plan_apply(const UvPlan *plan, double u, double v, float uv[2]);
// Drops the materials and images that no mesh uses, and marks the images that hold data.
bool import_finish_materials(Import *import);
