// From a real world, through a capture, to pixels: compounds, joints and the debug view.
#include "base/memory.h"
#include "render/debug_view.h"
#include "tests/render/render_fixture.h"
#include "world/capture.h"
#include "world/world.h"

typedef struct LiveScene {
    RenderFixture *fixture;
    keel_world *world;
    Capture *capture;
} LiveScene;

static LiveScene live_scene_open(void **state, uint32_t dimensions) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = dimensions;
    LiveScene live = {fixture_reset(state), keel_world_create(&def), capture_create()};
    assert_ok(live.world && live.capture);
    return live;
}

static void live_scene_close(const LiveScene *live) {
    capture_destroy(live->capture);
    keel_world_destroy(live->world);
}

static const Snapshot *draw_after(const LiveScene *live, int ticks, bool debug) {
    capture_set_debug(live->capture, debug);
    for (int i = 0; i < ticks; i++) {
        assert_ok(keel_world_step(live->world) && capture_begin(live->capture, live->world));
    }
    const Snapshot *snapshot = capture_finish(live->capture);
    fixture_draw(live->fixture, interpolated_at(snapshot), NULL);
    return snapshot;
}

static keel_body_def body_at(keel_body_type type, keel_shape shape, float x, float y) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = type;
    def.shape = shape;
    def.position = (keel_vec3){x, y, 0};
    def.color = RED;
    return def;
}

static keel_body add(const LiveScene *live, keel_body_def def) {
    keel_body body = keel_body_add(live->world, &def);
    assert_ok(body.id);
    return body;
}

// Whether a pixel at the point, or next to it, has that kind's colour. A thin line may cover only most of a pixel.
static bool is_marked(const LiveScene *live, DebugKind kind, float x, float y, float z) {
    uint32_t color = DEBUG_LEGEND[kind].color;
    const uint8_t *middle = fixture_pixel(live->fixture, x, y, z);
    for (int i = 0; i < 9; i++) {
        const uint8_t *pixel = middle + 3 * ((i / 3 - 1) * WIDTH + i % 3 - 1);
        if (abs(pixel[0] - (int)(color >> 24)) + abs(pixel[1] - (int)(color >> 16 & 255)) +
                abs(pixel[2] - (int)(color >> 8 & 255)) <
            40) {
            return true;
        }
    }
    return false;
}

static void a_lopsided_compound_is_drawn_where_it_was_put(void **state) {
    LiveScene live = live_scene_open(state, 3);
    const keel_vec3 corners[] = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 0, -1}};
    keel_part parts[] = {KEEL_PART_DEFAULTS, KEEL_PART_DEFAULTS};
    parts[0].shape = keel_hull(live.world, corners, COUNT_OF(corners));
    parts[1].shape = keel_box(2, 0.4f, 0.1f);
    parts[1].position = (keel_vec3){-3, -2, 0};
    add(&live, body_at(KEEL_DYNAMIC, keel_compound(live.world, parts, COUNT_OF(parts)), 1, 0));
    const Snapshot *snapshot = draw_after(&live, 1, false);
    // The snapshot needs nothing of the world's physics, which a restored save would replace.
    keel_world_destroy(live.world);
    renderer_forget_models(live.fixture->renderer);
    fixture_draw(live.fixture, interpolated_at(snapshot), NULL);
    assert_true(is_red(fixture_pixel(live.fixture, 1.2f, 1.5f, 0)) &&
                is_red(fixture_pixel(live.fixture, 2.5f, 0.2f, 0)));
    assert_true(is_red(fixture_pixel(live.fixture, -2.8f, -2, 0)) && is_red(fixture_pixel(live.fixture, -1.2f, -2, 0)));
    assert_false(is_red(fixture_pixel(live.fixture, 2.2f, 1.2f, 0)) ||
                 is_red(fixture_pixel(live.fixture, -2, -1.6f, 0)));
    capture_destroy(live.capture);
}

static void a_restored_save_shows_its_own_geometry(void **state) {
    void *saves[2];
    size_t sizes[2];
    for (int i = 0; i < 2; i++) {
        LiveScene live = live_scene_open(state, 3);
        const keel_vec3 corners[] = {{0, -2, 0}, {0, 2, 0}, {i ? 3 : -3, 0, 0}, {0, 0, -1}};
        add(&live, body_at(KEEL_STATIC, keel_hull(live.world, corners, COUNT_OF(corners)), 0, 0));
        saves[i] = keel_world_save(live.world, &sizes[i]);
        assert_ok(saves[i]);
        live_scene_close(&live);
    }
    LiveScene live = live_scene_open(state, 3);
    for (int i = 0; i < 4; i++) {
        assert_ok(keel_world_restore(live.world, saves[i % 2], sizes[i % 2]));
        draw_after(&live, 1, false);
        assert_int_equal(is_red(fixture_pixel(live.fixture, 1.5f, 0.3f, 0)), i % 2);
        assert_int_equal(is_red(fixture_pixel(live.fixture, -1.5f, 0.3f, 0)), 1 - i % 2);
    }
    live_scene_close(&live);
    free(saves[0]);
    free(saves[1]);
}

