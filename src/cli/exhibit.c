#include "cli/exhibit.h"

#include "asset/model/names.h"
#include "asset/model/pose.h"
#include "base/suggest.h"

#include <string.h>

// Radians: three quarters on to a camera that looks along +z, which has the sun behind it.
static const float HEADING = -2.15F;

static keel_layer layer_of(RigRole role) {
    if (role == ROLE_IDLE || role == ROLE_FLOAT || role == ROLE_CROUCH) {
        return KEEL_LAYER_IDLE;
    }
    return role == ROLE_PUNCH || role == ROLE_INTERACT ? KEEL_LAYER_ACTION : KEEL_LAYER_LOCOMOTION;
}

static bool add_roles(Exhibit *exhibit, EntryKind kind) {
    bool ok = true;
    for (RigRole role = 0; ok && role < ROLE_COUNT; role++) {
        Entry entry = {rig_role_name(role), kind, layer_of(role), exhibit->character.rig.roles[role]};
        bool is_wanted =
            (entry.layer == KEEL_LAYER_ACTION) == (kind == ENTRY_ACTION) && (entry.clip.clip >= 0 || role == ROLE_IDLE);
        ok = !is_wanted || ARRAY_PUSH(exhibit->entries, entry);
    }
    return ok;
}

static bool list_entries(Exhibit *exhibit) {
    const Model *model = exhibit->character.model;
    const Rig *rig = &exhibit->character.rig;
    bool ok = add_roles(exhibit, ENTRY_STATE) && add_roles(exhibit, ENTRY_ACTION);
    for (const RigAction *action = rig->actions; ok && action < rig->actions + rig->action_count; action++) {
        ok = ARRAY_PUSH(exhibit->entries, (Entry){action->name, ENTRY_ACTION,
                                                  action->is_look ? KEEL_LAYER_LOOK : KEEL_LAYER_ACTION, action->clip});
    }
    for (int32_t clip = 0; ok && clip < (int32_t)exhibit->character.written_clips; clip++) {
        const char *name = model->clips[clip].name[0] ? name_bare(model->clips[clip].name) : "(unnamed)";
        RigClip whole = {clip, .end = model->clips[clip].duration};
        ok = ARRAY_PUSH(exhibit->entries, (Entry){name, ENTRY_CLIP, KEEL_LAYER_LOCOMOTION, whole});
    }
    return ok;
}

static void find_bones(Exhibit *exhibit) {
    const Model *model = exhibit->character.model;
    for (uint32_t i = 0; i < model->binding_count; i++) {
        exhibit->is_bone[model->bindings[i].node] = true;
    }
    for (uint32_t i = model->node_count; i-- > 0;) {
        exhibit->is_bone[i] = exhibit->is_bone[i] || model->mesh_count == 0;
        if (exhibit->is_bone[i] && model->nodes[i].parent >= 0) {
            exhibit->is_bone[model->nodes[i].parent] = true;
        }
        exhibit->is_bone[i] = exhibit->is_bone[i] && model->nodes[i].is_joint;
    }
}

bool exhibit_load(const char *name, Exhibit *exhibit, PathList *files) {
    *exhibit = (Exhibit){0};
    bool ok = character_file_load_noting(name, &exhibit->character, files) && list_entries(exhibit) &&
              (exhibit->worlds = NEW(Affine, exhibit->character.model->node_count)) &&
              (exhibit->is_bone = NEW(bool, exhibit->character.model->node_count));
    if (ok) {
        find_bones(exhibit);
    } else {
        exhibit_free(exhibit);
    }
    return ok;
}

static bool add_skeleton(Exhibit *exhibit) {
    const Rig *rig = &exhibit->character.rig;
    ClipDef *clips = NEW(ClipDef, exhibit->entries.count);
    for (uint32_t i = 0; clips && i < exhibit->entries.count; i++) {
        const RigClip *part = &exhibit->entries.items[i].clip;
        clips[i] = (ClipDef){
            .clip = part->clip, .start = part->start, .end = part->end, .in_place = true, .additive = part->additive};
    }
    SkeletonDef def = {.model = exhibit->character.model,
                       .affinity = rig->affinity,
                       .weight = rig->weight,
                       .clips = clips,
                       .clip_count = exhibit->entries.count,
                       .neck = -1,
                       .head = -1};
    memcpy(def.rotation, rig->rotation, sizeof def.rotation);
    bool ok = clips && animator_add_skeleton(exhibit->animator, &def) != NO_INDEX &&
              animator_add_instance(exhibit->animator, 0) != NO_INDEX;
    free(clips);
    return ok;
}

