// Whole frames under lights and skies: falloff, shadows against traced rays, cached maps, lenses, bloom and occlusion.
#include "render/light/cascades.h"
#include "tests/render/fake_model.h"
#include "tests/render/light_reference.h"
#include "tests/sprite/art.h"

#include <string.h>

static SnapshotLight lights[12];

static SnapshotShape slab(float x, float y, float z) {
    return (SnapshotShape){.kind = DRAW_BOX, .look = KEEL_LOOK_PLAIN, .color = WHITE, .half_size = {x, y, z}};
}

static SnapshotShape ball(float radius) {
    return (SnapshotShape){
        .kind = DRAW_SPHERE, .body_type = KEEL_STATIC, .look = KEEL_LOOK_PLAIN, .color = RED, .radius = radius};
}

// A white floor in the dark, seen from above. The first light, if there is one, is over the origin.
static RenderFixture *dark_floor(void **state, uint32_t light_count) {
    RenderFixture *fixture = fixture_reset(state);
    fixture->camera.pitch = 1.2f;
    // A plain box is glossy, but a plain mesh is matt.
    static float corners[][3] = {{-150, 0, -150}, {150, 0, -150}, {150, 0, 150}, {-150, 0, 150}};
    static uint32_t indices[] = {0, 2, 1, 0, 3, 2};
    static const Surface sheet = {4, 6, corners, indices};
    SnapshotShape floor = slab(150, 0, 150);
    floor.kind = DRAW_MESH, floor.body_type = KEEL_STATIC, floor.surface = &sheet;
    fake_add_shape(&fixture->scene, floor, (keel_vec3){0});
    fixture->scene.snapshot.sky.settings = dark_sky();
    fixture->scene.snapshot.lights = lights;
    fixture->scene.snapshot.light_count = light_count;
    lights[0] = white_light(1, (keel_vec3){0, 2, 0}, 6, 20);
    lights[0].casts_shadows = true;
    return fixture;
}

// The point of the floor in the middle of a pixel. False above the horizon.
static bool floor_under(const Camera *camera, int pixel, vec3s *point) {
    int column = pixel % WIDTH, row = pixel / WIDTH;
    vec3s ahead = vec3_from_keel(camera_direction(camera)), right = vec3_from_keel(camera_right(camera));
    vec3s aside = glms_vec3_scale(right, ((float)column + 0.5f - WIDTH / 2.0f) / HEIGHT);
    aside = glms_vec3_muladds(glms_vec3_cross(right, ahead), 0.5f - ((float)row + 0.5f) / HEIGHT, aside);
    vec3s ray = glms_vec3_muladds(aside, camera->orthographic > 0 ? 0 : 2 * tanf(camera->field_of_view / 2), ahead);
    vec3s origin = glms_vec3_muladds(aside, camera->orthographic, vec3_from_keel(camera_eye(camera)));
    *point = glms_vec3_muladds(ray, -origin.y / ray.y, origin);
    return ray.y < 0;
}

static double level_on_floor(const SnapshotLight *light, vec3s point) {
    double cosine = light->position.y / glms_vec3_distance(point, vec3_from_keel(light->position));
    return level_from_light(illuminance(light, point) * cosine / M_PI);
}

static void a_look_follows_the_inverse_square_to_the_range_through_any_lens(void **state) {
    for (int lens = 0; lens < 3; lens++) {
        RenderFixture *fixture = dark_floor(state, 1);
        fixture->camera.field_of_view = lens == 1 ? 1.5f : 0.8f;
        fixture->camera.orthographic = lens == 2 ? 9 : 0;
        lights[0].range = 5;
        lights[0].intensity = 30;
        fixture_draw_scene(fixture);
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            vec3s point;
            assert_true(floor_under(&fixture->camera, i, &point));
            // The low quality's anti-aliasing blurs a little.
            assert_near(fixture->pixels[3 * i], level_on_floor(&lights[0], point),
                        glms_vec3_norm(point) > 4.8f ? 0 : 2);
        }
    }
}

// How far outside a ball the line from a point passes, as seen from the ball's distance. Positive if it points away.
static float clearance(vec3s from, vec3s direction, vec3s center, float radius) {
    vec3s offset = glms_vec3_sub(center, from);
    return glms_vec3_dot(offset, direction) < 0 ? 1 : glms_vec3_norm(glms_vec3_cross(offset, direction)) - radius;
}

