#include "cli/view/preview.h"

#include "animation/morphs.h"
#include "asset/import/file_kind.h"
#include "asset/import/load.h"
#include "asset/model/names.h"
#include "asset/model/pose.h"
#include "asset/rig/hero_clips.h"
#include "base/ascii.h"
#include "base/suggest.h"
#include "platform/platform.h"

#include <string.h>

// Radians: a three-quarter view for a camera that looks along +z, with the sun behind the camera.
static const float HEADING = -2.15F;

static keel_layer layer_of(RigRole role) {
    if (role == ROLE_IDLE || role == ROLE_FLOAT || role == ROLE_CROUCH) {
        return KEEL_LAYER_IDLE;
    }
    return role == ROLE_PUNCH || role == ROLE_INTERACT ? KEEL_LAYER_ACTION : KEEL_LAYER_LOCOMOTION;
}

static bool add_roles(Preview *preview, EntryKind kind) {
    bool ok = true;
    for (RigRole role = 0; ok && role < ROLE_COUNT; role++) {
        Entry entry = {rig_role_name(role), kind, layer_of(role), preview->character.rig.roles[role]};
        bool is_wanted =
            (entry.layer == KEEL_LAYER_ACTION) == (kind == ENTRY_ACTION) && (entry.clip.clip >= 0 || role == ROLE_IDLE);
        ok = !is_wanted || ARRAY_PUSH(preview->entries, entry);
    }
    return ok;
}

// A name such as "hero:slash" that the character has no use for is retargeted only when it is asked for.
static bool add_hero_clip(Preview *preview, const char *name) {
    CharacterFile *character = &preview->character;
    if (!name || !starts_with(name, HERO_PREFIX) || !character->rig.human.is_humanoid) {
        return true;
    }
    const char *own_name = name + strlen(HERO_PREFIX);
    int32_t clip = -1;
    return rig_borrow_clips(character->model, &character->rig, &own_name, 1, &clip) &&
           (clip < 0 ||
            ARRAY_PUSH(preview->entries, (Entry){character->model->clips[clip].name, ENTRY_ACTION,
                                                 KEEL_LAYER_LOCOMOTION, rig_whole_clip(character->model, clip)}));
}

static bool list_entries(Preview *preview, const char *clip_name, const char *action_name) {
    const Model *model = preview->character.model;
    const Rig *rig = &preview->character.rig;
    bool ok = preview->object
                  ? ARRAY_PUSH(preview->entries, (Entry){"rest", ENTRY_STATE, KEEL_LAYER_IDLE, {.clip = -1}})
                  : add_roles(preview, ENTRY_STATE) && add_roles(preview, ENTRY_ACTION);
    for (const RigAction *action = rig->actions; ok && action < rig->actions + rig->action_count; action++) {
        static const keel_layer layers[KIND_COUNT] = {KEEL_LAYER_ACTION, KEEL_LAYER_LOOK, KEEL_LAYER_IDLE,
                                                      KEEL_LAYER_LOCOMOTION};
        keel_layer layer = action->is_look ? KEEL_LAYER_LOOK : layers[action->kind];
        ok = ARRAY_PUSH(preview->entries, (Entry){action->name, layer < KEEL_LAYER_ACTION ? ENTRY_STATE : ENTRY_ACTION,
                                                  layer, action->clip});
    }
    ok = ok && add_hero_clip(preview, clip_name) && add_hero_clip(preview, action_name);
    for (int32_t clip = 0; ok && clip < (int32_t)preview->character.file_clip_count; clip++) {
        const char *name = model->clips[clip].name[0] ? name_without_prefix(model->clips[clip].name) : "(unnamed)";
        RigClip whole = {clip, .end = model->clips[clip].duration};
        ok = ARRAY_PUSH(preview->entries, (Entry){name, ENTRY_CLIP, KEEL_LAYER_LOCOMOTION, whole});
    }
    return ok;
}

