// Worlds that stream shapes, tile maps and clips stay flat in memory and in the size of their saves, and lose nothing
// that a program, a save or a rewind still needs. With "full" as its argument, it streams for five times as long.
#include "base/memory.h"
#include "physics/shape/geometry_archive.h"
#include "tests/support/testing.h"
#include "world/capture.h"
#include "world/world_internal.h"

#include <malloc.h>
#include <math.h>
#include <string.h>

enum { MOST_ALIVE = 200, CHUNK_SIDE = 33 };

static uint32_t length_factor = 1;

// Plain data, so that it can be a session's state.
typedef struct Stream {
    uint64_t seed;
    uint32_t count;
    keel_body bodies[MOST_ALIVE];
    keel_tile_map map;
    keel_figure figures[2];
} Stream;

typedef void StreamTick(keel_world *world, Stream *stream);

static keel_world *open_world(uint32_t dimensions) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = dimensions;
    keel_world *world = keel_world_create(&def);
    assert_ok(world);
    return world;
}

static keel_body add(keel_world *world, keel_body_type type, keel_shape shape, keel_vec3 position) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = type;
    def.shape = shape;
    def.position = position;
    keel_body body = keel_body_add(world, &def);
    assert_ok(body.id);
    return body;
}

static keel_shape random_hull(keel_world *world, uint64_t *seed) {
    keel_vec3 points[12];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        points[i].x = random_between(seed, -0.5F, 0.5F);
        points[i].y = random_between(seed, -0.5F, 0.5F);
        points[i].z = random_between(seed, -0.5F, 0.5F);
    }
    return keel_hull(world, points, COUNT_OF(points));
}

// Rough ground from 0 to 0.1 m above `level`. Chunks differ in size, so that their rows do not simply swap.
static keel_shape random_ground(keel_world *world, uint64_t *seed, float level) {
    static float heights[CHUNK_SIDE * CHUNK_SIDE];
    static keel_vec3 points[CHUNK_SIDE * CHUNK_SIDE];
    uint32_t rows = CHUNK_SIDE - random_next(seed) % 4, count = rows * CHUNK_SIDE;
    for (uint32_t i = 0; i < count; i++) {
        heights[i] = level + random_between(seed, 0, 0.1F);
        points[i] = (keel_vec3){(float)i / 2 - 16, heights[i], 0};
    }
    return world_dimensions(world) == 3 ? keel_height_field(world, heights, CHUNK_SIDE, rows, 1, 1)
                                        : keel_chain(world, points, count, false);
}

static keel_body *free_slot(keel_world *world, Stream *stream, uint32_t alive) {
    keel_body *slot = &stream->bodies[stream->count++ % alive];
    assert_ok(!slot->id || keel_body_remove(world, *slot));
    return slot;
}

static void stream_terrain(keel_world *world, Stream *stream) {
    keel_body *slot = free_slot(world, stream, 9);
    keel_vec3 position = {0, -10 - 10 * (float)(slot - stream->bodies), 0};
    *slot = add(world, KEEL_STATIC, random_ground(world, &stream->seed, 0), position);
}

// Some are compounds, and some are scaled, which gives them a copy of their hull.
static void stream_hulls(keel_world *world, Stream *stream) {
    for (int i = 0; i < 40; i++) {
        keel_body *slot = free_slot(world, stream, MOST_ALIVE);
        keel_part part = KEEL_PART_DEFAULTS;
        part.shape = random_hull(world, &stream->seed);
        *slot = add(world, KEEL_DYNAMIC, i % 4 ? part.shape : keel_compound(world, &part, 1),
                    (keel_vec3){3 * (float)(slot - stream->bodies), 10, 0});
        assert_ok(i % 3 || keel_body_set_scale(world, *slot, (keel_vec3){1, 2, 1}));
    }
}

