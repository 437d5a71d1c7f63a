// glTF's materials: each map and setting, against a closed form or against the same surface made another way.
#include "tests/render/fake_model.h"

#include <string.h>

static double to_linear(double level) {
    return level <= 10.31 ? level / 255 / 12.92 : pow((level / 255 + 0.055) / 1.055, 2.4);
}

static double to_level(double linear) {
    return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055);
}

static RenderFixture *open_unlit(void **state, FakeModel *fake) {
    fake_model_init(fake);
    fake->materials[0].is_unlit = true;
    RenderFixture *fixture = fixture_reset_dark(state);
    fixture->scene.snapshot.sky.settings.sun_intensity = 0; // its shadow maps only take time
    return fixture;
}

static const uint8_t *middle(const RenderFixture *fixture) {
    return fixture_pixel(fixture, 0, 0, 0);
}

static GfxColor drawn_color(RenderFixture *fixture, FakeModel *fake, Affine transform) {
    fake_model_renew(fake);
    SnapshotProp prop = fake_prop(fake, transform, UINT32_MAX);
    prop.casts_shadows = false; // which saves redrawing the shadow maps
    fixture_draw_props(fixture, &prop, 1);
    return (GfxColor){middle(fixture)[0], middle(fixture)[1], middle(fixture)[2], 255};
}

static void colours_multiply_in_linear_light(void **state) {
    FakeModel fake;
    RenderFixture *fixture = open_unlit(state, &fake);
    uint64_t seed = 1;
    for (int trial = 0; trial < 5; trial++) {
        uint8_t texel[4] = {0};
        uint32_t tint = random_next(&seed) | 0x808080ff;
        fake.tints[0] = random_next(&seed) | 0x808080ff;
        double expected[3];
        for (int i = 0; i < 3; i++) {
            uint8_t vertex = (uint8_t)(random_next(&seed) | 0x80);
            texel[i] = (uint8_t)(random_next(&seed) | 0x80);
            fake.materials[0].color[i] = random_between(&seed, 0.5f, 1);
            for (int corner = 0; corner < 4; corner++) {
                fake.vertices[corner].color[i] = vertex;
            }
            expected[i] =
                to_level(fake.materials[0].color[i] * to_linear(texel[i]) * vertex / 255 *
                         to_linear(tint >> (24 - 8 * i) & 255) * to_linear(fake.tints[0] >> (24 - 8 * i) & 255));
        }
        fake_model_map(&fake, MAP_COLOR, 1, 1, texel); // an opaque material ignores its alpha of 0
        SnapshotProp prop = fake_prop(&fake, AFFINE_IDENTITY, tint);
        fixture_draw_props(fixture, &prop, 1);
        assert_color(middle(fixture), expected[0], expected[1], expected[2]);
    }
}

static void a_cut_out_ends_at_its_cutoff(void **state) {
    FakeModel fake;
    RenderFixture *fixture = open_unlit(state, &fake);
    fake.materials[0].alpha_mode = ALPHA_MASK;
    fake.materials[0].color[3] = 0.8f;
    fake.vertices[0].color[3] = fake.vertices[2].color[3] = 0;
    for (int tenths = 2; tenths <= 6; tenths += 2) {
        fake.materials[0].alpha_cutoff = (float)tenths / 10;
        drawn_color(fixture, &fake, AFFINE_IDENTITY);
        float edge = 2 * fake.materials[0].alpha_cutoff / 0.8f - 1;
        assert_color(fixture_pixel(fixture, edge - 0.12f, 0, 0), 0, 0, 0);
        assert_color(fixture_pixel(fixture, edge + 0.12f, 0, 0), 255, 255, 255);
    }
}

// Three half-clear panes: a red prop, a green character, and a blue still prop that only its tint makes clear.
static void blended_things_are_sorted_together(void **state) {
    FakeModel red, green, blue;
    open_unlit(state, &red);
    open_unlit(state, &green);
    RenderFixture *fixture = open_unlit(state, &blue);
    red.materials[0].alpha_mode = green.materials[0].alpha_mode = ALPHA_BLEND;
    memcpy(red.materials[0].color, (float[]){1, 0, 0, 0.5f}, sizeof red.materials[0].color);
    memcpy(green.materials[0].color, (float[]){0, 1, 0, 0.5f}, sizeof green.materials[0].color);
    fake_add_player(&fixture->scene, &green.model, (keel_vec3){0});
    static const int orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const int *z = orders[i];
        SnapshotProp moving = fake_prop(&red, translation(0, 0, (float)z[0]), UINT32_MAX);
        SnapshotProp still = fake_prop(&blue, translation(0, 0, (float)z[2]), 0x0000ff80);
        fixture->scene.joints[0] = translation(0, 0, (float)z[1]);
        const StillGroup group = {.revision = fake_serial(), .contents = {.prop_count = 1, .props = &still}};
        fixture->scene.snapshot.still = (const StillGroup *[]){&group};
        fixture->scene.snapshot.still_count = 1;
        fixture->scene.snapshot.still_revision = group.revision;
        fixture_draw_props(fixture, &moving, 1);
        assert_color(middle(fixture), 32 << z[0], 32 << z[1], 32 << z[2]);
    }
}

