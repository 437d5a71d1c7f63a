// Bad files, the cache, and the child process.
#include "asset/import/import.h"
#include "asset/import/load.h"
#include "asset/rig/rig.h"
#include "base/hash.h"
#include "io/file.h"
#include "platform/platform.h"
#include "tests/asset/gltf_writer.h"
#include "tests/support/testing.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

#define MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'nodes':[{'name':'n','mesh':0}]"
#define TEXTURED                                                                                                       \
    "'meshes':[{'primitives':[{'material':0,'attributes':{'POSITION':0}}]}],'nodes':[{'mesh':0}],"                     \
    "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}],'textures':[{'source':0}],"               \
    "'images':[{'uri':'C:\\\\art\\\\skin.ppm'}]"

static char last_warning[1024];

static void keep_warning(keel_log_level level, const char *message, void *user) {
    (void)level;
    snprintf(user, sizeof last_warning, "%s", message);
}

static void assert_refused(const char *path, const char *cause) {
    assert_null(model_load(path));
    assert_contains(keel_last_error(), path);
    assert_contains(keel_last_error(), cause);
}

static void files_that_are_not_models_are_identified(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"", "empty"},
                                           {"hello", "not a glTF, GLB, FBX, COLLADA or OBJ"},
                                           {"{\"bodies\": []}", "not glTF"},
                                           {"{\n\"asset\": {\n]", "line 3"},
                                           {"{\"asset\": {\"version\": \"1.0\"}}", "glTF 1.0"},
                                           {"glTF", "cut short"},
                                           {"INTERQUAKEMODEL", "IQM"},
                                           {"; FBX\nFBXHeaderExtension: {\nFBXVersion: 6100\n}", "6100"},
                                           {"Kaydara FBX Binary", "cut short"},
                                           {"<COLLADA><asset>", "damaged"},
                                           {"version https://git-lfs.github.com/spec/v1", "git lfs pull"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(scratch_file("bad.glb", cases[i][0]), cases[i][1]);
    }
    assert_refused(scratch_path("absent.glb"), "No such file");
    assert_refused(scratch_path("."), "directory");
}