static void find_bones(Preview *preview) {
    const Model *model = preview->character.model;
    for (uint32_t i = 0; i < model->binding_count; i++) {
        preview->is_bone[model->bindings[i].node] = true;
    }
    for (uint32_t i = model->node_count; i-- > 0;) {
        preview->is_bone[i] = preview->is_bone[i] || model->mesh_count == 0;
        if (preview->is_bone[i] && model->nodes[i].parent >= 0) {
            preview->is_bone[model->nodes[i].parent] = true;
        }
        preview->is_bone[i] = preview->is_bone[i] && model->nodes[i].is_bone;
    }
}

static bool is_model_file(const char *name) {
    FileKind kind = FILE_CHARACTER;
    log_set_muted(true); // loading it repeats any warning
    bool is_model = platform_is_file(name) && file_kind(name, &kind) && kind == FILE_MODEL;
    log_set_muted(false);
    return is_model;
}

static bool load_model(const char *path, Preview *preview, TextList *files) {
    Model *model = text_list_add(files, path) ? model_load_tracked(path, files) : NULL;
    if (!model || !model_is_object(model)) {
        return model && character_from_model(model, &preview->character);
    }
    preview->character = (CharacterFile){model, model->clip_count, .controller = KEEL_CONTROLLER_DEFAULTS};
    preview->object = object_view_create(model);
    return preview->object;
}

bool preview_load(const char *name, const char *clip, const char *action, Preview *preview, TextList *files) {
    *preview = (Preview){0};
    bool ok = (is_model_file(name) ? load_model(name, preview, files)
                                   : character_file_load_tracked(name, &preview->character, files)) &&
              outfit_load(name, &preview->character, &preview->outfit, files) && list_entries(preview, clip, action) &&
              (preview->world_matrices = NEW(Affine, preview->character.model->node_count)) &&
              (preview->morph_weights = NEW(float, preview->character.model->morph_count)) &&
              (preview->is_bone = NEW(bool, preview->character.model->node_count));
    if (ok) {
        find_bones(preview);
    } else {
        preview_free(preview);
    }
    return ok;
}

static bool add_skeleton(Preview *preview) {
    const Rig *rig = &preview->character.rig;
    bool grips = preview->outfit.gripper.count > 0;
    ClipDef *clips = NEW(ClipDef, preview->entries.count);
    for (uint32_t i = 0; clips && i < preview->entries.count; i++) {
        const RigClip *part = &preview->entries.items[i].clip;
        clips[i] = (ClipDef){
            .clip = part->clip, .start = part->start, .end = part->end, .in_place = true, .additive = part->additive};
    }
    SkeletonDef def = {.model = preview->character.model,
                       .affinity = rig->affinity,
                       .weight = rig->weight,
                       .clips = clips,
                       .clip_count = preview->entries.count,
                       .neck = -1,
                       .head = -1,
                       .arms = rig->arms,
                       .arm_count = grips ? rig->arm_count : 0};
    memcpy(def.rotation, rig->rotation, sizeof def.rotation);
    bool ok = clips && animator_add_skeleton(preview->animator, &def) != NO_INDEX &&
              animator_add_instance(preview->animator, 0) != NO_INDEX &&
              (!grips || animator_use_sockets(preview->animator));
    free(clips);
    return ok;
}

static void place(Preview *preview) {
    const Rig *rig = &preview->character.rig;
    Placement placement = {.scale = preview->character.controller.height / rig->height};
    placement.position[1] = -rig->floor * placement.scale;
    memcpy(placement.rotation, glms_quat_mul(glms_quat(HEADING, 0, 1, 0), quat_load(rig->rotation)).raw,
           sizeof placement.rotation);
    buffer_reserve(preview->device, &preview->halt, sizeof(uint32_t));
    buffer_upload(preview->device, &preview->placements, 0, &placement, sizeof placement);
}

bool preview_prepare(Preview *preview, Device *device) {
    if (preview->object) {
        return true;
    }
    preview->device = device;
    preview->animator = animator_create(device);
    if (!preview->animator || !add_skeleton(preview)) {
        return false;
    }
    place(preview);
    float low[3] = {0}, high[3] = {0};
    bool ok = preview_pose(preview, (Selection){.action = NO_INDEX});
    model_bounds(preview->character.model, preview->world_matrices, preview->character.rig.hidden, low, high);
    preview->reach = fmaxf(fmaxf(-low[0], high[0]), fmaxf(-low[2], high[2]));
    return ok;
}