static void the_debug_view_shows_states_and_contacts(void **state) {
    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++) {
        LiveScene live = live_scene_open(state, dimensions);
        float front = dimensions == 2 ? SLAB_FRONT : 0.5f;
        keel_body_def floor = body_at(KEEL_STATIC, keel_box(1, 8, 1), 0, -1.5f);
        floor.rotation = (keel_quat){0, 0, (float)M_SQRT1_2, (float)M_SQRT1_2}; // so that a normal must be turned
        floor.color = 0;
        add(&live, floor);
        add(&live, body_at(KEEL_DYNAMIC, keel_box(2, 2, 1), 1, 0));
        add(&live, body_at(KEEL_KINEMATIC, keel_box(1, 1, 1), 4, 2));
        keel_body_def sensor = body_at(KEEL_STATIC, keel_box(1, 1, 1), -3, 2);
        sensor.sensor = 1;
        add(&live, sensor);

        assert_false(draw_after(&live, 2, false)->debug.pairs);
        assert_false(is_red(fixture_pixel(live.fixture, -3, 2, 0)) || is_marked(&live, DEBUG_AWAKE, 1, 1, front));
        draw_after(&live, 2, true);
        assert_true(is_marked(&live, DEBUG_AWAKE, 1, 1, front) && !is_marked(&live, DEBUG_AWAKE, 1, 0.5f, front));
        assert_true(is_marked(&live, DEBUG_STATIC, -2, -2, front));
        assert_true(is_marked(&live, DEBUG_KINEMATIC, 4, 2.5f, front));
        assert_true(is_marked(&live, DEBUG_SENSOR, -3, 2.5f, front));
        assert_true(is_marked(&live, DEBUG_CONTACT, 0, -1, front) && is_marked(&live, DEBUG_CONTACT, 2, -1, front));
        assert_true(is_marked(&live, DEBUG_CONTACT, 0, -0.82f, front) &&
                    !is_marked(&live, DEBUG_CONTACT, 0, -1.25f, front));
        assert_false(is_marked(&live, DEBUG_CONTACT, 1, -1, front));
        draw_after(&live, 90, true);
        assert_true(is_marked(&live, DEBUG_ASLEEP, 1, 1, front));
        assert_int_equal(world_reads_per_tick(live.world), 1);
        live_scene_close(&live);
    }
}

static void a_pendulum_hangs_from_something_until_its_joint_goes(void **state) {
    for (keel_joint_type type = KEEL_DISTANCE; type <= KEEL_HINGE; type++) {
        LiveScene live = live_scene_open(state, 3);
        live.fixture->camera.distance = 4;
        keel_joint_def def = KEEL_JOINT_DEFAULTS;
        def.type = type;
        def.body_b = add(&live, body_at(KEEL_DYNAMIC, keel_sphere(0.2f), 1, -1));
        def.anchor = (keel_vec3){1, 1, 0};
        def.anchor_b = (keel_vec3){1, -1, 0};
        keel_joint joint = keel_joint_add(live.world, &def);
        assert_ok(joint.id);
        draw_after(&live, 2, false);
        assert_true(fixture_brightness(live.fixture, 1, 0, 0) < fixture_brightness(live.fixture, 1.2f, 0, 0) - 150);
        draw_after(&live, 1, true);
        assert_true(is_marked(&live, DEBUG_JOINT, 1, 1, 0));
        assert_false(is_marked(&live, DEBUG_CONTACT, 1, -1, 0));
        assert_ok(keel_joint_remove(live.world, joint));
        assert_int_equal(draw_after(&live, 1, false)->joint_count, 0);
        assert_near(fixture_brightness(live.fixture, 1, 0, 0), fixture_brightness(live.fixture, 1.2f, 0, 0), 6);
        live_scene_close(&live);
    }
}

