// Skinned meshes: vertices follow their bones, and materials and textures apply.
#include "tests/render/render_fixture.h"

enum { BINDINGS = 1000, TOP = BINDINGS - 1 }; // more than uniforms could hold

// A red square, 2 m a side, facing +z. Its bottom edge is on node 0 and its top edge on node 1.
typedef struct Flag {
    Model model;
    ModelBinding bindings[BINDINGS];
    ModelVertex vertices[4];
    uint32_t indices[6];
    ModelMesh mesh;
    ModelMaterial material;
} Flag;

static RenderFixture *add_flag(void **state, Flag *flag) {
    *flag = (Flag){
        .model = {.node_count = 2, .binding_count = BINDINGS, .mesh_count = 1, .material_count = 1},
        .indices = {0, 1, 2, 2, 1, 3},
        .mesh = {.vertex_count = 4, .index_count = 6, .vertices = flag->vertices, .indices = flag->indices},
        .material = model_plain_material(),
    };
    flag->material.color[1] = flag->material.color[2] = 0;
    flag->model.bindings = flag->bindings;
    flag->model.meshes = &flag->mesh;
    flag->model.materials = &flag->material;
    flag->bindings[0] = (ModelBinding){0, translation(0, 0, 0)};
    flag->bindings[TOP] = (ModelBinding){1, translation(0, -1, 0)};
    for (int i = 0; i < 4; i++) {
        float right = (float)(i & 1);
        float top = (float)(i >> 1);
        flag->vertices[i] = (ModelVertex){.position = {2 * right - 1, 2 * top - 1, 0},
                                          .normal = {0, 0, 1},
                                          .uv = {right, 1 - top},
                                          .color = {255, 255, 255, 255},
                                          .bindings = {0, 0, 0, TOP},
                                          .weights = {1 - top, 0, 0, top}};
    }
    RenderFixture *fixture = fixture_reset(state);
    fake_add_player(&fixture->scene, &flag->model, (keel_vec3){0});
    fixture->scene.joints[1] = translation(0, 1, 0);
    return fixture;
}

static void a_vertex_follows_its_bone(void **state) {
    Flag flag;
    RenderFixture *fixture = add_flag(state, &flag);
    fixture_draw_scene(fixture);
    assert_true(is_red(fixture_pixel(fixture, 0, 0.85f, 0)));
    assert_false(is_red(fixture_pixel(fixture, 0, 1.15f, 0)));

    fixture->scene.joints[1] = translation(3, 3, 0);
    fixture_draw_scene(fixture);
    assert_true(is_red(fixture_pixel(fixture, 3, 2.85f, 0)));
    assert_true(is_red(fixture_pixel(fixture, 0, -0.85f, 0)));
    assert_false(is_red(fixture_pixel(fixture, 0, 0.85f, 0)));

    FakeSnapshot before;
    fake_snapshot_init(&before);
    fake_add_player(&before, &flag.model, (keel_vec3){0});
    before.joints[1] = translation(-3, 1, 0);
    fixture_draw(fixture, (InterpolatedSnapshot){&before.snapshot, &fixture->scene.snapshot, 0.5f}, NULL);
    assert_true(is_red(fixture_pixel(fixture, 0, 1.85f, 0)));
    assert_false(is_red(fixture_pixel(fixture, 0, 2.15f, 0)));
}

static void a_new_model_at_an_old_address_is_drawn_as_itself(void **state) {
    Flag flag;
    RenderFixture *fixture = add_flag(state, &flag);
    for (uint64_t serial = 1; serial <= 20; serial++) {
        fixture->scene.character.model_serial = serial;
        flag.vertices[3].position[0] = serial % 2 ? 2 : 1;
        fixture_draw_scene(fixture);
        assert_int_equal(is_red(fixture_pixel(fixture, 1.4f, 0.85f, 0)), serial % 2);
    }
}

static void a_hidden_mesh_is_not_drawn(void **state) {
    Flag flag;
    RenderFixture *fixture = add_flag(state, &flag);
    fixture->scene.character.hidden = (bool[]){true};
    fixture_draw_scene(fixture);
    assert_false(is_red(fixture_pixel(fixture, 0, 0, 0)));
}

static void mirrored_and_back_faces_are_lit_like_the_front(void **state) {
    Flag flag;
    RenderFixture *fixture = add_flag(state, &flag);
    flag.material.is_double_sided = true;
    fixture_draw_scene(fixture);
    int front = fixture_pixel(fixture, 0, 0, 0)[0];
    for (int axis = 0; axis < 3; axis += 2) {
        for (int bone = 0; bone < FAKE_BONES; bone++) {
            fixture->scene.joints[bone].rows[axis][axis] = -1;
        }
        fixture_draw_scene(fixture);
        assert_true(is_red(fixture_pixel(fixture, 0, 0, 0)));
        assert_near(fixture_pixel(fixture, 0, 0, 0)[0], front, 2);
    }
}

static void vertex_colours_tint(void **state) {
    Flag flag;
    RenderFixture *fixture = add_flag(state, &flag);
    flag.material = model_plain_material();
    flag.material.color[2] = 0;
    for (int i = 0; i < 4; i++) {
        flag.vertices[i].color[0] = 0;
    }
    fixture_draw_scene(fixture);
    assert_true(is_green(fixture_pixel(fixture, 0, 0, 0)));
}

static void an_image_is_upright_and_its_holes_are_cut_out(void **state) {
    Flag flag;
    RenderFixture *fixture = add_flag(state, &flag);
    uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 255, 255, 0, 0, 0, 255, 0, 0, 255};
    flag.model.images = &(ModelImage){2, 2, .pixels = pixels};
    flag.model.image_count = 1;
    flag.material = model_plain_material();
    flag.material.maps[MAP_COLOR].image = 0;
    flag.material.alpha_mode = ALPHA_MASK;
    fixture_draw_scene(fixture);
    assert_true(is_red(fixture_pixel(fixture, -0.5f, 0.5f, 0)));
    assert_true(is_green(fixture_pixel(fixture, 0.5f, 0.5f, 0)));
    assert_true(is_red(fixture_pixel(fixture, 0.5f, -0.5f, 0)));
    assert_in_range(fixture_pixel(fixture, -0.5f, -0.5f, 0)[2], 200, 255); // the sky
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vertex_follows_its_bone),
        cmocka_unit_test(a_new_model_at_an_old_address_is_drawn_as_itself),
        cmocka_unit_test(a_hidden_mesh_is_not_drawn),
        cmocka_unit_test(mirrored_and_back_faces_are_lit_like_the_front),
        cmocka_unit_test(vertex_colours_tint),
        cmocka_unit_test(an_image_is_upright_and_its_holes_are_cut_out),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
