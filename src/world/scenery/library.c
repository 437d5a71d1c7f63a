// Loads, shares and frees models and their variants.
#include "world/scenery/library.h"

#include "animation/affine.h"
#include "asset/import/load.h"
#include "asset/model/pose.h"
#include "base/vector.h"
#include "platform/platform.h"

#include <math.h>
#include <string.h>

enum { MAX_IDLE_MODELS = 4, MAX_IDLE_SWEEPS = 120 };

uint64_t serial_next(void) {
    static _Atomic uint64_t last;
    return ++last;
}

void loaded_model_release(LoadedModel *loaded) {
    if (loaded && --loaded->users == 0) {
        model_free(loaded->model);
        free(loaded->path);
        free(loaded->worlds);
        free(loaded->bounds);
        free(loaded->morph_reaches);
        free(loaded);
    }
}

void model_library_destroy(ModelLibrary *library) {
    if (!library) {
        return;
    }
    for (uint32_t i = 0; i < library->variants.count; i++) {
        variant_release(&library->variants.items[i]->shown);
    }
    for (uint32_t i = 0; i < library->models.count; i++) {
        loaded_model_release(library->models.items[i]);
    }
    for (uint32_t i = 0; i < library->pinned.count; i++) {
        variant_release(&library->pinned.items[i]->shown);
    }
    shape_looks_free(&library->looks);
    free(library->variants.items);
    free(library->models.items);
    free(library->pinned.items);
    free(library);
}

static void clear_box(float box[2][3]) {
    for (int axis = 0; axis < 3; axis++) {
        box[0][axis] = INFINITY;
        box[1][axis] = -INFINITY;
    }
}

static void grow_box(float box[2][3], const float point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        box[0][axis] = MIN(box[0][axis], point[axis]);
        box[1][axis] = MAX(box[1][axis], point[axis]);
    }
}

// A level may have thousands of copies of a mesh, so a copy is measured by the corners of its original's box.
static bool measure_meshes(LoadedModel *loaded) {
    const Model *model = loaded->model;
    float(*local)[2][3] = allocate(model->mesh_count, sizeof *local);
    loaded->bounds = allocate(model->mesh_count, sizeof *loaded->bounds);
    bool ok = local && loaded->bounds;
    for (uint32_t i = 0; ok && i < model->mesh_count; i++) {
        const ModelMesh *mesh = &model->meshes[i];
        float point[3];
        clear_box(local[i]);
        clear_box(loaded->bounds[i]);
        for (uint32_t vertex = 0; !mesh->is_copy && vertex < mesh->vertex_count; vertex++) {
            model_place_vertex(model, loaded->worlds, NULL, mesh, vertex, point);
            grow_box(loaded->bounds[i], point);
            grow_box(local[i], mesh->vertices[vertex].position);
        }
        for (int corner = 0; mesh->is_copy && mesh->vertex_count && corner < 8; corner++) {
            for (int axis = 0; axis < 3; axis++) {
                point[axis] = local[mesh->original][corner >> axis & 1][axis];
            }
            affine_apply(&mesh->offset, point, point);
            affine_apply(&loaded->worlds[mesh->node], point, point);
            grow_box(loaded->bounds[i], point);
        }
    }
    free(local);
    return ok;
}

static bool measure_morphs(LoadedModel *loaded) {
    const Model *model = loaded->model;
    float *reaches = loaded->morph_reaches = NEW(float, model->morph_count);
    for (uint32_t i = 0; reaches && i < model->mesh_count; i++) {
        const ModelMesh *mesh = &model->meshes[i];
        for (uint32_t vertex = 0; mesh->morph_count && vertex < mesh->vertex_count; vertex++) {
            Affine matrix = model_skin_matrix(model, loaded->worlds, &mesh->vertices[vertex]);
            for (size_t morph = 0; morph < mesh->morph_count; morph++) {
                vec3s delta = vec3_load(mesh->deltas[morph * mesh->vertex_count + vertex].position);
                float *reach = &reaches[mesh->first_morph + morph];
                *reach = fmaxf(*reach, glms_vec3_norm(glms_mat3_mulv(affine_linear(&matrix), delta)));
            }
        }
    }
    return reaches != NULL;
}

