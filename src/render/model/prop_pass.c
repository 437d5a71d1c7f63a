#include "render/model/prop_pass.h"

#include "asset/image/picture.h"
#include "asset/model/pose.h"
#include "base/hash.h"
#include "render/fade.h"

// A batch's source is a model's key in the store.
enum { MIRRORED = 1 };
// A surface that may discard pixels cannot write its depth early, so it goes after those that hide it.
enum { ORDER_OPAQUE, ORDER_CUT_OUT };
enum { PREPASS_PIXELS_PER_TRIANGLE = 4 };

// The per-instance attributes of shaders/model.vert.
typedef struct PropInstance {
    Affine placed;
    float tint[4]; // linear, and the opacity
    float parameters[KEEL_SHADER_PARAMETERS];
} PropInstance;

static const GfxLayout INSTANCE_LAYOUT = {.stride = sizeof(PropInstance),
                                          .attributes = {{4, GFX_FLOAT, offsetof(PropInstance, placed.rows[0])},
                                                         {4, GFX_FLOAT, offsetof(PropInstance, placed.rows[1])},
                                                         {4, GFX_FLOAT, offsetof(PropInstance, placed.rows[2])},
                                                         {4, GFX_FLOAT, offsetof(PropInstance, tint)},
                                                         {4, GFX_FLOAT, offsetof(PropInstance, parameters[0])},
                                                         {4, GFX_FLOAT, offsetof(PropInstance, parameters[4])}},
                                          .first_location = 8};

typedef struct FadedBody {
    uint32_t body;
    float opacity;
} FadedBody;

// A prop in this frame.
typedef struct PlacedProp {
    const SnapshotProp *prop;
    const GpuModel *model;
    Affine placed;
    uint32_t shader;
    float opacity;
    const InterpolatedSnapshot *section;
    uint32_t index; // among the section's props
} PlacedProp;

void prop_pass_init(PropPass *pass, ModelStore *models, MaterialPrograms *programs) {
    *pass = (PropPass){.models = models, .programs = programs, .instances.table.stride = sizeof(PropInstance)};
    for (int level = 0; level <= UINT8_MAX; level++) {
        pass->linear_from_srgb[level] = linear_from_srgb_byte((uint8_t)level);
    }
}

void prop_pass_free(PropPass *pass) {
    instance_set_free(&pass->instances);
    free(pass->faded.items);
}

static void apply_tint(const PropPass *pass, uint32_t rgba, float tint[4]) {
    for (int i = 0; i < 3; i++) {
        tint[i] *= pass->linear_from_srgb[rgba >> (24 - 8 * i) & UINT8_MAX];
    }
    tint[3] *= (float)(rgba & UINT8_MAX) / UINT8_MAX;
}

// Returns the mesh's bounds with those morphs.
static Bounds list_morphs(const PlacedProp *at, uint32_t index, MorphList *list) {
    const Model *model = at->prop->variant->model;
    const ModelMesh *source = &model->meshes[index];
    const GpuMesh *mesh = &at->model->meshes[index];
    float reach = 0;
    list->count = 0;
    for (uint32_t i = 0; mesh->first_delta != NO_INDEX && i < source->morph_count; i++) {
        uint32_t morph = source->first_morph + i;
        float change = interpolated_prop_morph(at->section, at->index, morph) - model->morphs[morph].default_weight;
        morph_list_add(list, change, i, source->vertex_count);
        reach += fabsf(change) * at->model->morph_reaches[morph];
    }
    return (Bounds){glms_vec3_subs(mesh->bounds.low, reach), glms_vec3_adds(mesh->bounds.high, reach)};
}

static bool add_mesh(PropPass *pass, const PlacedProp *at, uint32_t index) {
    const ModelVariant *variant = at->prop->variant;
    const GpuMesh *mesh = &at->model->meshes[index];
    Affine in_prop = affine_multiply(&variant->worlds[mesh->anchor.node], &mesh->anchor.offset);
    PropInstance data = {affine_multiply(&at->placed, &in_prop), .tint = {1, 1, 1, at->opacity}};
    memcpy(data.parameters, at->prop->parameters, sizeof data.parameters);
    apply_tint(pass, at->prop->tint, data.tint);
    apply_tint(pass, variant->tints[index], data.tint);

    uint32_t uses = at->model->materials[mesh->material].uses;
    bool has_shader = variant->shader_material < 0 || (uint32_t)variant->shader_material == mesh->material;
    uint32_t shader = has_shader ? at->shader : 0;
    const ModelMesh *source = &variant->model->meshes[index];
    // An unlit surface is often the flame or the bulb that a light is inside.
    Casting casting = !at->prop->casts_shadows ? CASTS_NEVER : uses & USES_NO_LIGHT ? CASTS_IN_SUN : CASTS_ALWAYS;
    MorphList morphs;
    Bounds bounds = list_morphs(at, index, &morphs);
    size_t morphs_size = morphs.count * sizeof(MorphRow);
    Instance instance = {
        .key = {.source = at->model->key,
                .mesh = source->is_copy ? source->original : index,
                .material = mesh->material,
                .shader = shader,
                .flags = affine_mirrors(&data.placed) ? MIRRORED : 0,
                .uniforms_hash = morphs_size ? hash_checksum((const char *)morphs.rows, morphs_size) : 0,
                .triangle_count = mesh->index_count / 3,
                .order = uses & USES_CUTOFF || shader ? ORDER_CUT_OUT : ORDER_OPAQUE,
                .casting = (uint8_t)casting,
                .is_blended = uses & USES_ALPHA || data.tint[3] < 1},
        .bounds = bounds_transform(bounds, &data.placed),
        .opacity = data.tint[3],
        .data = &data,
        .uniforms = morphs.rows,
        .uniforms_size = morphs_size};
    return instance_set_add(&pass->instances, &instance);
}

