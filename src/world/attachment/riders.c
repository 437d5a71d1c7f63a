// The props, lights, emitters and camera that ride on an attachment, when that is dropped or removed.
#include "physics/pose.h"
#include "world/attachment/attachments.h"
#include "world/particle/particle_system.h"

// From an attachment's frame to a body's, in which positions scale with the body.
typedef struct Handover {
    keel_parent parent;
    Pose pose;
    float growth;
    vec3s body_scale;
} Handover;

static keel_vec3 hand_over_point(const Handover *to, keel_vec3 point) {
    vec3s placed = pose_apply(to->pose, glms_vec3_scale(vec3_from_keel(point), to->growth));
    return keel_vec3_load(glms_vec3_div(placed, to->body_scale).raw);
}

static keel_vec3 hand_over_direction(const Handover *to, keel_vec3 direction) {
    return keel_vec3_load(glms_quat_rotatev(quat_load(to->pose.rotation), vec3_from_keel(direction)).raw);
}

static bool move_prop(keel_world *world, WorldProp *prop, const Handover *to, bool is_worn) {
    keel_prop_def def = prop_def_of(&prop->settings, &prop->variant->key, to->parent);
    Pose turned = pose_combine(to->pose, pose_from_keel(def.position, def.rotation, 3));
    def.position = hand_over_point(to, def.position);
    def.rotation = (keel_quat){turned.rotation[0], turned.rotation[1], turned.rotation[2], turned.rotation[3]};
    def.scale =
        keel_vec3_load(glms_vec3_div(glms_vec3_scale(vec3_from_keel(def.scale), to->growth), to->body_scale).raw);
    def.worn = is_worn;
    return prop_change(world, prop, &def, &prop->variant->key);
}

static bool move_light(keel_world *world, const WorldLight *light, const Handover *to) {
    keel_light_def def = light_def_of(&light->settings, to->parent);
    def.position = hand_over_point(to, def.position);
    def.direction = hand_over_direction(to, def.direction);
    return keel_light_change(world, (keel_light){light->slot.id}, &def);
}

static bool move_emitter(keel_world *world, WorldEmitter *emitter, const Handover *to) {
    keel_emitter_def def = emitter->def;
    def.parent = to->parent;
    def.position = hand_over_point(to, def.position);
    def.direction = hand_over_direction(to, def.direction);
    return emitter_define(world, emitter, def);
}

static void release_camera(Scenery *scenery, const WorldAttachment *attachment) {
    if (attachment_has_rider(attachment, scenery->camera_link.parent)) {
        scenery->camera.placed = 0;
        parent_link_free(&scenery->camera_link);
    }
}

bool riders_move(keel_world *world, const WorldAttachment *attachment, keel_body body, Pose pose) {
    Scenery *scenery = world->scenery;
    const Slots *emitters = &world->particles->emitters;
    Handover to = {{.body = body},
                   pose,
                   holder_growth(world, attachment->holder),
                   vec3_from_keel(physics_body_scale(world->physics, (uint32_t)body.id))};
    bool ok = true;
    for (WorldProp *prop = prop_linked(scenery, scenery->first_on_figure), *next; ok && prop; prop = next) {
        next = prop_linked(scenery, prop->next);
        ok = !attachment_has_rider(attachment, prop->link.parent) ||
             move_prop(world, prop, &to, prop->slot.id == attachment->state.prop.id);
    }
    for (uint32_t i = 0; ok && i < scenery->lights.count; i++) {
        const WorldLight *light = slots_at(&scenery->lights, i);
        ok = !light || !attachment_has_rider(attachment, light->link.parent) || move_light(world, light, &to);
    }
    for (uint32_t i = 0; ok && i < emitters->count; i++) {
        WorldEmitter *emitter = slots_at(emitters, i);
        ok = !emitter || !attachment_has_rider(attachment, emitter->def.parent) || move_emitter(world, emitter, &to);
    }
    release_camera(scenery, attachment);
    return ok;
}

void riders_remove(keel_world *world, const WorldAttachment *attachment) {
    Scenery *scenery = world->scenery;
    const Slots *emitters = &world->particles->emitters;
    for (WorldProp *prop = prop_linked(scenery, scenery->first_on_figure), *next; prop; prop = next) {
        next = prop_linked(scenery, prop->next);
        if (attachment_has_rider(attachment, prop->link.parent)) {
            prop_remove(scenery, prop);
        }
    }
    for (uint32_t i = 0; i < scenery->lights.count; i++) {
        WorldLight *light = slots_at(&scenery->lights, i);
        if (light && attachment_has_rider(attachment, light->link.parent)) {
            light_remove(scenery, light);
        }
    }
    for (uint32_t i = 0; i < emitters->count; i++) {
        WorldEmitter *emitter = slots_at(emitters, i);
        if (emitter && attachment_has_rider(attachment, emitter->def.parent)) {
            emitter_retire(emitter);
        }
    }
    release_camera(scenery, attachment);
}
