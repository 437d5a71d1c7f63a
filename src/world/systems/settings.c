// The row for the world's own state: its tick count, its player and its settings.
#include "def/definitions.h"
#include "world/world_internal.h"

typedef struct SavedWorld {
    uint64_t tick_count, player;
    keel_vec3 gravity;
    float tick_rate, solver_rate;
    uint32_t dimensions, sleep;
    uint32_t id_tag; // see world/ids.h
} SavedWorld;

static void save(keel_world *world, ByteWriter *writer) {
    const keel_world_def *def = &world->def;
    SavedWorld saved = {world->tick_count, world->player.id, def->gravity, def->tick_rate,
                        def->solver_rate,  def->dimensions,  def->sleep,   writer->is_for_hash ? 0 : world->ids.tag};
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
    world->saved_id_tag = saved.id_tag;
    return bytes_ok(&from->state) && (saved.id_tag < ID_TAG_COUNT || FAIL("the tag of its ids is damaged")) &&
           world_def_check(&world->def);
}

static void take_over(keel_world *world, keel_world *old) {
    (void)old;
    world_ids_adopt(&world->ids, world->saved_id_tag);
}

const WorldSystem settings_system = {"settings",   .tag = "WRLD",      .version = 1,
                                     .save = save, .restore = restore, .take_over = take_over};
