// Gives a world its scene's props, lights, sky and camera.
#include "world/scenery/scenery.h"
#include "world/script_runner.h"

keel_shape scenery_fit_prop(keel_world *world, keel_fit fit, const SceneProp *prop) {
    const char **left_out = NEW(const char *, prop->part_count + 1);
    for (uint32_t i = 0, count = 0; left_out && i < prop->part_count; i++) {
        if (!prop->parts[i].visible) {
            left_out[count++] = prop->parts[i].name;
        }
    }
    keel_shape shape = left_out ? keel_shape_from_model(world, fit, &prop->def, left_out) : (keel_shape){0};
    free(left_out);
    shape.reserved = 0; // each body that has it has its own prop
    return shape;
}

keel_shape scenery_make_fitted_shape(keel_world *world, const Scene *scene, const SceneShape *source) {
    return scenery_fit_prop(world, source->fit, &scene->scenery->props.items[source->fitted_prop]);
}

bool scenery_find_parent(keel_world *world, SceneParent from, keel_parent *parent) {
    keel_character character = world_scene_character(world, from.character);
    parent->body = script_body(world, from.body);
    parent->figure = character.id ? keel_character_figure(world, character) : (keel_figure){0};
    return (from.body == SCENE_NO_BODY || parent->body.id) && (from.character == SCENE_NO_BODY || character.id);
}

bool scenery_figure_check(SceneParent from, keel_parent parent) {
    return from.character == SCENE_NO_BODY || parent.figure.id || FAIL("character: it has no model, and so no bones");
}

VariantKey scene_prop_key(const SceneProp *prop) {
    VariantKey edits = {
        .part_count = prop->part_count, .parts = prop->parts, .morph_count = prop->morph_count, .morphs = prop->morphs};
    return variant_key_of(&prop->def, &edits);
}

// These two change the thing's object if it has one, and else add one.
static bool put_prop(keel_world *world, const SceneProp *from, SceneThing *thing, bool is_new) {
    keel_prop_def def = from->def;
    if (!scenery_find_parent(world, from->parent, &def.parent)) {
        return true;
    }
    VariantKey key = scene_prop_key(from);
    WorldProp *prop = is_new ? NULL : slots_find(&world->scenery->props, thing->id);
    if (!scenery_figure_check(from->parent, def.parent) ||
        !(prop ? prop_change(world, prop, &def, &key) : (prop = prop_add(world, &def, &key)) != NULL)) {
        return FAIL_IN("%s[%u]", from->list, from->item);
    }
    if (def.worn) {
        body_undress(world->scenery, (uint32_t)def.parent.body.id, prop, true);
    }
    thing->id = prop->slot.id;
    return true;
}

static bool put_light(keel_world *world, const SceneLight *from, SceneThing *thing, bool is_new) {
    keel_light_def def = from->def;
    keel_light light = {thing->id};
    return !scenery_find_parent(world, from->parent, &def.parent) ||
           (scenery_figure_check(from->parent, def.parent) &&
            (!is_new && keel_light_exists(world, light) ? keel_light_change(world, light, &def)
                                                        : (thing->id = keel_light_add(world, &def).id) != 0)) ||
           FAIL_IN("%s[%u]", from->list, from->item);
}

bool scenery_run_command(keel_world *world, const ScriptCommand *command) {
    SceneThing *const *things = world->script.origin.things;
    return command->kind == COMMAND_ADD_PROP
               ? put_prop(world, &command->prop, &things[THING_PROP][command->index], true)
               : put_light(world, &command->light, &things[THING_LIGHT][command->index], true);
}

void scene_prop_borrow_texts(SceneProp *prop, const VariantKey *kept) {
    prop->def.model = kept->model, prop->def.part = kept->part;
    prop->def.shader = kept->shader, prop->def.shader_material = kept->shader_material;
    prop->parts = kept->parts, prop->morphs = kept->morphs;
}

// The scene is freed before the command runs. Its model is loaded now, so that no tick waits for it or fails on it.
static bool prepare_late_prop(keel_world *world, SceneProp *prop) {
    Script *script = &world->script;
    VariantKey key = scene_prop_key(prop);
    SharedVariant *variant = model_library_variant(world->models, &key);
    if (!variant || !ARRAY_PUSH(world->models->pinned, variant)) {
        variant_release((const ModelVariant *)variant);
        return FAIL_IN("%s[%u]", prop->list, prop->item);
    }
    scene_prop_borrow_texts(prop, &variant->key);
    return script_keep_text(script, &prop->def.name);
}

static bool schedule(keel_world *world, ScriptCommand command) {
    command.order = world->script.commands.count;
    return (command.kind == COMMAND_ADD_PROP ? prepare_late_prop(world, &command.prop)
                                             : script_keep_text(&world->script, &command.light.def.name)) &&
           ARRAY_PUSH(world->script.commands, command);
}

static bool put_view(keel_world *world, const SceneScenery *from, SceneThing *thing) {
    thing->id = strcmp(thing->name, "sky") == 0 ? VIEW_SKY : VIEW_CAMERA;
    if (thing->id == VIEW_SKY) {
        return keel_world_set_sky(world, &from->sky);
    }
    keel_camera camera = from->camera;
    return !scenery_find_parent(world, from->camera_parent, &camera.parent) ||
           ((scenery_figure_check(from->camera_parent, camera.parent) || FAIL_IN("camera")) &&
            keel_world_set_camera(world, &camera));
}

static bool load_thing(keel_world *world, const SceneScenery *from, ThingKind kind, uint32_t index,
                       ThingChange *const *changes) {
    SceneThing *thing = &world->script.origin.things[kind][index];
    ThingChange change = changes ? changes[kind][index] : THING_NEW;
    if (change == THING_KEPT) {
        return true;
    }
    if (kind == THING_VIEW) {
        return put_view(world, from, thing);
    }
    if (thing->first_tick && !changes) {
        return schedule(world, kind == THING_PROP
                                   ? (ScriptCommand){thing->first_tick, COMMAND_ADD_PROP, .index = index,
                                                     .prop = from->props.items[index]}
                                   : (ScriptCommand){thing->first_tick, COMMAND_ADD_LIGHT, .index = index,
                                                     .light = from->lights.items[index]});
    }
    // The script catches up on late things that are new.
    bool is_new = change & THING_NEW;
    return (thing->first_tick && is_new) ||
           (kind == THING_PROP ? put_prop(world, &from->props.items[index], thing, is_new)
                               : put_light(world, &from->lights.items[index], thing, is_new));
}

bool scenery_load_scene(keel_world *world, const Scene *scene, ThingChange *const *changes) {
    for (ThingKind kind = THING_PROP; kind <= THING_VIEW; kind++) {
        for (uint32_t i = 0; i < world->script.origin.counts[kind]; i++) {
            if (!load_thing(world, scene->scenery, kind, i, changes)) {
                return FAIL_IN("%s", scene->path);
            }
        }
    }
    return true;
}

bool scenery_remove_thing(keel_world *world, ThingKind kind, uint64_t id) {
    if (kind == THING_VIEW) {
        return id == VIEW_SKY ? keel_world_set_sky(world, NULL) : keel_world_set_camera(world, NULL);
    }
    return kind == THING_PROP
               ? !keel_prop_exists(world, (keel_prop){id}) || keel_prop_remove(world, (keel_prop){id})
               : !keel_light_exists(world, (keel_light){id}) || keel_light_remove(world, (keel_light){id});
}