static bool is_hidden(const RenderFixture *fixture, vec3s point, vec3s center, float radius) {
    vec3s eye = vec3_from_keel(camera_eye(&fixture->camera));
    float margin = 0.012f * glms_vec3_distance(eye, center);
    return clearance(point, glms_vec3_normalize(glms_vec3_sub(eye, point)), center, radius) < margin;
}

// Outside a ball's shadow the floor must be as the formula says, so acne fails too.
static void a_lights_shadow_is_where_rays_say(void **state) {
    uint64_t seed = 5;
    int shadowed = 0;
    for (int round = 0; round < 16; round++) {
        RenderFixture *fixture = dark_floor(state, 1);
        vec3s source = {{0, random_between(&seed, 1.2f, 3), 0}}, target = {0};
        target.x = random_between(&seed, -3, 3), target.z = random_between(&seed, -3, 3);
        vec3s center = glms_vec3_lerp(source, target, 0.55f);
        lights[0].position.y = source.y;
        lights[0].type = round % 2 ? KEEL_LIGHT_SPOT : KEEL_LIGHT_POINT;
        lights[0].direction = keel_vec3_load(glms_vec3_normalize(glms_vec3_sub(target, source)).raw);
        lights[0].outer_angle = random_between(&seed, 0.4f, 1.5f);
        fake_add_shape(&fixture->scene, ball(0.45f), keel_vec3_load(center.raw));
        fixture_draw_scene(fixture);
        for (int i = 0; i < WIDTH * HEIGHT; i += 3) {
            vec3s point;
            floor_under(&fixture->camera, i, &point);
            float outside = clearance(source, glms_vec3_normalize(glms_vec3_sub(point, source)), center, 0.45f);
            if (fabsf(outside) > 0.09f && !is_hidden(fixture, point, center, 0.45f)) {
                assert_near(fixture->pixels[3 * i + 1], outside < 0 ? 0 : level_on_floor(&lights[0], point), 3);
                shadowed += outside < 0;
            }
        }
    }
    assert_in_range(shadowed, 2000, WIDTH * HEIGHT * 2);
}

static void a_lights_shadow_touches_its_caster(void **state) {
    RenderFixture *fixture = dark_floor(state, 1);
    fixture->camera.distance = 2;
    lights[0].position = (keel_vec3){3, 2, 0};
    fake_add_shape(&fixture->scene, slab(0.1f, 0.3f, 0.5f), (keel_vec3){0.1f, 0.3f, 0});
    fixture_draw_scene(fixture);
    assert_int_equal(fixture_pixel(fixture, -0.03f, 0, 0)[0], 0);
    assert_in_range(fixture_pixel(fixture, 0.35f, 0, 0)[0], 70, 255);
}

static void a_characters_unlit_mesh_does_not_shade_a_light(void **state) {
    for (int is_unlit = 0; is_unlit < 2; is_unlit++) {
        RenderFixture *fixture = dark_floor(state, 1);
        FakeModel fake;
        fake_model_init(&fake);
        fake.materials[0].is_unlit = is_unlit;
        fake_add_player(&fixture->scene, &fake.model, (keel_vec3){0});
        fixture->scene.joints[0] = (Affine){{{0.3f, 0, 0, 0}, {0, 0, 1, 1.7f}, {0, -0.3f, 0, 0}}};
        fixture_draw_scene(fixture);
        assert_near(fixture_pixel(fixture, 1, 0, 0)[0], is_unlit ? level_on_floor(&lights[0], (vec3s){{1, 0, 0}}) : 0,
                    3);
    }
}

static uint32_t maps_drawn(RenderFixture *fixture) {
    fixture_draw_scene(fixture);
    return renderer_light_counts(fixture->renderer).shadow_maps;
}

