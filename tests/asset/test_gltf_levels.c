// What a whole level in one glTF holds: shared meshes, lights and cameras; and morph targets.
#include "asset/import/load.h"
#include "asset/model/borrow.h"
#include "asset/model/pose.h"
#include "base/vector.h"
#include "tests/asset/gltf_writer.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

#define TWO_PRIMITIVES "'meshes':[{'primitives':[{'attributes':{'POSITION':0}},{'attributes':{'POSITION':0}}]}],"

static vec3s placed(const Model *model, const float *weights, uint32_t mesh, uint32_t vertex) {
    Affine *worlds = model_rest_worlds(model);
    vec3s point;
    model_place_vertex(model, worlds, weights, &model->meshes[mesh], vertex, point.raw);
    free(worlds);
    return point;
}

static void nodes_share_a_mesh_until_they_are_separated(void **state) {
    (void)state;
    GltfWriter writer = writer_with_triangle();
    Model *model =
        writer_load(&writer, TWO_PRIMITIVES "'nodes':[{'mesh':0},{'mesh':0,'translation':[5,0,0],'children':[2]},"
                                            "{'mesh':0,'scale':[1,-3,1]}]");
    assert_true(model->mesh_count == 6 && model->binding_count == 1);
    for (uint32_t i = 0; i < 6; i++) {
        assert_int_equal(model->meshes[i].is_copy, i >= 2);
        assert_ptr_equal(model->meshes[i].vertices, model->meshes[i % 2].vertices);
        assert_true(i < 2 || model->meshes[i].original == i % 2);
    }
    assert_bounds(model, -1, 0, POINT(0, -3, 0), POINT(6, 1, 0));
    assert_ok(model_separate_copies(model) && model_check(model));
    assert_int_equal(model->binding_count, 3);
    for (uint32_t i = 0; i < 6; i++) {
        assert_false(model->meshes[i].is_copy);
        assert_int_equal(model_dominant_node(model, &model->meshes[i].vertices[1]), i / 2);
    }
    assert_bounds(model, -1, 0, POINT(0, -3, 0), POINT(6, 1, 0));
    model_free(model);
}

static void gpu_instances_are_placed_within_their_node(void **state) {
    (void)state;
    enum { COUNT = 40 };
    uint64_t seed = 5;
    vec3s moves[COUNT], scales[COUNT];
    versors turns[COUNT];
    for (int i = 0; i < COUNT; i++) {
        for (int axis = 0; axis < 3; axis++) {
            moves[i].raw[axis] = random_between(&seed, -9, 9);
            scales[i].raw[axis] = random_between(&seed, 0.5F, 2);
        }
        turns[i] = glms_quatv(random_between(&seed, -3, 3), moves[i]);
    }
    GltfWriter writer = writer_with_triangle();
    writer_add(&writer, "VEC3", FLOAT, "", moves, sizeof moves);
    writer_add(&writer, "VEC4", FLOAT, "", turns, sizeof turns);
    writer_add(&writer, "VEC3", FLOAT, "", scales, sizeof scales);
    Model *model = writer_load(&writer, TWO_PRIMITIVES
                               "'nodes':[{'mesh':0,'scale':[2,2,2],'translation':[0,7,0],'extensions':{"
                               "'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1,'ROTATION':2,'SCALE':3}}}}]");
    assert_true(model->mesh_count == 2 * COUNT && model->node_count == 1 && model->meshes[2].is_copy);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < 2 * COUNT; i++) {
            vec3s local =
                glms_vec3_add(moves[i / 2], glms_quat_rotatev(turns[i / 2], (vec3s){{0, scales[i / 2].y, 0}}));
            assert_floats(placed(model, NULL, i, 2).raw, 2 * local.x, 2 * local.y + 7, 2 * local.z);
        }
        assert_ok(model_separate_copies(model));
    }
    model_free(model);
    assert_null(model_load(writer_save(&writer, "bad.glb",
                                       TWO_PRIMITIVES
                                       "'nodes':[{'mesh':0,'extensions':{"
                                       "'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1,'SCALE':0}}}}]")));
    assert_contains(keel_last_error(), "nodes[0]: EXT_mesh_gpu_instancing: SCALE: it has 3 elements for 40 instances");
}

#define LIGHT(index) "{'extensions':{'KHR_lights_punctual':{'light':" #index "}}}"