static void stream_tile_maps(keel_world *world, Stream *stream) {
    static char cells[64][65];
    const char *rows[COUNT_OF(cells)];
    for (size_t row = 0; row < COUNT_OF(cells); row++) {
        rows[row] = memset(cells[row], row < 60 ? '.' : '#', 64);
        cells[row][random_next(&stream->seed) % 64] = (char)(row % 16 ? cells[row][0] : '#');
    }
    keel_tile_map_def def = KEEL_TILE_MAP_DEFAULTS;
    def.rows = rows, def.row_count = COUNT_OF(rows);
    def.legend = &(keel_tile)KEEL_TILE("#", NULL, KEEL_TILE_SOLID, KEEL_PICK_TIME), def.legend_count = 1;
    assert_ok(!stream->map.id || keel_tile_map_remove(world, stream->map));
    stream->map = keel_tile_map_add(world, &def);
    assert_ok(stream->map.id);
}

static keel_clip clip_from(float start) {
    keel_clip clip = KEEL_CLIP_DEFAULTS;
    clip.name = "idle";
    clip.start = start;
    return clip;
}

static void stream_clips(keel_world *world, Stream *stream) {
    for (int i = 0; i < 3; i++) {
        keel_figure *figure = &stream->figures[random_next(&stream->seed) % 2];
        *figure = figure->id ? *figure : keel_figure_add(world, &KEEL_FIGURE_DEFAULTS);
        keel_clip clip = clip_from(random_between(&stream->seed, 0, 0.5F));
        assert_ok(keel_figure_play(world, *figure, random_next(&stream->seed) % 2, &clip));
    }
}

static void run(keel_world *world, Stream *stream, StreamTick *tick, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        tick(world, stream);
        assert_ok(keel_world_step(world));
    }
}

typedef struct Usage {
    size_t heap, geometry, save; // bytes. A CPU's device buffers are on the heap, unless they are large
} Usage;

// The peak, over ticks that are each drawn.
static Usage measure(keel_world *world, Capture *capture, Stream *stream, StreamTick *tick, uint32_t ticks) {
    Usage peak = {0};
    for (uint32_t i = 0; i < ticks; i++) {
        run(world, stream, tick, 1);
        assert_ok(capture_begin(capture, world) && capture_finish(capture));
        if (i % 10 == 9) {
            size_t size = 0;
            free(keel_world_save(world, &size));
            struct mallinfo2 heap = mallinfo2();
            peak = (Usage){MAX(peak.heap, heap.uordblks + heap.hblkhd),
                           shape_store_buffer(physics_shape_store(world->physics))->size, MAX(peak.save, size)};
        }
    }
    return peak;
}

static void assert_flat(const char *title, uint32_t dimensions, StreamTick *tick, uint32_t ticks) {
    keel_world *world = open_world(dimensions);
    Capture *capture = capture_create();
    Stream stream = {.seed = dimensions};
    Usage early = measure(world, capture, &stream, tick, ticks / 2);
    Usage late = measure(world, capture, &stream, tick, ticks * length_factor - ticks / 2);
    print_message("%s in %uD, KiB early and late: heap %zu, %zu; device geometry %zu, %zu; save %zu, %zu\n", title,
                  dimensions, early.heap >> 10, late.heap >> 10, early.geometry >> 10, late.geometry >> 10,
                  early.save >> 10, late.save >> 10);
    assert_in_range(late.heap, 0, early.heap + (512 << 10));
    // Gaps between chunks can cost the buffer one more step of growth. With no reuse, it would at least double.
    assert_in_range(late.geometry, 0, early.geometry + early.geometry / 3);
    assert_in_range(late.save, 1, early.save + early.save / 10);
    capture_destroy(capture);
    keel_world_destroy(world);
}

static void streaming_is_flat(void **state) {
    (void)state;
    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++) {
        assert_flat("terrain", dimensions, stream_terrain, 120);
        assert_flat("hulls", dimensions, stream_hulls, 100);
    }
    assert_flat("tile maps", 2, stream_tile_maps, 120);
    assert_flat("clips", 2, stream_clips, 120);
}

static float ground_height(keel_world *world) {
    keel_query_def ray = KEEL_QUERY_DEFAULTS;
    ray.origin.y = 9, ray.translation.y = -12;
    keel_hit hit = KEEL_HIT;
    assert_ok(keel_query_now(world, &ray, &hit, 1, NULL) && hit.body.id);
    return hit.point.y;
}

