// Puts the moving props, the lights, the sky and the camera in a snapshot. The props at rest are in still groups.
#include "animation/affine.h"
#include "asset/image/picture.h"
#include "asset/model/pose.h"
#include "world/interpolation.h"
#include "world/scenery/scenery.h"

// In lux: a light with no range ends where it has faded to this.
static const float faintest_light = 0.01F;

static Affine local_matrix(const PropSettings *settings) {
    keel_quat q = settings->rotation;
    versors unit = glms_quat_normalize((versors){{q.x, q.y, q.z, q.w}});
    Transform transform = {.rotation = {unit.x, unit.y, unit.z, unit.w}};
    vec3_store(transform.translation, vec3_from_keel(settings->position));
    vec3_store(transform.scale, vec3_from_keel(settings->scale));
    return affine_from_transform(&transform);
}

bool prop_describe(const keel_world *world, WorldProp *prop, SnapshotProp *described) {
    const PropSettings *settings = &prop->settings;
    *described = (SnapshotProp){&prop->variant->shown, prop->slot.id, .tint = settings->tint,
                                .casts_shadows = settings->shadows};
    memcpy(described->parameters, settings->parameters, sizeof settings->parameters);
    Affine frame, local = local_matrix(settings);
    if (!settings->visible || !parent_link_describe(world, &prop->link, &described->parent, &frame)) {
        return false;
    }
    described->transform = affine_multiply(&frame, &local);
    return true;
}

static void release_props(SceneryCapture *own) {
    for (; own->props.count > 0; own->props.count--) {
        variant_release(own->props.items[own->props.count - 1].variant);
    }
}

static bool copy_moving_props(keel_world *world, SceneryCapture *own) {
    Scenery *scenery = world->scenery;
    uint64_t shape_revision = physics_view(world->physics).shape_revision;
    // Adding a character shifts the figures in a snapshot, so props on those are copied every time.
    if (own->revision == scenery->still.change_serial && own->shape_revision == shape_revision &&
        !scenery->first_on_figure) {
        return true;
    }
    release_props(own);
    own->revision = 0;
    const SlotSet *moving = &scenery->still.moving_props;
    for (uint32_t slot = 0; slot_set_next(moving, &slot); slot++) {
        WorldProp *prop = slots_at(&scenery->props, slot);
        SnapshotProp described;
        if (prop_describe(world, prop, &described)) {
            if (!ARRAY_PUSH(own->props, described)) {
                return false;
            }
            variant_retain(prop->variant);
        }
    }
    own->revision = scenery->still.change_serial;
    own->shape_revision = shape_revision;
    return true;
}

static keel_vec3 direction_through(const Affine *frame, vec3s direction) {
    vec3s turned = glms_vec3_normalize(glms_mat3_mulv(affine_linear(frame), direction));
    return glms_vec3_norm2(turned) > 0.5F ? keel_vec3_load(turned.raw) : (keel_vec3){0, -1, 0};
}

bool light_place(SnapshotLight *light, const Affine *frame) {
    vec3s position = vec3_from_keel(light->position);
    affine_apply(frame, position.raw, position.raw);
    light->position = keel_vec3_load(position.raw);
    light->direction = direction_through(frame, glms_vec3_normalize(vec3_from_keel(light->direction)));
    light->range = light->range > 0 ? light->range : sqrtf(light->intensity / faintest_light);
    return light->intensity > 0;
}

static bool add_light(SceneryCapture *own, SnapshotLight light, const Affine *frame) {
    return !light_place(&light, frame) || ARRAY_PUSH(own->lights, light);
}

SnapshotLight light_described(const keel_light_def *from, uint64_t id) {
    return (SnapshotLight){id,
                           .type = from->type,
                           .position = from->position,
                           .direction = from->direction,
                           .color = {linear_from_srgb_byte(from->color >> 24 & 0xff),
                                     linear_from_srgb_byte(from->color >> 16 & 0xff),
                                     linear_from_srgb_byte(from->color >> 8 & 0xff)},
                           .intensity = from->intensity,
                           .range = from->range,
                           .inner_angle = from->inner_angle,
                           .outer_angle = from->outer_angle,
                           .flicker = from->flicker,
                           .casts_shadows = from->shadows};
}

static bool copy_light(const keel_world *world, SceneryCapture *own, WorldLight *light) {
    keel_light_def def = light_def_of(&light->settings, light->link.parent);
    SnapshotLight described = light_described(&def, light->slot.id);
    Affine frame;
    return !parent_link_describe(world, &light->link, &described.parent, &frame) || add_light(own, described, &frame);
}

// Exporters disagree by a factor of hundreds on a sun's strength, so a model gives only its direction and colour.
static void take_sun(keel_sky *sky, const ModelLight *light, const Affine *frame) {
    *sky = KEEL_SKY_DEFAULTS;
    sky->sun_direction = direction_through(frame, (vec3s){{0, 0, -1}});
    sky->sun_color = (uint32_t)srgb_byte_from_linear(light->color[0]) << 24 |
                     (uint32_t)srgb_byte_from_linear(light->color[1]) << 16 |
                     (uint32_t)srgb_byte_from_linear(light->color[2]) << 8 | 0xff;
}

