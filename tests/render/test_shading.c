// shade_surface against the glTF specification's BRDF and closed forms, with a different surface in every pixel.
#include "render/light/lighting.h"
#include "render/shader.h"
#include "tests/render/light_reference.h"
#include "tests/support/testing.h"

enum { WIDTH = 97, HEIGHT = 64, PIXELS = WIDTH * HEIGHT, PICTURE_WIDTH = 64, PICTURE_HEIGHT = 32 };

typedef struct Sample {
    vec3s position;
    float metallic;
    vec3s normal;
    float roughness;
    vec3s color;
    float emissive;
} Sample;

static const char PROBE[] =
    "uniform samplerBuffer bindings;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "    int at = 3 * (int(gl_FragCoord.y) * int(resolution.x) + int(gl_FragCoord.x));\n"
    "    vec4 a = texelFetch(bindings, at), b = texelFetch(bindings, at + 1), c = texelFetch(bindings, at + 2);\n"
    "    result = shade_surface(Surface(a.xyz, b.xyz, b.xyz, c.rgb, vec3(c.w), a.w, b.w, 1.0));\n"
    "}\n"
    "#define main unused\n";

static Canvas *canvas;
static Quality quality;
static Lighting lighting;
static LitShader *probe;
static GfxBuffer frame_buffer, sample_buffer;
static GfxTexture sample_texture;
static Sample samples[PIXELS];
static vec3s to_eye[PIXELS];
static uint8_t *pixels;
static float picture_pixels[PICTURE_HEIGHT][PICTURE_WIDTH][3];

static int open_probe(void **state) {
    (void)state;
    assert_ok((canvas = canvas_open_offscreen(WIDTH, HEIGHT)));
    quality = quality_choose(canvas);
    probe = lit_shader_create((LitShaderDef){"screen.vert", "depth.frag", .custom_source = PROBE}, &quality);
    assert_ok(probe);
    return 0;
}

static int close_probe(void **state) {
    (void)state;
    lit_shader_destroy(probe);
    lighting_free(&lighting);
    canvas_close(canvas);
    free(pixels);
    return 0;
}

static vec3s random_vector(uint64_t *seed, float low, float high) {
    vec3s vector;
    for (int i = 0; i < 3; i++) {
        vector.raw[i] = random_between(seed, low, high);
    }
    return vector;
}

static Camera random_camera(uint64_t *seed, float field_of_view) {
    Camera camera = {.distance = 12, .floor = -INFINITY, .field_of_view = field_of_view, .is_placed = true};
    camera.yaw = random_between(seed, -3, 3);
    camera.pitch = random_between(seed, -1, 1);
    return camera;
}

// Puts a random surface at a random depth in each pixel.
static void scatter(const Camera *camera, uint64_t *seed) {
    vec3s ahead = vec3_from_keel(camera_direction(camera)), right = vec3_from_keel(camera_right(camera));
    for (int i = 0; i < PIXELS; i++) {
        int column = i % WIDTH, row = i / WIDTH;
        vec3s aside = glms_vec3_scale(right, ((float)column + 0.5f - WIDTH / 2.0f) / HEIGHT);
        aside = glms_vec3_muladds(glms_vec3_cross(right, ahead), ((float)row + 0.5f) / HEIGHT - 0.5f, aside);
        vec3s ray = glms_vec3_muladds(aside, camera->orthographic > 0 ? 0 : 2 * tanf(camera->field_of_view / 2), ahead);
        vec3s origin = glms_vec3_muladds(aside, camera->orthographic, vec3_from_keel(camera_eye(camera)));
        to_eye[i] = glms_vec3_normalize(glms_vec3_negate(ray));
        Sample *sample = &samples[i];
        *sample = (Sample){.position = glms_vec3_muladds(ray, random_between(seed, 0.5f, 25), origin)};
        sample->normal = glms_vec3_normalize(glms_vec3_add(to_eye[i], random_vector(seed, -0.55f, 0.55f)));
        sample->metallic = glm_clamp_zo(random_between(seed, -1, 2));
        sample->roughness = random_between(seed, 0.2f, 1);
        sample->color = random_vector(seed, 0, 1);
    }
}

