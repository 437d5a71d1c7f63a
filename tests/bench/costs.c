// Times jobs whose cost must not grow faster than the job, at two sizes, and a large world in which little moves.
// With no argument it prints a table. `bench_costs N SIZE` runs row N alone, and `bench_costs world BOXES` the world.
#include "keel/keel.h"
#include "peak_memory.h"
#include "platform/platform.h"

#include <math.h>

enum { TICKS = 30, SETTLING_TICKS = 60 };

static void require(bool ok) {
    if (!ok) {
        fprintf(stderr, "%s\n", keel_last_error());
        exit(1);
    }
}

static double ms_since(double start) {
    return 1000 * (platform_now() - start);
}

static keel_world *open_world(void) {
    keel_world *world = keel_world_create(&KEEL_WORLD_DEFAULTS);
    require(world);
    return world;
}

static void step(keel_world *world, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        require(keel_world_step(world));
    }
}

static keel_body_def cube(keel_body_type type, keel_vec3 position) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = type;
    def.shape = keel_box(1, 1, 1);
    def.position = position;
    return def;
}

static keel_body add(keel_world *world, keel_body_def def) {
    keel_body body = keel_body_add(world, &def);
    require(body.id);
    return body;
}

static uint32_t side_of(uint32_t count) {
    return (uint32_t)ceil(sqrt(count));
}

static keel_vec3 on_grid(uint32_t i, uint32_t count, float spacing, float y) {
    uint32_t side = side_of(count), row = i / side;
    return (keel_vec3){spacing * ((float)(i % side) - (float)side / 2), y, spacing * ((float)row - (float)side / 2)};
}

static keel_body *add_grid(keel_world *world, keel_body_def def, uint32_t count, float spacing) {
    keel_body *bodies = calloc(count, sizeof *bodies);
    require(bodies);
    for (uint32_t i = 0; i < count; i++) {
        def.position = on_grid(i, count, spacing, def.position.y);
        bodies[i] = add(world, def);
    }
    return bodies;
}

static double finish(keel_world *world, void *memory, double result) {
    keel_world_destroy(world);
    free(memory);
    return result;
}

static double steer(uint32_t count, bool is_batched) {
    keel_world *world = open_world();
    keel_body *bodies = add_grid(world, cube(KEEL_DYNAMIC, (keel_vec3){0}), count, 3);
    keel_vec3 *forces = calloc(count, sizeof *forces);
    require(forces);
    step(world, 1);
    double start = platform_now();
    for (int tick = 0; tick < TICKS; tick++) {
        require(!is_batched || keel_body_get_many(world, count, bodies, forces, NULL, NULL, NULL));
        for (uint32_t i = 0; i < count; i++) {
            keel_body_state state = KEEL_BODY_STATE;
            require(is_batched || keel_body_get(world, bodies[i], &state));
            forces[i] = (keel_vec3){0, 1e4F - 1e3F * (is_batched ? forces[i].y : state.position.y), 0};
            require(is_batched || keel_body_apply_force(world, bodies[i], forces[i], NULL, (keel_vec3){0}));
        }
        require(!is_batched || keel_body_apply_force_many(world, count, bodies, forces, NULL));
        step(world, 1);
    }
    double time = ms_since(start) / TICKS;
    free(forces);
    return finish(world, bodies, time);
}

static double get_then_push(uint32_t count) {
    return steer(count, false);
}

static double get_then_push_batched(uint32_t count) {
    return steer(count, true);
}

static double edit_static(uint32_t count) {
    keel_world *world = open_world();
    keel_body *floor = add_grid(world, cube(KEEL_STATIC, (keel_vec3){0}), count, 1), extra = {0};
    add(world, cube(KEEL_DYNAMIC, (keel_vec3){0, 1, 0}));
    step(world, SETTLING_TICKS);
    double start = platform_now();
    for (uint32_t tick = 0; tick < 3 * TICKS; tick++) {
        keel_vec3 place = on_grid(tick * 97 % count, count, 1, 1);
        if (tick % 3 == 0) {
            extra = add(world, cube(KEEL_STATIC, place));
        } else {
            require(tick % 3 == 1 ? keel_body_set_pose(world, extra, place, (keel_quat){0, 0, 0, 1})
                                  : keel_body_remove(world, extra));
        }
        step(world, 1);
    }
    return finish(world, floor, ms_since(start) / (3 * TICKS));
}