// Blender turns its watts into photometric units at 683 lm/W, for viewers that then lower their exposure as much. A
// file does not say so, but nothing that was lit for an exposure of 1 has lights this bright.
static float automatic_light_scale(const Model *model) {
    const float lumens_per_watt = 683, brightest_lamp = 250, brightest_sun = 100; // candela, and lux
    for (const ModelLight *light = model->lights; light < model->lights + model->light_count; light++) {
        if (light->intensity > (light->kind == MODEL_LIGHT_DIRECTIONAL ? brightest_sun : brightest_lamp)) {
            return 1 / lumens_per_watt;
        }
    }
    return 1;
}

static bool copy_model_lights(const keel_world *world, SceneryCapture *own, WorldProp *prop, keel_sky *sky) {
    const Model *model = prop->variant->shown.model;
    SnapshotProp described;
    float scale = prop->settings.light_scale > 0 ? prop->settings.light_scale : automatic_light_scale(model);
    bool ok = true, is_drawn = prop_describe(world, prop, &described);
    for (uint32_t i = 0; ok && is_drawn && i < model->light_count; i++) {
        const ModelLight *from = &model->lights[i];
        if (!prop->variant->nodes[from->node].visible) {
            continue;
        }
        Affine frame = affine_multiply(&described.transform, &described.variant->worlds[from->node]);
        if (from->kind != MODEL_LIGHT_DIRECTIONAL) {
            SnapshotLight light = {~(prop->slot.id + ((uint64_t)i << 44)),
                                   described.parent,
                                   from->kind == MODEL_LIGHT_SPOT ? KEEL_LIGHT_SPOT : KEEL_LIGHT_POINT,
                                   .direction = {0, 0, -1},
                                   .color = {from->color[0], from->color[1], from->color[2]},
                                   .intensity = scale * from->intensity,
                                   .range = from->range,
                                   .inner_angle = from->inner_angle,
                                   .outer_angle = from->outer_angle,
                                   .casts_shadows = prop->settings.light_shadows};
            ok = add_light(own, light, &frame);
        } else if (!sky->size && !prop_has_moving_parent(world, prop)) {
            uint32_t body = described.parent.body;
            Affine placed = body ? affine_from_pose(physics_static_pose(world->physics, body)) : AFFINE_IDENTITY;
            frame = affine_multiply(&placed, &frame);
            take_sun(sky, from, &frame);
        }
    }
    return ok;
}

static SnapshotCamera describe_camera(const keel_world *world) {
    SnapshotCamera camera = {.settings = world->scenery->camera};
    keel_camera *settings = &camera.settings;
    Affine frame;
    if (!parent_link_describe(world, &world->scenery->camera_link, &camera.parent, &frame)) {
        settings->placed = 0;
        camera.parent = (SnapshotParent){0};
    } else if (camera.parent.body || camera.parent.is_rigid) {
        vec3s position = vec3_from_keel(settings->position), look_at = vec3_from_keel(settings->look_at);
        affine_apply(&frame, position.raw, position.raw);
        affine_apply(&frame, look_at.raw, look_at.raw);
        settings->position = keel_vec3_load(position.raw);
        settings->look_at = keel_vec3_load(look_at.raw);
        settings->up = direction_through(&frame, vec3_from_keel(settings->up));
    }
    return camera;
}

// The physics row has brought the still set up to date.
bool scenery_snapshot(keel_world *world, Capture *capture, void *memory) {
    Scenery *scenery = world->scenery;
    SceneryCapture *own = memory;
    Snapshot *out = &capture->snapshot;
    picture_release(own->picture);
    own->picture = scenery->picture;
    if (own->picture) {
        own->picture->users++;
    }
    out->sky = (SnapshotSky){scenery->sky, own->picture ? &own->picture->shown : NULL};
    out->camera = describe_camera(world);
    bool ok = copy_moving_props(world, own);
    own->lights.count = 0;
    for (uint32_t i = 0; ok && i < scenery->lights.count; i++) {
        WorldLight *light = slots_at(&scenery->lights, i);
        ok = !light || copy_light(world, own, light);
    }
    for (uint32_t slot = 0; ok && slot_set_next(&scenery->still.lit_props, &slot); slot++) {
        ok = copy_model_lights(world, own, slots_at(&scenery->props, slot), &out->sky.settings);
    }
    out->prop_count = own->props.count;
    out->props = own->props.items;
    out->light_count = own->lights.count;
    out->lights = own->lights.items;
    return ok;
}

void scenery_free_snapshot(void *memory) {
    SceneryCapture *own = memory;
    release_props(own);
    picture_release(own->picture);
    free(own->props.items);
    free(own->lights.items);
}
