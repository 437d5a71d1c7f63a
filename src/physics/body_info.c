#include "physics/body_info.h"

#include "physics/physics_internal.h"

const keel_body_def *physics_body_def(const Physics *physics, uint32_t index) {
    return &physics->bodies.items[index].def;
}

uint32_t physics_static_revision(const Physics *physics) {
    return physics->static_revision;
}
