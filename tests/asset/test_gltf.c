// The less common features of valid glTF, against results worked out from the specification.
#include "asset/model/pose.h"
#include "tests/asset/gltf_writer.h"
#include "tests/support/testing.h"

#include <math.h>
#include <stdlib.h>

#define MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"
#define SKINNED_MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}]"
#define CLIP(path, interpolation)                                                                                      \
    MESH ",'nodes':[{'name':'n','mesh':0}],'animations':[{'channels':[{'sampler':0,'target':{'node':0,'path':'" path   \
         "'}}],'samplers':[{'input':1,'output':2,'interpolation':'" interpolation "'}]}]"

// Every corner follows the skin's first joint.
static GltfWriter skinned_triangle(void) {
    GltfWriter writer = writer_with_triangle();
    writer_add(&writer, "VEC4", UNSIGNED_BYTE, "", (uint8_t[12]){0}, 12);
    ADD_FLOATS(&writer, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    return writer;
}

static void a_bone_keeps_the_name_it_shares_with_a_mesh(void **state) {
    (void)state;
    GltfWriter writer = skinned_triangle();
    Model *model = writer_load(&writer, SKINNED_MESH ",'skins':[{'joints':[1]}],'nodes':["
                                                     "{'name':'Head','mesh':0,'skin':0,'translation':[9,9,9]},"
                                                     "{'name':'Head','translation':[0,2,0]},{},{'name':'Head#0'}]");
    assert_bounds(model, -1, 0, POINT(0, 2, 0), POINT(1, 3, 0)); // which also needs the missing bind matrices
    assert_true(model->nodes[node_named(model, "Head")].is_bone);
    assert_string_equal(model->nodes[model->meshes[0].node].name, "Head#0");
    assert_false(model->nodes[node_named(model, "nodes[2]")].is_bone);
    assert_int_equal(node_named(model, "Head#0#3"), 3);
    model_free(model);
}

static void one_mesh_follows_each_of_its_skins(void **state) {
    (void)state;
    GltfWriter writer = skinned_triangle();
    Model *model =
        writer_load(&writer, SKINNED_MESH ",'skins':[{'joints':[3]},{'joints':[4]}],'nodes':["
                                          "{'mesh':0,'skin':0},{'mesh':0,'skin':1},{'mesh':0},"
                                          "{'name':'j','translation':[-5,0,0]},"
                                          "{'name':'j','translation':[0,0,7]}],'scenes':[{'nodes':[0,1,2]}]");
    assert_bounds(model, -1, 0, POINT(-5, 0, 0), POINT(1, 1, 7));
    assert_false(model->meshes[2].is_skinned);
    assert_true(model->nodes[node_named(model, "j#3")].is_bone && model->nodes[node_named(model, "j#4")].is_bone);
    model_free(model);
}

static void the_four_largest_weights_are_kept_and_normalised(void **state) {
    (void)state;
    GltfWriter writer = writer_with_triangle();
    writer_add(&writer, "VEC4", UNSIGNED_BYTE, "", (uint8_t[12]){0, 1, 2, 3, 1}, 12);
    writer_add(&writer, "VEC4", UNSIGNED_BYTE, ",'normalized':true", (uint8_t[12]){10, 1, 10, 10, 3}, 12);
    writer_add(&writer, "VEC4", UNSIGNED_SHORT, "", (uint16_t[12]){4}, 24);
    writer_add(&writer, "VEC4", UNSIGNED_BYTE, ",'normalized':true", (uint8_t[12]){10}, 12);
    Model *model = writer_load(
        &writer, "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2,'JOINTS_1':3,"
                 "'WEIGHTS_1':4}}]}],'skins':[{'joints':[1,2,3,4,5]}],'nodes':[{'mesh':0,'skin':0,"
                 "'translation':[0,5,0]},{},{'translation':[100,0,0]},{},{},{'translation':[0,0,8]}]");
    // The corners are skinned to (0, 0, 2), at (101, 0, 0), and, having no weight, at (0, 6, 0).
    assert_bounds(model, -1, 0, POINT(0, 0, 0), POINT(101, 6, 2));
    model_free(model);
}

static void steps_hold_until_their_next_key(void **state) {
    (void)state;
    GltfWriter writer = writer_with_triangle();
    ADD_FLOATS(&writer, "SCALAR", 0.5F, 1, 2);
    ADD_FLOATS(&writer, "VEC3", 1, 0, 0, 2, 0, 0, 4, 0, 0);
    Model *model = writer_load(&writer, CLIP("translation", "STEP"));
    static const float cases[][2] = {{0, 1}, {0.999F, 1}, {1, 2}, {1.9F, 2}, {2, 4}, {9, 4}};
    for (int i = 0; i < 6; i++) {
        assert_near(world_at(model, 0, cases[i][0], "n").rows[0][3], cases[i][1], 0);
    }
    assert_string_equal(model->clips[0].name, "");
    assert_near(model->clips[0].duration, 2, 0);
    model_free(model);
}

static void cubics_follow_their_curve(void **state) {
    (void)state;
    GltfWriter writer = writer_with_triangle();
    ADD_FLOATS(&writer, "SCALAR", 0, 2);
    ADD_FLOATS(&writer, "VEC3", 0, 0, 0, 0, 0, 0, 0, 3, 0, 12, -1, 0, 8, 2, 0, 0, 0, 0); // x = t^3, y = 3t - t^2
    Model *model = writer_load(&writer, CLIP("translation", "CUBICSPLINE"));
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        float t = random_between(&seed, 0, 2);
        Affine world = world_at(model, 0, t, "n");
        assert_near(world.rows[0][3], t * t * t, 5e-4);
        assert_near(world.rows[1][3], 3 * t - t * t, 5e-4);
    }
    model_free(model);
}

