// Builds the yard, walks one engine's characters over it, and prints their speed and progress as JSON.
#include "tests/bench/movers.h"

#include "base/memory.h"
#include "platform/platform.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// Each plot has a flight of stairs up and down, two crates, and walkers in a row.
enum { PLOT = 12, STEPS = 5, PLOT_WALKERS = 8, PLOT_CRATES = 2, MARGIN = 12, SETTLING_TICKS = 30 };
static const float rise = 0.18F, tread = 0.28F;

static float ground_at(float x, float z) {
    return 0.15F * (sinf(x * 2 * (float)M_PI / PLOT) + sinf(z * 4 * (float)M_PI / PLOT));
}

// The corners go round anticlockwise, seen from outside.
static void add_quad(Yard *yard, const keel_vec3 corners[4]) {
    static const uint32_t order[] = {0, 1, 2, 0, 2, 3};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        yard->indices[3 * (size_t)yard->triangle_count + i] = yard->vertex_count + order[i];
    }
    yard->triangle_count += 2;
    for (int i = 0; i < 4; i++) {
        yard->vertices[yard->vertex_count++] = corners[i];
    }
}

static keel_vec3 on_ground(float x, float z, float above) {
    return (keel_vec3){x, ground_at(x, z) + above, z};
}

// A slab's top and sides.
static void add_slab(Yard *yard, keel_vec3 low, keel_vec3 high) {
    const keel_vec3 top[] = {{low.x, high.y, low.z}, {low.x, high.y, high.z}, high, {high.x, high.y, low.z}};
    add_quad(yard, top);
    for (int i = 0; i < 4; i++) {
        keel_vec3 a = top[i], b = top[(i + 1) % 4];
        add_quad(yard, (keel_vec3[]){b, a, {a.x, low.y, a.z}, {b.x, low.y, b.z}});
    }
}

static void add_plot(Yard *yard, float x, float z, uint32_t wanted) {
    for (int step = 0; step < STEPS; step++) {
        float half = 0.5F + tread * (float)(STEPS - 1 - step), top = rise * (float)step;
        add_slab(yard, (keel_vec3){x + 6 - half, step ? top - rise : -0.5F, z + 4},
                 (keel_vec3){x + 6 + half, top, z + 8});
    }
    for (int i = 0; i < PLOT_CRATES; i++) {
        yard->crates[yard->crate_count++] = on_ground(x + 2 + 8 * (float)i, z + 4 + 4 * (float)i, yard->crate_size);
    }
    for (int i = 0; i < PLOT_WALKERS && yard->walker_count < wanted; i++) {
        yard->walkers[yard->walker_count++] = on_ground(x + 3 * (float)(i % 4), z + (i < 4 ? 2.5F : 9.5F), 0.05F);
    }
}

static bool build_yard(Yard *yard, uint32_t walker_count) {
    size_t side = (size_t)ceil(sqrt((double)walker_count / PLOT_WALKERS)), cells = side * PLOT + (size_t)2 * MARGIN;
    size_t quads = cells * cells + side * side * STEPS * 5;
    *yard = (Yard){NEW(keel_vec3, 4 * quads),
                   NEW(keel_vec3, side * side * PLOT_CRATES),
                   NEW(keel_vec3, walker_count),
                   NEW(uint32_t, 6 * quads),
                   .crate_size = 0.8F,
                   .crate_density = 40,
                   .speed = 4.5F};
    if (!yard->vertices || !yard->crates || !yard->walkers || !yard->indices) {
        return false;
    }
    for (size_t cell = 0; cell < cells * cells; cell++) {
        size_t row = cell / cells;
        float x = (float)(cell % cells) - MARGIN, z = (float)row - MARGIN;
        add_quad(yard, (keel_vec3[]){on_ground(x, z, 0), on_ground(x, z + 1, 0), on_ground(x + 1, z + 1, 0),
                                     on_ground(x + 1, z, 0)});
    }
    for (size_t plot = 0; plot < side * side; plot++) {
        size_t row = plot / side;
        add_plot(yard, (float)(plot % side * PLOT), (float)(row * PLOT), walker_count);
    }
    return true;
}

// Circles of 3 to 5 m radius.
keel_vec3 yard_steer(uint32_t walker, uint32_t tick) {
    float angle =
        2.4F * (float)walker + (walker % 2 ? 1.0F : -1.0F) * (0.9F + 0.1F * (float)(walker % 7)) * (float)tick / 60;
    return (keel_vec3){cosf(angle), 0, sinf(angle)};
}

static bool measure(Walkers *walkers, Yard *yard, uint32_t ticks) {
    double seconds = 0, walked = 0;
    uint32_t standing = 0, fallen = 0;
    for (uint32_t tick = 0; tick < SETTLING_TICKS + ticks; tick++) {
        double start = platform_now(), moving = walkers_moving_seconds(walkers);
        if (!walkers_step(walkers, tick)) {
            return false;
        }
        bool counts = tick >= SETTLING_TICKS;
        double taken = yard->times_moves ? walkers_moving_seconds(walkers) - moving : platform_now() - start;
        seconds += counts ? taken : 0;
        for (uint32_t i = 0; i < yard->walker_count; i++) {
            keel_vec3 before = yard->walkers[i], *feet = &yard->walkers[i];
            standing += walkers_feet(walkers, i, feet) && counts;
            walked += counts ? hypotf(feet->x - before.x, feet->z - before.z) : 0;
            fallen += feet->y < -1 && before.y >= -1;
        }
    }
    double moves = (double)ticks * yard->walker_count;
    printf("{\"characters\": %u, \"triangles\": %u, \"ms_per_tick\": %.6g, \"mean_speed\": %.4g, \"share_grounded\": "
           "%.4g, \"fallen\": %u}\n",
           yard->walker_count, yard->triangle_count, 1000 * seconds / ticks, 60 * walked / moves, standing / moves,
           fallen);
    return true;
}

int main(int argc, char **argv) {
    long count = argc == 4 ? strtol(argv[2], NULL, 10) : 0, ticks = argc == 4 ? strtol(argv[3], NULL, 10) : 0;
    if (count < 1 || ticks < 1) {
        fprintf(stderr, "usage: %s whole|moves CHARACTERS TICKS\n", argv[0]);
        return 2;
    }
    Yard yard;
    bool is_built = build_yard(&yard, (uint32_t)count);
    yard.times_moves = strcmp(argv[1], "moves") == 0;
    Walkers *walkers = is_built ? walkers_create(&yard) : NULL;
    bool ok = walkers && measure(walkers, &yard, (uint32_t)ticks);
    if (!ok) {
        fprintf(stderr, "%s\n", keel_last_error());
    }
    if (walkers) {
        walkers_destroy(walkers);
    }
    free(yard.vertices), free(yard.crates), free(yard.walkers), free(yard.indices);
    return !ok;
}
