// Static geometry is stored once, however many checkpoints and snapshots there are, and a rewind still restores it.
#include "session/rewind_buffer.h"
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

enum { LOOSE = 12, TILES = 24, PLAYED = 200 };

typedef struct Yard {
    keel_body bodies[LOOSE + TILES];
} Yard;

static keel_body add_piece(keel_world *world, uint32_t i) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = i % 3 ? KEEL_STATIC : KEEL_DYNAMIC;
    def.shape = i % 3 ? keel_box(3, 1, 3) : keel_box(1, 1, 1);
    def.position = (keel_vec3){(float)i, i % 3 ? 0 : 1.2F, 0};
    def.events = i % 2;
    def.color = i << 8 | 0xff;
    return keel_body_add(world, &def);
}

static bool build_yard(keel_session *session, void *far_tiles) {
    keel_world *world = keel_session_world(session);
    Yard *yard = keel_session_state(session);
    bool ok = true;
    for (uint32_t i = 0; ok && i < COUNT_OF(yard->bodies) + *(uint32_t *)far_tiles; i++) {
        keel_body body = add_piece(world, i < COUNT_OF(yard->bodies) ? i : 3 * i + 1);
        ok = body.id;
        if (i < COUNT_OF(yard->bodies)) {
            yard->bodies[i] = body;
        }
    }
    keel_joint_def joint = KEEL_JOINT_DEFAULTS;
    joint.type = KEEL_HINGE;
    joint.body_a = yard->bodies[1];
    joint.body_b = yard->bodies[0];
    return ok && keel_joint_add(world, &joint).id;
}

// Replaces a loose body every few ticks, and now and then changes a static one in some way.
static bool change_yard(keel_session *session, void *user) {
    (void)user;
    keel_world *world = keel_session_world(session);
    keel_body *bodies = ((Yard *)keel_session_state(session))->bodies;
    uint32_t tick = (uint32_t)world_tick_count(world), loose = 3 + 3 * (tick % (LOOSE - 1));
    if (tick % 4 == 0 && (!keel_body_remove(world, bodies[loose]) || !(bodies[loose] = add_piece(world, loose)).id)) {
        return false;
    }
    return tick == 45   ? keel_body_set_user_data(world, bodies[2], 7)
           : tick == 85 ? keel_body_set_type(world, bodies[0], KEEL_STATIC) &&
                              keel_body_set_scale(world, bodies[4], (keel_vec3){1, 1.2F, 1})
           : tick == 125 ? keel_body_remove(world, bodies[5]) && keel_body_set_friction(world, bodies[7], 0)
           : tick == 165 ? keel_body_set_type(world, bodies[0], KEEL_DYNAMIC)
                         : true;
}

static void static_bodies_are_saved_only_after_they_change(void **state) {
    (void)state;
    size_t sizes[4];
    for (uint32_t run = 0; run < 4; run++) {
        uint32_t far_tiles = run % 2 ? 300 : 0;
        keel_world_def world = KEEL_WORLD_DEFAULTS;
        world.dimensions = 2 + run / 2;
        keel_level level = KEEL_LEVEL_DEFAULTS;
        level.world = &world;
        level.state_size = sizeof(Yard);
        level.on_start = build_yard;
        level.on_tick = change_yard;
        level.user = &far_tiles;
        level.rewind = 5;
        keel_session *session = keel_session_start(&level);
        assert_ok(session);
        uint64_t hashes[PLAYED / 10 + 1];
        for (uint32_t i = 0; i < COUNT_OF(hashes); i++) {
            hashes[i] = play_to(session, 10 * i);
        }
        sizes[run] = session->history.items[session->history.count - 1].size;
        // Each checkpoint in turn, whether or not the static bodies have changed since.
        for (uint32_t tick = PLAYED - 20; tick > 0 && !far_tiles; tick -= 20) {
            assert_ok(session_restore_checkpoint(session, tick));
            assert_int_equal(play_to(session, tick), hashes[tick / 10]);
            assert_int_equal(keel_body_user_data(session->world, ((Yard *)session->state)->bodies[2]),
                             tick > 45 ? 7 : 0);
            uint32_t end = tick % 40 ? tick + 10 : PLAYED;
            assert_int_equal(play_to(session, end), hashes[end / 10]);
            assert_ok(session_restore_checkpoint(session, tick));
            assert_int_equal(play_to(session, tick + 10), hashes[tick / 10 + 1]);
        }
        assert_ok(keel_session_end(session));
    }
    assert_true(sizes[1] < sizes[0] * 5 / 4 && sizes[3] < sizes[2] * 5 / 4);
}

