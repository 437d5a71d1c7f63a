// Adds, finds, changes and removes attachments.
#include "world/attachment/attachments.h"

#include "base/suggest.h"
#include "physics/pose.h"
#include "world/interpolation.h"

static uint32_t instance_of(const keel_world *world, keel_figure figure) {
    const SkeletonInstance *instance = world_figure_instance(world, figure, &(uint32_t){0});
    return instance ? (uint32_t)(instance - world->skeletons->instances.items) : NO_INDEX;
}

Holder *holder_find(const keel_world *world, keel_figure figure) {
    const AttachmentSystem *system = world->attachments;
    uint32_t instance = instance_of(world, figure);
    return instance < system->holders.capacity ? system->holders.items[instance] : NULL;
}

Holder *holder_make(keel_world *world, keel_figure figure) {
    AttachmentSystem *system = world->attachments;
    uint32_t instance = instance_of(world, figure);
    if (instance == NO_INDEX || !ARRAY_RESERVE(system->holders, instance + 1) ||
        !animator_use_sockets(world->skeletons->animator)) {
        return NULL;
    }
    Holder **holder = &system->holders.items[instance];
    if (!*holder && (*holder = NEW(Holder, 1))) {
        **holder = (Holder){.figure = figure, .instance = instance};
    }
    return *holder;
}

void holder_free(AttachmentSystem *system, Holder *holder) {
    while (holder->first) {
        attachment_release(system, attachment_linked(system, holder->first));
    }
    system->holders.items[holder->instance] = NULL;
    free(holder->issued.items);
    free(holder->own_bodies.items);
    free(holder);
}

// An attachment is rigid, so it takes the mean of an uneven scale.
float holder_growth(const keel_world *world, const Holder *holder) {
    keel_character character = figure_character(holder->figure);
    vec3s scale = character.id ? vec3_load(characters_find(world->characters, character)->last.state.shape.scale)
                               : vec3_from_keel(world->figures.list.items[(uint32_t)holder->figure.id - 1].stretch);
    return scale.x == scale.y && scale.y == scale.z ? scale.x : cbrtf(scale.x * scale.y * scale.z);
}

float holder_metres(const keel_world *world, const Holder *holder) {
    keel_character character = figure_character(holder->figure);
    return character.id ? characters_find(world->characters, character)->fit.scale
                        : world->figures.list.items[(uint32_t)holder->figure.id - 1].scale;
}

Pose attachment_place(const keel_world *world, const WorldAttachment *attachment) {
    return attachment_pose(attachment->settings.offset, attachment->settings.rotation, attachment->palm,
                           holder_metres(world, attachment->holder));
}

WorldAttachment *attachment_named(const keel_world *world, const Holder *holder, const char *name) {
    if (!holder || !name) {
        return NULL;
    }
    FOR_ATTACHMENTS (each, world->attachments, holder) {
        if (strcmp(each->name, name) == 0) {
            return each;
        }
    }
    return NULL;
}

WorldAttachment *attachment_find(const keel_world *world, keel_figure figure, const char *name) {
    const Holder *holder = holder_find(world, figure);
    WorldAttachment *found = attachment_named(world, holder, name);
    if (found || instance_of(world, figure) == NO_INDEX) {
        return found;
    }
    if (!holder || !holder->first) {
        error_set("no attachment is named \"%s\": it has none", name);
        return NULL;
    }
    Suggestion suggestion = {.given = name};
    FOR_ATTACHMENTS (each, world->attachments, holder) {
        suggest_offer(&suggestion, each->name);
    }
    error_set("no attachment is named \"%s\"; the nearest is \"%s\"", name, suggestion.nearest);
    return NULL;
}

bool world_find_mount(const keel_world *world, keel_figure figure, const char *name, Mount *mount) {
    const WorldAttachment *attachment =
        name && world->attachments->list.count ? attachment_named(world, holder_find(world, figure), name) : NULL;
    if (attachment) {
        *mount = (Mount){attachment->node, attachment->state.offset, holder_growth(world, attachment->holder)};
        glm_vec3_scale(mount->offset.position, mount->growth, mount->offset.position);
    }
    return attachment != NULL;
}

static AttachmentSettings settings_of(const keel_attachment_def *def) {
    return (AttachmentSettings){def->offset, def->rotation,   def->scale, def->forward,
                                def->grip,   def->two_handed, def->mass,  def->blend_time};
}

static void put_in_place(const keel_world *world, WorldAttachment *attachment) {
    AttachmentState *state = &attachment->state;
    state->offset = state->from = attachment_place(world, attachment);
    state->eases_grip = false;
    state->elapsed = attachment->settings.blend_time;
}