void preview_free(Preview *preview) {
    animator_free(preview->animator);
    buffer_free(&preview->halt);
    buffer_free(&preview->placements);
    outfit_free(&preview->outfit);
    object_view_destroy(preview->object);
    character_file_free(&preview->character);
    free(preview->entries.items);
    free(preview->morph_weights);
    free(preview->world_matrices);
    free(preview->is_bone);
    *preview = (Preview){0};
}

bool preview_find(const Preview *preview, const char *name, uint32_t *entry) {
    Suggestion state = {.given = name};
    for (*entry = 0; *entry < preview->entries.count && preview->entries.items[*entry].kind != ENTRY_CLIP; ++*entry) {
        if (strcmp(preview->entries.items[*entry].name, name) == 0) {
            return true;
        }
        suggest_offer(&state, preview->entries.items[*entry].name);
    }
    Model written = *preview->character.model;
    written.clip_count = preview->character.file_clip_count;
    int32_t clip = -1;
    if (!model_find_clip_or_index(&written, name, &clip) || !(clip >= 0 || FAIL("clips are counted from 0"))) {
        return FAIL("%s. The nearest state or action is \"%s\"", keel_last_error(), state.nearest);
    }
    *entry += (uint32_t)clip;
    return true;
}

bool preview_is_still(const Preview *preview) {
    return preview->object && preview->entries.count == 1;
}

float entry_length(const Entry *entry) {
    return entry->clip.end - entry->clip.start;
}

const Entry *preview_timeline_entry(const Preview *preview, Selection selection) {
    return &preview->entries.items[selection.action == NO_INDEX ? selection.entry : selection.action];
}

float preview_length(const Preview *preview, Selection selection) {
    float loop = entry_length(&preview->entries.items[selection.entry]);
    float action = selection.action == NO_INDEX ? 0 : entry_length(&preview->entries.items[selection.action]);
    return loop > 0 ? loop * fmaxf(ceilf(action / loop), 1) : action;
}

const Entry *preview_layer(const Preview *preview, Selection selection, keel_layer layer) {
    const Entry *entries = preview->entries.items;
    if (selection.action != NO_INDEX && MAX(entries[selection.action].layer, KEEL_LAYER_ACTION) == layer) {
        return &entries[selection.action];
    }
    return entries[selection.entry].layer == layer ? &entries[selection.entry]
           : layer == KEEL_LAYER_IDLE              ? entries
                                                   : NULL;
}

// Cross-fades are off, so that the pose depends on the time alone.
bool preview_pose(Preview *preview, Selection selection) {
    if (preview->object) {
        object_view_pose(preview->object, preview_timeline_entry(preview, selection)->clip.clip, selection.time);
        return true;
    }
    preview->control = pose_control_unset();
    for (keel_layer layer = 0; layer < LAYER_COUNT; layer++) {
        const Entry *entry = preview_layer(preview, selection, layer);
        LayerSlot *slot = &preview->control.slots[layer];
        slot->blend_time = 0;
        if (entry) {
            float length = entry_length(entry);
            bool wraps = layer < KEEL_LAYER_ACTION && length > 0 && selection.time > length;
            slot->clips[0] = (SlotClip){.index = (uint32_t)(entry - preview->entries.items),
                                        .time = wraps ? fmodf(selection.time, length) : selection.time};
            slot->weight = 1;
            slot->flags =
                (entry->clip.whole_body ? SLOT_WHOLE_BODY : 0) | (entry->clip.model_space ? SLOT_MODEL_SPACE : 0);
        }
    }
    animator_write_controls(preview->animator, &preview->control);
    animator_write_grips(preview->animator, &preview->outfit.gripper, preview->outfit.gripper.count > 0);
    animator_enqueue(preview->animator, &preview->halt, &preview->placements, 0);
    return buffer_read(preview->device, animator_morph_weights(preview->animator), 0, preview->morph_weights,
                       preview->character.model->morph_count * sizeof(float)) &&
           buffer_read(preview->device, animator_bones(preview->animator), 0, preview->world_matrices,
                       preview->character.model->node_count * sizeof(Affine));
}
