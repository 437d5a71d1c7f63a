#include "asset/import/material.h"

#include "asset/import/texture.h"

#include <math.h>
#include <string.h>

static double determinant(const ModelTexture *map) {
    return (double)map->transform[0][0] * map->transform[1][1] - (double)map->transform[0][1] * map->transform[1][0];
}

// map = map * inverse(baked). Products of floats are exact in doubles, so equal transforms give exactly the identity.
static void undo_transform(ModelTexture *map, const ModelTexture *baked) {
    const float *u = baked->transform[0], *v = baked->transform[1];
    for (int i = 0; i < 2; i++) {
        float *row = map->transform[i];
        double by_u = ((double)row[0] * v[1] - (double)row[1] * v[0]) / determinant(baked);
        double by_v = ((double)row[1] * u[0] - (double)row[0] * u[1]) / determinant(baked);
        row[0] = (float)by_u;
        row[1] = (float)by_v;
        row[2] = (float)(row[2] - by_u * u[2] - by_v * v[2]);
    }
}

bool material_plan_uvs(Import *import, ModelMaterial *material, UvPlan *plan) {
    const ModelTexture none = model_plain_material().maps[0];
    ModelTexture first = none;
    for (int i = MAP_COUNT; i-- > 0;) {
        first = material->maps[i].image >= 0 ? material->maps[i] : first;
    }
    *plan = (UvPlan){.sets = {first.uv_set}};
    first = fabs(determinant(&first)) > 1e-12 ? first : none;
    memcpy(plan->transform, first.transform, sizeof plan->transform);
    bool has_third = false;
    for (ModelTexture *map = material->maps; map < material->maps + MAP_COUNT; map++) {
        if (map->image >= 0 && map->uv_set == plan->sets[0]) {
            undo_transform(map, &first);
            map->uv_set = 0;
        } else if (map->image >= 0 && (!plan->has_second || map->uv_set == plan->sets[1])) {
            plan->has_second = true;
            plan->sets[1] = map->uv_set;
            map->uv_set = 1;
        } else {
            has_third |= map->image >= 0;
            *map = none;
        }
    }
    return !has_third ||
           IMPORT_WARN(import, "material \"%s\" uses over two UV sets, so a map is left out", material->name);
}

void uv_plan_apply(const UvPlan *plan, double u, double v, float uv[2]) {
    for (int i = 0; i < 2; i++) {
        uv[i] = (float)(plan->transform[i][0] * u + plan->transform[i][1] * v + plan->transform[i][2]);
    }
}

static bool drop_unused_materials(Model *model) {
    uint32_t *places = NEW(uint32_t, model->material_count), kept = 0;
    if (!places) {
        return false;
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        places[model->meshes[i].material] = 1;
    }
    for (uint32_t i = 0; i < model->material_count; i++) {
        if (places[i]) {
            model->materials[kept] = model->materials[i];
            places[i] = kept++;
        } else {
            free(model->materials[i].name);
        }
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        model->meshes[i].material = places[model->meshes[i].material];
    }
    model->material_count = kept;
    free(places);
    return true;
}

static ModelTexture *map_at(const Model *model, size_t index) {
    return &model->materials[index / MAP_COUNT].maps[index % MAP_COUNT];
}

static bool holds_colors(size_t index) {
    return index % MAP_COUNT == MAP_COLOR || index % MAP_COUNT == MAP_EMISSIVE;
}

// A texture is sRGB or linear as a whole, so an image that serves as both is copied.
static bool mark_linear_images(Import *import) {
    Model *model = import->model;
    size_t count = (size_t)model->material_count * MAP_COUNT;
    bool *is_color = NEW(bool, model->image_count), ok = is_color != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        if (holds_colors(i) && map_at(model, i)->image >= 0) {
            is_color[map_at(model, i)->image] = true;
        }
    }
    for (size_t i = 0; ok && i < count; i++) {
        int32_t *image = &map_at(model, i)->image;
        if (!holds_colors(i) && *image >= 0 && (ok = !is_color[*image] || import_copy_image(import, *image, image))) {
            model->images[*image].is_linear = true;
        }
    }
    free(is_color);
    return ok;
}

static bool drop_unused_images(Model *model) {
    size_t count = (size_t)model->material_count * MAP_COUNT;
    int32_t *places = NEW(int32_t, model->image_count), kept = 0;
    if (!places) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (map_at(model, i)->image >= 0) {
            places[map_at(model, i)->image] = 1;
        }
    }
    for (uint32_t i = 0; i < model->image_count; i++) {
        if (places[i]) {
            model->images[kept] = model->images[i];
            places[i] = kept++;
        } else {
            free(model->images[i].pixels);
        }
    }
    for (size_t i = 0; i < count; i++) {
        map_at(model, i)->image = map_at(model, i)->image < 0 ? -1 : places[map_at(model, i)->image];
    }
    model->image_count = (uint32_t)kept;
    free(places);
    return true;
}

bool import_finish_materials(Import *import) {
    return drop_unused_materials(import->model) && mark_linear_images(import) && drop_unused_images(import->model);
}
