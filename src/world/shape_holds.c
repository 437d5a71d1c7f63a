// Keeps the hulls and meshes that a checkpoint leaves out, for as long as the checkpoint lasts.
#include "world/world_internal.h"

struct HeldShapes {
    keel_world *world;
    ShapeHolds holds;
};

HeldShapes *world_hold_shapes(keel_world *world, bool omits_statics) {
    HeldShapes *held = NEW(HeldShapes, 1);
    if (held) {
        held->world = world;
        if (!(omits_statics ? physics_hold_moving_shapes(world->physics, &held->holds)
                            : shape_store_hold_all(physics_shape_store(world->physics), &held->holds))) {
            world_release_shapes(held);
            return NULL;
        }
    }
    return held;
}

void world_release_shapes(HeldShapes *held) {
    if (held) {
        shape_store_drop_holds(physics_shape_store(held->world->physics), &held->holds);
        free(held);
    }
}