static void packed_rotations_take_the_shortest_arc(void **state) {
    (void)state;
    GltfWriter writer = writer_with_triangle();
    ADD_FLOATS(&writer, "SCALAR", 0, 1);
    writer_add(&writer, "VEC4", SHORT, ",'normalized':true", (int16_t[]){0, 0, 0, 32767, 0, 0, -28377, -16384}, 16);
    Model *model = writer_load(&writer, CLIP("rotation", "LINEAR"));
    Affine world = world_at(model, 0, 0.25F, "n"); // a quarter of 120 degrees about z
    assert_near(world.rows[0][0], sqrt(0.75), 1e-4);
    assert_near(world.rows[1][0], 0.5, 1e-4);
    model_free(model);
}

static void a_mirrored_node_stays_mirrored_in_a_clip(void **state) {
    (void)state;
    GltfWriter writer = writer_with_triangle();
    ADD_FLOATS(&writer, "SCALAR", 0);
    ADD_FLOATS(&writer, "VEC3", 0, 0, 3);
    Model *model =
        writer_load(&writer, MESH ",'nodes':[{'mesh':0,'scale':[1,-2,1]}],'animations':[{'channels':[{'sampler':0,"
                                  "'target':{'node':0,'path':'translation'}}],'samplers':[{'input':1,'output':2}]}]");
    assert_bounds(model, 0, 0, POINT(0, -2, 3), POINT(1, 0, 3));
    assert_near(model->clips[0].duration, 0, 0);
    model_free(model);
}

static void sparse_morphs_are_applied_and_their_clips_keep_their_duration(void **state) {
    (void)state;
    GltfWriter writer = writer_with_triangle();
    writer_add(&writer, "SCALAR", UNSIGNED_BYTE, "", (uint8_t[]){2}, 1);
    ADD_FLOATS(&writer, "VEC3", 0, 0, 6);
    writer_add(&writer, "VEC3", FLOAT,
               ",'sparse':{'count':1,'indices':{'bufferView':1,'componentType':5121},'values':{'bufferView':2}}",
               (float[9]){0}, sizeof(float[9]));
    ADD_FLOATS(&writer, "SCALAR", 0, 3);
    Model *model =
        writer_load(&writer, "'meshes':[{'weights':[0.5],'primitives':[{'attributes':{'POSITION':0},"
                             "'targets':[{'POSITION':3}]}]}],'nodes':[{'mesh':0}],'animations':[{'name':'smile',"
                             "'channels':[{'sampler':0,'target':{'node':0,'path':'weights'}}],"
                             "'samplers':[{'input':4,'output':4}]}]");
    assert_bounds(model, 0, 1, POINT(0, 0, 0), POINT(1, 1, 3));
    assert_near(model->clips[0].duration, 3, 0);
    model_free(model);
}

static void colours_textures_and_uvs_are_read(void **state) {
    (void)state;
    GltfWriter writer = writer_with_triangle();
    writer_add(&writer, "VEC2", UNSIGNED_SHORT, ",'normalized':true", (uint16_t[]){0, 0, 65535, 0, 0, 65535}, 12);
    ADD_FLOATS(&writer, "VEC3", 1, 0, 0.2F, 1, 0, 0.2F, 1, 0, 0.2F);
    // The image is "P6 1 2 255 ABCDEF": two pixels, one above the other.
    Model *model = writer_load(
        &writer, "'extensionsRequired':['KHR_texture_transform'],'nodes':[{'mesh':0}],"
                 "'meshes':[{'primitives':[{'material':0,'attributes':{'POSITION':0,'TEXCOORD_1':1,'COLOR_0':2}}]}],"
                 "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[0.5,0.25,1,0],'baseColorTexture':{'index':0,"
                 "'texCoord':1,'extensions':{'KHR_texture_transform':{'offset':[0,0.25],'scale':[2,0.5]}}}}}],"
                 "'textures':[{'source':0}],'images':[{'uri':'data:image/x;base64,UDYgMSAyIDI1NSBBQkNERUY='}]");
    const ModelVertex *vertices = model->meshes[0].vertices;
    assert_near(vertices[1].uv[0], 2, 1e-6);
    assert_near(vertices[1].uv[1], 0.25, 1e-6);
    assert_near(vertices[2].uv[1], 0.75, 1e-6);
    assert_near(vertices[0].normal[2], 1, 1e-6);
    assert_memory_equal(vertices[0].color, ((uint8_t[]){255, 0, 51, 255}), 4);
    const ModelMaterial *material = &model->materials[model->meshes[0].material];
    assert_memory_equal(material->color, ((float[]){0.5F, 0.25F, 1, 1}), sizeof material->color);
    assert_int_equal(material->maps[MAP_COLOR].image, 0);
    assert_int_equal(model->images[0].height, 2);
    assert_memory_equal(model->images[0].pixels,
                        "ABC\xFF"
                        "DEF\xFF",
                        8);
    model_free(model);
}