static void a_map_is_redrawn_only_when_something_in_it_moves(void **state) {
    RenderFixture *fixture = dark_floor(state, 2);
    lights[0].range = 3;
    lights[1] = lights[0];
    lights[1].id = 2;
    lights[1].position.x = 5;
    SnapshotShape box = slab(0.2f, 0.2f, 0.2f);
    Pose *near = fake_add_shape(&fixture->scene, box, (keel_vec3){0, 0.5f, 0});
    Pose *far = fake_add_shape(&fixture->scene, box, (keel_vec3){-5, 0.5f, 0});
    assert_in_range(maps_drawn(fixture), 10, 12);
    assert_int_equal(fixture_pixel(fixture, 0.25f, 0, 0)[0], 0);
    lights[0].intensity = 9;
    far->position[2] = 1;
    fixture->camera.focus.x = 0.01f;
    assert_int_equal(maps_drawn(fixture), 0);
    near->position[0] = -0.4f;
    assert_int_equal(maps_drawn(fixture), 1);
    assert_in_range(fixture_pixel(fixture, 0.25f, 0, 0)[0], 100, 255);
    lights[1].position.y = 2.1f;
    assert_in_range(maps_drawn(fixture), 5, 6);
    // A light keeps its maps when the list is reordered.
    lights[2] = lights[0], lights[0] = lights[1], lights[1] = lights[2];
    assert_int_equal(maps_drawn(fixture), 0);
    lights[0].position.x = 100;
    maps_drawn(fixture);
    assert_int_equal(renderer_light_counts(fixture->renderer).lights, 1);
}

// Two lights compete for the last row of the atlas. The faint ones reach so far that they always come first.
static void a_shadow_fades_when_another_light_takes_its_place(void **state) {
    uint32_t count = (uint32_t)quality_choose(((RenderFixture *)*state)->canvas).shadowed_lights + 1;
    for (int is_paused = 0; is_paused < 2; is_paused++) {
        RenderFixture *fixture = dark_floor(state, count);
        for (uint32_t i = 0; i < count; i++) {
            lights[i] = white_light(i + 1, (keel_vec3){i ? 2 : -2, 2, 0}, i < 2 ? 6 : 1e-6f, i < 2 ? 3.5f : 50);
            lights[i].casts_shadows = true;
        }
        fake_add_shape(&fixture->scene, slab(0.2f, 0.05f, 0.2f), (keel_vec3){-2, 1.6f, 0});
        fake_add_shape(&fixture->scene, slab(0.2f, 0.05f, 0.2f), (keel_vec3){2, 1.6f, 0});
        double full = illuminance(&lights[0], (vec3s){{-2, 0, 0}}) / M_PI, shares[2] = {0, 1};
        renderer_forget_models(fixture->renderer);
        for (int frame = 0; frame < (is_paused ? 34 : 12); frame++) {
            fixture->camera.focus.x = frame ? 1 : -1;
            fixture->scene.snapshot.time += is_paused ? 0 : 0.05;
            fixture_draw_scene(fixture);
            for (int i = 0; i < 2; i++) {
                float x = lights[i].position.x - fixture->camera.focus.x;
                double share = linear_from_level(fixture_pixel(fixture, x, 0, 0)[0]) / full;
                assert_between(i ? shares[i] - share : share - shares[i], -0.03, frame ? 0.23 : 0.03);
                shares[i] = share;
            }
        }
        assert_near(shares[0], 1, 0.03);
        assert_near(shares[1], 0, 0);
    }
}

// Low quality keeps the still casters' depth, and draws the moving ones over it.
static void kept_shadows_equal_fresh_ones(void **state) {
    static FakeSnapshot still;
    RenderFixture *fixture = dark_floor(state, 1);
    fake_snapshot_init(&still);
    Pose *pillar = fake_add_shape(&still, ball(0.4f), (keel_vec3){0.5f, 0.6f, 0.3f});
    Pose *moving = fake_add_shape(&fixture->scene, slab(0.2f, 0.2f, 0.2f), (keel_vec3){-0.6f, 0.5f, 0});
    StillGroup group = {1, {-2, 0, -2}, {2, 2, 2}, still.snapshot};
    Snapshot *snapshot = &fixture->scene.snapshot;
    snapshot->still = (const StillGroup *[]){&group};
    snapshot->still_count = 1;
    snapshot->sky.settings.sun_intensity = 0.3f;
    for (int change = 0; change < 3; change++) {
        pillar->position[2] -= change == 1 ? 0.8f : 0;
        snapshot->still_revision = group.revision += change == 1;
        lights[0].position.x += change == 2 ? 0.4f : 0;
        uint64_t draws[4];
        for (int frame = 0; frame < 4; frame++) {
            moving->position[2] += 0.03f;
            draws[frame] = gfx_counts().mesh_draws;
            fixture_draw_scene(fixture);
            draws[frame] = gfx_counts().mesh_draws - draws[frame];
        }
        assert_true(!quality_choose(fixture->canvas).keeps_still_shadows || draws[3] < draws[1]);
        uint8_t *kept = fixture->pixels;
        fixture->pixels = NULL;
        renderer_forget_models(fixture->renderer);
        fixture_draw_scene(fixture);
        assert_memory_equal(kept, fixture->pixels, 3 * WIDTH * HEIGHT);
        free(kept);
        for (int frame = 0; frame < 2; frame++) { // so that the next change finds a still layer
            moving->position[2] -= 0.06f;
            fixture_draw_scene(fixture);
        }
    }
}

