// Static geometry is stored once, however many checkpoints and snapshots there are, and a rewind still restores it.
#include "session/session.h"
#include "tests/support/testing.h"
#include "world/capture.h"
#include "world/world.h"

#include <math.h>

typedef struct Terrain {
    uint32_t dimensions, side;
    bool is_scaled;
    keel_body ground, crate;
} Terrain;

static keel_shape terrain_shape(keel_world *world, const Terrain *terrain) {
    uint32_t count = terrain->side * terrain->side;
    float *heights = NEW(float, count);
    keel_vec3 *points = NEW(keel_vec3, count);
    for (uint32_t i = 0; i < count; i++) {
        heights[i] = 0.05F * sinf((float)(i % terrain->side));
        points[i] = (keel_vec3){(float)count / 2 - (float)i, heights[i], 0};
    }
    keel_shape shape = terrain->dimensions == 2 ? keel_chain(world, points, count, false)
                                                : keel_height_field(world, heights, terrain->side, terrain->side, 1, 1);
    free(heights);
    free(points);
    return shape;
}

static bool build(keel_session *session, void *user) {
    Terrain *terrain = user;
    keel_world *world = keel_session_world(session);
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.shape = keel_box(2, 1, 2);
    def.position.y = 1;
    def.velocity.x = 3;
    terrain->crate = keel_body_add(world, &def);
    def = KEEL_BODY_DEFAULTS;
    def.type = KEEL_STATIC;
    def.shape = terrain_shape(world, terrain);
    terrain->ground = keel_body_add(world, &def);
    return terrain->crate.id && terrain->ground.id &&
           keel_body_set_scale(world, terrain->ground, (keel_vec3){1, terrain->is_scaled ? 2 : 1, 1});
}

static keel_session *start(Terrain *terrain) {
    keel_world_def world = KEEL_WORLD_DEFAULTS;
    world.dimensions = terrain->dimensions;
    keel_level level = KEEL_LEVEL_DEFAULTS;
    level.world = &world;
    level.on_start = build;
    level.user = terrain;
    level.rewind = 5;
    keel_session *session = keel_session_start(&level);
    assert_ok(session);
    return session;
}

static uint64_t play_to(keel_session *session, uint64_t tick) {
    uint64_t hash = 0;
    while (world_tick_count(session->world) < tick) {
        assert_ok(keel_session_step(session));
    }
    assert_ok(keel_world_hash(session->world, &hash));
    return hash;
}

static void checkpoints_and_rewinds_do_not_grow_with_a_mesh(void **state) {
    (void)state;
    for (uint32_t run = 0; run < 4; run++) {
        size_t sizes[2], rewinds[2];
        for (int large = 0; large < 2; large++) {
            Terrain terrain = {2 + run % 2, .side = large ? 81 : 21, .is_scaled = run >= 2};
            keel_session *session = start(&terrain);
            uint64_t hash = play_to(session, 70);
            sizes[large] = session->history.items[session->history.count - 1].size;

            uint64_t sent = device_counters(world_device(session->world)).bytes_sent;
            assert_ok(keel_session_rewind(session, 0.75));
            rewinds[large] = device_counters(world_device(session->world)).bytes_sent - sent;
            assert_int_equal(play_to(session, 70), hash);

            assert_ok(keel_body_remove(session->world, terrain.ground));
            assert_int_not_equal(play_to(session, 75), hash);
            assert_ok(keel_session_rewind(session, 0.75));
            assert_int_equal(world_tick_count(session->world), 20);
            assert_int_equal(play_to(session, 70), hash);
            assert_ok(keel_session_restart(session));
            assert_int_equal(play_to(session, 70), hash);
            assert_ok(keel_session_end(session));
        }
        // It has 15 times the pieces. The crate's contacts may differ.
        assert_true(sizes[1] < 3 * sizes[0] / 2);
        // A scaled mesh is a copy that each restore makes again.
        assert_true(run >= 2 || rewinds[1] < 3 * rewinds[0] / 2);
    }
}

static void snapshots_share_a_surface_that_outlasts_the_world(void **state) {
    (void)state;
    Terrain terrain = {3, .side = 11};
    keel_session *session = start(&terrain);
    Capture *captures[] = {capture_create(), capture_create()};
    const Surface *surfaces[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(captures[i] && keel_session_restart(session) && capture_begin(captures[i], session->world));
        surfaces[i] = capture_finish(captures[i])->shapes[2].surface;
    }
    assert_ok(keel_session_end(session));
    capture_destroy(captures[0]);
    assert_ptr_equal(surfaces[0], surfaces[1]);
    assert_int_equal(surfaces[1]->vertex_count, 11 * 11);
    capture_destroy(captures[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(checkpoints_and_rewinds_do_not_grow_with_a_mesh),
                                       cmocka_unit_test(snapshots_share_a_surface_that_outlasts_the_world)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
