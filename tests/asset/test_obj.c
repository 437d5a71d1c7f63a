// OBJ files and their MTL libraries.
#include "asset/import/load.h"
#include "tests/asset/gltf_writer.h"
#include "tests/support/testing.h"

#include <stb_image_write.h>
#include <stdio.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 0.75\nusemtl m\nf 1/1 2/2 3/3\n"

static Model *load(const char *obj, const char *mtl) {
    if (mtl) {
        scratch_file("the library.mtl", mtl);
    }
    Model *model = model_load(scratch_file("thing.obj", obj));
    assert_ok(model != NULL);
    return model;
}

static Model *load_material(const char *mtl) {
    Model *model = load("mtllib the library.mtl\n" TRIANGLE, mtl);
    assert_int_equal(model->material_count, 1);
    return model;
}

static const uint8_t *pixels_of(const Model *model, ModelMap map) {
    assert_in_range(model->materials[0].maps[map].image, 0, model->image_count - 1);
    return model->images[model->materials[0].maps[map].image].pixels;
}

static void objects_are_parts_with_sharp_edges(void **state) {
    (void)state;
    Model *model =
        load("# a fold, and a square\r\no fold\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nv 0 0 1\r\nf 1 2 3\r\nf 1 3 4\r\n"
             "o lid\r\nv 0 2 0\r\nv 0 2 3\r\nv 3 2 3\r\nv 3 2 0\r\nf -4 -3 -2 -1",
             NULL);
    assert_string_equal(take_warnings(), "");
    assert_true(model->mesh_count == 2 && model->meshes[1].node == node_named(model, "lid"));
    assert_int_equal(model->meshes[1].index_count, 6);
    assert_floats(model->meshes[0].vertices[model->meshes[0].indices[0]].normal, 0, 0, 1);
    assert_floats(model->meshes[0].vertices[model->meshes[0].indices[3]].normal, 1, 0, 0);
    assert_bounds(model, -1, 0, POINT(0, 0, 0), POINT(3, 2, 3));
    model_free(model);
}