static void draw_nothing(void *user, Viewer viewer, CasterLayer layer, GfxState state) {
    (void)user, (void)viewer, (void)layer, (void)state;
}

static void shade(const Snapshot *snapshot, const Camera *camera) {
    InterpolatedSnapshot interpolated = interpolated_at(snapshot);
    View view = view_make(camera, canvas_size(canvas), 0);
    assert_ok(lighting_prepare(&lighting, &interpolated, camera, &view, &quality));
    gfx_buffer_upload(&frame_buffer, GFX_STREAM, &view.uniforms, sizeof view.uniforms);
    gfx_bind_uniform_buffer(FRAME_BINDING, frame_buffer);
    assert_ok(lighting_draw_maps(&lighting, &view, &quality, (Casters){.draw = draw_nothing}));
    gfx_buffer_upload(&sample_buffer, GFX_STREAM, samples, sizeof samples);
    gfx_bind_buffer_texture(UNIT_BINDINGS, &sample_texture, sample_buffer);
    canvas_bind(canvas);
    gfx_set_state((GfxState){0});
    lit_shader_use(probe);
    gfx_draw_triangle();
    free(pixels);
    assert_ok((pixels = canvas_read(canvas)) && gfx_check_error());
}

static int shown(int sample, int channel) {
    return pixels[3 * ((HEIGHT - 1 - sample / WIDTH) * WIDTH + sample % WIDTH) + channel];
}

// The BRDF of the glTF specification's appendix, times the cosine.
static double reflectance(int index, int channel, vec3s to_light) {
    const Sample *sample = &samples[index];
    vec3s half = glms_vec3_normalize(glms_vec3_add(to_light, to_eye[index]));
    double n_l = glms_vec3_dot(sample->normal, to_light), n_v = glms_vec3_dot(sample->normal, to_eye[index]);
    double n_h = glms_vec3_dot(sample->normal, half), alpha2 = pow(sample->roughness, 4);
    double distribution = alpha2 / (M_PI * pow(n_h * n_h * (alpha2 - 1) + 1, 2));
    double visibility =
        0.5 / (n_v * sqrt(alpha2 + (1 - alpha2) * n_l * n_l) + n_l * sqrt(alpha2 + (1 - alpha2) * n_v * n_v));
    double base = sample->color.raw[channel], f0 = 0.04 + (base - 0.04) * sample->metallic;
    double v_h = glms_vec3_dot(to_eye[index], half), fresnel = f0 + (1 - f0) * pow(1 - v_h, 5);
    if (quality.has_simple_brdf) { // Kelemen's
        fresnel = f0;
        visibility = 1 / (4 * v_h * v_h);
        distribution = v_h * v_h < 0.1 ? NAN : distribution; // the shader limits it at such grazing angles
    }
    return n_l <= 0
               ? 0
               : n_l * ((1 - fresnel) * base * (1 - sample->metallic) / M_PI + fresnel * distribution * visibility);
}

static SnapshotLight random_light(uint64_t *seed, uint64_t id) {
    vec3s near = glms_vec3_add(samples[random_next(seed) % PIXELS].position, random_vector(seed, -2, 2));
    SnapshotLight light = white_light(id, keel_vec3_load(near.raw), 1.5f, random_between(seed, 0.5f, 6));
    vec3_store(light.color, random_vector(seed, 0, 1));
    light.direction = keel_vec3_load(glms_vec3_normalize(random_vector(seed, -1, 1)).raw);
    light.type = id % 3 ? KEEL_LIGHT_POINT : KEEL_LIGHT_SPOT;
    light.outer_angle = random_between(seed, 0.15f, 1.57f);
    light.inner_angle = light.outer_angle * random_between(seed, 0, 0.8f);
    light.casts_shadows = id % 7 == 0;
    return light;
}

