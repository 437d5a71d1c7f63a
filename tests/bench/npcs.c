// What COUNT animated NPCs cost the host over TICKS: the CPU time of the thread that steps the world and takes its
// snapshots.
#include "platform/platform.h"
#include "world/capture.h"
#include "world/world.h"

#include <stdio.h>
#include <time.h>

enum { ROW = 100, SETTLING_TICKS = 120 };
static const float SPACING = 3; // m

static void require(bool ok) {
    if (!ok) {
        fprintf(stderr, "%s\n", keel_last_error());
        exit(1);
    }
}

// Foxes and frogs, each with a rigid body, wander on shelves of 100 around a player.
static keel_world *make_world(int count) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = 2;
    keel_world *world = keel_world_create(&def);
    char *path = platform_asset_path("configs/npcs.json");
    require(world && path && keel_npc_types_load(world, path));
    free(path);
    keel_body_def shelf = KEEL_BODY_DEFAULTS;
    shelf.type = KEEL_STATIC;
    shelf.shape = keel_box(ROW * SPACING + 2, 0.5F, 1);
    keel_npc_def npc = KEEL_NPC_DEFAULTS;
    npc.motion = KEEL_NPC_BODY;
    npc.layers = 2;
    npc.collides_with = 1;
    for (int i = 0; i < count; i++) {
        int row = i / ROW, column = i % ROW;
        npc.type = i % 2 ? "fox" : "frog";
        npc.position = (keel_vec3){SPACING * ((float)column + 0.5F - ROW / 2.0F), SPACING * (float)row, 0};
        shelf.position.y = npc.position.y - 0.25F;
        require((column > 0 || keel_body_add(world, &shelf).id) && keel_npc_add(world, &npc).id);
    }
    require(keel_character_add(world, &(keel_character_def){sizeof(keel_character_def), .player = 1}).id);
    return world;
}

static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double share_moving(const keel_world *world, int count) {
    int moving = 0;
    for (int i = 0; i < count; i++) {
        keel_npc_state state = KEEL_NPC_STATE;
        require(keel_npc_get(world, (keel_npc){(uint64_t)i + 1}, &state));
        moving += state.velocity.x > 0.1F || state.velocity.x < -0.1F;
    }
    return (double)moving / count;
}

int main(int argc, char **argv) {
    int count = argc == 3 ? atoi(argv[1]) : 0, ticks = count > 0 ? atoi(argv[2]) : 0;
    require(ticks > 0 || FAIL("usage: bench_npcs COUNT TICKS"));
    keel_world *world = make_world(count);
    Capture *capture = capture_create();
    double host = 0, wall = 0;
    for (int tick = -SETTLING_TICKS; tick < ticks; tick++) {
        host = tick == 0 ? thread_seconds() : host;
        wall = tick == 0 ? platform_now() : wall;
        require(capture && keel_world_step(world) && capture_begin(capture, world));
    }
    printf("{\"npcs\": %d, \"ms_per_tick\": %.4f, \"whole_ms\": %.4f, \"share_moving\": %.3f}\n", count,
           1000 * (thread_seconds() - host) / ticks, 1000 * (platform_now() - wall) / ticks,
           share_moving(world, count));
    capture_destroy(capture);
    keel_world_destroy(world);
    return 0;
}
