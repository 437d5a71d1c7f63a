// Bodies that wear models, whether they were given one or their shape was made from one.
#include "physics/pose.h"
#include "world/scenery/scenery.h"

// The lowest slot, since the order of a body's list does not survive a restore.
WorldProp *body_worn_prop(const Scenery *scenery, uint32_t body) {
    WorldProp *first = NULL;
    for (WorldProp *prop = first_prop_on(scenery, body); prop; prop = prop_linked(scenery, prop->next)) {
        first = prop->settings.worn && (!first || prop < first) ? prop : first;
    }
    return first;
}

void body_undress(Scenery *scenery, uint32_t body, const WorldProp *kept, bool only_shape_looks) {
    for (WorldProp *prop = first_prop_on(scenery, body), *next; prop; prop = next) {
        next = prop_linked(scenery, prop->next);
        if (prop != kept && prop->settings.worn && (prop->shape_look || !only_shape_looks)) {
            prop_remove(scenery, prop);
        }
    }
}

static keel_prop_def worn_def(keel_body body, const char *model) {
    keel_prop_def def = KEEL_PROP_DEFAULTS;
    def.model = model;
    def.parent.body = body;
    def.worn = 1;
    return def;
}

void body_wear_shape(keel_world *world, keel_body body, keel_shape shape) {
    Scenery *scenery = world->scenery;
    uint32_t index = (uint32_t)body.id;
    body_undress(scenery, index, NULL, true);
    const ShapeLook *look = shape_looks_find(&scenery->library->looks, shape.reserved);
    BodyLook given = world->looks->items[index];
    const keel_body_def *physical = physics_body_def(world->physics, index);
    if (!look || given.color || given.look != KEEL_LOOK_AUTO || physical->sensor || physical->water_density > 0 ||
        body_worn_prop(scenery, index)) {
        return;
    }
    for (const ShapeModel *model = look->models; model < look->models + look->count; model++) {
        keel_prop_def def = worn_def(body, model->key.model);
        def.position = model->position;
        def.rotation = model->rotation;
        def.scale = model->scale;
        WorldProp *prop = prop_add(world, &def, &model->key);
        if (!prop) {
            log_warning("a body is drawn as its plain shape: %s", keel_last_error());
            body_undress(scenery, index, NULL, true);
            return;
        }
        prop->shape_look = look->key;
    }
}

bool compound_take_looks(keel_world *world, keel_shape *compound, const keel_part *parts, uint32_t count) {
    ShapeLooks *looks = &world->scenery->library->looks;
    ARRAY(ShapeModel) models = {0};
    bool ok = true;
    for (const keel_part *part = parts; ok && part < parts + count; part++) {
        const ShapeLook *look = shape_looks_find(looks, part->shape.reserved);
        if (!look) {
            free(models.items);
            return true;
        }
        Pose outer = pose_from_keel(part->position, part->rotation, world->def.dimensions);
        for (uint32_t i = 0; ok && i < look->count; i++) {
            ShapeModel model = look->models[i];
            Pose pose = pose_combine(outer, pose_from_keel(model.position, model.rotation, 3));
            model.position = keel_vec3_load(pose.position);
            model.rotation = (keel_quat){pose.rotation[0], pose.rotation[1], pose.rotation[2], pose.rotation[3]};
            ok = ARRAY_PUSH(models, model);
        }
    }
    ok = ok && (compound->reserved =
                    shape_looks_add(looks, shape_look_key(models.items, models.count), models.items, models.count));
    free(models.items);
    return ok;
}

uint64_t use_worn_looks(Scenery *scenery) {
    ShapeLooks *looks = &scenery->library->looks;
    uint64_t before = looks->use_count;
    for (uint32_t i = 0; i < scenery->props.count; i++) {
        const WorldProp *prop = slots_at(&scenery->props, i);
        if (prop && prop->shape_look) {
            shape_looks_find(looks, prop->shape_look);
        }
    }
    return before;
}

bool keel_body_set_model(keel_world *world, keel_body body, const char *model) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, false);
    body = IMPORTED(world, body);
    uint32_t index = physics_body_index(world->physics, body);
    keel_prop_def def = worn_def(body, model);
    const WorldProp *prop = index && model ? prop_add(world, &def, &(VariantKey){.model = model}) : NULL;
    if (!index || (model && !prop)) {
        return false;
    }
    body_undress(world->scenery, index, prop, false);
    return true;
}

keel_prop keel_body_model(const keel_world *world, keel_body body) {
    REFUSE_NULL(world, (keel_prop){0});
    uint32_t index = physics_body_index(world->physics, IMPORTED(world, body));
    const WorldProp *prop = index ? body_worn_prop(world->scenery, index) : NULL;
    if (index && !prop) {
        error_set("the body wears no model");
    }
    return (keel_prop){prop ? id_export(&world->ids, prop->slot.id) : 0};
}
