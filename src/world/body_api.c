// The public calls on bodies: checks and names here, the work in physics.
#include "asset/definitions.h"
#include "world/state.h"

keel_body keel_body_add(keel_world *world, const keel_body_def *given) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    if (!definition_read(&def, given, "keel_body_def")) {
        return (keel_body){0};
    }
    if (!body_def_check(&def, world->def.dimensions)) {
        error_prefix("body %s", def.name ? def.name : "definition");
        return (keel_body){0};
    }
    if (!def.name) {
        return physics_add_body(world->physics, &def);
    }
    char *name = ARRAY_RESERVE(world->named_bodies, world->named_bodies.count + 1) ? text_copy(def.name) : NULL;
    keel_body body = name ? physics_add_body(world->physics, &def) : (keel_body){0};
    if (body.id) {
        world->named_bodies.items[world->named_bodies.count++] = (Named){name, body.id};
    } else {
        free(name);
    }
    return body;
}

bool keel_body_remove(keel_world *world, keel_body body) {
    uint32_t index = physics_body_index(world->physics, body);
    if (!index || !physics_remove_body(world->physics, index)) {
        return false;
    }
    Named *names = world->named_bodies.items;
    for (uint32_t i = 0; i < world->named_bodies.count; i++) {
        if (names[i].id == body.id) {
            free(names[i].name);
            memmove(&names[i], &names[i + 1], (--world->named_bodies.count - i) * sizeof *names);
            break;
        }
    }
    return true;
}

keel_body keel_body_find(const keel_world *world, const char *name) {
    for (uint32_t i = 0; name && i < world->named_bodies.count; i++) {
        if (strcmp(world->named_bodies.items[i].name, name) == 0) {
            return (keel_body){world->named_bodies.items[i].id};
        }
    }
    error_set("no body is named \"%s\"", name ? name : "");
    return (keel_body){0};
}

bool keel_body_get(keel_world *world, keel_body body, keel_body_state *state) {
    uint32_t index = physics_body_index(world->physics, body);
    keel_body_state result = KEEL_BODY_STATE;
    return index && queries_get_body(world->queries, index, &result) &&
           definition_write(state, &result, "keel_body_state");
}

bool keel_body_set_velocity(keel_world *world, keel_body body, keel_vec3 velocity, keel_vec3 angular_velocity) {
    uint32_t index = physics_body_index(world->physics, body);
    return index && vector_check("velocity", velocity) && vector_check("angular_velocity", angular_velocity) &&
           physics_set_velocity(world->physics, index, velocity, angular_velocity);
}