static void only_two_sided_backs_are_drawn_and_mirrors_keep_their_fronts(void **state) {
    FakeModel fake;
    fake_model_init(&fake);
    RenderFixture *fixture = fixture_reset_dark(state);
    fake.materials[0].color[0] = 0.3f;
    GfxColor front = drawn_color(fixture, &fake, AFFINE_IDENTITY);
    assert_true(front.r > 100);
    for (int flips = 0; flips < 16; flips++) {
        Affine flipped = {
            {{flips & 1 ? -2 : 1, 0, 0, 0}, {0, flips & 2 ? -1 : 1, 0, 0}, {0, 0, flips & 4 ? -3 : 1, 0}}};
        fake.materials[0].is_double_sided = flips & 8;
        GfxColor expected = flips & 4 && !(flips & 8) ? (GfxColor){0} : front;
        drawn_color(fixture, &fake, flipped);
        assert_color(middle(fixture), expected.r, expected.g, expected.b);
    }
}

static void samplers_wrap_and_filter(void **state) {
    FakeModel fake;
    RenderFixture *fixture = open_unlit(state, &fake);
    uint8_t red_then_green[] = {255, 0, 0, 255, 0, 255, 0, 255};
    // Along each axis in turn, the square spans two copies of the image.
    static const char *const expected[] = {[WRAP_REPEAT] = "rgrg", [WRAP_CLAMP] = "rggg", [WRAP_MIRROR] = "rggr"};
    for (int trial = 0; trial < 6; trial++) {
        uint32_t axis = (uint32_t)trial % 2;
        uint8_t wrap = (uint8_t)(trial / 2);
        ModelTexture *texture = fake_model_map(&fake, MAP_COLOR, 2 - axis, 1 + axis, red_then_green);
        texture->sampler = (ModelSampler){axis ? 0 : wrap, axis ? wrap : 0, .magnifies_nearest = 1};
        texture->transform[0][0] = texture->transform[1][1] = 2;
        fixture_draw_model(fixture, &fake);
        for (int i = 0; i < 4; i++) {
            float along = 0.5f * (float)i - 0.85f; // off the texel's centre, where a linear filter would mix
            bool is_first = expected[wrap][i] == 'r';
            assert_color(fixture_pixel(fixture, axis ? 0 : along, axis ? -along : 0, 0), 255 * is_first,
                         255 * !is_first, 0);
        }
    }
}

static void mipmaps_average_in_linear_light_but_at_low_quality(void **state) {
    enum { SIDE = 512 };
    static uint8_t chequer[SIDE * SIDE * 4];
    for (int i = 0; i < SIDE * SIDE * 4; i++) {
        chequer[i] = (i / 4 + i / 4 / SIDE) % 2 ? 255 : 0;
    }
    FakeModel fake;
    RenderFixture *fixture = open_unlit(state, &fake);
    ModelTexture *texture = fake_model_map(&fake, MAP_COLOR, SIDE, SIDE, chequer);
    assert_near(drawn_color(fixture, &fake, AFFINE_IDENTITY).r, getenv("KEEL_QUALITY") ? 127.5 : to_level(0.5), 2);
    texture->sampler = (ModelSampler){.minifies_nearest = 1, .magnifies_nearest = 1, .mipmaps = MIPMAPS_NONE};
    texture->transform[1][1] = 0; // the top row, whose texels alternate
    drawn_color(fixture, &fake, AFFINE_IDENTITY);
    int darkest = 255, brightest = 0;
    for (int i = -15; i <= 15; i++) {
        darkest = MIN(darkest, middle(fixture)[3 * i]);
        brightest = MAX(brightest, middle(fixture)[3 * i]);
    }
    assert_true(darkest < 30 && brightest > 225);
}

