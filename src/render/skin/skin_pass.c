#include "render/skin/skin_pass.h"

#include "asset/model/pose.h"
#include "base/hash.h"

// A bounding sphere about the feet, in character heights. It is generous, since a model may be long or hold a spear.
static const float CULL_RADIUS = 3;

// Models that have left the world are freed after every so many uploads.
enum { UPLOADS_PER_SWEEP = 16 };

typedef struct SkinDraw {
    uint32_t character, model, first_binding;
    const bool *hidden;
    ViewerMask viewers;
} SkinDraw;

bool skin_pass_init(SkinPass *pass, const Quality *quality, Device *interop_device) {
    pass->filter = quality->is_trilinear ? GFX_TRILINEAR : GFX_LINEAR_NEAREST_MIPMAP;
    skin_interop_init(&pass->interop, interop_device);
    pass->program = lit_shader_create((LitShaderDef){.vertex = "skin.vert", .fragment = "skin.frag"}, quality);
    return pass->program && shader_build(&pass->shadow_program, "skin.vert", "skin.frag", "#define FROM_SUN", quality);
}

void skin_pass_forget_models(SkinPass *pass) {
    for (uint32_t i = 0; i < pass->models.count; i++) {
        skin_model_destroy(&pass->models.items[i]);
    }
    pass->models.count = pass->kept_count = pass->draws.count = pass->interop.source_count = 0;
}

void skin_pass_free(SkinPass *pass) {
    skin_pass_forget_models(pass);
    lit_shader_destroy(pass->program);
    gfx_program_destroy(pass->shadow_program);
    skin_interop_free(&pass->interop);
    gfx_buffer_destroy(pass->buffer);
    gfx_texture_destroy(pass->texture);
    free(pass->models.items);
    free(pass->draws.items);
    free(pass->matrices.items);
}

static bool is_model_of(const SkinModel *skin, const SnapshotCharacter *character) {
    return skin->model == character->model && skin->serial == character->model_serial;
}

static void sweep_models(SkinPass *pass, const Snapshot *snapshot) {
    pass->kept_count = pass->interop.source_count = 0;
    for (uint32_t i = 0; i < pass->models.count; i++) {
        SkinModel skin = pass->models.items[i];
        bool is_used = false;
        for (uint32_t j = 0; !is_used && j < snapshot->character_count; j++) {
            is_used = is_model_of(&skin, &snapshot->characters[j]);
        }
        if (is_used) {
            skin.first_source = skin_interop_add_model(&pass->interop, skin.model);
            pass->models.items[pass->kept_count++] = skin;
        } else {
            skin_model_destroy(&skin);
        }
    }
    pass->models.count = pass->kept_count;
}

static bool find_or_upload(SkinPass *pass, const SnapshotCharacter *character, uint32_t *index) {
    const Model *model = character->model;
    for (*index = 0; *index < pass->models.count; ++*index) {
        if (is_model_of(&pass->models.items[*index], character)) {
            return true;
        }
    }
    if (!ARRAY_RESERVE(pass->models, *index + 1) ||
        !skin_model_create(&pass->models.items[*index], model, pass->filter)) {
        return false;
    }
    pass->models.items[*index].serial = character->model_serial;
    pass->models.items[pass->models.count++].first_source = skin_interop_add_model(&pass->interop, model);
    return true;
}

static bool add_character(SkinPass *pass, const InterpolatedSnapshot *interpolated, uint32_t index, const View *view) {
    const SnapshotCharacter *character = &interpolated->current->characters[index];
    const Model *model = character->model;
    if (!model || (uint64_t)character->first_bone + model->node_count > interpolated->current->bone_count) {
        return true;
    }
    SkinDraw draw = {.character = index, .first_binding = pass->binding_count, .hidden = character->hidden};
    vec3s feet = vec3_from_keel(interpolated_character_position(interpolated, index));
    draw.viewers = view_mask(view, feet, CULL_RADIUS * character->height);
    if (!draw.viewers) {
        return true;
    }
    double time = interpolated_time(interpolated); // a character is never quite still
    view_note_caster(view, draw.viewers, HASH_VALUE(HASH_VALUE(character->model_serial, time), feet));
    pass->binding_count += model->binding_count;
    return find_or_upload(pass, character, &draw.model) && ARRAY_PUSH(pass->draws, draw);
}

static bool pose_on_host(SkinPass *pass, const InterpolatedSnapshot *interpolated) {
    if (!ARRAY_RESERVE(pass->matrices, pass->binding_count)) {
        return false;
    }
    for (uint32_t i = 0; i < pass->draws.count; i++) {
        const SkinDraw *draw = &pass->draws.items[i];
        const Model *model = pass->models.items[draw->model].model;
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
                        (SkinJob){pass->models.items[draw->model].first_source, character->model->binding_count,
                                  draw->first_binding, character->first_bone,
                                  interpolated_previous_bones(interpolated, draw->character)});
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
    pass->draws.count = pass->binding_count = 0;
    if (pass->models.count >= pass->kept_count + UPLOADS_PER_SWEEP) {
        sweep_models(pass, interpolated->current);
    }
    for (uint32_t i = 0; i < interpolated->current->character_count; i++) {
        if (!add_character(pass, interpolated, i, view)) {
            return false;
        }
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

void skin_pass_draw(const SkinPass *pass, Viewer viewer, GfxState state) {
    GfxProgram program = viewer == VIEWER_CAMERA ? lit_shader_use(pass->program) : pass->shadow_program;
    int first_binding = gfx_uniform(program, "first_binding"), color = gfx_uniform(program, "material");
    gfx_set_state(state);
    gfx_use_program(program);
    for (uint32_t i = 0; i < pass->draws.count; i++) {
        const SkinDraw *draw = &pass->draws.items[i];
        if (draw->viewers >> viewer & 1) {
            gfx_set_int(first_binding, (int)draw->first_binding);
            skin_model_draw(&pass->models.items[draw->model], draw->hidden, color);
        }
    }
}