// Finds the bone, and copies its name, which may be NULL.
static bool prepare_bone(const keel_world *world, const Holder *holder, const keel_attachment_def *def, uint32_t *node,
                         char **bone) {
    CharacterAsset *asset = holder_instance(world, holder)->asset;
    *bone = NULL;
    return attachment_def_check(def) && attachment_find_bone(asset->model, &asset->rig, def, node) &&
           (palm_named(&asset->rig, def->bone) < 0 ||
            palms_measure(&asset->palms, asset->model, &asset->rig.human, asset->rig.hidden)) &&
           (!def->bone || (*bone = text_copy(def->bone)));
}

static void set_bone(const keel_world *world, WorldAttachment *attachment, uint32_t node, char *bone) {
    const CharacterAsset *asset = holder_instance(world, attachment->holder)->asset;
    free(attachment->bone);
    attachment->bone = bone;
    attachment->node = node;
    int side = palm_named(&asset->rig, bone);
    attachment->palm = side < 0 ? NULL : &asset->palms.sides[side];
    attachment->arm = arm_of_node(asset->model, &asset->rig, node);
}

bool attachment_define(keel_world *world, Holder *holder, WorldAttachment *attachment, const keel_attachment_def *def) {
    AttachmentSystem *system = world->attachments;
    uint32_t count = 0, node, own = (uint32_t)attachment->slot.id, *link = &holder->first;
    FOR_ATTACHMENTS (each, system, holder) {
        link = (uint32_t)each->slot.id < own ? &each->next : link;
        count++;
    }
    char *bone = NULL;
    if (!(count < KEEL_MAX_ATTACHMENTS || FAIL("a figure may have at most %d attachments", KEEL_MAX_ATTACHMENTS)) ||
        !(!attachment_named(world, holder, def->name) || FAIL("name: the figure has an attachment of this name")) ||
        !prepare_bone(world, holder, def, &node, &bone) || !(attachment->name = text_copy(def->name))) {
        free(bone);
        return false;
    }
    attachment->holder = holder;
    attachment->next = *link;
    *link = own;
    attachment->settings = settings_of(def);
    attachment->state.poses[0] = attachment->state.poses[1] = POSE_IDENTITY;
    set_bone(world, attachment, node, bone);
    put_in_place(world, attachment);
    return true;
}

// Starts it moving into place from a pose in the world. It reads the bone.
static bool move_from(keel_world *world, WorldAttachment *attachment, Pose start) {
    const Animator *animator = world->skeletons->animator;
    size_t index = (size_t)animator_first_bone(animator, attachment->holder->instance) + attachment->node;
    Affine bone;
    if (!holder_instance(world, attachment->holder)->is_posed || !(attachment->settings.blend_time > 0)) {
        attachment->state.pose_count = 0; // a jump is no velocity
        return true;
    }
    if (!buffer_read(world->device, animator_bones(animator), index * sizeof bone, &bone, sizeof bone)) {
        return false;
    }
    Pose from = pose_combine(pose_inverse(rigid_pose_of(&bone)), start);
    glm_vec3_divs(from.position, holder_growth(world, attachment->holder), from.position);
    if (isfinite(glm_vec3_norm2(from.position) + glms_quat_norm(quat_load(from.rotation)))) {
        attachment->state.offset = attachment->state.from = from;
        attachment->state.elapsed = 0;
    }
    return true;
}

static bool add_model(keel_world *world, WorldAttachment *attachment, const char *model, const SceneProp *look) {
    keel_prop_def def = look ? look->def : KEEL_PROP_DEFAULTS;
    def.model = model;
    def.parent = (keel_parent){.figure = attachment->holder->figure, .bone = attachment->name};
    def.scale = attachment->settings.scale;
    VariantKey key = look ? scene_prop_key(look) : variant_key_of(&def, NULL);
    const WorldProp *prop = prop_add(world, &def, &key);
    attachment->state.prop.id = prop ? prop->slot.id : 0;
    return prop || FAIL_IN("model");
}

static void unlist(AttachmentSystem *system, WorldAttachment *attachment) {
    uint32_t *link = &attachment->holder->first;
    while (*link != (uint32_t)attachment->slot.id) {
        link = &attachment_linked(system, *link)->next;
    }
    *link = attachment->next;
    free(attachment->name);
    free(attachment->bone);
}