static bool pose_upright(LoadedModel *loaded) {
    Transform turn = TRANSFORM_IDENTITY;
    memcpy(turn.rotation, loaded->model->upright, sizeof turn.rotation);
    const Affine upright = affine_from_transform(&turn);
    loaded->worlds = model_rest_worlds(loaded->model);
    for (uint32_t i = 0; loaded->worlds && i < loaded->model->node_count; i++) {
        loaded->worlds[i] = affine_multiply(&upright, &loaded->worlds[i]);
    }
    return loaded->worlds != NULL;
}

// The list is in the order of last use, so the longest idle go first.
static void free_unused(ModelLibrary *library, uint32_t sweeps) {
    for (uint32_t i = library->variants.count; i-- > 0;) {
        if (library->variants.items[i]->users == 1) {
            variant_release(&library->variants.items[i]->shown);
            library->variants.items[i] = library->variants.items[--library->variants.count];
        }
    }
    uint32_t idle_count = 0, kept = 0;
    for (uint32_t i = 0; i < library->models.count; i++) {
        idle_count += library->models.items[i]->users == 1;
    }
    for (uint32_t i = 0; i < library->models.count; i++) {
        LoadedModel *loaded = library->models.items[i];
        bool is_idle = loaded->users == 1;
        loaded->idle_sweeps = is_idle ? loaded->idle_sweeps + sweeps : 0;
        // Without a tick, a scene may be loading: it makes all its shapes before the bodies that will wear their
        // models.
        bool is_crowded = idle_count > (sweeps ? MAX_IDLE_MODELS : 16 * MAX_IDLE_MODELS);
        if (is_idle && (is_crowded || loaded->is_outdated || loaded->idle_sweeps > MAX_IDLE_SWEEPS)) {
            loaded_model_release(loaded);
            idle_count--;
        } else {
            library->models.items[kept++] = loaded;
        }
    }
    library->models.count = kept;
}

void model_library_sweep(ModelLibrary *library) {
    free_unused(library, 1);
}

static LoadedModel *find_loaded(ModelLibrary *library, const char *path, uint64_t stamp) {
    LoadedModel **models = library->models.items;
    for (uint32_t i = 0; i < library->models.count; i++) {
        LoadedModel *loaded = models[i];
        if (loaded->is_outdated || strcmp(loaded->path, path) != 0) {
            continue;
        }
        loaded->is_outdated = stamp != loaded->file_stamp;
        if (!loaded->is_outdated) {
            memmove(models + i, models + i + 1, (library->models.count - i - 1) * sizeof(LoadedModel *));
            models[library->models.count - 1] = loaded;
            loaded->idle_sweeps = 0;
            return loaded;
        }
    }
    return NULL;
}

LoadedModel *model_library_load(ModelLibrary *library, const char *path) {
    uint64_t stamp = platform_file_stamp(path);
    LoadedModel *loaded = find_loaded(library, path, stamp);
    if (loaded || !(loaded = NEW(LoadedModel, 1))) {
        return loaded;
    }
    free_unused(library, 0);
    *loaded = (LoadedModel){1, serial_next(), text_copy(path), stamp, .model = model_load(path)};
    if (!loaded->path || !loaded->model || !pose_upright(loaded) || !measure_meshes(loaded) ||
        !measure_morphs(loaded) || !ARRAY_PUSH(library->models, loaded)) {
        loaded_model_release(loaded);
        return NULL;
    }
    return loaded;
}

SharedVariant *model_library_variant(ModelLibrary *library, const VariantKey *key) {
    uint64_t hash = variant_key_hash(key);
    SharedVariant *variant = NULL;
    for (uint32_t i = library->variants.count; !variant && i-- > 0;) {
        SharedVariant *each = library->variants.items[i];
        variant = each->hash == hash && !each->source->is_outdated ? each : NULL;
    }
    if (!variant) {
        LoadedModel *source = model_library_load(library, key->model);
        if (!source || !ARRAY_RESERVE(library->variants, library->variants.count + 1) ||
            !(variant = variant_create(source, key))) {
            return NULL;
        }
        library->variants.items[library->variants.count++] = variant;
    }
    variant->users++;
    return variant;
}
