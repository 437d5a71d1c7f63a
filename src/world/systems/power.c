// The row that saves powered ragdolls. They tick with their characters.
#include "world/world_internal.h"

static void save(keel_world *world, ByteWriter *writer) {
    powers_save(world->characters, writer);
}

static bool restore(keel_world *world, RestoreContext *from) {
    return powers_load(world->characters, &from->state);
}

static void save_cache(keel_world *world, ByteWriter *writer) {
    powers_save_cache(world->characters, writer);
}

static bool restore_cache(keel_world *world, RestoreContext *from) {
    return powers_load_cache(world->characters, &from->cache);
}

const WorldSystem power_system = {"powered ragdolls",
                                  .tag = "POWR",
                                  .version = 1,
                                  .is_optional = true,
                                  .save = save,
                                  .restore = restore,
                                  .save_cache = save_cache,
                                  .restore_cache = restore_cache};