static void sun_shadows_are_where_rays_say_near_and_far(void **state) {
    RenderFixture *fixture = dark_floor(state, 0);
    keel_sky *sky = &fixture->scene.snapshot.sky.settings;
    sky->sun_intensity = 0.5f;
    fixture->camera.pitch = 0.45f;
    fixture->camera.distance = 12;
    fixture->camera.is_placed = true;
    float reach = quality_choose(fixture->canvas).has_cascades ? 90 : 9;
    static const keel_vec3 balls[] = {{1, 1, 4}, {-3, 2, -3}, {5, 4, -16}, {-12, 7, -45}};
    static const vec3s suns[] = {{{0, 1, 0}}, {{0.8f, 0.6f, 0}}, {{-0.6f, 0.28f, -0.7494f}}};
    for (size_t i = 0; i < COUNT_OF(balls); i++) {
        fake_add_shape(&fixture->scene, ball(0.9f * balls[i].y), balls[i]);
    }
    for (size_t round = 0; round < COUNT_OF(suns); round++) {
        sky->sun_direction = keel_vec3_load(glms_vec3_negate(suns[round]).raw);
        fixture_draw_scene(fixture);
        int shadowed = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i += 2) {
            vec3s point;
            bool is_clear = floor_under(&fixture->camera, i, &point) && glms_vec3_norm(point) < reach, is_dark = false;
            for (size_t j = 0; is_clear && j < COUNT_OF(balls); j++) {
                float radius = 0.9f * balls[j].y,
                      outside = clearance(point, suns[round], vec3_from_keel(balls[j]), radius);
                is_clear =
                    fabsf(outside) > 0.15f * radius && !is_hidden(fixture, point, vec3_from_keel(balls[j]), radius);
                is_dark |= outside < 0;
            }
            if (is_clear) {
                assert_near(fixture->pixels[3 * i], is_dark ? 0 : level_from_light(0.56 * suns[round].y), 2);
                shadowed += is_dark;
            }
        }
        assert_in_range(shadowed, 50, WIDTH * HEIGHT);
    }
    assert_int_equal(maps_drawn(fixture), 0);
}

static void sun_shadows_keep_their_size_and_move_by_whole_texels(void **state) {
    Quality quality = quality_choose(((RenderFixture *)*state)->canvas);
    float sizes[CASCADE_COUNT] = {0};
    uint64_t seed = 3;
    for (int i = 0; i < 200; i++) {
        Camera camera = {.focus = {random_between(&seed, -9, 9), 1, random_between(&seed, -9, 9)},
                         .yaw = random_between(&seed, -3, 3),
                         .pitch = random_between(&seed, 0, 1),
                         .distance = random_between(&seed, 2, 9),
                         .field_of_view = 1};
        View view = view_make(&camera, (CanvasSize){640, 360, 1}, 0);
        uint32_t count = cascades_add(&view, &camera, &quality, &(LightingUniforms){0});
        assert_int_equal(count, quality.has_cascades ? CASCADE_COUNT : 1);
        float half_side = (float)quality.shadow_size / (count > 1 ? 4.0f : 2.0f);
        for (uint32_t j = 0; j < count; j++) {
            mat4s to_clip = view.to_clip[VIEWER_SUN + j];
            assert_near(remainderf(to_clip.m30 * half_side, 1), 0, 0.01);
            assert_near(remainderf(to_clip.m31 * half_side, 1), 0, 0.01);
            sizes[j] = i ? sizes[j] : to_clip.m00;
            assert_near(to_clip.m00 / sizes[j], 1, 1e-5);
        }
    }
}