static void faults_in_a_gltf_are_named_by_place(void **state) {
    (void)state;
    GltfWriter writer = writer_with_triangle();
    writer_add(&writer, "SCALAR", UNSIGNED_BYTE, "", (uint8_t[]){0, 1, 3}, 3);
    ADD_FLOATS(&writer, "VEC3", 0, 0, 0, 1, 0, 0, 0, NAN, 0);
    ADD_FLOATS(&writer, "SCALAR", 0, 2, 1);
    static const char *const cases[][2] = {
        {MESH ",'extensionsRequired':['ACME_mesh_packing']", "it requires ACME_mesh_packing"},
        {"'meshes':[{'primitives':[{'mode':9,'attributes':{'POSITION':0}}]}]", "primitives[0]: its mode, 9"},
        {"'meshes':[{'primitives':[{'material':2,'attributes':{'POSITION':0}}]}]", "it refers to materials[2]"},
        {TEXTURED ",'textures':[{'source':5}]", "materials[0]: it refers to images[5]"},
        {MESH ",'accessors':[{'type':'VEC3','count':60000000}]", "accessors[0]: it has 60000000 elements but no"},
        {MESH ",'accessors':[{'type':'VEC3','count':60000000,'componentType':5126,'bufferView':0}]", "past the end"},
        {"'nodes':[{'mesh':4}]", "nodes[0]: it refers to meshes[4]"},
        {"'nodes':[{'children':[1]},{'children':[0]}]", "its own ancestor"},
        {"'nodes':[{'children':[2]},{'children':[2]},{}]", "already has a parent"},
        {MESH ",'skins':[{'joints':[7]}]", "skins[0]: joints: it refers to nodes[7]"},
        {"'meshes':[{'primitives':[{'indices':1,'attributes':{'POSITION':0}}]}]", "primitives[0]: indices: index 3"},
        {"'meshes':[{'primitives':[{'attributes':{'POSITION':2}}]}],'nodes':[{'name':'n','mesh':0}]", "mesh \"n\""},
        {MESH ",'animations':[{'name':'c','samplers':[{'input':3,'output':0}],"
              "'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}]",
         "clip \"c\": node \"n\": its keys go back in time"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(writer_save(&writer, "bad.glb", cases[i][0]), cases[i][1]);
    }
    const char *path = writer_save(&writer, "bad.gltf", MESH);
    scratch_file("the buffer.bin", "short");
    assert_refused(path, "cut short");
    remove(scratch_path("the buffer.bin"));
    assert_refused(path, "the buffer.bin");
}

// One chain of nodes. Each has `members`, and the mesh has 3,000 vertices.
static const char *save_chain(uint32_t node_count, const char *members) {
    const char *path = scratch_path("chain.gltf");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs("{\"asset\":{\"version\":\"2.0\"},\"accessors\":[{\"type\":\"VEC3\",\"count\":3000}],"
          "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],\"nodes\":[",
          file);
    for (uint32_t i = 1; i < node_count; i++) {
        fprintf(file, "{%s\"children\":[%u]},", members, i);
    }
    fputs("{}]}", file);
    assert_int_equal(fclose(file), 0);
    return path;
}

static void a_gltf_is_held_to_the_limits_on_nodes_and_memory(void **state) {
    (void)state;
    Model *model = model_load(save_chain(MAX_MODEL_NODES, ""));
    assert_ok(model && model->node_count == MAX_MODEL_NODES);
    model_free(model);
    assert_refused(save_chain(MAX_MODEL_NODES + 1, ""), "the limit of 32768 nodes");
    model = model_load(save_chain(MAX_MODEL_NODES, "\"mesh\":0,"));
    assert_ok(model && model->mesh_count == MAX_MODEL_NODES - 1 && model->binding_count == 1);
    model_free(model);
}

static void a_truncated_or_corrupt_file_never_crashes(void **state) {
    (void)state;
    size_t size = 0;
    char *hero = file_read(KEEL_SOURCE_DIR "/assets/characters/hero.glb", &size);
    const char *path = scratch_path("damaged.glb");
    uint64_t seed = 7;
    for (int round = 0; round < 12; round++) {
        assert_ok(file_write(path, hero, 4 + random_next(&seed) % (size - 4)));
        assert_refused(path, "cut short");
    }
    char *copy = NEW(char, size);
    uint32_t json_size = 0, loaded = 0;
    memcpy(&json_size, hero + 12, sizeof json_size);
    for (int round = 0; round < 60; round++) {
        memcpy(copy, hero, size);
        for (int i = 0; i < 12; i++) { // changing only digits keeps the JSON valid, so later steps are tested
            char *at = &copy[20 + random_next(&seed) % (round % 2 ? json_size : size - 20)];
            if (round % 2 == 0 || (*at >= '0' && *at <= '9')) {
                *at = (char)(round % 2 ? '1' + random_next(&seed) % 9 : random_next(&seed));
            }
        }
        assert_ok(file_write(path, copy, size));
        Model *model = model_load(path);
        Rig rig = {0};
        if (model) {
            assert_ok(rig_detect(model, &rig));
            assert_true(rig.height > 0 && isfinite(rig.floor) && isfinite(rig.roles[ROLE_WALK].speed));
            loaded++;
        } else {
            assert_contains(keel_last_error(), path);
        }
        rig_free(&rig);
        model_free(model);
    }
    assert_in_range(loaded, 1, 59);
    free(copy);
    free(hero);
}

// The red of the model's first pixel, or -1 if it has no image.
static int load_red(const char *path) {
    last_warning[0] = '\0';
    Model *model = model_load(path);
    assert_ok(model != NULL);
    int red = model && model->image_count > 0 ? model->images[0].pixels[0] : -1;
    model_free(model);
    return red;
}

static void the_cache_repeats_warnings_and_notices_side_files(void **state) {
    (void)state;
    setenv("KEEL_CACHE", scratch_path("side"), 1);
    GltfWriter writer = writer_with_triangle();
    const char *path = writer_save(&writer, "model.gltf", TEXTURED);
    struct stat entries[2];
    for (int load = 0; load < 2; load++) {
        assert_int_equal(load_red(path), -1);
        assert_contains(last_warning, "model.gltf: texture \"C:/art/skin.ppm\": the file is missing");
        char *entry = cache_entry("side", "models");
        assert_int_equal(stat(entry, &entries[load]), 0);
        free(entry);
    }
    assert_int_equal(entries[0].st_ino, entries[1].st_ino); // a second import would have replaced it
    scratch_file("skin.ppm", "P6 1 1 255 AAA");
    assert_int_equal(load_red(path), 'A');
    assert_string_equal(last_warning, "");
    scratch_file("skin.ppm", "P6 1 1 255 BBB");
    assert_int_equal(load_red(path), 'B');
    scratch_file("skin.ppm", "junk");
    assert_refused(path, "texture \"C:/art/skin.ppm\": it is not a readable image");
    remove(scratch_path("skin.ppm"));

    writer = (GltfWriter){0};
    ADD_FLOATS(&writer, "VEC3", 0, 0, 0, 5, 0, 0, 0, 1, 0);
    Model *model = model_load(writer_save(&writer, "model.gltf", TEXTURED)); // only the buffer differs
    assert_bounds(model, -1, 0, POINT(0, 0, 0), POINT(5, 1, 0));
    model_free(model);
}

static void assert_loads_triangle(const char *path) {
    Model *model = model_load(path);
    assert_ok(model != NULL);
    assert_bounds(model, -1, 0, POINT(0, 0, 0), POINT(1, 1, 0));
    model_free(model);
}

static void a_damaged_or_unwritable_cache_does_no_harm(void **state) {
    (void)state;
    setenv("KEEL_CACHE", scratch_path("damaged"), 1);
    GltfWriter writer = writer_with_triangle();
    const char *path = writer_save(&writer, "model.glb", MESH);
    assert_loads_triangle(path);
    size_t size = 0;
    char *entry = cache_entry("damaged", "models"), *bytes = file_read(entry, &size);
    uint64_t seed = 3;
    for (int round = 0; round < 20; round++) {
        size_t place = round == 1 ? 0 : random_next(&seed) % size;
        bytes[place] ^= 0x40;
        assert_ok(file_write(entry, bytes, round % 2 ? place : size));
        bytes[place] ^= 0x40;
        assert_loads_triangle(path);
    }
    remove(entry);
    assert_ok(platform_make_folder(entry));
    assert_loads_triangle(path);
    setenv("KEEL_CACHE", scratch_file("not a folder", ""), 1);
    assert_loads_triangle(path);

    // Even with a right checksum, no change to a byte may take the reader out of bounds.
    for (size_t place = 0; place < size - sizeof(uint64_t); place++) {
        bytes[place] ^= 0x41;
        uint64_t checksum = hash_checksum(bytes, size - sizeof checksum);
        memcpy(bytes + size - sizeof checksum, &checksum, sizeof checksum);
        Import import;
        Rig rig = {0};
        assert_true(!import_deserialise(&import, bytes, size) || rig_detect(import.model, &rig));
        rig_free(&rig);
        import_free(&import);
        bytes[place] ^= 0x41;
    }
    free(bytes);
    free(entry);
}

int main(void) {
    setenv("KEEL_CACHE", scratch_path("cache"), 1);
    keel_set_log(keep_warning, last_warning);
    const struct CMUnitTest tests[] = {cmocka_unit_test(files_that_are_not_models_are_identified),
                                       cmocka_unit_test(faults_in_a_gltf_are_named_by_place),
                                       cmocka_unit_test(a_gltf_is_held_to_the_limits_on_nodes_and_memory),
                                       cmocka_unit_test(a_truncated_or_corrupt_file_never_crashes),
                                       cmocka_unit_test(the_cache_repeats_warnings_and_notices_side_files),
                                       cmocka_unit_test(a_damaged_or_unwritable_cache_does_no_harm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
