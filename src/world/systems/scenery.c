// The row for props, lights, the sky and the camera. The rest of the system is in world/scenery.
#include "world/scenery/scenery.h"

static void note_body(void *scenery, uint32_t body) {
    still_set_note_body(&((Scenery *)scenery)->still, body);
}

// The camera goes back to following the player, with the lens that it had.
static void detach_camera(Scenery *scenery) {
    scenery->camera.placed = 0;
    parent_link_free(&scenery->camera_link);
}

static void forget_body(void *user, uint32_t body) {
    Scenery *scenery = user;
    for (WorldProp *prop; (prop = first_prop_on(scenery, body));) {
        prop_remove(scenery, prop);
    }
    if (body < scenery->bodies.capacity && scenery->bodies.items[body].may_have_lights) {
        scenery->bodies.items[body].may_have_lights = false;
        for (uint32_t i = 0; i < scenery->lights.count; i++) {
            WorldLight *light = slots_at(&scenery->lights, i);
            if (light && (uint32_t)light->link.parent.body.id == body) {
                light_remove(scenery, light);
            }
        }
    }
    if ((uint32_t)scenery->camera_link.parent.body.id == body) {
        detach_camera(scenery);
    }
}

static bool create(keel_world *world) {
    Scenery *scenery = world->scenery = NEW(Scenery, 1);
    if (!scenery) {
        return false;
    }
    scenery->library = world->models;
    scenery->props = (Slots){"prop", .item_size = sizeof(WorldProp)};
    scenery->lights = (Slots){"light", .item_size = sizeof(WorldLight)};
    physics_listen(world->physics, (BodyListener){scenery, note_body, forget_body});
    return true;
}

static void destroy(keel_world *world) {
    Scenery *scenery = world->scenery;
    if (!scenery) {
        return;
    }
    physics_listen(world->physics, (BodyListener){0});
    still_set_free(&scenery->still);
    for (uint32_t i = 0; i < scenery->props.count; i++) {
        WorldProp *prop = slots_at(&scenery->props, i);
        if (prop) {
            variant_release((const ModelVariant *)prop->variant);
            parent_link_free(&prop->link);
        }
    }
    for (uint32_t i = 0; i < scenery->lights.count; i++) {
        WorldLight *light = slots_at(&scenery->lights, i);
        if (light) {
            parent_link_free(&light->link);
        }
    }
    scenery_clear_camera(scenery);
    picture_release(scenery->picture);
    names_free(&scenery->prop_names);
    names_free(&scenery->light_names);
    free(scenery->props.items);
    free(scenery->lights.items);
    free(scenery->bodies.items);
    free(scenery);
}

// Removes what rode on figures that are gone, and frees unused models.
static bool conclude(keel_world *world) {
    Scenery *scenery = world->scenery;
    for (WorldProp *prop = prop_linked(scenery, scenery->first_on_figure), *next; prop; prop = next) {
        next = prop_linked(scenery, prop->next);
        if (parent_link_has_lost_figure(world, &prop->link)) {
            prop_remove(scenery, prop);
        }
    }
    for (uint32_t i = 0; i < scenery->lights.count; i++) {
        WorldLight *light = slots_at(&scenery->lights, i);
        if (light && parent_link_has_lost_figure(world, &light->link)) {
            light_remove(scenery, light);
        }
    }
    if (parent_link_has_lost_figure(world, &scenery->camera_link)) {
        detach_camera(scenery);
    }
    if (shape_looks_need_trimming(&scenery->library->looks)) {
        shape_looks_trim(&scenery->library->looks, use_worn_looks(scenery));
    }
    model_library_sweep(scenery->library);
    return true;
}

static void note_loose_props(StillSet *set, const Slots *props) {
    for (uint32_t i = 0; i < props->count; i++) {
        const WorldProp *prop = slots_at(props, i);
        if (prop && !prop->is_fixed) {
            still_set_note_prop(set, i);
            still_set_note_body(set, (uint32_t)prop->link.parent.body.id);
        }
    }
}

// A rewind keeps the still groups, and renews only those with props that it may have changed.
static void take_over(keel_world *world, keel_world *old) {
    Scenery *scenery = world->scenery;
    scenery->fixed_stamp = old->scenery->fixed_stamp + 1;
    if (scenery->keeps_statics) {
        scenery->still = old->scenery->still;
        old->scenery->still = (StillSet){0};
        still_set_note_body(&scenery->still, 0); // the null body, so that snapshots copy the moving ones again
        note_loose_props(&scenery->still, &old->scenery->props);
        note_loose_props(&scenery->still, &scenery->props);
    }
}

const WorldSystem scenery_system = {"scenery",
                                    create,
                                    destroy,
                                    .conclude = conclude,
                                    .tag = "SCNY",
                                    .version = 1,
                                    .is_optional = true,
                                    .save = scenery_save,
                                    .restore = scenery_restore,
                                    .take_over = take_over,
                                    .snapshot = scenery_snapshot,
                                    .free_snapshot = scenery_free_snapshot,
                                    .snapshot_memory_size = sizeof(SceneryCapture)};