static void each_map_has_its_own_transform_and_coordinates(void **state) {
    FakeModel fake;
    fake_model_init(&fake);
    RenderFixture *fixture = fixture_reset_dark(state);
    uint8_t red_left[] = {255, 0, 0, 255, 0, 0, 0, 255}, green_left[] = {0, 255, 0, 255, 0, 0, 0, 255};
    ModelTexture *color = fake_model_map(&fake, MAP_COLOR, 2, 1, red_left);
    ModelTexture *glow = fake_model_map(&fake, MAP_EMISSIVE, 2, 1, green_left);
    fake.materials[0].emissive[1] = 1;
    memcpy(color->transform, (float[2][3]){{0, -1, 1}, {1, 0, 0}}, sizeof color->transform); // red at the bottom
    glow->uv_set = 1;
    for (int i = 0; i < 4; i++) {
        fake.vertices[i].uv2[0] = 1 - fake.vertices[i].uv[0]; // green on the right
    }
    fixture_draw_model(fixture, &fake);
    for (int i = 0; i < 4; i++) {
        const uint8_t *pixel = fixture_pixel(fixture, i & 1 ? 0.5f : -0.5f, i & 2 ? -0.5f : 0.5f, 0);
        assert_int_equal(pixel[0] > 150, (i & 2) != 0);
        assert_int_equal(pixel[1] > 150, i & 1);
    }
}

static void a_normal_map_shades_like_the_same_vertex_normals(void **state) {
    FakeModel mapped, bent;
    fake_model_init(&mapped);
    fake_model_init(&bent);
    RenderFixture *fixture = fixture_reset_dark(state);
    uint8_t texel[] = {160, 200, 225, 255};
    fake_model_map(&mapped, MAP_NORMAL, 1, 1, texel);
    mapped.materials[0].normal_scale = 0.8f;
    mapped.materials[0].is_double_sided = bent.materials[0].is_double_sided = true;
    mapped.materials[0].color[0] = bent.materials[0].color[0] = 0.3f;
    int flat = drawn_color(fixture, &bent, AFFINE_IDENTITY).r, differing = 0;
    for (int trial = 0; trial < 16; trial++) {
        float has_tangents = (float)(trial & 1), u_sign = trial & 2 ? -1 : 1;
        Affine placed = {{{trial & 4 ? -1 : 1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, trial & 8 ? -1 : 1, 0}}};
        vec3s tilt = {{u_sign * 0.8f * (160 / 127.5f - 1), 0.8f * (200 / 127.5f - 1), 225 / 127.5f - 1}};
        for (int i = 0; i < 4; i++) {
            mapped.vertices[i].uv[0] = u_sign * (float)(i & 1);
            mapped.vertices[i].tangent[0] = mapped.vertices[i].tangent[3] = has_tangents * u_sign;
            vec3_store(bent.vertices[i].normal, glms_vec3_normalize(tilt));
        }
        GfxColor expected = drawn_color(fixture, &bent, placed);
        drawn_color(fixture, &mapped, placed);
        assert_color(middle(fixture), expected.r, expected.g, expected.b);
        differing += abs(expected.r - flat) > 4;
    }
    assert_true(differing >= 12);
}

static void maps_shade_like_the_same_factors(void **state) {
    FakeModel mapped, plain;
    fake_model_init(&mapped);
    fake_model_init(&plain);
    RenderFixture *fixture = fixture_reset_dark(state);
    fixture->scene.snapshot.sky.settings.sun_direction = (keel_vec3){-0.2f, -0.1f, -1}; // near the highlight
    mapped.materials[0].color[2] = plain.materials[0].color[2] = 0.1f;
    int dielectric = drawn_color(fixture, &plain, AFFINE_IDENTITY).b;
    uint8_t metal[] = {0, 128, 204, 255}, glow[] = {0, 0, 128, 255};
    fake_model_map(&mapped, MAP_METALLIC_ROUGHNESS, 1, 1, metal);
    fake_model_map(&mapped, MAP_EMISSIVE, 1, 1, glow);
    mapped.materials[0].metallic = mapped.materials[0].emissive[2] = 0.5f;
    plain.materials[0].metallic = 0.4f;
    plain.materials[0].roughness = 128 / 255.0f;
    plain.materials[0].emissive[2] = 0.5f * (float)to_linear(128);
    GfxColor expected = drawn_color(fixture, &plain, AFFINE_IDENTITY);
    drawn_color(fixture, &mapped, AFFINE_IDENTITY);
    assert_color(middle(fixture), expected.r, expected.g, expected.b);
    assert_true(abs(expected.b - dielectric) > 20);
}

