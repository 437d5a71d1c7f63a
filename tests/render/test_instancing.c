// Props and still things: what is drawn, and what that uploads.
#include "tests/render/fake_model.h"

#include <string.h>

enum { GROUPS = 9, PER_GROUP = 40, TOTAL = GROUPS * PER_GROUP };

// The same shapes and props twice over: in still groups, and as things that may move.
typedef struct Field {
    FakeModel model;
    SnapshotShape shapes[TOTAL], grouped_shapes[TOTAL];
    Pose poses[TOTAL];
    SnapshotProp props[TOTAL];
    StillGroup groups[GROUPS];
    const StillGroup *pointers[GROUPS];
    Snapshot still, moving;
} Field;

static void scatter(Field *field, uint32_t group, uint64_t *seed) {
    const uint32_t first = group * PER_GROUP, column = group % 3, row = group / 3;
    for (uint32_t i = first; i < first + PER_GROUP; i++) {
        Transform placed = TRANSFORM_IDENTITY;
        versors turn = glms_quat(random_between(seed, 0, 6), random_between(seed, -1, 1), 1, 0.3f);
        memcpy(placed.rotation, turn.raw, sizeof placed.rotation);
        placed.translation[0] = 12 * (float)column + random_between(seed, -18, -6);
        placed.translation[2] = 12 * (float)row + random_between(seed, -18, -6);
        placed.scale[0] = random_between(seed, -1, 1);
        field->props[i] = fake_prop(&field->model, affine_from_transform(&placed), random_next(seed) | 0xff);
        field->poses[i] =
            (Pose){{placed.translation[0], -2, placed.translation[2]}, 0, {turn.x, turn.y, turn.z, turn.w}};
        field->shapes[i] = cube(random_between(seed, 0.2f, 2), random_next(seed) | 0xff);
        field->shapes[i].body_type = KEEL_STATIC;
        field->shapes[i].look = KEEL_LOOK_PLAIN;
        field->shapes[i].body = i;
        field->grouped_shapes[i] = field->shapes[i];
        field->grouped_shapes[i].body = i - first;
    }
    field->groups[group] = (StillGroup){.revision = fake_serial(),
                                        .contents = {.shape_count = PER_GROUP,
                                                     .pose_count = PER_GROUP,
                                                     .prop_count = PER_GROUP,
                                                     .shapes = &field->grouped_shapes[first],
                                                     .poses = &field->poses[first],
                                                     .props = &field->props[first]}};
    field->pointers[group] = &field->groups[group];
    field->still.still_revision = fake_serial();
}

static Field *field_create(const RenderFixture *fixture, uint64_t *seed) {
    Field *field = NEW(Field, 1);
    assert_non_null(field);
    fake_model_init(&field->model);
    field->model.materials[0].is_double_sided = true;
    field->still = field->moving = fixture->scene.snapshot;
    field->still.still = field->pointers;
    field->still.still_count = GROUPS;
    field->moving.shapes = field->shapes;
    field->moving.poses = field->poses;
    field->moving.props = field->props;
    field->moving.shape_count = field->moving.pose_count = field->moving.prop_count = TOTAL;
    for (uint32_t group = 0; group < GROUPS; group++) {
        scatter(field, group, seed);
    }
    return field;
}

static GfxCounts cost_of(RenderFixture *fixture, const Snapshot *snapshot) {
    GfxCounts before = gfx_counts();
    fixture_draw(fixture, interpolated_at(snapshot), NULL);
    GfxCounts after = gfx_counts();
    return (GfxCounts){after.uploaded_bytes - before.uploaded_bytes, after.mesh_draws - before.mesh_draws,
                       after.triangles - before.triangles};
}

