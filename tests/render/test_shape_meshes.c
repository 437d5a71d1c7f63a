// Hulls, meshes, parts of compounds, and two dimensions, from snapshots made by hand.
#include "base/memory.h"
#include "camera/obstacles.h"
#include "render/mesh/mesh_store.h"
#include "render/view.h"
#include "tests/render/render_fixture.h"

static SnapshotShape shape_with(const Surface *surface, SnapshotShapeKind kind, uint64_t key, uint32_t color) {
    return (SnapshotShape){.kind = kind,
                           .body_type = kind == DRAW_MESH ? KEEL_STATIC : KEEL_DYNAMIC,
                           .color = color,
                           .half_size = {4, 4, 4},
                           .surface = surface,
                           .surface_key = key};
}

static void a_part_turns_and_moves_with_its_body(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    SnapshotShape bar = {.kind = DRAW_BOX,
                         .color = RED,
                         .half_size = {1, 0.2f, 0.01f},
                         .has_offset = true,
                         .offset = {{2, 0, 0}, 0, {0, 0, (float)M_SQRT1_2, (float)M_SQRT1_2}}};
    Pose *body = fake_add_shape(&fixture->scene, bar, (keel_vec3){1, 0, 0});
    body->rotation[2] = body->rotation[3] = (float)M_SQRT1_2;
    fixture_draw_scene(fixture);
    assert_true(is_red(fixture_pixel(fixture, 1.8f, 2, 0)));
    assert_false(is_red(fixture_pixel(fixture, 1, 2.8f, 0)));
    assert_false(is_red(fixture_pixel(fixture, 1, 0, 0)));
}

static void hulls_share_a_surface_and_have_flat_faces(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    float points[][3] = {{-1.5f, -2, 0}, {1.5f, -2, 0}, {0, 2, 0}, {0, -1, 0.4f}};
    Surface tent = {4, 12, points, (uint32_t[]){0, 1, 3, 1, 2, 3, 2, 0, 3, 0, 2, 1}};
    fake_add_shape(&fixture->scene, shape_with(&tent, DRAW_HULL, 1, RED), (keel_vec3){0, 0, 0});
    fake_add_shape(&fixture->scene, shape_with(&tent, DRAW_HULL, 1, GREEN), (keel_vec3){4, 0, 0});
    fixture_draw_scene(fixture);
    assert_true(is_red(fixture_pixel(fixture, 0.3f, 0.3f, 0)));
    assert_true(is_green(fixture_pixel(fixture, 4.3f, 0.3f, 0)));
    assert_false(is_red(fixture_pixel(fixture, 1, 1, 0)));
    assert_near(fixture_brightness(fixture, 0.2f, -0.7f, 0.3f), fixture_brightness(fixture, 0.3f, 0.5f, 0), 2);
}

// One mesh stays throughout, and another is new on each frame. Each has its own number of triangles.
static void meshes_that_are_no_longer_drawn_are_freed(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    float points[][3] = {{-3, 0, -3}, {3, 0, -3}, {3, 0, 3}, {-3, 0, 3}};
    Surface sheet = {4, 6, points, (uint32_t[]){0, 1, 2, 0, 3, 2}}, half = {4, 3, points, sheet.indices};
    fake_add_shape(&fixture->scene, shape_with(&half, DRAW_MESH, 0, RED), (keel_vec3){0, 0, 0});
    fake_add_shape(&fixture->scene, shape_with(&sheet, DRAW_MESH, 5000, RED), (keel_vec3){0, -1, 0});
    InterpolatedSnapshot interpolated = interpolated_at(&fixture->scene.snapshot);
    MeshStore store = {0};
    Obstacles obstacles = {0};
    assert_ok(mesh_store_init(&store));
    for (uint32_t frame = 0; frame < 1500; frame++) {
        fixture->scene.shapes[0].surface_key = 10000 - frame;
        mesh_store_begin_frame(&store);
        for (uint32_t i = 0, mesh; i < 2; i++) {
            assert_ok(mesh_store_find(&store, &fixture->scene.shapes[i], false, &mesh));
            assert_int_equal(store.meshes.items[mesh].index_count, 3 + 3 * i);
        }
        assert_ok(obstacles_gather(&obstacles, &interpolated, (vec3s){{0, 0, 0}}, 10));
        assert_near(obstacles_distance(&obstacles, (vec3s){{-2, -1.5f, 2}}, 10), 0.5, 1e-5);
    }
    assert_in_range(store.meshes.count, MESH_COUNT + 2, MESH_COUNT + 40);
    assert_in_range(obstacles.bvhs.count, 2, 610);
    mesh_store_free(&store);
    obstacles_free(&obstacles);
}

