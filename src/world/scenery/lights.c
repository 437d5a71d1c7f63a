// The public calls on point and spot lights.
#include "def/definitions.h"
#include "world/scenery/scenery.h"

void light_fill(Scenery *scenery, WorldLight *light, const keel_light_def *def, ParentLink link) {
    parent_link_free(&light->link);
    light->link = link;
    light->settings = (LightSettings){def->position,  def->direction, def->type,        def->color,       def->shadows,
                                      def->intensity, def->range,     def->inner_angle, def->outer_angle, def->flicker};
    scenery->bodies.items[(uint32_t)link.parent.body.id].may_have_lights = true;
}

void light_remove(Scenery *scenery, WorldLight *light) {
    parent_link_free(&light->link);
    names_remove(&scenery->light_names, light->slot.id);
    slots_release(&scenery->lights, &light->slot);
}

keel_light_def light_def_of(const LightSettings *settings, keel_parent parent) {
    return (keel_light_def){.size = sizeof(keel_light_def),
                            .type = (keel_light_type)settings->type,
                            .parent = parent,
                            .position = settings->position,
                            .direction = settings->direction,
                            .color = settings->color,
                            .intensity = settings->intensity,
                            .range = settings->range,
                            .inner_angle = settings->inner_angle,
                            .outer_angle = settings->outer_angle,
                            .flicker = settings->flicker,
                            .shadows = settings->shadows};
}

// Does all that can fail for a change. On failure it holds nothing.
static bool prepare(keel_world *world, const keel_light_def *given, keel_light_def *def, ParentLink *link) {
    *def = KEEL_LIGHT_DEFAULTS;
    if (!definition_read(def, given, "keel_light_def")) {
        return false;
    }
    def->parent = parent_imported(world, def->parent);
    return (light_def_check(def) && ARRAY_RESERVE(world->scenery->bodies, physics_body_end(world->physics)) &&
            parent_link_make(world, def->parent, link)) ||
           FAIL_IN("light %s", def->name ? def->name : "definition");
}

static WorldLight *find(const keel_world *world, keel_light light) {
    return slots_find(&world->scenery->lights, IMPORTED(world, light).id);
}

keel_light keel_light_add(keel_world *world, const keel_light_def *given) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, (keel_light){0});
    Scenery *scenery = world->scenery;
    keel_light_def def;
    ParentLink link;
    char *name = NULL;
    if (!prepare(world, given, &def, &link)) {
        return (keel_light){0};
    }
    WorldLight *light = names_prepare(&scenery->light_names, def.name, &name) ? slots_take(&scenery->lights) : NULL;
    names_add(&scenery->light_names, name, light ? light->slot.id : 0);
    if (!light) {
        parent_link_free(&link);
        return (keel_light){0};
    }
    light_fill(scenery, light, &def, link);
    return (keel_light){id_export(&world->ids, light->slot.id)};
}

bool keel_light_remove(keel_world *world, keel_light light) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, false);
    WorldLight *found = find(world, light);
    if (found) {
        light_remove(world->scenery, found);
    }
    return found != NULL;
}

keel_light keel_light_find(const keel_world *world, const char *name) {
    REFUSE_NULL(world, (keel_light){0});
    return (keel_light){id_export(&world->ids, names_find(&world->scenery->light_names, name, "light"))};
}

bool keel_light_exists(const keel_world *world, keel_light light) {
    REFUSE_NULL(world, false);
    return find(world, light) != NULL;
}

uint32_t keel_light_list(const keel_world *world, keel_light *ids, uint32_t capacity) {
    REFUSE_NULL(world, 0);
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->scenery->lights.count; i++) {
        const WorldLight *light = slots_at(&world->scenery->lights, i);
        if (light && ids && count < capacity) {
            ids[count].id = id_export(&world->ids, light->slot.id);
        }
        count += light != NULL;
    }
    return count;
}

bool keel_light_get_def(const keel_world *world, keel_light light, keel_light_def *def) {
    REFUSE_NULL(world, false);
    const WorldLight *found = find(world, light);
    if (!found) {
        return false;
    }
    keel_light_def result = light_def_of(&found->settings, parent_exported(world, found->link.parent));
    result.name = names_of(&world->scenery->light_names, found->slot.id);
    return definition_write(def, &result, "keel_light_def");
}

bool keel_light_change(keel_world *world, keel_light light, const keel_light_def *given) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    WorldLight *found = find(world, light);
    keel_light_def def;
    ParentLink link;
    if (!found || !prepare(world, given, &def, &link)) {
        return false;
    }
    light_fill(world->scenery, found, &def, link);
    return true;
}