static void still_things_look_as_moving_ones_do_through_edits(void **state) {
    RenderFixture *fixture = fixture_reset_dark(state);
    uint64_t seed = 7;
    Field *field = field_create(fixture, &seed);
    Renderer *renderers[] = {fixture->renderer, renderer_create(fixture->canvas)};
    assert_ok(renderers[1]);
    for (int trial = 0; trial < 6; trial++) {
        scatter(field, random_next(&seed) % GROUPS, &seed);
        field->still.still_count = GROUPS - trial % 3;
        field->moving.shape_count = field->moving.prop_count = field->still.still_count * PER_GROUP;
        fixture->camera.focus = (keel_vec3){random_between(&seed, -10, 10), 0, random_between(&seed, -10, 0)};
        camera_aim(&fixture->camera, random_between(&seed, 0, 6), 0.5f, random_between(&seed, 4, 30));
        fixture->renderer = renderers[1];
        fixture_draw(fixture, interpolated_at(&field->moving), NULL);
        uint8_t *expected = fixture->pixels;
        fixture->pixels = NULL;
        fixture->renderer = renderers[0];
        fixture_draw(fixture, interpolated_at(&field->still), NULL);
        int drawn = 0, differing = 0;
        for (int i = 0; i < 3 * WIDTH * HEIGHT; i++) {
            drawn += expected[i] > 0;
            differing += abs(expected[i] - fixture->pixels[i]) > 2;
        }
        free(expected);
        assert_true(drawn > WIDTH * HEIGHT / 2);
        assert_in_range(differing, 0, 12); // where two surfaces meet at one depth, the order of drawing decides
    }
    renderer_destroy(renderers[1]);
    free(field);
}

static void nothing_is_uploaded_for_still_things_but_an_edited_group(void **state) {
    RenderFixture *fixture = fixture_reset_dark(state);
    fixture->scene.snapshot.sky.settings.sun_intensity = 0; // redrawing a shadow map uploads its matrix
    uint64_t seed = 8;
    Field *field = field_create(fixture, &seed);
    cost_of(fixture, &fixture->scene.snapshot);
    uint64_t empty = cost_of(fixture, &fixture->scene.snapshot).uploaded_bytes;
    uint64_t all = cost_of(fixture, &field->still).uploaded_bytes - empty;
    for (int frame = 0; frame < 3; frame++) {
        fixture->camera.yaw += 1;
        GfxCounts cost = cost_of(fixture, &field->still);
        assert_int_equal(cost.uploaded_bytes, empty);
        assert_true(cost.triangles > 0);
        renderer_forget_models(fixture->renderer);
    }
    scatter(field, 4, &seed);
    assert_in_range(cost_of(fixture, &field->still).uploaded_bytes - empty, 1, all / GROUPS);

    // From afar there is a draw for the boxes, one for the props and one for the mirrored props. A group that has been
    // edited may lie apart in their buffers.
    fixture->camera.distance = 100;
    GfxCounts cost = cost_of(fixture, &field->still);
    assert_int_equal(cost.triangles, TOTAL * (12 + 2));
    assert_in_range(cost.mesh_draws, 3, 7);
    fixture->camera.focus.y = 500;
    assert_int_equal(cost_of(fixture, &field->still).mesh_draws, 0);
    free(field);
}

static void copies_share_their_meshes_and_models_their_images(void **state) {
    enum { SIDE = 128, IMAGE_BYTES = 4 * SIDE * SIDE, COPIES = 50 };
    RenderFixture *fixture = fixture_reset_dark(state);
    fixture->scene.snapshot.sky.settings.sun_intensity = 0;
    static uint8_t images[2][IMAGE_BYTES];
    FakeModel models[2];
    SnapshotProp props[COPIES];
    fixture->scene.snapshot.props = props;
    for (int model = 0; model < 2; model++) {
        fake_model_init(&models[model]);
        memset(images[model], 200, IMAGE_BYTES);
        fake_model_map(&models[model], MAP_COLOR, SIDE, SIDE, images[model]);
        models[model].model.mesh_count = 2;
        models[model].meshes[1].material = 0;
        for (int i = 0; i < COPIES; i++) {
            props[i] = fake_prop(&models[model], translation(0, 0, (float)-i), UINT32_MAX);
        }
        fixture->scene.snapshot.prop_count = COPIES;
        GfxCounts cost = cost_of(fixture, &fixture->scene.snapshot);
        assert_int_equal(cost.uploaded_bytes / IMAGE_BYTES, model == 0);
        assert_int_equal(cost.mesh_draws, 1);
        assert_int_equal(cost.triangles, 2 * 2 * COPIES);
    }
}