static void a_joint_is_drawn_only_between_bodies_with_the_built_in_looks(void **state) {
    enum { PLAIN, INVISIBLE_BOB, INVISIBLE_BEAM, MODELLED_BOB, CASES };
    LiveScene live = live_scene_open(state, 3);
    live.fixture->camera.distance = 4;
    for (int kind = 0; kind < CASES; kind++) {
        keel_body_def beam = body_at(KEEL_STATIC, keel_sphere(0.2f), 1, 1),
                      bob = body_at(KEEL_DYNAMIC, beam.shape, 1, -1);
        beam.color = kind == INVISIBLE_BEAM ? KEEL_INVISIBLE : RED;
        bob.color = kind == INVISIBLE_BOB ? KEEL_INVISIBLE : RED;
        keel_joint_def def = KEEL_JOINT_DEFAULTS;
        def.type = KEEL_DISTANCE;
        def.body_a = add(&live, beam), def.body_b = add(&live, bob);
        def.anchor = beam.position, def.anchor_b = bob.position;
        assert_ok(keel_joint_add(live.world, &def).id);
        assert_ok(kind != MODELLED_BOB ||
                  keel_body_set_model(live.world, def.body_b, KEEL_SOURCE_DIR "/tests/scenery/stick.gltf"));
        draw_after(&live, 1, false);
        int darker = fixture_brightness(live.fixture, 1.2f, 0, 0) - fixture_brightness(live.fixture, 1, 0, 0);
        assert_between(darker, kind == PLAIN ? 150 : -6, kind == PLAIN ? 765 : 6);
        draw_after(&live, 1, true);
        assert_true(is_marked(&live, DEBUG_JOINT, 1, 1, 0));
        assert_ok(keel_body_remove(live.world, def.body_a) && keel_body_remove(live.world, def.body_b));
    }
    live_scene_close(&live);
}

// Most of the tiles at the picture's edges have their middles far outside it.
static void a_floor_of_flat_figures_has_no_holes_from_any_side(void **state) {
    LiveScene live = live_scene_open(state, 3);
    keel_sky sky = KEEL_SKY_DEFAULTS;
    sky.color = RED;
    sky.ambient = 0xffffffff;
    assert_ok(keel_world_set_sky(live.world, &sky));
    for (int i = 0; i < 25; i++) {
        int column = i % 5 - 2, row = i / 5 - 2;
        keel_figure_def tile = KEEL_FIGURE_DEFAULTS;
        tile.model = KEEL_SOURCE_DIR "/tests/scenery/stick.gltf";
        tile.stretch = (keel_vec3){100.5f, 0.15f, 100.5f};
        tile.position = (keel_vec3){4 * (float)column, -0.135f, 4 * (float)row};
        assert_ok(keel_figure_add(live.world, &tile).id);
    }
    live.fixture->camera.pitch = 1.2f;
    live.fixture->camera.distance = 4;
    for (int turn = 0; turn < 4; turn++) {
        live.fixture->camera.yaw = 0.9f * (float)turn;
        draw_after(&live, 1, false);
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
            assert_false(is_red(live.fixture->pixels + 3 * (size_t)pixel));
        }
    }
    live.fixture->camera.distance = 60;
    draw_after(&live, 1, false);
    assert_true(is_red(live.fixture->pixels));
    live_scene_close(&live);
}

// Of the second of two frames. There is no sun, whose shadow maps each upload a matrix.
static GfxCounts frame_cost(const LiveScene *live) {
    draw_after(live, 1, false);
    GfxCounts before = gfx_counts();
    live->fixture->camera.yaw += 0.1f;
    draw_after(live, 1, false);
    return (GfxCounts){.uploaded_bytes = gfx_counts().uploaded_bytes - before.uploaded_bytes,
                       .triangles = gfx_counts().triangles - before.triangles};
}

static void static_bodies_and_resting_props_upload_nothing(void **state) {
    enum { SIDE = 30 };
    LiveScene live = live_scene_open(state, 3);
    keel_sky sky = KEEL_SKY_DEFAULTS;
    sky.sun_intensity = 0;
    assert_ok(keel_world_set_sky(live.world, &sky));
    add(&live, body_at(KEEL_DYNAMIC, keel_sphere(0.1f), 0, 0));
    GfxCounts alone = frame_cost(&live);
    const char *model = scratch_file("triangle.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE - SIDE / 2, row = i / SIDE - SIDE / 2;
        keel_body_def def = body_at(KEEL_STATIC, keel_box(0.5f, 0.5f, 0.5f), (float)column, (float)row);
        def.position.z = -60;
        add(&live, def);
        assert_ok(keel_prop_place(live.world, model, def.position).id);
    }
    GfxCounts crowded = frame_cost(&live);
    assert_int_equal(crowded.uploaded_bytes, alone.uploaded_bytes);
    assert_int_equal(crowded.triangles, alone.triangles + (uint64_t)SIDE * SIDE * (12 + 1));
    live_scene_close(&live);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lopsided_compound_is_drawn_where_it_was_put),
        cmocka_unit_test(a_restored_save_shows_its_own_geometry),
        cmocka_unit_test(the_debug_view_shows_states_and_contacts),
        cmocka_unit_test(a_pendulum_hangs_from_something_until_its_joint_goes),
        cmocka_unit_test(a_joint_is_drawn_only_between_bodies_with_the_built_in_looks),
        cmocka_unit_test(a_floor_of_flat_figures_has_no_holes_from_any_side),
        cmocka_unit_test(static_bodies_and_resting_props_upload_nothing),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
