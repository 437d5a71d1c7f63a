#include "tests/render/studio.h"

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

static Studio *stage_flag(void **state, Flag *flag) {
    *flag = (Flag){
        .model = {.node_count = 2, .binding_count = BINDINGS, .mesh_count = 1, .material_count = 1},
        .indices = {0, 1, 2, 2, 1, 3},
        .mesh = {.vertex_count = 4, .index_count = 6, .vertices = flag->vertices, .indices = flag->indices},
        .material = {{1, 0, 0, 1}, -1},
    };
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
    Studio *studio = studio_reset(state);
    stage_add_player(&studio->stage, &flag->model, (keel_vec3){0});
    studio->stage.joints[1] = translation(0, 1, 0);
    return studio;
}

static void a_vertex_follows_its_joint(void **state) {
    Flag flag;
    Studio *studio = stage_flag(state, &flag);
    studio_draw_stage(studio);
    assert_true(is_red(studio_pixel(studio, 0, 0.85f, 0)));
    assert_false(is_red(studio_pixel(studio, 0, 1.15f, 0)));

    studio->stage.joints[1] = translation(3, 3, 0);
    studio_draw_stage(studio);
    assert_true(is_red(studio_pixel(studio, 3, 2.85f, 0)));
    assert_true(is_red(studio_pixel(studio, 0, -0.85f, 0)));
    assert_false(is_red(studio_pixel(studio, 0, 0.85f, 0)));

    Stage before;
    stage_start(&before);
    stage_add_player(&before, &flag.model, (keel_vec3){0});
    before.joints[1] = translation(-3, 1, 0);
    studio_draw(studio, (InterpolatedSnapshot){&before.snapshot, &studio->stage.snapshot, 0.5f}, NULL);
    assert_true(is_red(studio_pixel(studio, 0, 1.85f, 0)));
    assert_false(is_red(studio_pixel(studio, 0, 2.15f, 0)));
}

static void a_hidden_mesh_is_not_drawn(void **state) {
    Flag flag;
    Studio *studio = stage_flag(state, &flag);
    studio->stage.character.hidden = (bool[]){true};
    studio_draw_stage(studio);
    assert_false(is_red(studio_pixel(studio, 0, 0, 0)));
}

static void mirrored_and_back_faces_are_lit_like_the_front(void **state) {
    Flag flag;
    Studio *studio = stage_flag(state, &flag);
    studio_draw_stage(studio);
    int front = studio_pixel(studio, 0, 0, 0)[0];
    for (int axis = 0; axis < 3; axis += 2) {
        for (int joint = 0; joint < STAGE_JOINTS; joint++) {
            studio->stage.joints[joint].rows[axis][axis] = -1;
        }
        studio_draw_stage(studio);
        assert_true(is_red(studio_pixel(studio, 0, 0, 0)));
        assert_near(studio_pixel(studio, 0, 0, 0)[0], front, 2);
    }
}

static void vertex_colours_tint(void **state) {
    Flag flag;
    Studio *studio = stage_flag(state, &flag);
    flag.material = (ModelMaterial){{1, 1, 0, 1}, -1};
    for (int i = 0; i < 4; i++) {
        flag.vertices[i].color[0] = 0;
    }
    studio_draw_stage(studio);
    assert_true(is_green(studio_pixel(studio, 0, 0, 0)));
}

static void an_image_is_upright_and_its_holes_are_cut_out(void **state) {
    Flag flag;
    Studio *studio = stage_flag(state, &flag);
    uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 255, 255, 0, 0, 0, 255, 0, 0, 255};
    flag.model.images = &(ModelImage){2, 2, pixels};
    flag.model.image_count = 1;
    flag.material = (ModelMaterial){{1, 1, 1, 1}, 0};
    studio_draw_stage(studio);
    assert_true(is_red(studio_pixel(studio, -0.5f, 0.5f, 0)));
    assert_true(is_green(studio_pixel(studio, 0.5f, 0.5f, 0)));
    assert_true(is_red(studio_pixel(studio, 0.5f, -0.5f, 0)));
    assert_in_range(studio_pixel(studio, -0.5f, -0.5f, 0)[2], 200, 255); // the sky
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vertex_follows_its_joint),
        cmocka_unit_test(a_hidden_mesh_is_not_drawn),
        cmocka_unit_test(mirrored_and_back_faces_are_lit_like_the_front),
        cmocka_unit_test(vertex_colours_tint),
        cmocka_unit_test(an_image_is_upright_and_its_holes_are_cut_out),
    };
    return cmocka_run_group_tests(tests, studio_open, studio_close);
}