static void occlusion_dims_the_ambient_light(void **state) {
    FakeModel fake;
    fake_model_init(&fake);
    RenderFixture *fixture = fixture_reset_dark(state);
    fixture->scene.snapshot.sky.settings.sun_intensity = 0;
    double open = to_linear(drawn_color(fixture, &fake, AFFINE_IDENTITY).r);
    assert_true(open > 0.05);
    fake_model_map(&fake, MAP_OCCLUSION, 1, 1, (uint8_t[]){51, 255, 255, 255});
    fake.materials[0].occlusion_strength = 0.75f;
    assert_near(drawn_color(fixture, &fake, AFFINE_IDENTITY).r, to_level(open * (1 - 0.75 * 0.8)), 2);
}

// The caster is 3 m before a wall, so its shadow falls 3 m to its left.
static void shadows_follow_cut_outs_and_the_prop_s_setting(void **state) {
    FakeModel wall, caster;
    fake_model_init(&wall);
    fake_model_init(&caster);
    RenderFixture *fixture = fixture_reset_dark(state);
    fixture->scene.snapshot.sky.settings.sun_direction = (keel_vec3){-1, 0, -1};
    SnapshotProp props[] = {fake_prop(&wall, (Affine){{{4, 0, 0, 0}, {0, 3, 0, 0}, {0, 0, 1, 0}}}, UINT32_MAX),
                            fake_prop(&caster, translation(3, 0, 3), UINT32_MAX)};
    uint8_t hole_on_right[] = {255, 255, 255, 255, 255, 255, 255, 0};
    for (int trial = 0; trial < 4; trial++) {
        fake_model_map(&caster, MAP_COLOR, 2, 1, hole_on_right);
        caster.materials[0].alpha_mode = (ModelAlpha)(trial % 3);
        props[1].casts_shadows = trial < 3;
        fixture_draw_props(fixture, props, 2);
        int lit = fixture_brightness(fixture, -3, 0, 0);
        assert_int_equal(fixture_brightness(fixture, -0.5f, 0, 0) < lit - 100, trial < 3);
        assert_int_equal(fixture_brightness(fixture, 0.5f, 0, 0) < lit - 100, trial == 0);
    }
}

// A light brings in the depth prepass. What is cut out or hidden must not be left with the prepass's depth or colour.
static void the_nearest_surface_shows_under_a_light(void **state) {
    FakeModel wall, holed;
    open_unlit(state, &wall);
    RenderFixture *fixture = open_unlit(state, &holed);
    fake_model_map(&holed, MAP_COLOR, 2, 1, (uint8_t[]){255, 0, 0, 255, 255, 0, 0, 0});
    holed.materials[0].alpha_mode = ALPHA_MASK;
    fixture->scene.snapshot.lights = &(SnapshotLight){.color = {1, 1, 1}, .intensity = 1, .range = 20};
    fixture->scene.snapshot.light_count = 1;
    Transform slanted = {.rotation = {0, 0.2f, 0, sqrtf(0.96f)}, .scale = {2.3f, 2.3f, 1}};
    SnapshotProp props[] = {fake_prop(&wall, translation(0, 0, -2), 0x0000ffff),
                            fake_prop(&wall, affine_from_transform(&slanted), GREEN),
                            fake_prop(&holed, translation(0, 0, 2), UINT32_MAX)};
    fixture_draw_props(fixture, props, 3);
    assert_int_equal(renderer_light_counts(fixture->renderer).lights, 1);
    assert_color(fixture_pixel(fixture, -0.5f, 0, 2), 255, 0, 0);
    for (int step = 2; step < 15; step++) {
        assert_color(fixture_pixel(fixture, 0.1f * (float)step, 0, 0), 0, 255, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_multiply_in_linear_light),
        cmocka_unit_test(a_cut_out_ends_at_its_cutoff),
        cmocka_unit_test(blended_things_are_sorted_together),
        cmocka_unit_test(only_two_sided_backs_are_drawn_and_mirrors_keep_their_fronts),
        cmocka_unit_test(samplers_wrap_and_filter),
        cmocka_unit_test(mipmaps_average_in_linear_light_but_at_low_quality),
        cmocka_unit_test(each_map_has_its_own_transform_and_coordinates),
        cmocka_unit_test(a_normal_map_shades_like_the_same_vertex_normals),
        cmocka_unit_test(maps_shade_like_the_same_factors),
        cmocka_unit_test(occlusion_dims_the_ambient_light),
        cmocka_unit_test(the_nearest_surface_shows_under_a_light),
        cmocka_unit_test(shadows_follow_cut_outs_and_the_prop_s_setting),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
