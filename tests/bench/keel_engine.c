// The benchmark's engine interface, for Keel's public API. Bodies are added one by one because the scene gives them no
// names to be found by.
#include "tests/bench/engine.h"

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
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = scene->dimensions;
    def.gravity = scene->gravity;
    def.tick_rate = scene->tick_rate;
    def.sleep = 0;
    engine->world = keel_world_create(&def);
    bool ok = engine->world != NULL;
    for (uint32_t i = 0; ok && i < scene->body_count; i++) {
        engine->bodies[i] = keel_body_add(engine->world, &scene->bodies[i]);
        ok = engine->bodies[i].id != 0;
    }
    if (!succeeded(ok)) {
        engine_destroy(engine);
        return NULL;
    }
    return engine;
}

bool engine_step(Engine *engine) {
    return succeeded(keel_world_step(engine->world));
}

bool engine_position(Engine *engine, uint32_t body, keel_vec3 *position) {
    keel_body_state state = KEEL_BODY_STATE;
    bool ok = keel_body_get(engine->world, engine->bodies[body], &state);
    *position = state.position;
    return succeeded(ok);
}

void engine_destroy(Engine *engine) {
    if (engine->world) {
        keel_world_destroy(engine->world);
    }
    free(engine);
}
