// Bodies that attachments take up, and those that they become when they are dropped.
//
// A carried body stays in the world, with its id, its joints and all that rides on it. It is kinematic and in no layer,
// and a kernel sets its pose once the bones are posed.
#include "physics/pose.h"
#include "world/attachment/attachments.h"

// Long enough to fall clear of a character that stands still.
static const double ignored_seconds = 1;

static keel_quat keel_quat_load(const float q[4]) {
    return (keel_quat){q[0], q[1], q[2], q[3]};
}

static keel_vec3 sum_of(keel_vec3 a, keel_vec3 b) {
    return (keel_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

Pose body_handle(const keel_world *world, uint32_t body) {
    const WorldProp *prop = body_worn_prop(world->scenery, body);
    if (!prop) {
        return POSE_IDENTITY;
    }
    vec3s scale = vec3_from_keel(physics_body_scale(world->physics, body));
    vec3s position = glms_vec3_mul(vec3_from_keel(prop->settings.position), scale);
    return pose_from_keel(keel_vec3_load(position.raw), prop->settings.rotation, 3);
}

bool body_take(keel_world *world, WorldAttachment *attachment, keel_body body, Pose *found) {
    uint32_t index = physics_body_index(world->physics, body);
    for (uint32_t i = 0; index && i < world->attachments->list.count; i++) {
        const WorldAttachment *other = slots_at(&world->attachments->list, i);
        if (other && other->state.body.id == body.id) {
            return FAIL("body: it is held already, as \"%s\"", other->name);
        }
    }
    keel_body_def def = KEEL_BODY_DEFAULTS;
    if (!index || !keel_body_get_def(world, body, &def) || !keel_body_set_type(world, body, KEEL_KINEMATIC) ||
        !physics_set_layers(world->physics, index, 0, 0)) {
        return FAIL_IN("body");
    }
    AttachmentState *state = &attachment->state;
    state->body = body;
    state->layers = def.layers;
    state->collides_with = def.collides_with;
    state->body_type = def.sensor ? def.type : KEEL_DYNAMIC;
    *found = pose_combine(pose_from_keel(def.position, def.rotation, 3), body_handle(world, index));
    return true;
}

void attachment_velocities(const keel_world *world, const WorldAttachment *attachment, vec3s point, keel_vec3 *linear,
                           keel_vec3 *angular) {
    const Pose *poses = attachment->state.poses;
    *linear = *angular = (keel_vec3){0};
    if (attachment->state.pose_count < 2) {
        return;
    }
    float rate = world->def.tick_rate;
    versors turn = glms_quat_mul(quat_load(poses[0].rotation), glms_quat_conjugate(quat_load(poses[1].rotation)));
    float angle = copysignf(2 * atan2f(glms_quat_imaglen(turn), fabsf(turn.w)), turn.w);
    vec3s spin = glms_vec3_scale(glms_vec3_normalize(vec3_load(turn.raw)), angle * rate);
    vec3s moved = glms_vec3_sub(pose_apply(poses[0], point), pose_apply(poses[1], point));
    bool is_flat = world->def.dimensions == 2;
    *linear = (keel_vec3){moved.x * rate, moved.y * rate, is_flat ? 0 : moved.z * rate};
    *angular = is_flat ? (keel_vec3){0, 0, spin.z} : keel_vec3_load(spin.raw);
}

// Gives a body the attachment's velocities, and those of `thrown` on top. The attachment is at `pose` in its frame.
static bool move_with(keel_world *world, const WorldAttachment *attachment, uint32_t body, Pose pose,
                      const keel_body_def *thrown) {
    vec3s centre = vec3_load(physics_body_centre(world->physics, body).position);
    const WorldProp *prop = world->def.dimensions == 2 ? body_worn_prop(world->scenery, body) : NULL;
    // A bone turns about every axis even in a flat world, so the velocity depends on the model's depth.
    if (prop) {
        vec3s middle = glms_vec3_center(vec3_load(prop->variant->shown.low), vec3_load(prop->variant->shown.high));
        centre.z = pose_apply(body_handle(world, body), glms_vec3_mul(middle, vec3_from_keel(prop->settings.scale))).z;
    }
    keel_vec3 linear, angular;
    attachment_velocities(world, attachment, pose_apply(pose_inverse(pose), centre), &linear, &angular);
    return physics_set_velocity(world->physics, body, thrown ? sum_of(linear, thrown->velocity) : linear,
                                thrown ? sum_of(angular, thrown->angular_velocity) : angular);
}

static bool set_ignored(keel_world *world, DroppedBody dropped, bool is_ignored) {
    keel_filter filter = KEEL_FILTER_DEFAULTS;
    filter.body = dropped.body;
    filter.character = dropped.character;
    filter.no_collision = is_ignored;
    return !physics_has_body(world->physics, dropped.body) || characters_set_filter(world->characters, &filter);
}

static bool let_fall_clear(keel_world *world, const Holder *holder, keel_body body) {
    AttachmentSystem *system = world->attachments;
    DroppedBody dropped = {body, figure_character(holder->figure),
                           world->tick_count + (uint64_t)(ignored_seconds * world->def.tick_rate)};
    for (DroppedBody *old = system->dropped.items; old < system->dropped.items + system->dropped.count; old++) {
        if (old->body.id == body.id && old->character.id == dropped.character.id) {
            *old = dropped;
            return true;
        }
    }
    return !dropped.character.id || (ARRAY_PUSH(system->dropped, dropped) && set_ignored(world, dropped, true));
}

// A trace lists bodies by name, so two knights' swords become "sword" and "sword 2".
static char *unused_name(const keel_world *world, const char *wanted) {
    char *name = text_copy(wanted);
    for (uint32_t number = 2; name && names_next(&world->named_bodies, name, NULL); number++) {
        free(name);
        name = text_format("%s %u", wanted, number);
    }
    return name;
}

static keel_shape hull_of(keel_world *world, const WorldProp *prop, Pose pose, float growth) {
    const VariantKey *key = &prop->variant->key;
    SceneProp fitted = {.def = prop_def_of(&prop->settings, key, (keel_parent){.bone = NULL}),
                        .part_count = key->part_count,
                        .parts = key->parts};
    keel_prop_def *def = &fitted.def;
    def->position = keel_vec3_load(glms_vec3_scale(vec3_from_keel(def->position), growth).raw);
    Pose placed = pose_combine(pose, pose_from_keel(def->position, def->rotation, 3));
    def->position = keel_vec3_load(placed.position);
    def->rotation = keel_quat_load(placed.rotation);
    def->scale = keel_vec3_load(glms_vec3_scale(vec3_from_keel(def->scale), growth).raw);
    return scenery_fit_prop(world, KEEL_FIT_HULL, &fitted);
}

// Also gives the attachment's pose in the new body's frame.
static keel_body make_body(keel_world *world, const WorldAttachment *attachment, const keel_body_def *given,
                           Pose *pose) {
    const WorldProp *prop = attachment_prop(world, attachment);
    Pose last = attachment->state.poses[0];
    keel_body_def def = given ? *given : KEEL_BODY_DEFAULTS;
    if (!(attachment->state.pose_count || FAIL("it has no pose until the next step")) ||
        !(prop || def.shape.kind || FAIL("it has no model to take a shape from"))) {
        return (keel_body){0};
    }
    // A flat world's bodies turn only about z, so there the model keeps the rest of the turn, and its depth.
    bool is_flat = world->def.dimensions == 2;
    *pose = is_flat ? pose_from_parts((vec3s){{0, 0, last.position[2]}}, 0, quat_load(last.rotation)) : POSE_IDENTITY;
    def.position = (keel_vec3){last.position[0], last.position[1], is_flat ? 0 : last.position[2]};
    def.rotation = is_flat ? (keel_quat){0, 0, 0, 1} : keel_quat_load(last.rotation);
    def.mass = given ? def.mass : attachment->settings.mass;
    def.shape = def.shape.kind ? def.shape : hull_of(world, prop, *pose, holder_growth(world, attachment->holder));
    def.shape.reserved = prop ? 0 : def.shape.reserved; // it will wear that prop
    char *name = def.name ? NULL : unused_name(world, attachment->name);
    def.name = def.name ? def.name : name;
    keel_body body = def.name && def.shape.kind ? keel_body_add(world, &def) : (keel_body){0};
    free(name);
    return body;
}

// If the program has given it another type meanwhile, it keeps that.
static bool free_body(keel_world *world, const AttachmentState *state) {
    uint32_t index = (uint32_t)state->body.id;
    return (physics_body_type(world->physics, index) != KEEL_KINEMATIC ||
            keel_body_set_type(world, state->body, (keel_body_type)state->body_type)) &&
           physics_set_layers(world->physics, index, state->layers, state->collides_with);
}

static keel_body drop(keel_world *world, WorldAttachment *attachment, const keel_body_def *def) {
    bool is_carried = attachment_carries(world, attachment);
    Pose pose = is_carried ? body_handle(world, (uint32_t)attachment->state.body.id) : POSE_IDENTITY;
    keel_body body = is_carried ? attachment->state.body : make_body(world, attachment, def, &pose);
    uint32_t index = (uint32_t)body.id;
    if (!body.id || (is_carried && !free_body(world, &attachment->state))) {
        return (keel_body){0};
    }
    keel_body_type type = physics_body_type(world->physics, index);
    bool ok = riders_move(world, attachment, body, pose);
    if (type == KEEL_DYNAMIC) {
        ok = ok && move_with(world, attachment, index, pose, def) && let_fall_clear(world, attachment->holder, body);
    } else if (type == KEEL_KINEMATIC && is_carried) {
        ok = ok && physics_set_velocity(world->physics, index, (keel_vec3){0}, (keel_vec3){0});
    }
    attachment_release(world->attachments, attachment);
    return ok ? body : (keel_body){0};
}

keel_body attachment_drop(keel_world *world, WorldAttachment *attachment, const keel_body_def *def) {
    bool was_plain = world_ids_set_plain(&world->ids, true);
    keel_body body = drop(world, attachment, def);
    world_ids_set_plain(&world->ids, was_plain);
    return body;
}

// The velocities keep the body awake, and carry along what is jointed to it.
static bool update_carried(keel_world *world, WorldAttachment *attachment) {
    uint32_t body = (uint32_t)attachment->state.body.id;
    return attachment_carries(world, attachment) && physics_body_type(world->physics, body) == KEEL_KINEMATIC
               ? move_with(world, attachment, body, body_handle(world, body), NULL)
               : attachment_remove(world, attachment);
}

bool bodies_update(keel_world *world) {
    AttachmentSystem *system = world->attachments;
    bool ok = true;
    for (uint32_t i = 0; ok && i < system->list.count; i++) {
        WorldAttachment *attachment = slots_at(&system->list, i);
        ok = !attachment || !attachment->state.body.id || update_carried(world, attachment);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < system->dropped.count; i++) {
        DroppedBody dropped = system->dropped.items[i];
        bool is_due = ok && dropped.until <= world->tick_count;
        ok = ok && (!is_due || set_ignored(world, dropped, false));
        system->dropped.items[kept] = dropped;
        kept += !(is_due && ok);
    }
    system->dropped.count = kept;
    return ok;
}