static void lights_and_cameras_hang_on_their_nodes(void **state) {
    (void)state;
    GltfWriter writer = writer_with_triangle();
    Model *model = writer_load(
        &writer,
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point','color':[1,0.5,0],'intensity':30,'range':6},"
        "{'type':'spot','spot':{'innerConeAngle':0.25}},{'type':'directional','intensity':3},{'type':'tube'}]}},"
        "'cameras':[{'type':'perspective','perspective':{'yfov':0.5}},{'type':'orthographic','orthographic':{'ymag':4}}"
        "],"
        "'nodes':[{'camera':1}," LIGHT(0) "," LIGHT(1) "," LIGHT(2) "," LIGHT(3) "," LIGHT(0) ",{'camera':0}]");
    assert_contains(take_warnings(), "lights[3] is not a point, spot or directional light");
    const ModelLight *lights = model->lights;
    assert_true(model->light_count == 4 && lights[0].node == 1 && lights[3].node == 5);
    assert_true(lights[0].kind == MODEL_LIGHT_POINT && lights[0].intensity == 30 && lights[0].range == 6);
    assert_floats(lights[0].color, 1, 0.5F, 0);
    assert_true(lights[1].kind == MODEL_LIGHT_SPOT && lights[1].intensity == 1 && lights[1].range == 0);
    assert_floats(((float[]){lights[1].inner_angle, lights[1].outer_angle, lights[1].color[2]}), 0.25F, (float)M_PI_4,
                  1);
    assert_true(lights[2].kind == MODEL_LIGHT_DIRECTIONAL && lights[2].intensity == 3);
    assert_true(model->camera_count == 2 && model->cameras[0].fov == 0 && model->cameras[0].height == 8);
    assert_true(model->cameras[1].node == 6 && model->cameras[1].fov == 0.5F);
    model_free(model);
    assert_null(model_load(writer_save(&writer, "bad.glb", "'nodes':[" LIGHT(2) "]")));
    assert_contains(keel_last_error(), "nodes[0]: it refers to lights[2]");
}

// The first target lifts corner 2 along z. The second, which is sparse, moves corner 1 along x.
#define FACE                                                                                                           \
    "'meshes':[{'weights':[0.5,0],'extras':{'targetNames':['smile']},'primitives':[{'attributes':{'POSITION':0},"      \
    "'targets':[{'POSITION':1},{'POSITION':4}]},{'attributes':{'POSITION':0},'targets':[{},{}]}]}],"                   \
    "'nodes':[{'name':'a','mesh':0},{'name':'b','mesh':0,'weights':[0,1]}]"

static GltfWriter writer_with_face(void) {
    GltfWriter writer = writer_with_triangle();
    ADD_FLOATS(&writer, "VEC3", 0, 0, 0, 0, 0, 0, 0, 0, 4);
    writer_add(&writer, "SCALAR", UNSIGNED_BYTE, "", (uint8_t[]){1}, 1);
    ADD_FLOATS(&writer, "VEC3", 2, 0, 0);
    writer_add(&writer, "VEC3", FLOAT,
               ",'sparse':{'count':1,'indices':{'bufferView':2,'componentType':5121},'values':{'bufferView':3}}",
               (float[9]){0}, sizeof(float[9]));
    ADD_FLOATS(&writer, "SCALAR", 1, 3);
    return writer;
}

static void each_node_has_its_own_named_weights(void **state) {
    (void)state;
    GltfWriter writer = writer_with_face();
    Model *model = writer_load(&writer, FACE);
    assert_int_equal(model->morph_count, 4);
    assert_string_equal(model->morphs[2].name, "smile");
    assert_string_equal(model->morphs[3].name, "targets[1]");
    assert_true(model->morphs[2].node == 1 && model->meshes[2].first_morph == 2 && model->meshes[1].morph_count == 0);
    assert_floats(placed(model, NULL, 0, 2).raw, 0, 1, 2);
    assert_floats(placed(model, NULL, 2, 2).raw, 0, 1, 0);
    assert_floats(placed(model, NULL, 2, 1).raw, 3, 0, 0);
    const float weights[] = {-1, 0.25F, 2, 0};
    assert_floats(placed(model, weights, 0, 2).raw, 0, 1, -4);
    assert_floats(placed(model, weights, 0, 1).raw, 1.5F, 0, 0);
    assert_floats(placed(model, weights, 2, 2).raw, 0, 1, 8);
    assert_floats(placed(model, weights, 2, 1).raw, 1, 0, 0);
    model_free(model);
}

