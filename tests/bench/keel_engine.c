// The benchmark's engine interface, for Keel.
#include "tests/bench/engine.h"

#include "world/world.h"

#include <stdio.h>
#include <stdlib.h>

struct Engine {
    keel_world *world;
    keel_body bodies[];
};

static bool succeeded(bool ok) {
    if (!ok) {
        fprintf(stderr, "%s\n", keel_last_error());
    }
    return ok;
}

Engine *engine_create(const Scene *scene) {
    Engine *engine = calloc(1, sizeof(Engine) + scene->body_count * sizeof(keel_body));
    if (!engine) {
        perror("keel");
        return NULL;
    }
    engine->world = world_from_scene(scene, NULL);
    // A new world lists its bodies in the order in which they were added.
    if (!succeeded(engine->world &&
                   keel_body_list(engine->world, engine->bodies, scene->body_count) == scene->body_count)) {
        engine_destroy(engine);
        return NULL;
    }
    return engine;
}

bool engine_step(Engine *engine) {
    return succeeded(keel_world_step(engine->world));
}

bool engine_pose(Engine *engine, uint32_t body, keel_vec3 *position, keel_quat *rotation) {
    keel_body_state state = KEEL_BODY_STATE;
    bool ok = keel_body_get(engine->world, engine->bodies[body], &state);
    *position = state.position;
    *rotation = state.rotation;
    return succeeded(ok);
}

void engine_destroy(Engine *engine) {
    if (engine->world) {
        keel_world_destroy(engine->world);
    }
    free(engine);
}