static void models_that_have_gone_are_freed(void **state) {
    RenderFixture *fixture = fixture_reset_dark(state);
    fixture->scene.snapshot.sky.settings.sun_intensity = 0;
    FakeModel fake;
    fake_model_init(&fake);
    SnapshotProp prop = fake_prop(&fake, translation(0, 500, 0), UINT32_MAX);
    fixture->scene.snapshot.props = &prop;
    fixture->scene.snapshot.prop_count = 1;
    uint64_t first = fake.variant.model_serial, fresh = 0;
    for (int i = 0; i < 20; i++) {
        fresh = cost_of(fixture, &fixture->scene.snapshot).uploaded_bytes;
        fake_model_renew(&fake);
    }
    fake.variant.model_serial = first + 18;
    assert_true(cost_of(fixture, &fixture->scene.snapshot).uploaded_bytes < fresh);
    fake.variant.model_serial = first;
    assert_int_equal(cost_of(fixture, &fixture->scene.snapshot).uploaded_bytes, fresh);
}

static void parts_are_placed_hidden_and_tinted(void **state) {
    RenderFixture *fixture = fixture_reset_dark(state);
    FakeModel fake;
    fake_model_init(&fake);
    fake.model.mesh_count = 2;
    fake.worlds[1] = translation(3, 0, 0);
    fake.meshes[1].offset = translation(0, 2, 0);
    fake.tints[0] = RED;
    fake.materials[1].color[0] = fake.materials[1].color[2] = 0;
    fixture_draw_model(fixture, &fake);
    assert_true(is_red(fixture_pixel(fixture, 0, 0, 0)) && is_green(fixture_pixel(fixture, 3, 2.8f, 0)));
    fake.hidden[0] = true;
    fixture_draw_model(fixture, &fake);
    assert_true(fixture_brightness(fixture, 0, 0, 0) == 0 && is_green(fixture_pixel(fixture, 3, 2.8f, 0)));
}

static void a_skinned_prop_is_drawn_at_rest(void **state) {
    RenderFixture *fixture = fixture_reset_dark(state);
    FakeModel fake;
    fake_model_init(&fake);
    fake.meshes[0].is_skinned = true;
    fake.vertices[2].bindings[0] = fake.vertices[3].bindings[0] = 1;
    fake.nodes[0].rest.translation[1] = -1;
    fake.nodes[1].rest.translation[1] = 2;
    // The prop's frame is 2 m to the left of the model's.
    fake.worlds[0] = translation(2, -1, 0);
    fake.worlds[1] = translation(2, 2, 0);
    fixture_draw_model(fixture, &fake);
    assert_true(fixture_brightness(fixture, 2.8f, 2.8f, 0) > 0 && fixture_brightness(fixture, 1.2f, -1.8f, 0) > 0);
    assert_true(fixture_brightness(fixture, 2, 3.2f, 0) == 0 && fixture_brightness(fixture, 2, -2.2f, 0) == 0);
}

static void a_worn_model_fades_when_its_body_hides_the_player(void **state) {
    RenderFixture *fixture = fixture_reset_dark(state);
    FakeModel fake;
    fake_model_init(&fake);
    fake.materials[0].is_unlit = true;
    SnapshotShape covered = cube(2, RED);
    covered.is_covered = true;
    fake_add_shape(&fixture->scene, (SnapshotShape){0}, (keel_vec3){0});
    fake_add_shape(&fixture->scene, covered, (keel_vec3){0, 0, 3});
    SnapshotProp prop = fake_prop(&fake, AFFINE_IDENTITY, UINT32_MAX);
    prop.parent.body = 1;
    fixture_draw_props(fixture, &prop, 1);
    assert_color(fixture_pixel(fixture, 0, 0, 0), 255, 255, 255);
    fake_add_player(&fixture->scene, NULL, (keel_vec3){0, -1, 0});
    fixture_draw_props(fixture, &prop, 1);
    assert_in_range(fixture_pixel(fixture, 0, 0, 0)[1], 20, 80);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(still_things_look_as_moving_ones_do_through_edits),
        cmocka_unit_test(nothing_is_uploaded_for_still_things_but_an_edited_group),
        cmocka_unit_test(copies_share_their_meshes_and_models_their_images),
        cmocka_unit_test(models_that_have_gone_are_freed),
        cmocka_unit_test(parts_are_placed_hidden_and_tinted),
        cmocka_unit_test(a_skinned_prop_is_drawn_at_rest),
        cmocka_unit_test(a_worn_model_fades_when_its_body_hides_the_player),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