// Every light counts in the reference, so a light that a cluster lacks would show.
static void check_lights(const SnapshotLight *lights, uint32_t count) {
    int lit = 0;
    for (int i = 0; i < PIXELS; i++) {
        double sums[3] = {0};
        bool is_in_a_bulb = false;
        for (uint32_t j = 0; j < count; j++) {
            vec3s ray = glms_vec3_sub(vec3_from_keel(lights[j].position), samples[i].position);
            is_in_a_bulb |= glms_vec3_norm2(ray) < 0.02f;
            double lux = glms_vec3_norm(ray) < lights[j].range ? illuminance(&lights[j], samples[i].position) : 0;
            for (int channel = 0; lux > 0 && channel < 3; channel++) {
                sums[channel] += lux * lights[j].color[channel] * reflectance(i, channel, glms_vec3_normalize(ray));
            }
        }
        for (int channel = 0; !is_in_a_bulb && !isnan(sums[0]) && channel < 3; channel++) {
            assert_near(shown(i, channel), level_from_light(sums[channel]), sums[channel] == 0 ? 0 : 1);
        }
        lit += sums[0] > 0.01;
    }
    assert_in_range(lit, PIXELS / 10, PIXELS);
}

static void hundreds_of_lights_add_up_through_any_lens(void **state) {
    (void)state;
    static SnapshotLight lights[400];
    static const float fields_of_view[] = {0.1f, 0.9f, 2.2f, 0.9f};
    uint64_t seed = 1;
    for (size_t lens = 0; lens < COUNT_OF(fields_of_view); lens++) {
        Camera camera = random_camera(&seed, fields_of_view[lens]);
        camera.orthographic = lens == 3 ? 14 : 0;
        scatter(&camera, &seed);
        for (size_t i = 0; i < COUNT_OF(lights); i++) {
            lights[i] = random_light(&seed, i + 1);
        }
        shade(&(Snapshot){.lights = lights, .light_count = COUNT_OF(lights), .sky.settings = dark_sky()}, &camera);
        check_lights(lights, COUNT_OF(lights));
    }
}

static void the_sun_and_emission_are_exposed_then_fogged(void **state) {
    (void)state;
    uint64_t seed = 2;
    Camera camera = random_camera(&seed, 1);
    scatter(&camera, &seed);
    for (int i = 0; i < PIXELS; i += 2) {
        samples[i].emissive = random_between(&seed, 0, 2);
    }
    keel_sky sky = dark_sky();
    sky.sun_direction = camera_direction(&camera);
    sky.sun_color = 0xff8040ff, sky.sun_intensity = 0.5f, sky.exposure = 1.5f;
    sky.fog_color = 0x2060c0ff, sky.fog_density = 0.07f;
    shade(&(Snapshot){.sky.settings = sky}, &camera);
    for (int i = 0; i < 3 * PIXELS; i++) {
        int index = i / 3, channel = i % 3, shift = 24 - 8 * channel;
        double lux = 0.5 * 1.12 * M_PI * linear_from_level(sky.sun_color >> shift & 0xff);
        double light = lux * reflectance(index, channel, glms_vec3_negate(vec3_from_keel(sky.sun_direction)));
        double clear = linear_from_level(level_from_light(1.5 * (light + samples[index].emissive)));
        double through = exp(-0.07 * glms_vec3_distance(samples[index].position, vec3_from_keel(camera_eye(&camera))));
        double fog = linear_from_level(sky.fog_color >> shift & 0xff);
        assert_near(shown(index, channel), level_from_linear(fog + (clear - fog) * through), 1);
    }
}

static Snapshot under_picture(SkyPicture *picture) {
    static uint64_t serial;
    *picture = (SkyPicture){++serial, PICTURE_WIDTH, PICTURE_HEIGHT, picture_pixels[0][0]};
    return (Snapshot){.sky = {dark_sky(), picture}};
}

