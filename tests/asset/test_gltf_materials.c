// glTF's materials, textures and samplers, and what a missing or unknown one becomes.
#include "asset/import/load.h"
#include "io/file.h"
#include "tests/asset/gltf_writer.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

#define MESH                                                                                                           \
    "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'material':0,'attributes':{'POSITION':0,'NORMAL':1,'TANGENT':2,"   \
    "'TEXCOORD_0':3,'TEXCOORD_1':4,'TEXCOORD_2':5}}]}],"
#define TEXTURES                                                                                                       \
    "'images':[{'uri':'a.ppm'},{'uri':'b.ppm'},{'uri':'absent.png'}],'textures':[{'source':0},{'source':1},{'source':" \
    "2}],"

static const float file_uvs[3][3][2] = {
    {{0, 0}, {1, 0}, {0, 1}}, {{0.5F, 0.25F}, {2, 1}, {-1, 3}}, {{0.125F, 0}, {0.75F, 0.5F}, {0, 0.5F}}};

static Model *load(const char *members) {
    GltfWriter writer = writer_with_triangle();
    ADD_FLOATS(&writer, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    ADD_FLOATS(&writer, "VEC4", 2, 0, 0, -1, 0, 1, 0, 1, 0, 0, 0, 1);
    for (int set = 0; set < 3; set++) {
        writer_add(&writer, "VEC2", FLOAT, "", file_uvs[set], sizeof file_uvs[set]);
    }
    char *body = text_format(MESH TEXTURES "%s", members);
    Model *model = writer_load(&writer, body);
    free(body);
    return model;
}

static const ModelImage *image_of(const Model *model, ModelMap map) {
    assert_in_range(model->materials[0].maps[map].image, 0, model->image_count - 1);
    return &model->images[model->materials[0].maps[map].image];
}

static void every_factor_and_map_is_read(void **state) {
    (void)state;
    Model *model =
        load("'materials':[{'name':'Brass','doubleSided':true,'alphaMode':'MASK','alphaCutoff':0.25,"
             "'pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0,0.75],'metallicFactor':0.5,"
             "'roughnessFactor':0.125,'baseColorTexture':{'index':0},'metallicRoughnessTexture':{'index':1}},"
             "'normalTexture':{'index':0,'scale':2},'occlusionTexture':{'index':1,'strength':0.5},"
             "'emissiveTexture':{'index':0},'emissiveFactor':[1,0.5,0],'extensions':{'KHR_materials_unlit':{},"
             "'KHR_materials_emissive_strength':{'emissiveStrength':8}}},{'name':'unused'}]");
    const ModelMaterial *material = model->materials;
    assert_int_equal(model->material_count, 1);
    assert_string_equal(material->name, "Brass");
    assert_true(material->is_double_sided && material->is_unlit && material->alpha_mode == ALPHA_MASK);
    assert_floats(material->color, 1, 0.5F, 0, 0.75F);
    assert_floats(material->emissive, 8, 4, 0);
    assert_floats(((float[]){material->metallic, material->roughness, material->normal_scale,
                             material->occlusion_strength, material->alpha_cutoff}),
                  0.5F, 0.125F, 2, 0.5F, 0.25F);
    assert_int_equal(model->image_count, 3); // the first is both a colour and a normal map
    for (ModelMap map = 0; map < MAP_COUNT; map++) {
        assert_int_equal(image_of(model, map)->is_linear, map != MAP_COLOR && map != MAP_EMISSIVE);
        assert_int_equal(image_of(model, map)->pixels[0],
                         map == MAP_METALLIC_ROUGHNESS || map == MAP_OCCLUSION ? 'x' : 'A');
    }
    assert_floats(model->meshes[0].vertices[0].tangent, 1, 0, 0, -1);
    assert_floats(model->meshes[0].vertices[2].tangent, 0, 0, 0, 0);
    assert_string_equal(take_warnings(), "");
    model_free(model);

    model = load("'materials':[{}]");
    material = model->materials;
    assert_true(material->metallic == 1 && material->roughness == 1 && !material->is_double_sided &&
                !material->is_unlit);
    assert_true(material->alpha_mode == ALPHA_OPAQUE && model->image_count == 0);
    model_free(model);
}

static void samplers_keep_their_wraps_and_filters(void **state) {
    (void)state;
    static const struct {
        const char *json;
        ModelSampler sampler;
    } cases[] = {{"", {0}},
                 {"'wrapS':33071,'wrapT':33648,'magFilter':9728,'minFilter':9728",
                  {WRAP_CLAMP, WRAP_MIRROR, 1, 1, MIPMAPS_NONE}},
                 {"'wrapS':10497,'magFilter':9729,'minFilter':9729", {.mipmaps = MIPMAPS_NONE}},
                 {"'minFilter':9984", {.minifies_nearest = 1, .mipmaps = MIPMAPS_NEAREST}},
                 {"'minFilter':9985", {.mipmaps = MIPMAPS_NEAREST}},
                 {"'minFilter':9986", {.minifies_nearest = 1}},
                 {"'minFilter':9987", {0}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *members =
            text_format("'materials':[{'emissiveTexture':{'index':0}}],'textures':[{'source':0,'sampler':0}],"
                        "'samplers':[{%s}]",
                        cases[i].json);
        Model *model = load(members);
        assert_memory_equal(&model->materials[0].maps[MAP_EMISSIVE].sampler, &cases[i].sampler, sizeof(ModelSampler));
        model_free(model);
        free(members);
    }
}

typedef struct Placement {
    uint32_t set;
    float offset[2], scale[2], angle;
} Placement;

static char *texture_info(const Placement *at) {
    return text_format(
        "{'index':0,'texCoord':7,'extensions':{'KHR_texture_transform':{'texCoord':%u,'offset':[%.9g,%.9g],"
        "'scale':[%.9g,%.9g],'rotation':%.9g}}}",
        at->set, at->offset[0], at->offset[1], at->scale[0], at->scale[1], at->angle);
}

// The extension scales, then turns anticlockwise on an image whose v points down, and then offsets.
static void assert_placed(const Model *model, ModelMap map, const Placement *at) {
    const ModelTexture *texture = &model->materials[0].maps[map];
    for (int corner = 0; corner < 3; corner++) {
        const ModelVertex *vertex = &model->meshes[0].vertices[corner];
        const float *uv = texture->uv_set ? vertex->uv2 : vertex->uv;
        float u = file_uvs[at->set][corner][0] * at->scale[0], v = file_uvs[at->set][corner][1] * at->scale[1];
        const float expected[] = {at->offset[0] + u * cosf(at->angle) + v * sinf(at->angle),
                                  at->offset[1] + v * cosf(at->angle) - u * sinf(at->angle)};
        for (int i = 0; i < 2; i++) {
            const float *row = texture->transform[i];
            assert_near(row[0] * uv[0] + row[1] * uv[1] + row[2], expected[i], 1e-4);
        }
    }
}

static void each_map_is_sampled_where_its_set_and_transform_say(void **state) {
    (void)state;
    for (uint64_t round = 1; round <= 30; round++) {
        uint64_t seed = round;
        Placement at[3];
        char *infos[3];
        for (int i = 0; i < 3; i++) {
            at[i] = (Placement){.set = (round + random_next(&seed) % 2) % 3, .angle = random_between(&seed, -3, 3)};
            for (int axis = 0; axis < 2; axis++) {
                at[i].offset[axis] = random_between(&seed, -2, 2);
                at[i].scale[axis] = random_between(&seed, 0.25F, 4) * (random_next(&seed) % 4 ? 1.0F : -1.0F);
            }
            at[i].scale[0] *= (float)(round % 10 != (uint64_t)i); // one that has no inverse
            infos[i] = texture_info(&at[i]);
        }
        char *members = text_format("'materials':[{'pbrMetallicRoughness':{'baseColorTexture':%s},'normalTexture':%s,"
                                    "'occlusionTexture':%s,'emissiveTexture':%s}]",
                                    infos[0], infos[1], infos[2], infos[0]);
        Model *model = load(members);
        assert_placed(model, MAP_COLOR, &at[0]);
        assert_placed(model, MAP_NORMAL, &at[1]);
        assert_placed(model, MAP_OCCLUSION, &at[2]);
        const ModelTexture *same = &model->materials[0].maps[MAP_EMISSIVE];
        assert_true(at[0].scale[0] == 0 ||
                    (same->transform[0][0] == 1 && same->transform[0][1] == 0 && same->transform[1][2] == 0));
        model_free(model);
        free(members), free(infos[0]), free(infos[1]), free(infos[2]);
    }
    model_free(load("'materials':[{'normalTexture':{'index':0},'occlusionTexture':{'index':0,'texCoord':1},"
                    "'emissiveTexture':{'index':0,'texCoord':2}}]"));
    assert_contains(take_warnings(), "over two UV sets");
}

// The way from metallic-roughness is exact: the specular colour is mix(0.04, base, metallic), and the diffuse light is
// equal.
static void specular_glossiness_recovers_the_material_that_it_was_made_from(void **state) {
    (void)state;
    for (uint64_t round = 1; round <= 30; round++) {
        uint64_t seed = round;
        float metallic = round % 3 == 2 ? random_between(&seed, 0, 1) : (float)(round % 3), base[3], specular[3],
              diffuse[3];
        for (int i = 0; i < 3; i++) {
            base[i] =
                i > 0 && round % 3 == 2 ? base[0] : random_between(&seed, 0.2F, 0.9F); // a mixture is exact if grey
            specular[i] = 0.04F + (base[i] - 0.04F) * metallic;
        }
        for (int i = 0; i < 3; i++) {
            diffuse[i] = base[i] * 0.96F * (1 - metallic) / (1 - fmaxf(specular[0], fmaxf(specular[1], specular[2])));
        }
        char *members =
            text_format("'materials':[{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'glossinessFactor':0.75,"
                        "'diffuseFactor':[%g,%g,%g,1],'specularFactor':[%g,%g,%g]}}}]",
                        diffuse[0], diffuse[1], diffuse[2], specular[0], specular[1], specular[2]);
        Model *model = load(members);
        assert_near(model->materials[0].metallic, metallic, 1e-3);
        assert_near(model->materials[0].roughness, 0.25, 0);
        for (int i = 0; i < 3; i++) {
            assert_near(model->materials[0].color[i], base[i], 1e-3);
        }
        model_free(model);
        free(members);
    }
    // Gold on the left, and on the right a green non-metal: 0x38 is 0.04 in sRGB.
    assert_ok(file_write(scratch_path("diffuse.ppm"), "P6 2 1 255 \0\0\0\x10\xC0\x10", 17));
    scratch_file("specular.ppm", "P6 2 1 255 \xFF\xD0\x60\x38\x38\x38");
    Model *model = load("'images':[{'uri':'diffuse.ppm'},{'uri':'specular.ppm'}],'materials':[{'extensions':{"
                        "'KHR_materials_pbrSpecularGlossiness':{'glossinessFactor':0.6,'diffuseTexture':{'index':0},"
                        "'specularGlossinessTexture':{'index':1}}}}]");
    assert_int_equal(model->image_count, 2);
    assert_memory_equal(image_of(model, MAP_COLOR)->pixels, "\xFF\xD0\x60\xFF\x10\xC0\x10\xFF", 8);
    assert_memory_equal(image_of(model, MAP_METALLIC_ROUGHNESS)->pixels, "\xFF\x66\xFF\xFF\xFF\x66\x00\xFF", 8);
    model_free(model);
}

static void a_missing_texture_leaves_a_plain_surface(void **state) {
    (void)state;
    Model *model = load(
        "'materials':[{'emissiveFactor':[1,1,1],'emissiveTexture':{'index':2},'pbrMetallicRoughness':{"
        "'baseColorFactor':[0.5,0.5,1,1],'baseColorTexture':{'index':2},'metallicRoughnessTexture':{'index':2}}}]");
    assert_contains(take_warnings(), "model.glb: texture \"absent.png\": the file is missing");
    assert_floats(model->materials[0].color, 0.5F, 0.5F, 1, 1);
    assert_floats(model->materials[0].emissive, 0, 0, 0);
    assert_true(model->materials[0].metallic == 0 && model->image_count == 0);
    model_free(model);
}

static void an_unknown_extension_is_named_and_its_fallback_is_used(void **state) {
    (void)state;
    Model *model = load(
        "'extensionsUsed':['ACME_sparkle','KHR_texture_basisu','KHR_materials_ior','KHR_materials_unlit'],"
        "'extensionsRequired':['KHR_texture_basisu'],'materials':[{'emissiveTexture':{'index':0},'normalTexture':{'"
        "index':1},"
        "'extensions':{'ACME_sparkle':{}}}],'textures':[{'source':1,'extensions':{'KHR_texture_basisu':{'source':2}}},"
        "{'extensions':{'KHR_texture_basisu':{'source':2}}}]");
    const char *warnings = take_warnings();
    assert_contains(warnings, "the extension ACME_sparkle is not supported");
    assert_contains(warnings, "the extension KHR_texture_basisu is not supported");
    assert_null(strstr(warnings, "KHR_materials"));
    assert_int_equal(image_of(model, MAP_EMISSIVE)->pixels[0], 'x');
    model_free(model);
}

static void glass_is_blended(void **state) {
    (void)state;
    Model *model = load("'materials':[{'pbrMetallicRoughness':{'metallicFactor':0},"
                        "'extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}}]");
    assert_int_equal(model->materials[0].alpha_mode, ALPHA_BLEND);
    assert_between(model->materials[0].color[3], 0.1, 0.4);
    model_free(model);
}

int main(void) {
    setenv("KEEL_CACHE", scratch_path("cache"), 1);
    collect_warnings();
    scratch_file("a.ppm", "P6 1 1 255 ABC");
    scratch_file("b.ppm", "P6 1 1 255 xyz");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_factor_and_map_is_read),
        cmocka_unit_test(samplers_keep_their_wraps_and_filters),
        cmocka_unit_test(each_map_is_sampled_where_its_set_and_transform_say),
        cmocka_unit_test(specular_glossiness_recovers_the_material_that_it_was_made_from),
        cmocka_unit_test(a_missing_texture_leaves_a_plain_surface),
        cmocka_unit_test(an_unknown_extension_is_named_and_its_fallback_is_used),
        cmocka_unit_test(glass_is_blended)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