#define WEIGHTS_CLIP(output, interpolation)                                                                            \
    "{'name':'" interpolation "','channels':[{'sampler':0,'target':{'node':1,'path':'weights'}}],"                     \
    "'samplers':[{'input':5,'output':" #output ",'interpolation':'" interpolation "'}]}"

static void weights_follow_each_kind_of_sampler_and_are_retargeted(void **state) {
    (void)state;
    GltfWriter writer = writer_with_face();
    writer_add(&writer, "SCALAR", UNSIGNED_BYTE, ",'normalized':true", (uint8_t[]){0, 255, 255, 51}, 4);
    ADD_FLOATS(&writer, "SCALAR", 9, 9, 0, 1, 3, 0, 0, -2, 1, 0.5F, 9, 9); // in-tangents, values and out-tangents
    Model *source = writer_load(&writer, FACE ",'animations':[" WEIGHTS_CLIP(6, "LINEAR") "," WEIGHTS_CLIP(
                                             6, "STEP") "," WEIGHTS_CLIP(7, "CUBICSPLINE") "]");
    Model *other = writer_load(&writer, FACE);
    assert_ok(model_borrow_clips(other, source, "only"));
    for (int step = 0; step <= 40; step++) {
        float time = (float)step / 10, s = glm_clamp_zo((time - 1) / 2), weights[4];
        float ease = s * s * (3 - 2 * s), out = 2 * s * (1 - s) * (1 - s), in = 2 * s * s * (s - 1);
        const float expected[3][2] = {
            {s, 1 - 0.8F * s}, {floorf(s), s == 1 ? 0.2F : 1}, {ease + 3 * out, 1 - ease / 2 - 2 * in}};
        for (int32_t clip = 0; clip < 3; clip++) {
            model_sample_morphs(source, clip, time, weights);
            assert_floats(weights, 0.5F, 0, expected[clip][0], expected[clip][1]);
            model_sample_morphs(other, clip, time, weights);
            assert_floats(weights + 2, expected[clip][0], expected[clip][1]);
        }
    }
    model_free(source), model_free(other);
    assert_null(model_load(writer_save(&writer, "bad.glb", FACE ",'animations':[" WEIGHTS_CLIP(5, "LINEAR") "]")));
    assert_contains(keel_last_error(), "channels[0]: it has 2 times for 2 morph targets, but only 2 values");
}

static void vertices_that_a_morph_parts_are_not_welded(void **state) {
    (void)state;
    GltfWriter writer = {0};
    ADD_FLOATS(&writer, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    ADD_FLOATS(&writer, "VEC3", 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, -1);
    ADD_FLOATS(&writer, "VEC3", 7, 0, 0, 0, 0, 0, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0, 0);
    Model *model = writer_load(&writer, "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},"
                                        "'targets':[{'POSITION':1},{'POSITION':2}]}]}]");
    const uint32_t *indices = model->meshes[0].indices;
    assert_int_equal(model->meshes[0].vertex_count, 4);
    assert_floats(placed(model, (float[]){1, 1}, 0, indices[2]).raw, 0, 1, 1);
    assert_floats(placed(model, (float[]){1, 1}, 0, indices[3]).raw, 7, 0, 0);
    assert_floats(placed(model, (float[]){1, 1}, 0, indices[5]).raw, 0, 1, -1);
    model_free(model);
}

int main(void) {
    setenv("KEEL_CACHE", scratch_path("cache"), 1);
    collect_warnings();
    const struct CMUnitTest tests[] = {cmocka_unit_test(nodes_share_a_mesh_until_they_are_separated),
                                       cmocka_unit_test(gpu_instances_are_placed_within_their_node),
                                       cmocka_unit_test(lights_and_cameras_hang_on_their_nodes),
                                       cmocka_unit_test(each_node_has_its_own_named_weights),
                                       cmocka_unit_test(weights_follow_each_kind_of_sampler_and_are_retargeted),
                                       cmocka_unit_test(vertices_that_a_morph_parts_are_not_welded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