static float opacity_of(const PropPass *pass, uint32_t body) {
    float opacity = 1;
    for (uint32_t i = 0; body && i < pass->faded.count; i++) {
        opacity = pass->faded.items[i].body == body ? fminf(opacity, pass->faded.items[i].opacity) : opacity;
    }
    return opacity;
}

static bool add_prop(PropPass *pass, const InterpolatedSnapshot *section, uint32_t index, bool is_still) {
    const SnapshotProp *prop = &section->current->props[index];
    const ModelVariant *variant = prop->variant;
    PlacedProp at = {prop, model_store_find(pass->models, variant->model, variant->model_serial, false),
                     .opacity = opacity_of(pass, prop->parent.body), .section = section, .index = index};
    if (!at.model || (variant->shader && !game_shader_find(pass->programs, variant->shader, &at.shader))) {
        return false;
    }
    if (!interpolated_prop(section, index, &at.placed) ||
        (!is_still && !view_mask_box(pass->instances.view, ~(ViewerMask)0, prop_bounds(prop, &at.placed)))) {
        return true;
    }
    for (uint32_t i = 0; i < at.model->mesh_count; i++) {
        if (!variant->hidden[i] && at.model->meshes[i].index_count && !add_mesh(pass, &at, i)) {
            return false;
        }
    }
    return true;
}

// What a body wears fades as its shape would have.
static bool find_faded(PropPass *pass, const InterpolatedSnapshot *interpolated) {
    const Snapshot *snapshot = interpolated->current;
    SightLines sight = sight_lines_make(interpolated, pass->instances.view);
    pass->faded.count = 0;
    for (uint32_t i = 0; snapshot->prop_count && i < snapshot->shape_count; i++) {
        const SnapshotShape *shape = &snapshot->shapes[i];
        if (shape->is_covered && shape->role == ROLE_SOLID && snapshot_shape_exists(snapshot, i)) {
            FadedBody faded = {shape->body, fade_opacity(&sight, interpolated, i)};
            if (faded.opacity < 1 && !ARRAY_PUSH(pass->faded, faded)) {
                return false;
            }
        }
    }
    return true;
}

static bool add_section(void *user, const InterpolatedSnapshot *section, bool is_still) {
    bool ok = is_still || find_faded(user, section);
    for (uint32_t i = 0; ok && i < section->current->prop_count; i++) {
        ok = add_prop(user, section, i, is_still);
    }
    return ok;
}

bool prop_pass_prepare(PropPass *pass, const InterpolatedSnapshot *interpolated, const View *view) {
    bool ok = instance_set_prepare(&pass->instances, interpolated, view, add_section, pass);
    const BatchTable *table = &pass->instances.table;
    for (uint32_t i = 0; i < table->batches.count; i++) {
        const Batch *batch = &table->batches.items[i];
        if (batch->still_count) {
            model_store_at(pass->models, batch->key.source);
        }
        if (batch->still_count && batch->key.shader) {
            game_shader_hold(pass->programs, batch->key.shader);
        }
    }
    return ok;
}

void prop_pass_draw_run(const PropPass *pass, const Run *run, DrawPurpose purpose, GfxState state) {
    const Batch *batch = &pass->instances.table.batches.items[run->batch];
    const BatchKey *key = &batch->key;
    MeshDraw draw = {.model = model_store_at(pass->models, key->source),
                     .mesh = key->mesh,
                     .material = key->material,
                     .shader = key->shader,
                     .is_mirrored = key->flags & MIRRORED,
                     .morph_count = (uint32_t)(batch->uniforms_size / sizeof(MorphRow)),
                     .morphs = batch->uniforms,
                     .purpose = purpose};
    if (draw.model && material_bind(pass->programs, &draw)) {
        gfx_bind_instances(&INSTANCE_LAYOUT, run->buffer, run->first);
        material_draw(&draw, state, run->count);
    }
}

// Lights make a pixel so costly that it pays to find the nearest surfaces first, unless triangles cost more.
static bool wants_prepass(const PropPass *pass, const RunList *runs) {
    if (!(pass->programs->quality->features & (FEATURE_LIGHTS | FEATURE_SHADOWED_LIGHTS))) {
        return false;
    }
    double triangles = 0;
    for (uint32_t i = 0; i < runs->count; i++) {
        triangles += (double)runs->items[i].count * run_key(&pass->instances, &runs->items[i])->triangle_count;
    }
    vec2s size = pass->instances.view->uniforms.resolution;
    return triangles * PREPASS_PIXELS_PER_TRIANGLE < size.x * size.y;
}

void prop_pass_draw(PropPass *pass, Viewer viewer, GfxState state) {
    const RunList *runs = instance_set_cull(&pass->instances, viewer);
    material_begin(pass->programs);
    // The colours that the prepass leaves are undefined, but the same triangles then cover them all.
    bool has_prepass = viewer == VIEWER_CAMERA && wants_prepass(pass, runs);
    for (uint32_t i = 0; has_prepass && i < runs->count; i++) {
        if (run_key(&pass->instances, &runs->items[i])->order == ORDER_OPAQUE) {
            prop_pass_draw_run(pass, &runs->items[i], FOR_DEPTH_PREPASS, state);
        }
    }
    for (uint32_t i = 0; i < runs->count; i++) {
        prop_pass_draw_run(pass, &runs->items[i], purpose_of(viewer), state);
    }
}