// The height of the shape's top, on a body that is removed again.
static float try_out(keel_world *world, keel_shape shape) {
    keel_body body = add(world, KEEL_STATIC, shape, (keel_vec3){0});
    float height = ground_height(world);
    assert_ok(keel_body_remove(world, body));
    return height;
}

static void a_shape_that_was_put_aside_works_later(void **state) {
    (void)state;
    keel_world *world = open_world(2), *other = open_world(2);
    Stream stream = {.seed = 1};
    keel_shape early = random_ground(world, &stream.seed, 5);
    float early_height = try_out(world, early);
    assert_ok(keel_world_step(world));
    keel_part part = KEEL_PART_DEFAULTS;
    part.shape = random_ground(world, &stream.seed, 1);
    keel_shape compound = keel_compound(world, &part, 1), used = random_ground(world, &stream.seed, 2);
    keel_shape unused = random_ground(world, &stream.seed, 3), kept = random_ground(world, &stream.seed, 4);
    const float heights[] = {try_out(world, compound), try_out(world, used), try_out(world, kept)};
    assert_ok(keel_shape_keep(world, kept, true));
    run(world, &stream, stream_terrain, 30);
    size_t size;
    void *save = keel_world_save(world, &size);
    assert_ok(keel_world_restore(other, save, size) && keel_world_restore(world, save, size));
    free(save);
    assert_near(try_out(other, unused), 3.05, 0.05);
    assert_true(try_out(other, kept) == heights[2] && try_out(other, early) == early_height);
    assert_false(keel_shape_keep(other, used, true));
    assert_contains(keel_last_error(), "this chain was made in another world, or was unused for too long");
    assert_true(try_out(world, compound) == heights[0] && try_out(world, used) == heights[1]);
    assert_near(try_out(world, unused), 3.05, 0.05);
    keel_world_destroy(world);
    keel_world_destroy(other);
}

static void smaller_shapes_do_not_push_a_large_one_out_of_saves(void **state) {
    (void)state;
    enum { POINTS = 20000 };
    static keel_vec3 points[POINTS];
    for (int i = 0; i < POINTS; i++) {
        points[i] = (keel_vec3){(float)i / 2 - 16, 2 + 0.01F * (float)(i % 2), 0};
    }
    keel_world *world = open_world(2);
    assert_ok(keel_world_step(world));
    keel_shape large = keel_chain(world, points, POINTS, false);
    float height = try_out(world, large);
    // Each world streams on from the last one's save.
    for (uint64_t seed = 1; seed <= 2; seed++) {
        run(world, &(Stream){.seed = seed}, stream_terrain, 30);
        size_t size;
        void *save = keel_world_save(world, &size);
        keel_world_destroy(world);
        world = open_world(2);
        assert_ok(keel_world_restore(world, save, size));
        free(save);
    }
    assert_true(try_out(world, large) == height);
    keel_world_destroy(world);
}

static void the_archive_forgets_only_the_oldest(void **state) {
    (void)state;
    enum { COUNT = 25, A_VOLUME = 10 };
    GeometryArchive *archive = NULL;
    Geometry *hulls[COUNT];
    keel_world *world = open_world(2);
    for (int i = 0; i < COUNT; i++) {
        hulls[i] = hull_build((keel_vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1 + (float)i, 0}}, 3, 2, "");
        assert_ok(shape_store_add(physics_shape_store(world->physics), hulls[i]).kind);
        archive = archive ? archive : geometry_archive_create(A_VOLUME * hulls[0]->size);
        assert_ok(geometry_archive_put(archive, hulls[i]));
    }
    for (int i = 0; i < COUNT; i++) {
        Geometry *copy;
        assert_ok(geometry_archive_get(archive, hulls[i]->hash, &copy));
        assert_int_equal(copy != NULL, i >= A_VOLUME);
        assert_true(!copy || memcmp(copy->header, hulls[i]->header, copy->size) == 0);
        free(copy);
    }
    geometry_archive_release(archive);
    keel_world_destroy(world);
}