static double remove_sensor(uint32_t count) {
    keel_world *world = open_world();
    keel_body_def sensor = cube(KEEL_STATIC, (keel_vec3){0}), occupant = cube(KEEL_DYNAMIC, (keel_vec3){0});
    sensor.sensor = 1;
    occupant.gravity_scale = 0;
    keel_body *sensors = add_grid(world, sensor, count, 3);
    free(add_grid(world, occupant, count, 3));
    step(world, SETTLING_TICKS);
    double start = platform_now();
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        require(keel_body_remove(world, sensors[tick % count]));
        step(world, 1);
    }
    return finish(world, sensors, ms_since(start) / TICKS);
}

static double find_names(uint32_t count) {
    keel_world *world = open_world();
    char name[32];
    for (uint32_t i = 0; i < count; i++) {
        keel_body_def def = cube(KEEL_STATIC, on_grid(i, count, 3, 0));
        snprintf(name, sizeof name, "body %u", i);
        def.name = name;
        add(world, def);
    }
    double start = platform_now();
    for (uint32_t i = 0; i < count; i++) {
        snprintf(name, sizeof name, "body %u", i);
        require(keel_body_find(world, name).id);
    }
    return finish(world, NULL, ms_since(start));
}

static double set_filters(uint32_t count) {
    keel_world *world = open_world();
    keel_body *bodies = add_grid(world, cube(KEEL_STATIC, (keel_vec3){0}), count, 3);
    double start = platform_now();
    for (uint32_t i = 0; i < count; i++) {
        keel_filter filter = KEEL_FILTER_DEFAULTS;
        filter.body = bodies[i];
        filter.one_way = 1;
        require(keel_filter_set(world, &filter));
    }
    return finish(world, bodies, ms_since(start));
}

// The step is refused past the limit on a heap.
static double heap(uint32_t count) {
    keel_world *world = open_world();
    keel_body *bodies = add_grid(world, cube(KEEL_DYNAMIC, (keel_vec3){0}), count, 0);
    double start = platform_now();
    require(keel_world_step(world) || strstr(keel_last_error(), "one spot"));
    return finish(world, bodies, ms_since(start));
}

static bool build_terrain(keel_session *session, void *triangles) {
    keel_world *world = keel_session_world(session);
    uint32_t side = side_of(*(uint32_t *)triangles / 2) + 1;
    float *heights = calloc((size_t)side * side, sizeof *heights);
    require(heights);
    for (uint32_t i = 0; i < side * side; i++) {
        heights[i] = 0.1F * sinf((float)(i % side));
    }
    keel_body_def ground = cube(KEEL_STATIC, (keel_vec3){0});
    ground.shape = keel_height_field(world, heights, side, side, 1, 1);
    add(world, ground);
    free(heights);
    free(add_grid(world, cube(KEEL_DYNAMIC, (keel_vec3){0, 3, 0}), 25, 2));
    return true;
}

static bool build_tiles(keel_session *session, void *tiles) {
    keel_world *world = keel_session_world(session);
    free(add_grid(world, cube(KEEL_STATIC, (keel_vec3){0}), *(uint32_t *)tiles, 1));
    free(add_grid(world, cube(KEEL_DYNAMIC, (keel_vec3){0, 3, 0}), 25, 2));
    return true;
}

static double play_and_rewind(keel_rules_fn *build, uint32_t size, bool times_rewind) {
    keel_level level = KEEL_LEVEL_DEFAULTS;
    level.on_start = build;
    level.user = &size;
    level.rewind = 30;
    keel_session *session = keel_session_start(&level);
    require(session && keel_session_step(session));
    double worst = 0;
    for (int tick = 0; tick < 1500; tick++) {
        double start = platform_now();
        require(keel_session_step(session));
        worst = fmax(worst, ms_since(start));
    }
    double start = platform_now();
    require(keel_session_rewind(session, 1) && keel_session_step(session));
    double rewind = ms_since(start);
    require(keel_session_end(session));
    return times_rewind ? rewind : worst;
}