static void phong_and_pbr_factors_are_converted(void **state) {
    (void)state;
    Model *model =
        load_material("newmtl unused\nmap_Kd absent.png\nnewmtl m\nKd 0.5 0.25 1\nKs 1 1 1\nNs 30\nKe 2 1 0\nd 0.5\n");
    assert_string_equal(take_warnings(), "");
    assert_string_equal(model->materials[0].name, "m");
    assert_floats(model->materials[0].color, 0.5F, 0.25F, 1, 0.5F);
    assert_floats(model->materials[0].emissive, 2, 1, 0);
    assert_true(model->materials[0].alpha_mode == ALPHA_BLEND && model->materials[0].is_double_sided);
    model_free(model);
    static const struct {
        const char *mtl;
        float roughness, metallic;
    } cases[] = {{"newmtl m\nKs 1 1 1\nNs 30\n", 0.5F, 0},
                 {"newmtl m\nKs 0 0 0\nNs 30\n", 1, 0},
                 {"newmtl m\nKs 1 1 1\nNs 30\nPr 0.2\nPm 0.9\n", 0.2F, 0.9F},
                 {"# Blender 3.6.2 MTL File: 'None'\nnewmtl m\nKs 0.5 0.5 0.5\nNs 360\n", 0.4F, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) { // the OBJ is the same each time, so the cache must notice the MTL
        model = load_material(cases[i].mtl);
        assert_near(model->materials[0].roughness, cases[i].roughness, 1e-5);
        assert_near(model->materials[0].metallic, cases[i].metallic, 1e-5);
        model_free(model);
    }
}

static void maps_are_packed_as_gltf_has_them(void **state) {
    (void)state;
    scratch_file("wood grain.ppm", "P6 2 1 255 ABCDEF");
    scratch_file("holes.pgm", "P5 1 1 255 \x10");
    scratch_file("rough.pgm", "P5 1 1 255 r");
    scratch_file("metal.pgm", "P5 1 1 255 m");
    scratch_file("normal.ppm", "P6 1 1 255 \x70\x90\xF0");
    Model *model = load_material(
        "newmtl m\nKd 0 0 0\nmap_Kd -clamp on C:\\art\\wood grain.ppm\nmap_d holes.pgm\nmap_Pr rough.pgm\n"
        "map_Pm metal.pgm\nmap_Bump -bm 1.0 normal.ppm\nmap_Ke rough.pgm\n");
    const ModelMaterial *material = model->materials;
    assert_string_equal(take_warnings(), "");
    assert_memory_equal(pixels_of(model, MAP_COLOR), "ABC\020DEF\020", 8);
    assert_memory_equal(pixels_of(model, MAP_METALLIC_ROUGHNESS) + 1, "rm", 2);
    assert_memory_equal(pixels_of(model, MAP_NORMAL), "\x70\x90\xF0", 3);
    assert_memory_equal(pixels_of(model, MAP_EMISSIVE), "rrr", 3);
    assert_floats(material->color, 1, 1, 1, 1);
    assert_true(material->alpha_mode == ALPHA_MASK && material->metallic == 1 && material->emissive[1] == 1);
    assert_int_equal(material->maps[MAP_COLOR].sampler.wrap_v, WRAP_CLAMP);
    assert_floats(model->meshes[0].vertices[2].uv, 0, 0.25F);
    model_free(model);
}

static void options_are_read_and_unknown_statements_are_skipped(void **state) {
    (void)state;
    scratch_file("2 tone.ppm", "P6 1 1 255 \x70\x90\xF0");
    scratch_file("metal.pgm", "P5 1 1 255 m");
    Model *model = load_material(
        "# Blender 4.0.2 MTL File: 'None'\r\nnewmtl m\r\naniso 0.7\r\nanisor 0.8\r\nPcr 0.6\r\nKd spectral x.rfl\r\n"
        "\tMAP_KD -blendu off -o 0.25 0.5 0 \\\r\n -s 2 4 1 2 tone.ppm \r\nmap_Bump -bm 0.5 -imfchan l 2 tone.ppm\r\n"
        "map_refl metal.pgm");
    assert_string_equal(take_warnings(), "");
    assert_floats(model->meshes[0].vertices[1].uv, 2.25F, 1 - 0.5F);
    assert_floats(model->meshes[0].vertices[2].uv, 0.25F, 1 - 3.5F);
    assert_near(model->materials[0].normal_scale, 0.5, 0);
    assert_int_equal(pixels_of(model, MAP_METALLIC_ROUGHNESS)[2], 'm');
    model_free(model);
}

static void a_colour_s_alpha_cuts_out_only_as_an_opacity_map(void **state) {
    (void)state;
    assert_true(stbi_write_png(scratch_path("leaf.png"), 2, 1, 4, (uint8_t[]){9, 9, 9, 255, 9, 9, 9, 0}, 0));
    Model *glossy = load_material("newmtl m\nmap_Kd leaf.png\n");
    Model *leaf = load_material("newmtl m\nmap_Kd leaf.png\nmap_d leaf.png\n");
    assert_true(glossy->materials[0].alpha_mode == ALPHA_OPAQUE && leaf->materials[0].alpha_mode == ALPHA_MASK);
    assert_true(leaf->image_count == 1 && pixels_of(leaf, MAP_COLOR)[3] == 255);
    model_free(glossy), model_free(leaf);
}

static void a_bump_map_s_normals_lean_downhill(void **state) {
    (void)state;
    scratch_file("hill.pgm", "P5 3 3 255 \x01\x01\x01\x01\xFF\x01\x01\x01\x01");
    Model *model = load_material("newmtl m\nbump hill.pgm\n");
    const uint8_t *top = pixels_of(model, MAP_NORMAL) + 4, *left = top + 8, *right = top + 16, *bottom = top + 24;
    assert_true(left[0] < right[0] && bottom[1] < top[1] && top[2] == UINT8_MAX);
    model_free(model);
}

static void a_missing_library_is_a_warning_and_a_damaged_file_an_error(void **state) {
    (void)state;
    Model *model = load("mtllib lost.mtl\n" TRIANGLE, NULL);
    assert_contains(take_warnings(), "thing.obj: the material library \"lost.mtl\" is missing");
    assert_between(model->materials[0].color[0], 0.3, 0.9);
    model_free(model);
    scratch_file("thing.mtl", "newmtl m\nKd 1 0 0\n"); // the two were renamed
    model = load("mtllib lost.mtl\n" TRIANGLE, NULL);
    assert_floats(model->materials[0].color, 1, 0, 0, 1);
    assert_string_equal(take_warnings(), "");
    model_free(model);
    remove(scratch_path("thing.mtl"));
    static const char *const damaged[] = {TRIANGLE "f 1 2 9\n", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1",
                                          "v 0 0 0\nv 1 x y\nv 0 1 0\nf 1 2 3\n"};
    for (size_t i = 0; i < COUNT_OF(damaged); i++) {
        assert_null(model_load(scratch_file("bad.obj", damaged[i])));
        assert_contains(keel_last_error(), "bad.obj: ");
    }
}

int main(void) {
    setenv("KEEL_CACHE", scratch_path("cache"), 1);
    collect_warnings();
    const struct CMUnitTest tests[] = {cmocka_unit_test(objects_are_parts_with_sharp_edges),
                                       cmocka_unit_test(phong_and_pbr_factors_are_converted),
                                       cmocka_unit_test(maps_are_packed_as_gltf_has_them),
                                       cmocka_unit_test(options_are_read_and_unknown_statements_are_skipped),
                                       cmocka_unit_test(a_colour_s_alpha_cuts_out_only_as_an_opacity_map),
                                       cmocka_unit_test(a_bump_map_s_normals_lean_downhill),
                                       cmocka_unit_test(a_missing_library_is_a_warning_and_a_damaged_file_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