static void a_mesh_is_lit_alike_whichever_way_it_is_wound(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    fixture->camera.pitch = 1;
    float points[][3] = {{-3, 0, -3}, {3, 0, -3}, {3, 0, 3}, {-3, 0, 3}};
    Surface sheet = {4, 6, points, (uint32_t[]){0, 1, 2, 0, 3, 2}};
    fake_add_shape(&fixture->scene, shape_with(&sheet, DRAW_MESH, 1, RED), (keel_vec3){0, 0, 0});
    fixture_draw_scene(fixture);
    assert_true(is_red(fixture_pixel(fixture, 1.5f, 0, -0.5f)));
    int first = fixture_brightness(fixture, 1.5f, 0, -0.5f), second = fixture_brightness(fixture, -0.5f, 0, 1.5f);
    Surface reversed = {4, 6, points, (uint32_t[]){0, 2, 1, 0, 2, 3}};
    fixture->scene.shapes[0] = shape_with(&reversed, DRAW_MESH, 2, RED);
    fixture_draw_scene(fixture);
    assert_near(fixture_brightness(fixture, 1.5f, 0, -0.5f), first, 1);
    assert_near(fixture_brightness(fixture, -0.5f, 0, 1.5f), second, 1);
    fixture->camera.pitch = -1;
    fixture_draw_scene(fixture);
    assert_true(is_red(fixture_pixel(fixture, 1.5f, 0, -0.5f)) && is_red(fixture_pixel(fixture, -0.5f, 0, 1.5f)));
}

// The change in brightness across the ridge of a roof, inside one square of the chequer.
static int step_across_ridge(void **state, float drop) {
    RenderFixture *fixture = fixture_reset(state);
    fixture->camera.pitch = 1.4f;
    fixture->camera.distance = 4;
    float points[][3] = {{0, 0, -3}, {0, 0, 3}, {-3, -drop, 0}, {3, -drop, 0}};
    Surface roof = {4, 6, points, (uint32_t[]){0, 1, 2, 0, 1, 3}};
    fake_add_shape(&fixture->scene, shape_with(&roof, DRAW_MESH, 1, 0x909090ff), (keel_vec3){0.5f, 0, 0});
    fixture_draw_scene(fixture);
    return abs(fixture_brightness(fixture, 0.42f, 0, 0.5f) - fixture_brightness(fixture, 0.58f, 0, 0.5f));
}

static void only_shallow_creases_are_smoothed(void **state) {
    assert_between(step_across_ridge(state, 0.85f), 0, 5);    // 32 degrees
    assert_between(step_across_ridge(state, 1.05f), 25, 255); // 39 degrees
}

static void a_mesh_casts_a_shadow(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    fixture->camera.pitch = 1.4f;
    fake_add_floor(&fixture->scene);
    fixture_draw_scene(fixture);
    int lit = fixture_brightness(fixture, 0.5f, 0, 0.5f);
    float points[][3] = {{-1, 0, -1}, {1, 0, -1}, {0, 0, 1}};
    Surface leaf = {3, 3, points, (uint32_t[]){0, 1, 2}};
    vec3s sun = glms_vec3_scale(view_sun_direction(), 4);
    fake_add_shape(&fixture->scene, shape_with(&leaf, DRAW_MESH, 1, RED),
                   (keel_vec3){0.5f + sun.x, sun.y, 0.5f + sun.z});
    fixture_draw_scene(fixture);
    assert_false(is_red(fixture_pixel(fixture, 0.5f, 0, 0.5f)));
    assert_between(fixture_brightness(fixture, 0.5f, 0, 0.5f), 0.3 * lit, 0.8 * lit);
}

static void new_geometry_at_an_old_address_is_drawn_afresh(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    float points[][3] = {{0, -2, 0}, {0, 2, 0}, {3, 0, 0}};
    Surface arrow = {3, 3, points, (uint32_t[]){0, 1, 2}};
    fake_add_shape(&fixture->scene, shape_with(&arrow, DRAW_MESH, 0, RED), (keel_vec3){0, 0, 0});
    const uint64_t keys[] = {7, 2, 9, 7, 2}; // the odd ones point right
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        points[2][0] = keys[i] % 2 ? 3 : -3;
        fixture->scene.shapes[0].surface_key = keys[i];
        fixture_draw_scene(fixture);
        assert_true(is_red(fixture_pixel(fixture, points[2][0] / 2, 0.4f, 0)));
        assert_false(is_red(fixture_pixel(fixture, -points[2][0] / 2, 0.4f, 0)));
    }
}

static RenderFixture *flat_fixture(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    fixture->scene.snapshot.dimensions = 2;
    fixture->camera = camera_start(&fixture->scene.snapshot);
    fixture->camera.focus = (keel_vec3){0, 0, 0};
    fixture->camera.distance = 20;
    return fixture;
}