static void place(Exhibit *exhibit) {
    const Rig *rig = &exhibit->character.rig;
    Placement placement = {.scale = exhibit->character.controller.height / rig->height};
    placement.position[1] = -rig->floor * placement.scale;
    memcpy(placement.rotation, glms_quat_mul(glms_quat(HEADING, 0, 1, 0), quat_load(rig->rotation)).raw,
           sizeof placement.rotation);
    buffer_reserve(exhibit->device, &exhibit->halt, sizeof(uint32_t));
    buffer_upload(exhibit->device, &exhibit->placements, 0, &placement, sizeof placement);
}

bool exhibit_prepare(Exhibit *exhibit, Device *device) {
    exhibit->device = device;
    exhibit->animator = animator_create(device);
    if (!exhibit->animator || !add_skeleton(exhibit)) {
        return false;
    }
    place(exhibit);
    float low[3] = {0}, high[3] = {0};
    bool ok = exhibit_pose(exhibit, (Playing){.action = NO_INDEX});
    model_bounds(exhibit->character.model, exhibit->worlds, exhibit->character.rig.hidden, low, high);
    exhibit->reach = fmaxf(fmaxf(-low[0], high[0]), fmaxf(-low[2], high[2]));
    return ok;
}

void exhibit_free(Exhibit *exhibit) {
    animator_free(exhibit->animator);
    buffer_free(&exhibit->halt);
    buffer_free(&exhibit->placements);
    character_file_free(&exhibit->character);
    free(exhibit->entries.items);
    free(exhibit->worlds);
    free(exhibit->is_bone);
    *exhibit = (Exhibit){0};
}

bool exhibit_find(const Exhibit *exhibit, const char *name, uint32_t *entry) {
    Suggestion state = {.given = name};
    for (*entry = 0; *entry < exhibit->entries.count && exhibit->entries.items[*entry].kind != ENTRY_CLIP; ++*entry) {
        if (strcmp(exhibit->entries.items[*entry].name, name) == 0) {
            return true;
        }
        suggest_offer(&state, exhibit->entries.items[*entry].name);
    }
    Model written = *exhibit->character.model;
    written.clip_count = exhibit->character.written_clips;
    int32_t clip = -1;
    if (!model_find_clip_or_index(&written, name, &clip) || !(clip >= 0 || FAIL("clips are counted from 0"))) {
        return FAIL("%s. The nearest state or action is \"%s\"", keel_last_error(), state.nearest);
    }
    *entry += (uint32_t)clip;
    return true;
}

float entry_length(const Entry *entry) {
    return entry->clip.end - entry->clip.start;
}

const Entry *exhibit_timed(const Exhibit *exhibit, Playing playing) {
    return &exhibit->entries.items[playing.action == NO_INDEX ? playing.entry : playing.action];
}

float exhibit_length(const Exhibit *exhibit, Playing playing) {
    float loop = entry_length(&exhibit->entries.items[playing.entry]);
    float action = playing.action == NO_INDEX ? 0 : entry_length(&exhibit->entries.items[playing.action]);
    return loop > 0 ? loop * fmaxf(ceilf(action / loop), 1) : action;
}

const Entry *exhibit_layer(const Exhibit *exhibit, Playing playing, keel_layer layer) {
    const Entry *entries = exhibit->entries.items;
    if (playing.action != NO_INDEX && MAX(entries[playing.action].layer, KEEL_LAYER_ACTION) == layer) {
        return &entries[playing.action];
    }
    return entries[playing.entry].layer == layer ? &entries[playing.entry] : layer == KEEL_LAYER_IDLE ? entries : NULL;
}

// Nothing fades, so that a moment looks the same however it is reached.
bool exhibit_pose(Exhibit *exhibit, Playing playing) {
    exhibit->control = pose_control_unset();
    for (keel_layer layer = 0; layer < LAYER_COUNT; layer++) {
        const Entry *entry = exhibit_layer(exhibit, playing, layer);
        LayerSlot *slot = &exhibit->control.slots[layer];
        slot->blend_time = 0;
        if (entry) {
            float length = entry_length(entry);
            bool wraps = layer < KEEL_LAYER_ACTION && length > 0 && playing.time > length;
            slot->clips[0] = (SlotClip){.index = (uint32_t)(entry - exhibit->entries.items),
                                        .time = wraps ? fmodf(playing.time, length) : playing.time};
            slot->weight = 1;
            slot->flags =
                (entry->clip.whole_body ? SLOT_WHOLE_BODY : 0) | (entry->clip.model_space ? SLOT_MODEL_SPACE : 0);
        }
    }
    animator_write_controls(exhibit->animator, &exhibit->control);
    animator_enqueue(exhibit->animator, &exhibit->halt, &exhibit->placements, 0);
    return buffer_read(exhibit->device, animator_joints(exhibit->animator), 0, exhibit->worlds,
                       exhibit->character.model->node_count * sizeof(Affine));
}