static void a_plain_sky_is_that_very_colour_and_fog_fades_to_it(void **state) {
    uint64_t seed = 6;
    for (int round = 0; round < 12; round++) {
        RenderFixture *fixture = dark_floor(state, 0);
        keel_sky *sky = &fixture->scene.snapshot.sky.settings;
        fixture->camera.pitch = 0.2f;
        sky->color = round ? random_next(&seed) | 0xff : WHITE;
        sky->exposure = random_between(&seed, 0.2f, 5);
        sky->fog_density = 2;
        fixture_draw_scene(fixture);
        for (int i = 0; i < 3; i++) {
            assert_int_equal(fixture->pixels[i], sky->color >> (24 - 8 * i) & 0xff);
            assert_int_equal(fixture_pixel(fixture, 0, 0, 0)[i], sky->color >> (24 - 8 * i) & 0xff);
        }
    }
}

static void a_picture_is_the_background(void **state) {
    static const float quarters[4][3] = {{0.5f, 0, 0}, {0, 0.5f, 0}, {0, 0, 0.5f}, {0.2f, 0.2f, 0.2f}};
    static float pixels[8][16][3];
    for (int i = 0; i < 8 * 16; i++) {
        memcpy(pixels[i / 16][i % 16], quarters[i / 64 * 2 + i % 16 / 8], sizeof quarters[0]);
    }
    RenderFixture *fixture = fixture_reset(state);
    fixture->scene.snapshot.sky = (SnapshotSky){dark_sky(), &(SkyPicture){1, 16, 8, pixels[0][0]}};
    fixture_draw_scene(fixture);
    for (int i = 0; i < 12; i++) {
        const uint8_t *pixel = fixture_pixel(fixture, i / 3 % 2 ? 4 : -4, i / 6 ? -3.5f : 3.5f, 0);
        assert_near(pixel[i % 3], level_from_light(quarters[i / 3][i % 3]), 1);
    }
}

static void only_what_is_bright_blooms(void **state) {
    RenderFixture *fixture = dark_floor(state, 1);
    keel_sky *sky = &fixture->scene.snapshot.sky.settings;
    lights[0].position.y = 0.5f;
    lights[0].range = 1.2f;
    int halo[2][2];
    for (int i = 0; i < 4; i++) {
        lights[0].intensity = i / 2 ? 20 : 0.4f;
        sky->bloom = (float)(i % 2);
        fixture_draw_scene(fixture);
        halo[i / 2][i % 2] = fixture_pixel(fixture, 1.3f, 0, 0)[0];
    }
    assert_int_equal(halo[0][0] + halo[0][1] + halo[1][0], 0);
    assert_in_range(halo[1][1], 30, 200);
    assert_near(fixture_pixel(fixture, -1.3f, 0, 0)[0], halo[1][1], 10);
    assert_in_range(fixture_pixel(fixture, 4, 0, 0)[0], 0, halo[1][1] / 4);
}

static void ambient_occlusion_darkens_only_corners(void **state) {
    RenderFixture *fixture = dark_floor(state, 0);
    keel_sky *sky = &fixture->scene.snapshot.sky.settings;
    sky->ambient = 0x808080ff;
    fake_add_shape(&fixture->scene, slab(3, 1, 0.5f), (keel_vec3){0, 1, -0.5f});
    fixture_draw_scene(fixture);
    int open = fixture_pixel(fixture, 0, 0, 0.08f)[0];
    assert_near(open, level_from_light(1.2 * linear_from_level(0x80)), 1);
    sky->ambient_occlusion = 1;
    fixture_draw_scene(fixture);
    bool is_on = quality_choose(fixture->canvas).has_ambient_occlusion;
    assert_between(open - fixture_pixel(fixture, 0, 0, 0.08f)[0], is_on ? 15 : 0, is_on ? 90 : 0);
    assert_near(fixture_pixel(fixture, 0, 0, 2)[0], open, 1);
    assert_near(fixture_pixel(fixture, 0, 2, -0.5f)[0], open, 1);
}

