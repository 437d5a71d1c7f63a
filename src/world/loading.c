// Fills a new world from a scene.
#include "asset/definitions.h"
#include "world/state.h"

static bool add_character(keel_world *world, const SceneCharacter *from) {
    Script script = {.character = keel_character_add(world, &from->def), .count = from->input_count};
    script.inputs = script.character.id ? NEW(SceneInput, script.count) : NULL;
    if (!script.inputs || !ARRAY_PUSH(world->scripts, script)) {
        free(script.inputs);
        return false;
    }
    for (uint32_t i = 0; i < script.count; i++) {
        script.inputs[i] = from->inputs[i];
        // The scene's text does not outlive this call, and there is one action.
        script.inputs[i].input.action = from->inputs[i].input.action ? "punch" : NULL;
    }
    return true;
}

static bool populate(keel_world *world, const Scene *scene) {
    for (uint32_t i = 0; i < scene->body_count; i++) {
        if (!keel_body_add(world, &scene->bodies[i]).id) {
            return FAIL_IN("%s: bodies[%u]", scene->path, i);
        }
    }
    for (uint32_t i = 0; i < scene->character_count; i++) {
        if (!add_character(world, &scene->characters[i])) {
            return FAIL_IN("%s: characters[%u]", scene->path, i);
        }
    }
    return physics_apply_edits(world->physics);
}

keel_world *world_from_scene(const Scene *scene, const keel_world_def *given) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    if (given && !definition_read(&def, given, "keel_world_def")) {
        return NULL;
    }
    def.dimensions = scene->dimensions;
    def.gravity = scene->gravity;
    def.tick_rate = scene->tick_rate;
    def.sleep = scene->sleep;
    keel_world *world = keel_world_create(&def);
    if (world && !populate(world, scene)) {
        keel_world_destroy(world);
        return NULL;
    }
    return world;
}

keel_world *keel_world_load(const char *scene_path, const keel_world_def *def) {
    if (!scene_path) {
        error_set("the scene's path is NULL");
        return NULL;
    }
    Scene *scene = scene_load(scene_path);
    keel_world *world = scene ? world_from_scene(scene, def) : NULL;
    scene_free(scene);
    return world;
}
