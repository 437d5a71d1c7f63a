// A model that tests fill by hand, and props that show it.
#pragma once

#include "asset/model/pose.h"
#include "tests/render/render_fixture.h"

// One white square, 2 m a side, that faces +z. It points into itself, so it must not move after fake_model_init.
typedef struct FakeModel {
    Model model;
    ModelNode nodes[2];
    ModelBinding bindings[2];
    ModelVertex vertices[4]; // bottom left, bottom right, top left, top right
    uint32_t indices[6];
    ModelMesh meshes[2]; // the second is a copy of the first, on the second node, and is not counted at first
    ModelMaterial materials[2];
    ModelImage images[MAP_COUNT];
    ModelVariant variant;
    Affine worlds[2];
    bool hidden[2];
    uint32_t tints[2];
} FakeModel;

static inline uint64_t fake_serial(void) {
    static uint64_t serial;
    return ++serial;
}

// Call it after changing the model, so that it is uploaded again.
static inline void fake_model_renew(FakeModel *fake) {
    fake->variant.serial = fake->variant.model_serial = fake_serial();
}

static inline void fake_model_init(FakeModel *fake) {
    *fake = (FakeModel){.model = {.node_count = 2,
                                  .binding_count = 2,
                                  .mesh_count = 1,
                                  .material_count = 2,
                                  .image_count = MAP_COUNT,
                                  .nodes = fake->nodes,
                                  .bindings = fake->bindings,
                                  .meshes = fake->meshes,
                                  .materials = fake->materials,
                                  .images = fake->images},
                        .indices = {0, 1, 2, 2, 1, 3},
                        .variant = {.model = &fake->model,
                                    .worlds = fake->worlds,
                                    .hidden = fake->hidden,
                                    .tints = fake->tints,
                                    .shader_material = -1,
                                    .low = {-5, -5, -5},
                                    .high = {5, 5, 5}}};
    for (uint32_t i = 0; i < 2; i++) {
        fake->nodes[i] = (ModelNode){.parent = -1, .rest = TRANSFORM_IDENTITY};
        fake->bindings[i] = (ModelBinding){i, AFFINE_IDENTITY};
        fake->meshes[i] = (ModelMesh){i, i, false, 4, 6, fake->vertices, fake->indices, AFFINE_IDENTITY, .is_copy = i};
        fake->materials[i] = model_plain_material();
        fake->worlds[i] = AFFINE_IDENTITY;
        fake->tints[i] = UINT32_MAX;
    }
    for (int i = 0; i < 4; i++) {
        float right = (float)(i & 1), top = (float)(i >> 1);
        fake->vertices[i] = (ModelVertex){.position = {2 * right - 1, 2 * top - 1, 0},
                                          .normal = {0, 0, 1},
                                          .uv = {right, 1 - top},
                                          .color = {255, 255, 255, 255},
                                          .weights = {1}};
    }
    fake_model_renew(fake);
}

// Gives the first material a map. The pixels are not copied.
static inline ModelTexture *fake_model_map(FakeModel *fake, ModelMap map, uint32_t width, uint32_t height,
                                           uint8_t *pixels) {
    fake->images[map] = (ModelImage){width, height, NULL, map != MAP_COLOR && map != MAP_EMISSIVE};
    fake->images[map].pixels = pixels;
    fake->materials[0].maps[map].image = (int32_t)map;
    fake_model_renew(fake);
    return &fake->materials[0].maps[map];
}

static inline SnapshotProp fake_prop(const FakeModel *fake, Affine transform, uint32_t tint) {
    return (SnapshotProp){.variant = &fake->variant, .transform = transform, .tint = tint, .casts_shadows = true};
}

// As fixture_reset, with a black background and no fog.
static inline RenderFixture *fixture_reset_dark(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    keel_sky *sky = &fixture->scene.snapshot.sky.settings;
    *sky = KEEL_SKY_DEFAULTS;
    sky->color = 0x000000ff;
    sky->ambient = 0x606060ff;
    sky->sun_direction = (keel_vec3){-0.6f, -0.5f, -1};
    sky->bloom = 0;
    return fixture;
}

static inline void fixture_draw_props(RenderFixture *fixture, const SnapshotProp *props, uint32_t count) {
    fixture->scene.snapshot.props = props;
    fixture->scene.snapshot.prop_count = count;
    fixture_draw_scene(fixture);
    fixture->scene.snapshot.prop_count = 0;
}

static inline void fixture_draw_model(RenderFixture *fixture, const FakeModel *fake) {
    SnapshotProp prop = fake_prop(fake, AFFINE_IDENTITY, UINT32_MAX);
    fixture_draw_props(fixture, &prop, 1);
}

// Within two levels of 8-bit sRGB.
#define assert_color(pixel, red, green, blue)                                                                          \
    do {                                                                                                               \
        assert_near((pixel)[0], red, 2);                                                                               \
        assert_near((pixel)[1], green, 2);                                                                             \
        assert_near((pixel)[2], blue, 2);                                                                              \
    } while (0)