static const Surface *find_surface(const Snapshot *snapshot) {
    const Snapshot *still = snapshot_section(snapshot, 1);
    const Surface *surface = NULL;
    for (uint32_t i = 0; !surface && i < still->shape_count; i++) {
        surface = still->shapes[i].surface;
    }
    assert_non_null(surface);
    return surface;
}

static void snapshots_share_a_surface_that_outlasts_the_world(void **state) {
    (void)state;
    Terrain terrain = {3, .side = 11};
    keel_session *session = start(&terrain);
    Capture *captures[] = {capture_create(), capture_create()};
    const Surface *surfaces[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(captures[i] && keel_session_restart(session) && capture_begin(captures[i], session->world));
        surfaces[i] = find_surface(capture_finish(captures[i]));
    }
    assert_ok(keel_session_end(session));
    capture_destroy(captures[0]);
    assert_ptr_equal(surfaces[0], surfaces[1]);
    assert_int_equal(surfaces[1]->vertex_count, 11 * 11);
    capture_destroy(captures[1]);
}

// Returns the bytes of the particles that it has.
static size_t keep_ticks(RewindBuffer *buffer, keel_session *session, uint32_t ticks, size_t budget) {
    TickSnapshot latest = {0};
    for (uint32_t tick = 0; tick < ticks; tick++) {
        assert_ok(keel_session_step(session) && tick_snapshot_begin(&latest, session, false));
        TickSnapshot *kept = rewind_buffer_next(buffer, session, &latest, budget);
        assert_ok(!kept || tick_snapshot_begin(kept, session, false));
    }
    tick_snapshot_free(&latest);
    size_t bytes = 0;
    for (uint32_t i = 0; i < buffer->capacity; i++) {
        const Capture *capture = buffer->slots[i].snapshot.capture;
        bytes += capture ? capture_finish(capture)->particles.count * sizeof(Particle) : 0;
    }
    return bytes;
}

static void a_late_burst_shortens_the_rewind_buffer_only_while_it_lasts(void **state) {
    (void)state;
    const size_t budget = 1 << 20;
    Terrain terrain = {3, .side = 3};
    keel_session *session = start(&terrain);
    RewindBuffer buffer = {0};
    uint32_t interval = session_rewind_interval(session);
    keep_ticks(&buffer, session, 20 * interval, budget);
    assert_int_equal(buffer.count, 20);

    keel_emitter_def def = KEEL_EMITTER_DEFAULTS;
    def.rate = 0, def.burst = (uint32_t)(budget / 5 / sizeof(Particle)), def.lifetime[0] = def.lifetime[1] = 100;
    keel_emitter emitter = keel_emitter_add(session->world, &def);
    assert_in_range(keep_ticks(&buffer, session, 10 * interval, budget), budget / 2, budget);
    assert_int_equal(rewind_buffer_first_tick(&buffer), 27 * interval);

    assert_ok(keel_emitter_remove(session->world, emitter));
    keep_ticks(&buffer, session, 20 * interval, budget);
    assert_in_range(rewind_buffer_first_tick(&buffer), 27 * interval, 31 * interval);
    rewind_buffer_free(&buffer);
    assert_ok(keel_session_end(session));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(checkpoints_and_rewinds_do_not_grow_with_a_mesh),
                                       cmocka_unit_test(static_bodies_are_saved_only_after_they_change),
                                       cmocka_unit_test(snapshots_share_a_surface_that_outlasts_the_world),
                                       cmocka_unit_test(a_late_burst_shortens_the_rewind_buffer_only_while_it_lasts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
