// Morph targets on a character's and a prop's meshes, against the host's model_place_vertex.
#include "tests/render/fake_model.h"

enum { MORPHS = 70 }; // more than the shader holds at once

typedef struct Mask {
    FakeModel fake;
    ModelMorph morphs[MORPHS];
    ModelMorphDelta deltas[MORPHS][4];
    float weights[MORPHS];
} Mask;

// The second mesh has the morphs, so that its vertices do not start at 0. The first is hidden.
static RenderFixture *add_mask(void **state, Mask *mask) {
    *mask = (Mask){0};
    FakeModel *fake = &mask->fake;
    fake_model_init(fake);
    fake->model.mesh_count = 2;
    fake->model.morph_count = fake->meshes[1].morph_count = MORPHS;
    fake->model.morphs = mask->morphs;
    fake->meshes[1].is_copy = false;
    fake->meshes[1].deltas = mask->deltas[0];
    fake->hidden[0] = true;
    RenderFixture *fixture = fixture_reset_dark(state);
    fake_add_player(&fixture->scene, &fake->model, (keel_vec3){0});
    fixture->scene.character.hidden = fake->hidden;
    fixture->scene.character.morph_count = MORPHS;
    fixture->scene.character.morph_weights = mask->weights;
    return fixture;
}

static void assert_drawn_corners(RenderFixture *fixture, const Mask *mask, const Affine *worlds, const float *weights) {
    vec3s corners[4];
    for (uint32_t i = 0; i < 4; i++) {
        model_place_vertex(&mask->fake.model, worlds, weights, &mask->fake.meshes[1], i, corners[i].raw);
    }
    for (int i = 0; i < 4; i++) {
        vec3s inwards = glms_vec3_scale_as(glms_vec3_sub(corners[3 - i], corners[i]), 0.15f);
        assert_true(fixture_brightness(fixture, corners[i].x + inwards.x, corners[i].y + inwards.y, 0) > 200);
        assert_true(fixture_brightness(fixture, corners[i].x - inwards.x, corners[i].y - inwards.y, 0) < 50);
    }
}

static void assert_corners(RenderFixture *fixture, const Mask *mask, const float *weights) {
    fixture_draw_scene(fixture);
    assert_drawn_corners(fixture, mask, fixture->scene.joints, weights);
}

static void weights_move_vertices_before_skinning(void **state) {
    uint64_t seed = 3;
    for (int trial = 0; trial < 4; trial++) {
        Mask mask;
        RenderFixture *fixture = add_mask(state, &mask);
        for (int morph = 0; morph < MORPHS; morph++) {
            // Every tenth is negligible, which leaves no more than the shader holds.
            mask.morphs[morph].default_weight = random_between(&seed, 0, 1);
            mask.weights[morph] =
                mask.morphs[morph].default_weight + (morph % 10 ? random_between(&seed, -1, 1) : 1e-5f);
            for (int i = 0; i < 8; i++) {
                mask.deltas[morph][i / 2].position[i % 2] = random_between(&seed, -0.1f, 0.1f);
            }
        }
        fixture->scene.joints[0] = (Affine){{{0, -2, 0, 1}, {1.5f, 0, 0, 0}, {0, 0, 1, 0}}};
        fixture->scene.joints[1] = (Affine){{{0, -2, 0, 0}, {1.5f, 0, 0, 0.5f}, {0, 0, 1, 0}}};
        mask.fake.meshes[1].is_skinned = trial % 2;
        mask.fake.vertices[2].bindings[0] = mask.fake.vertices[3].bindings[0] = (uint16_t)(trial % 2);
        assert_corners(fixture, &mask, mask.weights);
        fixture->scene.character.morph_count = 0;
        assert_corners(fixture, &mask, NULL);
    }
}

static void a_mesh_that_a_morph_brings_into_view_is_not_culled(void **state) {
    Mask mask;
    RenderFixture *fixture = add_mask(state, &mask);
    fixture->scene.joints[0] = translation(100, 0, 0);
    fixture->scene.character.state.position.x = 100;
    for (int i = 0; i < 4; i++) {
        mask.deltas[5][i].position[0] = 50;
    }
    mask.weights[5] = -2;
    assert_corners(fixture, &mask, mask.weights);
}

// A prop's skinned mesh is stored in its rest pose, and so must its deltas be.
static void each_prop_has_its_own_weights(void **state) {
    for (int is_skinned = 0; is_skinned < 2; is_skinned++) {
        Mask mask;
        RenderFixture *fixture = add_mask(state, &mask);
        FakeModel *fake = &mask.fake;
        fixture->scene.snapshot.character_count = 0;
        fixture->scene.snapshot.player = -1;
        fake->meshes[1].is_skinned = is_skinned;
        fake->vertices[2].bindings[0] = fake->vertices[3].bindings[0] = (uint16_t)is_skinned;
        fake->nodes[1].rest.scale[0] = is_skinned ? 0.5f : 1;
        fake->worlds[1] = affine_from_transform(&fake->nodes[1].rest);
        mask.morphs[3].default_weight = 0.5f;
        for (int i = 0; i < 4; i++) {
            mask.deltas[3][i].position[0] = i < 2 ? 1 : 2;
        }
        float weights[2][MORPHS] = {{[3] = 2.5f}, {[3] = -1.5f}};
        ModelVariant variants[2] = {fake->variant, fake->variant};
        SnapshotProp props[2];
        for (int i = 0; i < 2; i++) {
            variants[i].morph_weights = weights[i];
            props[i] = fake_prop(fake, AFFINE_IDENTITY, UINT32_MAX);
            props[i].variant = &variants[i];
        }
        fixture_draw_props(fixture, props, 2);
        assert_drawn_corners(fixture, &mask, fake->worlds, weights[0]);
        assert_drawn_corners(fixture, &mask, fake->worlds, weights[1]);
        assert_true(fixture_brightness(fixture, 0, 0, 0) < 50);
    }
}

static void weights_turn_normals(void **state) {
    Mask mask;
    RenderFixture *fixture = add_mask(state, &mask);
    for (int i = 0; i < 4; i++) {
        mask.deltas[0][i].normal[0] = -2;
    }
    fixture_draw_scene(fixture);
    int flat = fixture_brightness(fixture, 0, 0, 0);
    mask.weights[0] = 0.5f;
    fixture_draw_scene(fixture);
    int morphed = fixture_brightness(fixture, 0, 0, 0);
    mask.weights[0] = 0;
    for (int i = 0; i < 4; i++) {
        mask.fake.vertices[i].normal[0] = -1;
    }
    renderer_forget_models(fixture->renderer);
    fixture_draw_scene(fixture);
    assert_near(morphed, fixture_brightness(fixture, 0, 0, 0), 3);
    assert_true(morphed < flat - 60);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_move_vertices_before_skinning),
        cmocka_unit_test(a_mesh_that_a_morph_brings_into_view_is_not_culled),
        cmocka_unit_test(each_prop_has_its_own_weights),
        cmocka_unit_test(weights_turn_normals),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