WorldAttachment *attachment_add(keel_world *world, keel_figure figure, const keel_attachment_def *def,
                                const SceneProp *look) {
    AttachmentSystem *system = world->attachments;
    Holder *holder = holder_make(world, figure);
    WorldAttachment *attachment = holder ? slots_take(&system->list) : NULL;
    if (!attachment) {
        return NULL;
    }
    Pose found;
    if (attachment_define(world, holder, attachment, def)) {
        if (def->body.id ? body_take(world, attachment, def->body, &found) && move_from(world, attachment, found)
                         : !def->model || add_model(world, attachment, def->model, look)) {
            return attachment;
        }
        unlist(system, attachment);
    }
    slots_untake(&system->list, &attachment->slot);
    return NULL;
}

bool attachment_change(keel_world *world, WorldAttachment *attachment, const keel_attachment_def *given) {
    keel_attachment_def def = *given;
    def.name = attachment->name;
    def.model = NULL;
    uint32_t node;
    char *bone;
    if (!prepare_bone(world, attachment->holder, &def, &node, &bone)) {
        return false;
    }
    WorldProp *prop = attachment->state.body.id ? NULL : attachment_prop(world, attachment);
    if (prop && !glms_vec3_eqv(vec3_from_keel(def.scale), vec3_from_keel(attachment->settings.scale))) {
        keel_prop_def scaled = prop_def_of(&prop->settings, &prop->variant->key, prop->link.parent);
        scaled.scale = def.scale;
        if (!prop_change(world, prop, &scaled, &prop->variant->key)) {
            free(bone);
            return false;
        }
    }
    AttachmentState *state = &attachment->state, old = *state;
    bool keeps_bone = node == attachment->node;
    attachment->settings = settings_of(&def);
    set_bone(world, attachment, node, bone);
    put_in_place(world, attachment);
    if (!keeps_bone) {
        grips_release(attachment);
        return !state->pose_count || move_from(world, attachment, state->poses[0]);
    }
    if (state->pose_count && def.blend_time > 0) {
        state->offset = state->from = old.offset;
        state->from_grip = old.grip;
        state->eases_grip = true;
        state->elapsed = 0;
    }
    return true;
}

WorldProp *attachment_prop(const keel_world *world, const WorldAttachment *attachment) {
    const Slots *props = &world->scenery->props;
    keel_body body = attachment->state.body;
    if (body.id) {
        return physics_has_body(world->physics, body) ? body_worn_prop(world->scenery, (uint32_t)body.id) : NULL;
    }
    uint32_t slot = (uint32_t)attachment->state.prop.id - 1;
    WorldProp *prop = slot < props->count ? slots_at(props, slot) : NULL;
    return prop && prop->slot.id == attachment->state.prop.id && attachment_has_rider(attachment, prop->link.parent)
               ? prop
               : NULL;
}

keel_attachment_def attachment_def_of(const keel_world *world, const WorldAttachment *attachment) {
    const AttachmentSettings *settings = &attachment->settings;
    const WorldProp *prop = attachment->state.body.id ? NULL : attachment_prop(world, attachment);
    keel_attachment_def def = attachment_settings_def(settings, attachment->name, attachment->bone);
    def.model = prop ? prop->variant->key.model : NULL;
    def.body = attachment->state.body;
    return def;
}

void attachment_release(AttachmentSystem *system, WorldAttachment *attachment) {
    grips_release(attachment);
    unlist(system, attachment);
    slots_release(&system->list, &attachment->slot);
}

bool attachment_remove(keel_world *world, WorldAttachment *attachment) {
    if (attachment_carries(world, attachment)) {
        return attachment_drop(world, attachment, NULL).id != 0;
    }
    riders_remove(world, attachment);
    attachment_release(world->attachments, attachment);
    return true;
}

// Its props, lights and emitters go as any that ride on the figure do.
bool world_strip_figure(keel_world *world, keel_figure figure) {
    AttachmentSystem *system = world->attachments;
    Holder *holder = system->holders.capacity ? holder_find(world, figure) : NULL;
    bool ok = true;
    for (uint32_t link = holder ? holder->first : 0; ok && link;) {
        WorldAttachment *attachment = attachment_linked(system, link);
        link = attachment->next;
        ok = !attachment_carries(world, attachment) || attachment_drop(world, attachment, NULL).id;
    }
    if (ok && holder) {
        holder_free(system, holder);
    }
    return ok;
}

void world_map_carried_layers(keel_world *world, const LayerMap *map) {
    for (uint32_t i = 0; i < world->attachments->list.count; i++) {
        WorldAttachment *attachment = slots_at(&world->attachments->list, i);
        if (attachment) {
            attachment->state.layers = layer_map_apply(map, attachment->state.layers);
            attachment->state.collides_with = layer_map_apply(map, attachment->state.collides_with);
        }
    }
}
