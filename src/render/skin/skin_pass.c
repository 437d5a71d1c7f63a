#include "render/skin/skin_pass.h"

#include "asset/model/pose.h"
#include "base/hash.h"
#include "render/instance/batch.h"

// Interpolation keeps a bone's axes at full length, so a limb can bulge a little beyond where it is at either tick.
static const float BOUNDS_MARGIN = 0.05f; // of their size

typedef struct SkinDraw {
    uint32_t character, first_binding;
    GpuModel *model;
    ViewerMask viewers;
} SkinDraw;

void skin_pass_init(SkinPass *pass, ModelStore *models, MaterialPrograms *programs, Device *interop_device) {
    *pass = (SkinPass){.models = models, .programs = programs};
    skin_interop_init(&pass->interop, interop_device);
}

void skin_pass_free(SkinPass *pass) {
    skin_interop_free(&pass->interop);
    gfx_buffer_destroy(pass->buffer);
    gfx_texture_destroy(pass->texture);
    free(pass->draws.items);
    free(pass->blended.items);
    free(pass->matrices.items);
}

// How much of a morph's deltas to add to vertices that hold its default weight.
static float morph_change(const InterpolatedSnapshot *interpolated, uint32_t character, uint32_t morph) {
    const Model *model = interpolated->current->characters[character].model;
    float change = interpolated_morph_weight(interpolated, character, morph) - model->morphs[morph].default_weight;
    return isfinite(change) ? change : 0;
}

// A skinned vertex is a weighted mean of points that are each inside a binding's box.
static Bounds posed_bounds(const GpuModel *gpu, const Model *model, const Affine *bones, float morph_reach) {
    Bounds all = NO_BOUNDS;
    for (uint32_t i = 0; i < model->binding_count; i++) {
        Bounds box = gpu->binding_bounds[i];
        if (box.low.x <= box.high.x) {
            box = (Bounds){glms_vec3_subs(box.low, morph_reach), glms_vec3_adds(box.high, morph_reach)};
            all = bounds_join(all, bounds_transform(box, &bones[model->bindings[i].node]));
        }
    }
    return all;
}

// Also sets `key`, which changes whenever the character's shadow may.
static Bounds character_bounds(const InterpolatedSnapshot *interpolated, const SkinDraw *draw, uint64_t *key) {
    const SnapshotCharacter *character = &interpolated->current->characters[draw->character];
    const Model *model = character->model;
    const Affine *bones = &interpolated->current->bones[character->first_bone];
    size_t size = model->node_count * sizeof *bones;
    *key = draw->model->key + hash_checksum((const char *)bones, size);
    *key = character->hidden ? hash_bytes(*key, character->hidden, model->mesh_count) : *key;
    float reach = 0;
    for (uint32_t i = 0; i < model->morph_count; i++) {
        float change = morph_change(interpolated, draw->character, i);
        reach += fabsf(change) * draw->model->morph_reaches[i];
        *key = HASH_VALUE(*key, change);
    }
    Bounds box = posed_bounds(draw->model, model, bones, reach);
    uint32_t earlier = interpolated_previous_bones(interpolated, draw->character);
    const Affine *before = earlier == NO_INDEX ? bones : &interpolated->previous->bones[earlier];
    if (memcmp((const char *)before, (const char *)bones, size) != 0) {
        box = bounds_join(box, posed_bounds(draw->model, model, before, reach));
        *key = HASH_VALUE(*key, interpolated->blend);
    }
    float margin = BOUNDS_MARGIN * glms_vec3_max(glms_vec3_sub(box.high, box.low));
    return (Bounds){glms_vec3_subs(box.low, margin), glms_vec3_adds(box.high, margin)};
}

static bool is_shown(const InterpolatedSnapshot *interpolated, const SkinDraw *draw, uint32_t mesh) {
    const bool *hidden = interpolated->current->characters[draw->character].hidden;
    return draw->model->meshes[mesh].index_count && !(hidden && hidden[mesh]);
}

static uint32_t material_uses(const SkinDraw *draw, uint32_t mesh) {
    return draw->model->materials[draw->model->meshes[mesh].material].uses;
}