static void only_the_default_scene_s_triangles_are_shown(void **state) {
    (void)state;
    GltfWriter writer = writer_with_triangle();
    Model *model =
        writer_load(&writer, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':0},"
                             "{'attributes':{'POSITION':0},'mode':5}]}],'scene':1,"
                             "'scenes':[{'nodes':[0]},{'nodes':[1]}],'nodes':[{'mesh':0},"
                             "{'name':'caf\xC3\xA9\xFF','mesh':0,'matrix':[0,2,0,0,2,0,0,0,0,0,2,0,1,2,3,1]}]");
    assert_int_equal(model->mesh_count, 1);
    assert_string_equal(model->nodes[0].name, "caf\xC3\xA9?");
    assert_bounds(model, -1, 0, POINT(1, 2, 3), POINT(3, 4, 3));
    model_free(model);
}

static void strips_and_fans_become_triangles_with_generated_normals(void **state) {
    (void)state;
    GltfWriter writer = {0};
    ADD_FLOATS(&writer, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    ADD_FLOATS(&writer, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1); // facing +z, and facing +x
    writer_add(&writer, "VEC4", UNSIGNED_BYTE, "", (uint8_t[24]){0}, 24);
    Model *model =
        writer_load(&writer, "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':5},"
                             "{'attributes':{'POSITION':0},'mode':6},{'attributes':{'POSITION':1}},"
                             "{'attributes':{'POSITION':1,'JOINTS_0':2,'WEIGHTS_0':2}}]}]");
    assert_memory_equal(model->meshes[0].indices, ((uint32_t[]){0, 1, 2, 2, 1, 3}), sizeof(uint32_t[6]));
    const ModelMesh *fan = &model->meshes[1], *flat = &model->meshes[2], *fold = &model->meshes[3];
    for (int i = 0; i < 6; i++) {
        const float *corner = fan->vertices[fan->indices[i]].position;
        assert_near(corner[0] + 2 * corner[1], ((float[]){0, 1, 2, 0, 2, 3})[i], 0);
        assert_floats(flat->vertices[flat->indices[i]].normal, i >= 3, 0, i < 3);
    }
    assert_int_equal(fold->vertex_count, 4); // under a skin, the two on the shared edge are smoothed, and so welded
    assert_near(fold->vertices[0].normal[0], sqrt(0.5), 1e-6);
    assert_near(fold->vertices[1].normal[2], 1, 1e-6);
    model_free(model);
}

static void specular_glossiness_gives_the_colour(void **state) {
    (void)state;
    GltfWriter writer = writer_with_triangle();
    Model *model = writer_load(
        &writer, "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'material':1,'attributes':{'POSITION':0}}]}],"
                 "'materials':[{},{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1]},"
                 "'extensions':{'KHR_materials_pbrSpecularGlossiness':{'specularFactor':[0,0,0],'diffuseFactor':[0,1,0,"
                 "0.5]}}}]");
    assert_memory_equal(model->materials[model->meshes[0].material].color, ((float[]){0, 1, 0, 0.5F}),
                        sizeof(float[4]));
    model_free(model);
}

int main(void) {
    setenv("KEEL_CACHE", scratch_path("cache"), 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_bone_keeps_the_name_it_shares_with_a_mesh),
                                       cmocka_unit_test(one_mesh_follows_each_of_its_skins),
                                       cmocka_unit_test(the_four_largest_weights_are_kept_and_normalised),
                                       cmocka_unit_test(steps_hold_until_their_next_key),
                                       cmocka_unit_test(cubics_follow_their_curve),
                                       cmocka_unit_test(packed_rotations_take_the_shortest_arc),
                                       cmocka_unit_test(a_mirrored_node_stays_mirrored_in_a_clip),
                                       cmocka_unit_test(sparse_morphs_are_applied_and_their_clips_keep_their_duration),
                                       cmocka_unit_test(colours_textures_and_uvs_are_read),
                                       cmocka_unit_test(strips_and_fans_become_triangles_with_generated_normals),
                                       cmocka_unit_test(specular_glossiness_gives_the_colour),
                                       cmocka_unit_test(only_the_default_scene_s_triangles_are_shown)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
