// The row for scene queries and watched bodies. Nothing of it is saved: tickets and watches lapse at a restore.
#include "world/world_internal.h"

static bool create(keel_world *world) {
    world->queries = queries_create(world->device, world->physics);
    return world->queries != NULL;
}

static void destroy(keel_world *world) {
    queries_destroy(world->queries);
}

static bool gather(keel_world *world) {
    return queries_enqueue(world->queries, &world->readback, world->timer);
}

static bool conclude(keel_world *world) {
    return queries_conclude(world->queries, &world->readback);
}

const WorldSystem query_system = {"queries", create, destroy, .gather = gather, .conclude = conclude};