// In a white furnace, what absorbs nothing vanishes, and nothing is brighter than the furnace.
static void a_furnace_neither_gains_nor_loses_energy(void **state) {
    (void)state;
    uint64_t seed = 3;
    Camera camera = random_camera(&seed, 1);
    scatter(&camera, &seed);
    for (int i = 0; i < PIXELS; i++) {
        samples[i].color.r = 1;
        samples[i].roughness = random_between(&seed, 0, 1);
        samples[i].metallic = (float)(i % 2);
    }
    for (int i = 0; i < PICTURE_WIDTH * PICTURE_HEIGHT; i++) {
        glm_vec3_fill(picture_pixels[i / PICTURE_WIDTH][i % PICTURE_WIDTH], 0.25f);
    }
    SkyPicture picture;
    Snapshot snapshot = under_picture(&picture);
    snapshot.sky.settings.picture_intensity = 2;
    shade(&snapshot, &camera);
    for (int i = 0; i < PIXELS; i++) {
        assert_near(shown(i, 0), level_from_light(0.5), 1);
        assert_between(shown(i, 1), level_from_light(0.45 * samples[i].color.g * (1 - samples[i].metallic)) - 1,
                       level_from_light(0.5) + 1);
    }
}

// Radiance of a + b * cosine about an axis gives an irradiance of pi * (a + 2/3 * b * cosine). Each channel has an
// axis.
static void a_picture_lights_and_reflects_from_the_right_directions(void **state) {
    (void)state;
    for (int i = 0; i < PICTURE_WIDTH * PICTURE_HEIGHT; i++) {
        int row = i / PICTURE_WIDTH, column = i % PICTURE_WIDTH;
        float polar = GLM_PIf * ((float)row + 0.5f) / PICTURE_HEIGHT;
        float turn = 2 * GLM_PIf * (((float)column + 0.5f) / PICTURE_WIDTH - 0.5f);
        vec3s direction = {{sinf(polar) * sinf(turn), cosf(polar), -sinf(polar) * cosf(turn)}};
        vec3_store(picture_pixels[row][column], glms_vec3_adds(glms_vec3_scale(direction, 0.2f), 0.35f));
    }
    SkyPicture picture;
    Snapshot snapshot = under_picture(&picture);
    uint64_t seed = 4;
    for (int round = 0; round < 6; round++) {
        Camera camera = random_camera(&seed, 1);
        scatter(&camera, &seed);
        for (int i = 0; i < PIXELS; i++) { // mirrors, and chalk
            samples[i].color = glms_vec3_one();
            samples[i].metallic = (float)(i % 2);
            samples[i].roughness = 1 - samples[i].metallic;
        }
        float rotation = snapshot.sky.settings.picture_rotation = 1.1f * (float)round;
        shade(&snapshot, &camera);
        for (int i = 0; i < 3 * PIXELS; i++) {
            const Sample *sample = &samples[i / 3];
            vec3s mirrored = glms_vec3_sub(
                glms_vec3_scale(sample->normal, 2 * glms_vec3_dot(sample->normal, to_eye[i / 3])), to_eye[i / 3]);
            vec3s seen = sample->metallic > 0 ? mirrored : glms_vec3_scale(sample->normal, 2.0f / 3);
            seen = glms_vec3_rotate(seen, -rotation, (vec3s){{0, 1, 0}});
            // The picture's texels are a tenth of a radian wide, which is up to 0.01 of radiance.
            assert_near(linear_from_level(shown(i / 3, i % 3)), 0.35 + 0.2 * seen.raw[i % 3], 0.015);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hundreds_of_lights_add_up_through_any_lens),
        cmocka_unit_test(the_sun_and_emission_are_exposed_then_fogged),
        cmocka_unit_test(a_furnace_neither_gains_nor_loses_energy),
        cmocka_unit_test(a_picture_lights_and_reflects_from_the_right_directions),
    };
    return cmocka_run_group_tests(tests, open_probe, close_probe);
}
