// Builds the terrain, walks one engine's characters over it, and prints their speed and progress as JSON.
#include "tests/bench/movers.h"

#include "base/memory.h"
#include "platform/platform.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// Each square plot has a flight of stairs up and down, two crates, and rows of characters.
enum { PLOT = 12, STEPS = 5, PLOT_MOVERS = 8, PLOT_CRATES = 2, MARGIN = 12, SETTLING_TICKS = 30 };
static const float rise = 0.18F, tread = 0.28F;

static float ground_at(float x, float z) {
    return 0.15F * (sinf(x * 2 * (float)M_PI / PLOT) + sinf(z * 4 * (float)M_PI / PLOT));
}

// The corners go round anticlockwise, seen from outside.
static void add_quad(Terrain *terrain, const keel_vec3 corners[4]) {
    static const uint32_t order[] = {0, 1, 2, 0, 2, 3};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        terrain->indices[3 * (size_t)terrain->triangle_count + i] = terrain->vertex_count + order[i];
    }
    terrain->triangle_count += 2;
    for (int i = 0; i < 4; i++) {
        terrain->vertices[terrain->vertex_count++] = corners[i];
    }
}

static keel_vec3 on_ground(float x, float z, float above) {
    return (keel_vec3){x, ground_at(x, z) + above, z};
}

// A slab's top and sides.
static void add_slab(Terrain *terrain, keel_vec3 low, keel_vec3 high) {
    const keel_vec3 top[] = {{low.x, high.y, low.z}, {low.x, high.y, high.z}, high, {high.x, high.y, low.z}};
    add_quad(terrain, top);
    for (int i = 0; i < 4; i++) {
        keel_vec3 a = top[i], b = top[(i + 1) % 4];
        add_quad(terrain, (keel_vec3[]){b, a, {a.x, low.y, a.z}, {b.x, low.y, b.z}});
    }
}

static void add_plot(Terrain *terrain, float x, float z, uint32_t wanted) {
    for (int step = 0; step < STEPS; step++) {
        float half = 0.5F + tread * (float)(STEPS - 1 - step), top = rise * (float)step;
        add_slab(terrain, (keel_vec3){x + 6 - half, step ? top - rise : -0.5F, z + 4},
                 (keel_vec3){x + 6 + half, top, z + 8});
    }
    for (int i = 0; i < PLOT_CRATES; i++) {
        terrain->crates[terrain->crate_count++] =
            on_ground(x + 2 + 8 * (float)i, z + 4 + 4 * (float)i, terrain->crate_size);
    }
    for (int i = 0; i < PLOT_MOVERS && terrain->mover_count < wanted; i++) {
        terrain->movers[terrain->mover_count++] = on_ground(x + 3 * (float)(i % 4), z + (i < 4 ? 2.5F : 9.5F), 0.05F);
    }
}

static bool build_terrain(Terrain *terrain, uint32_t mover_count) {
    size_t side = (size_t)ceil(sqrt((double)mover_count / PLOT_MOVERS)), cells = side * PLOT + (size_t)2 * MARGIN;
    size_t quads = cells * cells + side * side * STEPS * 5;
    *terrain = (Terrain){NEW(keel_vec3, 4 * quads),
                         NEW(keel_vec3, side * side * PLOT_CRATES),
                         NEW(keel_vec3, mover_count),
                         NEW(uint32_t, 6 * quads),
                         .crate_size = 0.8F,
                         .crate_density = 40,
                         .speed = 4.5F};
    if (!terrain->vertices || !terrain->crates || !terrain->movers || !terrain->indices) {
        return false;
    }
    for (size_t cell = 0; cell < cells * cells; cell++) {
        size_t row = cell / cells;
        float x = (float)(cell % cells) - MARGIN, z = (float)row - MARGIN;
        add_quad(terrain, (keel_vec3[]){on_ground(x, z, 0), on_ground(x, z + 1, 0), on_ground(x + 1, z + 1, 0),
                                        on_ground(x + 1, z, 0)});
    }
    for (size_t plot = 0; plot < side * side; plot++) {
        size_t row = plot / side;
        add_plot(terrain, (float)(plot % side * PLOT), (float)(row * PLOT), mover_count);
    }
    return true;
}

// Circles of 3 to 5 m radius.
keel_vec3 steering_direction(uint32_t mover, uint32_t tick) {
    float angle =
        2.4F * (float)mover + (mover % 2 ? 1.0F : -1.0F) * (0.9F + 0.1F * (float)(mover % 7)) * (float)tick / 60;
    return (keel_vec3){cosf(angle), 0, sinf(angle)};
}

static bool measure(Movers *movers, Terrain *terrain, uint32_t ticks) {
    double seconds = 0, walked = 0;
    uint32_t grounded = 0, fallen = 0;
    for (uint32_t tick = 0; tick < SETTLING_TICKS + ticks; tick++) {
        double start = platform_now(), moving = movers_move_seconds(movers);
        if (!movers_step(movers, tick)) {
            return false;
        }
        bool is_timed = tick >= SETTLING_TICKS;
        double taken = terrain->times_moves ? movers_move_seconds(movers) - moving : platform_now() - start;
        seconds += is_timed ? taken : 0;
        for (uint32_t i = 0; i < terrain->mover_count; i++) {
            keel_vec3 before = terrain->movers[i], *feet = &terrain->movers[i];
            grounded += movers_feet(movers, i, feet) && is_timed;
            walked += is_timed ? hypotf(feet->x - before.x, feet->z - before.z) : 0;
            fallen += feet->y < -1 && before.y >= -1;
        }
    }
    double moves = (double)ticks * terrain->mover_count;
    printf("{\"characters\": %u, \"triangles\": %u, \"ms_per_tick\": %.6g, \"mean_speed\": %.4g, \"share_grounded\": "
           "%.4g, \"fallen\": %u}\n",
           terrain->mover_count, terrain->triangle_count, 1000 * seconds / ticks, 60 * walked / moves, grounded / moves,
           fallen);
    return true;
}

int main(int argc, char **argv) {
    long count = argc == 4 ? strtol(argv[2], NULL, 10) : 0, ticks = argc == 4 ? strtol(argv[3], NULL, 10) : 0;
    if (count < 1 || ticks < 1) {
        fprintf(stderr, "usage: %s whole|moves CHARACTERS TICKS\n", argv[0]);
        return 2;
    }
    Terrain terrain;
    bool is_built = build_terrain(&terrain, (uint32_t)count);
    terrain.times_moves = strcmp(argv[1], "moves") == 0;
    Movers *movers = is_built ? movers_create(&terrain) : NULL;
    bool ok = movers && measure(movers, &terrain, (uint32_t)ticks);
    if (!ok) {
        fprintf(stderr, "%s\n", keel_last_error());
    }
    if (movers) {
        movers_destroy(movers);
    }
    free(terrain.vertices), free(terrain.crates), free(terrain.movers), free(terrain.indices);
    return !ok;
}