static Affine anchor_matrix(const InterpolatedSnapshot *interpolated, const SkinDraw *draw, uint32_t mesh) {
    const Snapshot *snapshot = interpolated->current;
    const ModelBinding *anchor = &draw->model->meshes[mesh].anchor;
    return affine_multiply(&snapshot->bones[snapshot->characters[draw->character].first_bone + anchor->node],
                           &anchor->offset);
}

static bool add_blended(SkinPass *pass, const SkinDraw *draw, const View *view) {
    for (uint32_t i = 0; draw->viewers >> VIEWER_CAMERA & 1 && i < draw->model->mesh_count; i++) {
        if (material_uses(draw, i) & USES_ALPHA && is_shown(pass->interpolated, draw, i)) {
            Affine placed = anchor_matrix(pass->interpolated, draw, i);
            float depth = depth_in_view(view, bounds_transform(draw->model->meshes[i].bounds, &placed));
            if (!ARRAY_PUSH(pass->blended, (BlendedMesh){pass->draws.count, i, fmaxf(depth, 0)})) {
                return false;
            }
        }
    }
    return true;
}

static bool add_character(SkinPass *pass, const InterpolatedSnapshot *interpolated, uint32_t index, const View *view) {
    const SnapshotCharacter *character = &interpolated->current->characters[index];
    const Model *model = character->model;
    if (!model || (uint64_t)character->first_bone + model->node_count > interpolated->current->bone_count) {
        return true;
    }
    SkinDraw draw = {index, pass->binding_count, model_store_find(pass->models, model, character->model_serial, true),
                     0};
    if (!draw.model) {
        return false;
    }
    uint64_t key = 0;
    draw.viewers = view_mask_box(view, ~(ViewerMask)0, character_bounds(interpolated, &draw, &key));
    if (!draw.viewers) {
        return true;
    }
    view_note_caster(view, draw.viewers, key);
    pass->binding_count += model->binding_count;
    if (draw.model->first_source == NO_INDEX) {
        draw.model->first_source = skin_interop_add_model(&pass->interop, model);
    }
    return add_blended(pass, &draw, view) && ARRAY_PUSH(pass->draws, draw);
}

// The interop's table of bindings has no holes, so it starts again when a model has been freed.
static void forget_sources(SkinPass *pass) {
    for (uint32_t i = 0; i < pass->models->models.count; i++) {
        pass->models->models.items[i]->first_source = NO_INDEX;
    }
    pass->interop.source_count = 0;
    pass->posed_removals = pass->models->posed_removals;
}

static int back_to_front(const void *first, const void *second) {
    const BlendedMesh *a = first, *b = second;
    return a->depth != b->depth ? COMPARE(b->depth, a->depth)
           : a->draw != b->draw ? COMPARE(a->draw, b->draw)
                                : COMPARE(a->mesh, b->mesh);
}

static bool pose_on_host(SkinPass *pass, const InterpolatedSnapshot *interpolated) {
    if (!ARRAY_RESERVE(pass->matrices, pass->binding_count)) {
        return false;
    }
    for (uint32_t i = 0; i < pass->draws.count; i++) {
        const SkinDraw *draw = &pass->draws.items[i];
        const Model *model = interpolated->current->characters[draw->character].model;
        for (uint32_t j = 0; j < model->binding_count; j++) {
            Affine bone = interpolated_bone(interpolated, draw->character, model->bindings[j].node);
            pass->matrices.items[draw->first_binding + j] = affine_multiply(&bone, &model->bindings[j].offset);
        }
    }
    return true;
}

// False if the host must compute the matrices instead. Each new interop buffer is verified against the host once.
static bool pose_on_device(SkinPass *pass, const InterpolatedSnapshot *interpolated) {
    SkinInterop *interop = &pass->interop;
    if (pass->binding_count == 0 || !interop->device || !interpolated->current->shared_bones ||
        !interpolated->previous->shared_bones) {
        return false;
    }
    bool ok = true, is_new = false;
    interop->host_jobs.count = 0;
    for (uint32_t i = 0; ok && i < pass->draws.count; i++) {
        const SkinDraw *draw = &pass->draws.items[i];
        const SnapshotCharacter *character = &interpolated->current->characters[draw->character];
        ok = ARRAY_PUSH(interop->host_jobs,
                        (SkinJob){draw->model->first_source, character->model->binding_count, draw->first_binding,
                                  character->first_bone, interpolated_previous_bones(interpolated, draw->character)});
    }
    ok = ok && skin_interop_run(interop, interpolated, pass->binding_count, &is_new) &&
         (!is_new || (pose_on_host(pass, interpolated) &&
                      skin_interop_verify(interop, pass->matrices.items, pass->binding_count)));
    if (!ok) {
        skin_interop_disable(interop);
    }
    return ok;
}