static double worst_tick_with_rewinding(uint32_t triangles) {
    return play_and_rewind(build_terrain, triangles, false);
}

static double one_rewind(uint32_t triangles) {
    return play_and_rewind(build_terrain, triangles, true);
}

static double worst_tick_on_tiles(uint32_t tiles) {
    return play_and_rewind(build_tiles, tiles, false);
}

static double one_rewind_on_tiles(uint32_t tiles) {
    return play_and_rewind(build_tiles, tiles, true);
}

static const struct {
    const char *title;
    uint32_t size;
    double (*milliseconds)(uint32_t size);
} rows[] = {{"Get, then push, each body: a tick", 500, get_then_push},
            {"The same through the array calls", 500, get_then_push_batched},
            {"Add, move or remove one static body, and tick", 10000, edit_static},
            {"Remove one occupied sensor, and tick", 2000, remove_sensor},
            {"Find each body by name", 5000, find_names},
            {"Set a filter on each body", 3000, set_filters},
            {"Boxes at one spot: the first tick, or its refusal", 200, heap},
            {"Static triangles with rewinding on: the worst tick", 100000, worst_tick_with_rewinding},
            {"Static triangles: one rewind", 100000, one_rewind},
            {"Static boxes with rewinding on: the worst tick", 10000, worst_tick_on_tiles},
            {"Static boxes: one rewind", 10000, one_rewind_on_tiles}};

// A floor of flush static tiles. Balls are dropped on it one by one, and roll on, so that none sleeps.
static void large_world(uint32_t tiles) {
    enum { BALLS = 300, WORLD_TICKS = 2 * BALLS };
    keel_world *world = open_world();
    keel_body_def tile = cube(KEEL_STATIC, (keel_vec3){0}), ball = cube(KEEL_DYNAMIC, (keel_vec3){0});
    tile.shape = keel_box(10, 0.5F, 10);
    ball.shape = keel_sphere(0.5F);
    ball.velocity.x = 2;
    double start = platform_now();
    free(add_grid(world, tile, tiles, 10));
    step(world, 1);
    double loading = ms_since(start), total = 0, worst = 0;
    for (uint32_t tick = 0; tick < WORLD_TICKS; tick++) {
        start = platform_now();
        if (tick < BALLS) {
            ball.position = on_grid(tick, BALLS, 8 * (float)side_of(tiles) / (float)side_of(BALLS), 1.5F);
            add(world, ball);
        }
        step(world, 1);
        double time = ms_since(start);
        total += time, worst = fmax(worst, time);
    }
    printf("%u static boxes and %d balls: %.2f s to load, %.0f MB, %.3f ms a tick, and %.1f ms at worst\n", tiles,
           BALLS, loading / 1000, peak_megabytes(), total / WORLD_TICKS, worst);
    keel_world_destroy(world);
}

int main(int count, char **arguments) {
    size_t row_count = sizeof rows / sizeof rows[0];
    if (count == 3) {
        uint32_t row = (uint32_t)strtoul(arguments[1], NULL, 10), size = (uint32_t)strtoul(arguments[2], NULL, 10);
        if (row >= row_count || size < TICKS) {
            fprintf(stderr, "the rows are 0 to %zu, and the least size is %d\n", row_count - 1, TICKS);
            return 2;
        }
        if (strcmp(arguments[1], "world") == 0) {
            large_world(size);
        } else {
            printf("%s, of %u: %.3f ms\n", rows[row].title, size, rows[row].milliseconds(size));
        }
        return 0;
    }
    // It goes first, so that the peak memory is its own.
    large_world(1000000);
    printf("\n| %-52s | %7s | %8s | %21s |\n", "Job", "Size", "ms", "At ten times the size");
    printf("| %-52s | %7s | %8s | %21s |\n", "---", "---", "---", "---");
    for (size_t i = 0; i < row_count; i++) {
        double small = rows[i].milliseconds(rows[i].size), large = rows[i].milliseconds(10 * rows[i].size);
        printf("| %-52s | %7u | %8.2f | %21.2f |\n", rows[i].title, rows[i].size, small, large);
        fflush(stdout);
    }
    return 0;
}