static void a_circle_shows_its_spin(void **state) {
    RenderFixture *fixture = flat_fixture(state);
    Pose *pose = fake_add_shape(&fixture->scene, (SnapshotShape){.kind = DRAW_SPHERE, .color = RED, .radius = 2},
                                (keel_vec3){0, 0, 0});
    fixture_draw_scene(fixture);
    assert_true(is_red(fixture_pixel(fixture, 0, 1, SLAB_FRONT)) && !is_red(fixture_pixel(fixture, 1, 0, SLAB_FRONT)));
    assert_true(is_red(fixture_pixel(fixture, 1.3f, -1.3f, SLAB_FRONT)));
    assert_false(is_red(fixture_pixel(fixture, 1.53f, -1.53f, SLAB_FRONT)));
    pose->rotation[2] = pose->rotation[3] = (float)M_SQRT1_2;
    fixture_draw_scene(fixture);
    assert_true(!is_red(fixture_pixel(fixture, 0, 1, SLAB_FRONT)) && is_red(fixture_pixel(fixture, 1, 0, SLAB_FRONT)));
}

static void a_polygon_is_filled_and_a_chain_hangs_below_its_line(void **state) {
    for (uint32_t backwards = 0; backwards < 2; backwards++) {
        RenderFixture *fixture = flat_fixture(state);
        Surface wedge = {3, 6, (float[][3]){{0, 0, 0}, {3, 0, 0}, {3, 3, 0}}, (uint32_t[]){0, 1, 1, 2, 2, 0}};
        uint32_t orders[2][4] = {{0, 1, 1, 2}, {2, 1, 1, 0}};
        Surface ground = {3, 4, (float[][3]){{-4, 0, 0}, {0, -2, 0}, {4, -2, 0}}, orders[backwards]};
        fake_add_shape(&fixture->scene, shape_with(&wedge, DRAW_HULL, 1, RED), (keel_vec3){0, 0, 0});
        fake_add_shape(&fixture->scene, shape_with(&ground, DRAW_MESH, 2, GREEN), (keel_vec3){0, 0, 0});
        fixture->camera.pitch = 0;
        fixture_draw_scene(fixture);
        assert_true(is_red(fixture_pixel(fixture, 2, 1.8f, SLAB_FRONT)) &&
                    !is_red(fixture_pixel(fixture, 1.7f, 2, SLAB_FRONT)));
        assert_true(is_green(fixture_pixel(fixture, -2, -1.3f, SLAB_FRONT)) &&
                    is_green(fixture_pixel(fixture, 2, -2.3f, SLAB_FRONT)));
        assert_false(is_green(fixture_pixel(fixture, -2, -0.7f, SLAB_FRONT)) ||
                     is_green(fixture_pixel(fixture, 2, -2.6f, SLAB_FRONT)));
    }
}

static void the_side_view_follows_and_zooms_but_never_orbits(void **state) {
    FakeSnapshot *scene = &flat_fixture(state)->scene;
    fake_add_player(scene, NULL, (keel_vec3){0, 0, 0});
    scene->character.state.heading = 1.5f;
    Camera start = camera_start(&scene->snapshot);
    scene->character.state.position.x = 9;
    InterpolatedSnapshot interpolated = interpolated_at(&scene->snapshot);
    Controls controls = {.right = 1, .forward = 1, .turn = 1, .drag = {50, 50}, .zoom = 2};
    Camera camera = camera_step(camera_step(start, &interpolated, &controls, 1), &interpolated, NULL, 2);
    assert_true(camera.yaw == start.yaw && camera.pitch == start.pitch && camera.distance < 0.9f * start.distance);
    assert_near(camera.focus.x, 9, 0.01);
    assert_near(camera_direction(&camera).z, -1, 0.02);
    keel_vec3 move = camera_move(&camera, &controls);
    assert_true(move.x == 1 && move.z == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_part_turns_and_moves_with_its_body),
        cmocka_unit_test(hulls_share_a_surface_and_have_flat_faces),
        cmocka_unit_test(meshes_that_are_no_longer_drawn_are_freed),
        cmocka_unit_test(a_mesh_is_lit_alike_whichever_way_it_is_wound),
        cmocka_unit_test(only_shallow_creases_are_smoothed),
        cmocka_unit_test(a_mesh_casts_a_shadow),
        cmocka_unit_test(new_geometry_at_an_old_address_is_drawn_afresh),
        cmocka_unit_test(a_circle_shows_its_spin),
        cmocka_unit_test(a_polygon_is_filled_and_a_chain_hangs_below_its_line),
        cmocka_unit_test(the_side_view_follows_and_zooms_but_never_orbits),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