bool skin_pass_prepare(SkinPass *pass, const InterpolatedSnapshot *interpolated, const View *view) {
    pass->interpolated = interpolated;
    pass->first_light_viewer = view->first_light_viewer;
    pass->draws.count = pass->blended.count = pass->binding_count = 0;
    if (pass->posed_removals != pass->models->posed_removals) {
        forget_sources(pass);
    }
    for (uint32_t i = 0; i < interpolated->current->character_count; i++) {
        if (!add_character(pass, interpolated, i, view)) {
            return false;
        }
    }
    if (pass->blended.count) {
        qsort(pass->blended.items, pass->blended.count, sizeof(BlendedMesh), back_to_front);
    }
    int max_bindings = gfx_limits().buffer_texels / 3;
    if (pass->binding_count > (uint32_t)max_bindings) {
        return FAIL("the characters in sight have %u bones, and the graphics driver allows %d", pass->binding_count,
                    max_bindings);
    }
    bool is_shared = pose_on_device(pass, interpolated);
    if (!is_shared) {
        if (!pose_on_host(pass, interpolated)) {
            return false;
        }
        gfx_buffer_upload(&pass->buffer, GFX_STREAM, pass->matrices.items, pass->binding_count * sizeof(Affine));
    }
    gfx_bind_buffer_texture(UNIT_BINDINGS, &pass->texture, is_shared ? pass->interop.gfx_buffer : pass->buffer);
    return true;
}

static void list_morphs(const SkinPass *pass, const SkinDraw *draw, uint32_t index, MorphList *list) {
    const ModelMesh *mesh = &pass->interpolated->current->characters[draw->character].model->meshes[index];
    list->count = 0;
    for (uint32_t i = 0; draw->model->meshes[index].first_delta != NO_INDEX && i < mesh->morph_count; i++) {
        morph_list_add(list, morph_change(pass->interpolated, draw->character, mesh->first_morph + i), i,
                       mesh->vertex_count);
    }
}

static void draw_mesh(SkinPass *pass, const SkinDraw *draw, uint32_t index, Viewer viewer, GfxState state) {
    const GpuMesh *mesh = &draw->model->meshes[index];
    MorphList morphs;
    list_morphs(pass, draw, index, &morphs);
    Affine placed = anchor_matrix(pass->interpolated, draw, index);
    MeshDraw mesh_draw = {.model = draw->model,
                          .mesh = index,
                          .material = mesh->material,
                          .is_mirrored = affine_mirrors(&placed),
                          .morph_count = morphs.count,
                          .morphs = morphs.rows,
                          .purpose = purpose_of(viewer)};
    const BoundProgram *bound = material_bind(pass->programs, &mesh_draw);
    if (!bound) {
        return;
    }
    gfx_set_int(bound->first_binding, (int)draw->first_binding);
    material_draw(&mesh_draw, state, 1);
}

// As with props, an unlit surface may be the flame that a light is inside.
static uint32_t uses_left_out(const SkinPass *pass, Viewer viewer) {
    return viewer == VIEWER_CAMERA ? USES_ALPHA : viewer >= pass->first_light_viewer ? USES_NO_LIGHT : 0;
}

void skin_pass_draw(SkinPass *pass, Viewer viewer, GfxState state) {
    material_begin(pass->programs);
    for (uint32_t i = 0; i < pass->draws.count; i++) {
        const SkinDraw *draw = &pass->draws.items[i];
        for (uint32_t mesh = 0; draw->viewers >> viewer & 1 && mesh < draw->model->mesh_count; mesh++) {
            if (is_shown(pass->interpolated, draw, mesh) &&
                !(material_uses(draw, mesh) & uses_left_out(pass, viewer))) {
                draw_mesh(pass, draw, mesh, viewer, state);
            }
        }
    }
}

void skin_pass_draw_blended(SkinPass *pass, const BlendedMesh *blended, GfxState state) {
    draw_mesh(pass, &pass->draws.items[blended->draw], blended->mesh, VIEWER_CAMERA, state);
}
