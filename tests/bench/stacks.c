// Any number of boxes in pyramids, added in one call. Prints the time, the memory, and a tick's launches and transfers.
#include "base/memory.h"
#include "platform/platform.h"
#include "tests/bench/peak_memory.h"
#include "world/world.h"

#include <math.h>
#include <stdio.h>

enum { ROWS = 10, PER_PYRAMID = ROWS * (ROWS + 1) / 2, SETTLING_TICKS = 4 };

static void place(keel_vec3 *positions, uint32_t count) {
    uint32_t across = (uint32_t)ceil(sqrt((double)count / PER_PYRAMID / 3));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t pyramid = i / PER_PYRAMID, column = i % PER_PYRAMID, row = 0, line = pyramid / across;
        for (; column >= ROWS - row; row++) {
            column -= ROWS - row;
        }
        positions[i] = (keel_vec3){(float)(12 * (pyramid % across) + column) + 0.5F * (float)row, (float)row + 0.5F,
                                   4 * (float)line};
    }
}

static bool populate(keel_world *world, uint32_t count) {
    keel_body_def floor = KEEL_BODY_DEFAULTS, box = KEEL_BODY_DEFAULTS;
    floor.type = KEEL_STATIC;
    floor.shape = keel_box(10000, 2, 10000);
    floor.position.y = -1;
    box.shape = keel_box(1, 1, 1);
    keel_vec3 *positions = NEW(keel_vec3, count);
    if (!positions) {
        return false;
    }
    place(positions, count);
    bool ok = keel_body_add(world, &floor).id && keel_body_add_many(world, &box, count, positions, NULL, NULL);
    free(positions);
    return ok;
}

static bool step(keel_world *world, uint32_t ticks) {
    bool ok = true;
    for (uint32_t tick = 0; ok && tick < ticks; tick++) {
        ok = keel_world_step(world);
    }
    return ok;
}

static bool measure(keel_world *world, uint32_t count, uint32_t ticks) {
    double start = platform_now();
    bool ok = populate(world, count);
    double added = platform_now();
    ok = ok && step(world, SETTLING_TICKS);
    double settled = platform_now();
    DeviceCounters before = device_counters(world_device(world));
    if (!ok || !step(world, ticks)) {
        return false;
    }
    DeviceCounters after = device_counters(world_device(world));
    printf("{\"bodies\": %u, \"adding_seconds\": %.3f, \"settling_seconds\": %.3f, \"ms_per_tick\": %.6g, "
           "\"peak_memory_mb\": %.1f, \"launches\": %.1f, \"bytes_sent\": %.1f, \"bytes_read\": %.1f}\n",
           count, added - start, settled - added, 1000 * (platform_now() - settled) / ticks, peak_megabytes(),
           (double)(after.launches - before.launches) / ticks, (double)(after.bytes_sent - before.bytes_sent) / ticks,
           (double)(after.bytes_read - before.bytes_read) / ticks);
    return true;
}

int main(int argc, char **argv) {
    long count = argc == 3 ? strtol(argv[1], NULL, 10) : 0, ticks = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (MIN(count, ticks) < 1 || MAX(count, ticks) > 100000000) {
        fprintf(stderr, "usage: %s BODIES TICKS\n", argv[0]);
        return 2;
    }
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.sleep = 0;
    keel_world *world = keel_world_create(&def);
    bool ok = world && measure(world, (uint32_t)count, (uint32_t)ticks);
    if (!ok) {
        fprintf(stderr, "%s\n", keel_last_error());
    }
    keel_world_destroy(world);
    return !ok;
}