static keel_matrix last_bone(keel_world *world, keel_figure figure) {
    keel_matrix matrix;
    assert_ok(keel_figure_joints(world, figure, keel_figure_joint_count(world, figure) - 1, 1, &matrix));
    return matrix;
}

// A figure that fades between two ranges moves as it does in a world that never replaces one.
static void replacing_ranges_disturbs_no_figure(void **state) {
    (void)state;
    keel_world *worlds[] = {open_world(2), open_world(2)};
    keel_figure figures[2];
    Stream stream = {.seed = 1};
    for (int tick = 0; tick < 20; tick++) {
        keel_matrix bones[2];
        for (int i = 0; i < 2; i++) {
            figures[i] = tick ? figures[i] : keel_figure_add(worlds[i], &KEEL_FIGURE_DEFAULTS);
            keel_clip clip = clip_from(0.02F * (float)(tick + 1));
            assert_ok(keel_figure_play(worlds[i], figures[i], 0, &clip));
            for (int burst = 0; i == 1 && burst < 8; burst++) {
                stream_clips(worlds[i], &stream);
            }
            assert_ok(keel_world_step(worlds[i]));
            bones[i] = last_bone(worlds[i], figures[i]);
        }
        assert_memory_equal(&bones[0], &bones[1], sizeof *bones);
    }
    keel_world_destroy(worlds[0]);
    keel_world_destroy(worlds[1]);
}

// The ground changes seldom, so that most checkpoints share an older one's static bodies.
static bool stream_everything(keel_session *session, void *user) {
    (void)user;
    keel_world *world = keel_session_world(session);
    Stream *streams = keel_session_state(session);
    if (world_tick_count(world) % 50 == 0) {
        stream_terrain(world, &streams[0]);
        stream_tile_maps(world, &streams[0]);
    }
    stream_hulls(world, &streams[1]);
    stream_clips(world, &streams[1]);
    return true;
}

static uint64_t hash_of(keel_world *world) {
    uint64_t hash;
    assert_ok(keel_world_hash(world, &hash));
    return hash;
}

static void play_to(keel_session *session, uint64_t tick) {
    while (world_tick_count(keel_session_world(session)) < tick) {
        assert_ok(keel_session_step(session));
    }
}

static void rewinds_and_replays_stay_exact(void **state) {
    (void)state;
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = 2;
    keel_level level = {sizeof level,
                        2 * sizeof(Stream),
                        .world = &def,
                        .on_start = stream_everything,
                        .on_tick = stream_everything,
                        .record = scratch_path("stream.keelplay"),
                        .rewind = 0.7F};
    keel_session *session = keel_session_start(&level);
    assert_ok(session);
    keel_world *world = keel_session_world(session);
    play_to(session, 10);
    uint64_t early = hash_of(world);
    play_to(session, 70);
    uint64_t late = hash_of(world);
    assert_ok(keel_session_rewind(session, 0.5));
    assert_int_equal(world_tick_count(world), 40);
    play_to(session, 70);
    assert_int_equal(hash_of(world), late);
    assert_ok(keel_session_restart(session));
    play_to(session, 10);
    assert_int_equal(hash_of(world), early);
    assert_ok(keel_session_end(session));

    level.replay = level.record, level.record = NULL;
    session = keel_session_start(&level);
    while (!keel_session_is_over(session)) {
        assert_ok(keel_session_step(session));
    }
    assert_int_equal(hash_of(keel_session_world(session)), early);
    assert_ok(keel_session_end(session));
}

int main(int argc, char **argv) {
    length_factor = argc > 1 && strcmp(argv[1], "full") == 0 ? 5 : 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streaming_is_flat),
        cmocka_unit_test(a_shape_that_was_put_aside_works_later),
        cmocka_unit_test(smaller_shapes_do_not_push_a_large_one_out_of_saves),
        cmocka_unit_test(the_archive_forgets_only_the_oldest),
        cmocka_unit_test(replacing_ranges_disturbs_no_figure),
        cmocka_unit_test(rewinds_and_replays_stay_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
