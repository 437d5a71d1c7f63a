// glTF files with as many of each thing as the limits allow, and files past the limits.
#include "asset/import/import.h"
#include "asset/import/load.h"
#include "asset/model/pose.h"
#include "asset/rig/analysis.h"
#include "tests/asset/gltf_writer.h"
#include "tests/support/testing.h"

#include <stdio.h>
#include <string.h>

enum { MANY = MAX_MODEL_NODES, KEYS = 100 };

#define SKINNED_MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],"
// Decoding this fails at once, so an error about a limit shows that nothing was decoded.
#define BROKEN_PRIMITIVE "{'mode':9,'attributes':{'POSITION':0}},"
#define BROKEN_CHANNEL "{'sampler':9},"

static FILE *body;
static char *body_text;
static size_t body_size;

static void begin(const char *text) {
    body = open_memstream(&body_text, &body_size);
    assert_non_null(body);
    fputs(text, body);
}

// Writes `count` items of a list. The arguments may use `i`.
#define REPEAT(count, ...)                                                                                             \
    for (int i = 0; i < (count); i++) {                                                                                \
        fputs(i ? "," : "", body);                                                                                     \
        fprintf(body, __VA_ARGS__);                                                                                    \
    }

// The accessors are a triangle, its joints and weights, two keys' times and translations, and a wavy cubic's.
static Model *load(const char *ending) {
    float times[KEYS], spline[KEYS][3][3] = {0};
    for (int i = 0; i < KEYS; i++) {
        times[i] = (float)i;
        spline[i][0][0] = spline[i][2][0] = 1;
    }
    GltfWriter writer = writer_with_triangle();
    writer_add(&writer, "VEC4", UNSIGNED_BYTE, "", (uint8_t[]){0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0}, 12);
    ADD_FLOATS(&writer, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    ADD_FLOATS(&writer, "SCALAR", 0, 1);
    ADD_FLOATS(&writer, "VEC3", 0, 0, 0, 0, 5, 0);
    writer_add(&writer, "SCALAR", FLOAT, "", times, sizeof times);
    writer_add(&writer, "VEC3", FLOAT, "", spline, sizeof spline);
    fputs(ending, body);
    assert_int_equal(fclose(body), 0);
    Model *model = model_load(writer_save(&writer, "large.glb", body_text));
    free(body_text);
    return model;
}

static void assert_refused(const char *ending, const char *cause) {
    assert_null(load(ending));
    assert_contains(keel_last_error(), cause);
}

static void a_chain_of_instances_is_posed_when_its_root_comes_last(void **state) {
    (void)state;
    begin(SKINNED_MESH "'nodes':[{'mesh':0},");
    REPEAT(MANY - 1, "{'mesh':0,'translation':[0,0,1],'children':[%d]}", i);
    Model *model = load("]");
    assert_ok(model != NULL);
    assert_int_equal(model->binding_count, 1);
    assert_bounds(model, -1, 0, POINT(0, 0, 1), POINT(1, 1, MANY - 1));
    assert_ok(model_separate_copies(model));
    assert_int_equal(model->binding_count, MANY);
    assert_bounds(model, -1, 0, POINT(0, 0, 1), POINT(1, 1, MANY - 1));
    model_free(model);
}

static void each_skin_brings_the_next_tree_into_the_scene(void **state) {
    (void)state;
    begin(SKINNED_MESH "'scenes':[{'nodes':[32766]}],'nodes':[");
    REPEAT(MANY, "{'mesh':0,'skin':%d}", i);
    fputs("],'skins':[", body);
    REPEAT(MANY, "{'joints':[%d]}", MAX(i - 1, 0));
    Model *model = load("]");
    assert_ok(model != NULL);
    assert_int_equal(model->node_count, MANY - 1);
    assert_int_equal(model->binding_count, MANY - 1);
    model_free(model);
}

static void instances_share_the_bindings_of_a_large_skin(void **state) {
    (void)state;
    begin(SKINNED_MESH "'nodes':[");
    REPEAT(MANY, "{'mesh':0,'skin':%d}", 0);
    fputs("],'skins':[{'joints':[", body);
    REPEAT(MANY, "%d", MANY - 1 - i);
    Model *model = load("]}]");
    assert_ok(model != NULL);
    assert_int_equal(model->binding_count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(model_dominant_node(model, &model->meshes[MANY - 1].vertices[i]), MANY - 1 - i);
    }
    model_free(model);
}

static void a_clip_costs_its_own_channels(void **state) {
    (void)state;
    enum { CLIPS = 4000 };
    begin("'nodes':[");
    REPEAT(MANY, "{'name':'n%d'}", i);
    fputs("],'animations':[", body);
    REPEAT(CLIPS,
           "{'samplers':[{'input':3,'output':4}],'channels':[{'sampler':0,'target':{'node':%d,'path':'scale'}},"
           "{'sampler':0,'target':{'node':%d,'path':'translation'}}]}",
           MANY - 1 - i, i);
    Model *model = load("]");
    assert_ok(model != NULL);
    for (uint32_t i = 0; i < CLIPS; i++) {
        assert_int_equal(model->clips[i].channel_count, 2);
        assert_int_equal(model->clips[i].channels[0].node, i);
        assert_int_equal(model->clips[i].channels[1].node, MANY - 1 - i);
    }
    assert_near(world_at(model, 77, 0.5F, "n77").rows[1][3], 2.5, 1e-6);
    model_free(model);
}

static void nodes_are_counted_before_the_json_is_parsed(void **state) {
    (void)state;
    begin("'nodes':[");
    REPEAT(MANY + 1, "{'name':'%s'}", "]}\\'");
    assert_refused(" not JSON", "the limit of 32768 nodes");
    begin("'scene':'nodes','nodes':[{'name':'{{','extras':{'nodes':[");
    REPEAT(MANY + 1, "%s", "{}");
    fputs("]}}],'cameras':[", body);
    REPEAT(MANY + 1, "%s", "{}");
    Model *model = load("]");
    assert_ok(model && model->node_count == 1);
    model_free(model);
}

// The later "accessors" replaces the writer's. An accessor with no bufferView is zeros.
#define ZEROS(type) "'accessors':[{'type':'" type "','count':50000}],"

static void data_is_counted_before_any_is_decoded(void **state) {
    (void)state;
    begin(ZEROS("VEC3") "'nodes':[{}],'meshes':[{'primitives':[" BROKEN_PRIMITIVE);
    REPEAT(2000, "{'attributes':{'POSITION':%d}}", 0);
    assert_refused("]}]", "meshes[0]: the model needs more than the limit of 4 GiB");

    begin(ZEROS("VEC3") "'meshes':[{'primitives':[" BROKEN_PRIMITIVE "{'attributes':{'POSITION':0}}]}],'nodes':[");
    REPEAT(6000, "{'mesh':0,'skin':%d}", 0);
    assert_refused("],'skins':[{'joints':[0]}]", "the limit of 4 GiB");

    begin(ZEROS("VEC3") "'meshes':[{'primitives':[" BROKEN_PRIMITIVE "{'attributes':{'POSITION':0}}]}],'nodes':[");
    REPEAT(MANY, "{'mesh':%d}", 0);
    assert_refused("]", "instances have more than the limit of 1073741824 vertices");

    begin(ZEROS("VEC3") "'nodes':[{}],'meshes':[{'primitives':[" BROKEN_PRIMITIVE
                        "{'attributes':{'POSITION':0},'targets':[");
    REPEAT(20000, "%s", "{}");
    assert_refused("]}]}]", "meshes[0]: the model needs more than the limit of 4 GiB");

    begin(ZEROS("MAT4") "'nodes':[{}],'skins':[{'joints':[9]},");
    REPEAT(2000, "{'joints':[0],'inverseBindMatrices':%d}", 0);
    assert_refused("]", "the limit of 4 GiB");

    begin(ZEROS("VEC3") "'nodes':[{}],'animations':[{'samplers':[{'input':0,'output':0}],'channels':[" BROKEN_CHANNEL);
    REPEAT(4000, "{'sampler':0,'target':{'node':%d,'path':'scale'}}", 0);
    assert_refused("]}]", "animations[0]: the model needs more than the limit of 4 GiB");

    begin("'nodes':[{}],'animations':[{'samplers':[{'input':5,'output':6,'interpolation':'CUBICSPLINE'}],"
          "'channels':[" BROKEN_CHANNEL);
    REPEAT(8000, "{'sampler':0,'target':{'node':%d,'path':'scale'}}", 0);
    assert_refused("]}]", "animations[0]: the model needs more than the limit of 4 GiB");
}

static void bind_matrices_are_limited(void **state) {
    (void)state;
    enum { SKINS = 22000 };
    begin(SKINNED_MESH "'nodes':[");
    REPEAT(SKINS, "{'mesh':0,'skin':%d}", i);
    // The cubic's times serve as three different matrices, which each skin binds to a node of its own.
    fputs("],'accessors':[{'bufferView':0,'type':'VEC3','componentType':5126,'count':3},"
          "{'bufferView':1,'type':'VEC4','componentType':5121,'count':3},"
          "{'bufferView':2,'type':'VEC4','componentType':5126,'count':3},"
          "{'bufferView':5,'type':'MAT4','componentType':5126,'count':3}],'skins':[",
          body);
    REPEAT(SKINS, "{'joints':[%d,%d,%d],'inverseBindMatrices':3}", i, i, i);
    assert_refused("]", "the limit of 65536 bind matrices");
}

static void renaming_ends(void **state) {
    (void)state;
    static const char chain[] = "a#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1#1";
    begin("'nodes':[{'children':[");
    REPEAT(40, "%d", i + 2);
    fputs("]},{'name':'a'},", body);
    REPEAT(40, "{'name':'%.*s'}", 1 + 2 * i, chain);
    assert_refused("]", "names still clash");
}

static void numbered_subtrees_agree_with_walking_to_the_root(void **state) {
    (void)state;
    enum { COUNT = 60 };
    for (uint64_t round = 1; round <= 20; round++) {
        uint64_t seed = round;
        ModelNode nodes[COUNT];
        BoneLabel bones[COUNT] = {0};
        for (uint32_t i = 0; i < COUNT; i++) {
            nodes[i] = (ModelNode){.parent = (int32_t)(random_next(&seed) % (i + 1)) - 1};
        }
        Model model = {.node_count = COUNT, .nodes = nodes};
        RigAnalysis analysis = {.model = &model, .bones = bones};
        rig_number_subtrees(&analysis);
        for (int32_t node = -1; node < COUNT; node++) {
            for (int32_t top = -1; top < COUNT; top++) {
                assert_int_equal(rig_in_subtree(&analysis, node, top), model_in_subtree(&model, node, top));
            }
        }
    }
}

int main(void) {
    setenv("KEEL_CACHE", scratch_path("cache"), 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_chain_of_instances_is_posed_when_its_root_comes_last),
                                       cmocka_unit_test(each_skin_brings_the_next_tree_into_the_scene),
                                       cmocka_unit_test(instances_share_the_bindings_of_a_large_skin),
                                       cmocka_unit_test(a_clip_costs_its_own_channels),
                                       cmocka_unit_test(nodes_are_counted_before_the_json_is_parsed),
                                       cmocka_unit_test(data_is_counted_before_any_is_decoded),
                                       cmocka_unit_test(bind_matrices_are_limited),
                                       cmocka_unit_test(renaming_ends),
                                       cmocka_unit_test(numbered_subtrees_agree_with_walking_to_the_root)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