static void water_is_dark_but_for_the_lights(void **state) {
    RenderFixture *fixture = dark_floor(state, 1);
    SnapshotShape water = {.kind = DRAW_BOX, .body_type = KEEL_STATIC, .role = ROLE_WATER, .half_size = {9, 0.5f, 9}};
    fixture->scene.poses[0].position[1] = -9;
    fake_add_shape(&fixture->scene, water, (keel_vec3){0, -0.5f, 0});
    lights[0].range = 4;
    lights[0].intensity = 30;
    fixture_draw_scene(fixture);
    assert_in_range(fixture_brightness(fixture, 1, 0, 0), 100, 700);
    assert_int_equal(fixture_brightness(fixture, 4, 0, 0), 0);
}

static void flat_art_keeps_its_colours_beyond_the_lights(void **state) {
    const uint32_t color = 0xf08010ff;
    art_save(art_blank(8, 8, color), "a.png");
    Atlas *atlas = art_atlas("a.png\nwall\nbounds: 0,0,8,8\n");
    RenderFixture *fixture = fixture_reset(state);
    Snapshot *snapshot = &fixture->scene.snapshot;
    SnapshotSprite wall = {{.size = {12, 8}, .anchor = {0.5f, 0.5f}, .tint = WHITE}, .serial = 1};
    snapshot->sprites = (SnapshotSprites){1, .counts = {1}, .atlases = (const Atlas *[]){atlas}, .lists = {&wall}};
    snapshot->dimensions = 2;
    snapshot->lights = lights;
    snapshot->light_count = 1;
    lights[0] = white_light(1, (keel_vec3){0, 0, 2}, 8, 4);
    double added = 0.6 * illuminance(&lights[0], glms_vec3_zero()) * 4 / 4.25 / M_PI;
    for (int is_dark = 0; is_dark < 2; is_dark++) {
        snapshot->sky.settings = is_dark ? dark_sky() : (keel_sky){0};
        snapshot->sky.settings.ambient = is_dark ? 0x404040ff : 0;
        fixture_draw_scene(fixture);
        for (int i = 0; i < 3; i++) {
            double art = linear_from_level(color >> (24 - 8 * i) & 0xff),
                   ambient = is_dark ? linear_from_level(0x40) : 1;
            assert_near(fixture_pixel(fixture, 5, 0, 0)[i], level_from_linear(art * ambient), 0.7);
            assert_near(fixture_pixel(fixture, 0, 0, 0)[i], level_from_linear(fmin(art * (ambient + added), 1)), 1);
        }
    }
    atlas_destroy(atlas);
}

// Low quality compiles much sooner, so it is the default here. An argument is a pattern of the tests to run.
int main(int count, char **arguments) {
    setenv("KEEL_QUALITY", "low", 0);
    cmocka_set_test_filter(count > 1 ? arguments[1] : "*");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_look_follows_the_inverse_square_to_the_range_through_any_lens),
        cmocka_unit_test(a_lights_shadow_is_where_rays_say),
        cmocka_unit_test(a_lights_shadow_touches_its_caster),
        cmocka_unit_test(a_characters_unlit_mesh_does_not_shade_a_light),
        cmocka_unit_test(a_map_is_redrawn_only_when_something_in_it_moves),
        cmocka_unit_test(a_shadow_fades_when_another_light_takes_its_place),
        cmocka_unit_test(kept_shadows_equal_fresh_ones),
        cmocka_unit_test(sun_shadows_are_where_rays_say_near_and_far),
        cmocka_unit_test(sun_shadows_keep_their_size_and_move_by_whole_texels),
        cmocka_unit_test(a_plain_sky_is_that_very_colour_and_fog_fades_to_it),
        cmocka_unit_test(a_picture_is_the_background),
        cmocka_unit_test(only_what_is_bright_blooms),
        cmocka_unit_test(ambient_occlusion_darkens_only_corners),
        cmocka_unit_test(water_is_dark_but_for_the_lights),
        cmocka_unit_test(flat_art_keeps_its_colours_beyond_the_lights),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
