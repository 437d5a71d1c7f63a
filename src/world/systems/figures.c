// The row for figures.
#include "world/world_internal.h"

static bool create(keel_world *world) {
    world->figures.skeletons = world->skeletons;
    return true;
}

static void destroy(keel_world *world) {
    figures_free(&world->figures);
}

static bool decide(keel_world *world, TickContext *tick) {
    (void)tick;
    return figures_decide(&world->figures);
}

static bool save(keel_world *world, ByteWriter *writer) {
    figures_save(&world->figures, writer);
    return true;
}

static bool restore(keel_world *world, RestoreContext *from) {
    return figures_load(&world->figures, &from->state);
}

const WorldSystem figure_system = {"figures",     create,       destroy,      .decide = decide,
                                   .tag = "FIGS", .version = 1, .save = save, .restore = restore};
