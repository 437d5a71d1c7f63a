// The models that a world's props show, and the variants of them that snapshots draw. Each is loaded once, and freed
// when nothing uses it. The library outlives a restore, so that a rewind reads no file.
#pragma once

#include "asset/action/strike_shape.h"
#include "base/hash_index.h"
#include "def/scenery_def.h"
#include "world/snapshot_scenery.h"

typedef struct LoadedModel {
    _Atomic uint32_t users; // the library, and each variant
    uint64_t serial;
    char *path;
    uint64_t file_stamp;
    bool is_outdated;     // its file has changed, so it gets no new users
    uint32_t idle_sweeps; // since it last had a variant
    Model *model;
    Affine *worlds;        // for each node, upright and in the rest pose
    float (*bounds)[2][3]; // for each mesh, in that frame
    float *morph_reaches;  // for each morph: how far it moves a vertex there, at a weight of 1
} LoadedModel;

// What tells one variant from another.
typedef struct VariantKey {
    const char *model, *part, *shader, *shader_material;
    uint32_t part_count;
    const PartSetting *parts;
    uint32_t morph_count;
    const MorphSetting *morphs;
} VariantKey;

typedef struct SharedVariant {
    ModelVariant shown;
    _Atomic uint32_t users; // the library, props and snapshots
    LoadedModel *source;
    VariantKey key; // it owns all of this
    uint64_t hash;
    PartSetting *nodes;  // what each node has in the end, with no name
    uint32_t save_index; // while a save is written: its place in that plus 1, or 0
    bool has_strike_shape;
    StrikeShape strike_shape;
} SharedVariant;

// One of the models that a shape was made from, in the shape's frame.
typedef struct ShapeModel {
    VariantKey key;
    keel_vec3 position, scale;
    keel_quat rotation;
} ShapeModel;

// How to draw a shape that was made from models. A keel_shape holds the key, in its `reserved` field.
typedef struct ShapeLook {
    uint64_t key;
    uint32_t count;
    ShapeModel *models;
    uint64_t last_use; // the table's `use_count` then
} ShapeLook;

// Starts zeroed.
typedef struct ShapeLooks {
    ARRAY(ShapeLook) list;
    HashIndex by_key;
    uint64_t use_count;
    uint32_t kept_count; // by the last trimming
} ShapeLooks;

// A shape is never released, so a look that no body wears is forgotten once there have been this many later uses.
enum { LOOK_LIFETIME = 1 << 14 };

// Starts zeroed.
typedef struct ModelLibrary {
    ARRAY(LoadedModel *) models;
    ARRAY(SharedVariant *) variants;
    ARRAY(SharedVariant *) pinned; // references for a scene's script, which may add their props at any tick
    ShapeLooks looks;
} ModelLibrary;

// Never 0, and never the same twice in a process.
uint64_t serial_next(void);

// ---- library.c ----
// It frees the library too, which may be NULL.
void model_library_destroy(ModelLibrary *library);
// The result lasts until the next call or sweep. Errors name the file.
LoadedModel *model_library_load(ModelLibrary *library, const char *path);
// Returns a reference, for variant_release.
SharedVariant *model_library_variant(ModelLibrary *library, const VariantKey *key);
// Call it once a tick. It frees what is unused; a few models are kept a moment longer, as they may be needed again.
void model_library_sweep(ModelLibrary *library);
void loaded_model_release(LoadedModel *loaded);

// ---- looks.c. Adding or finding a look counts as a use of it. ----
// The key for a keel_shape, which is never 0.
uint64_t shape_look_key(const ShapeModel *models, uint32_t count);
// Returns the key, or 0 on failure. The models are copied, unless the key is known already.
uint64_t shape_looks_add(ShapeLooks *looks, uint64_t key, const ShapeModel *models, uint32_t count);
// NULL for a key that it does not know. The result lasts until a look is added or trimmed.
const ShapeLook *shape_looks_find(ShapeLooks *looks, uint64_t key);
bool shape_looks_need_trimming(const ShapeLooks *looks);
// Keeps those that were used since the table's `use_count` was `since`, or shortly before.
void shape_looks_trim(ShapeLooks *looks, uint64_t since);
void shape_looks_free(ShapeLooks *looks);

// ---- variant.c ----
uint64_t variant_key_hash(const VariantKey *key);
// On failure the copy must still be freed.
bool variant_key_copy(VariantKey *copy, const VariantKey *key);
void variant_key_free(VariantKey *key);
// Gives each node its visibility and tint, for the caller to free, and the origin of the key's part. A node whose name
// has `hiding_tag` starts hidden.
PartSetting *variant_resolve_nodes(const LoadedModel *source, const VariantKey *key, const char *hiding_tag,
                                   float origin[3]);
// It has one user.
SharedVariant *variant_create(LoadedModel *source, const VariantKey *key);
// Of the meshes that it shows, in the prop's frame. It is fitted at its first use.
const StrikeShape *variant_strike_shape(SharedVariant *variant);
// It may be NULL. Any thread may release one.
void variant_release(const ModelVariant *shown);

static inline const ModelVariant *variant_retain(SharedVariant *variant) {
    variant->users++;
    return &variant->shown;
}
