// The row for the world's own state: its tick count, its player and its settings.
#include "def/definitions.h"
#include "world/world_internal.h"

typedef struct SavedWorld {
    uint64_t tick_count, player;
    keel_vec3 gravity;
    float tick_rate, solver_rate;
    uint32_t dimensions, sleep, reserved;
} SavedWorld;

static void save(keel_world *world, ByteWriter *writer) {
    const keel_world_def *def = &world->def;
    SavedWorld saved = {world->tick_count, world->player.id, def->gravity, def->tick_rate,
                        def->solver_rate,  def->dimensions,  def->sleep,   0};
    bytes_put_block(writer, &saved, sizeof saved);
}

static bool restore(keel_world *world, RestoreContext *from) {
    SavedWorld saved = {0};
    bytes_get_record(&from->state, &saved, sizeof saved);
    world->tick_count = saved.tick_count;
    world->player.id = saved.player;
    world->def.gravity = saved.gravity;
    world->def.tick_rate = saved.tick_rate;
    world->def.solver_rate = saved.solver_rate;
    world->def.dimensions = saved.dimensions;
    world->def.sleep = saved.sleep;
    return bytes_ok(&from->state) && world_def_check(&world->def);
}

const WorldSystem settings_system = {"settings", .tag = "WRLD", .version = 1, .save = save, .restore = restore};
