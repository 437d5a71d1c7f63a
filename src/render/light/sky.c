#include "render/light/sky.h"

#include "asset/image/picture.h"

// Daylight. shaders/light/uniforms.glsl has the same values, for a scene with no sky.
static const vec3s SUN_COLOR = {{1, 0.89f, 0.72f}}, SKY_LIGHT = {{0.32f, 0.4f, 0.55f}};
static const vec3s GROUND_LIGHT = {{0.42f, 0.37f, 0.32f}};
static const vec3s HORIZON = {{0.66f, 0.78f, 0.9f}}, ZENITH = {{0.07f, 0.27f, 0.76f}};
static const float SUN_LIGHT = 1.12f;
// As the sun sinks the horizon turns golden and then red. Straight from blue to red, it would pass through grey.
static const vec3s GOLDEN_HORIZON = {{0.95f, 0.76f, 0.48f}};
static const vec3s DUSK_HORIZON = {{0.95f, 0.46f, 0.26f}}, DUSK_ZENITH = {{0.08f, 0.16f, 0.45f}};

// An ambient colour is this much brighter from above and dimmer from below, so that things in shade keep their form.
static const float AMBIENT_TILT = 0.2f;
static const float AMBIENT_MEAN = 1.08f; // of the factor in the shader's ambient_light

static vec3s linear_color(uint32_t rgba) {
    vec3s color;
    for (int i = 0; i < 3; i++) {
        color.raw[i] = linear_from_srgb_byte(rgba >> (24 - 8 * i) & 0xff);
    }
    return color;
}

static vec4s scaled(vec3s color, float factor) {
    return glms_vec4(glms_vec3_scale(color, factor), 0);
}

static vec3s given_sun_direction(const keel_sky *sky) {
    vec3s direction = vec3_from_keel(sky->sun_direction);
    float largest = glms_vec3_max(glms_vec3_abs(direction));
    return largest > 0 ? glms_vec3_normalize(glms_vec3_divs(direction, -largest)) : direction;
}

vec3s sky_sun_direction(const SnapshotSky *sky, const Camera *camera) {
    keel_sky settings = snapshot_sky_settings(sky);
    vec3s given = given_sun_direction(&settings);
    if (glms_vec3_norm2(given) > 0) {
        return given;
    }
    return camera->is_side ? glms_vec3_normalize((vec3s){{-0.38f, 0.72f, 0.58f}}) : view_sun_direction();
}

static void describe_ambient(const keel_sky *sky, bool is_plain, LightingUniforms *uniforms) {
    uint32_t color = sky->ambient ? sky->ambient : is_plain ? sky->color : 0;
    float intensity = sky->ambient_intensity;
    uniforms->sky = scaled(SKY_LIGHT, intensity);
    uniforms->ground = scaled(GROUND_LIGHT, intensity);
    uniforms->sky_reflection = color ? 0 : intensity;
    if (color) {
        uniforms->sky = scaled(linear_color(color), intensity * (1 + AMBIENT_TILT) / AMBIENT_MEAN);
        uniforms->ground = scaled(linear_color(color), intensity * (1 - AMBIENT_TILT) / AMBIENT_MEAN);
    }
    uniforms->sprite_ambient = scaled(sky->ambient ? linear_color(sky->ambient) : glms_vec3_one(), intensity);
}

uint32_t sky_describe(const SnapshotSky *snapshot_sky, LightingUniforms *uniforms) {
    keel_sky sky = snapshot_sky_settings(snapshot_sky);
    bool has_picture = snapshot_sky->picture, is_plain = sky.color && !has_picture, has_sun = sky.sun_intensity > 0;
    vec3s sun = given_sun_direction(&sky);
    float dusk = has_sun && glms_vec3_norm2(sun) > 0 ? 1 - glm_smoothstep(0.02f, 0.4f, sun.y) : 0;
    uniforms->sun = scaled(sky.sun_color ? linear_color(sky.sun_color) : SUN_COLOR, SUN_LIGHT * sky.sun_intensity);
    uniforms->horizon = glms_vec4(dusk < 0.5f ? glms_vec3_lerp(HORIZON, GOLDEN_HORIZON, 2 * dusk)
                                              : glms_vec3_lerp(GOLDEN_HORIZON, DUSK_HORIZON, 2 * dusk - 1),
                                  0);
    uniforms->zenith = glms_vec4(glms_vec3_lerp(ZENITH, DUSK_ZENITH, dusk), 0);
    describe_ambient(&sky, is_plain, uniforms);
    uniforms->fog = glms_vec4(linear_color(sky.fog_color ? sky.fog_color : sky.color), sky.fog_color ? 0 : 1);
    uniforms->fog_density = fmaxf(sky.fog_density, 0);
    uniforms->picture_rotation = (vec4s){{cosf(sky.picture_rotation), sinf(sky.picture_rotation), sky.picture_intensity,
                                          sky.picture_intensity * sky.ambient_intensity}};
    uniforms->exposure = sky.exposure;
    if (!snapshot_sky->settings.size) {
        return 0;
    }
    return FEATURE_SKY | (has_sun ? 0 : FEATURE_NO_SUN) | (is_plain ? FEATURE_PLAIN_SKY : 0) |
           (has_picture ? FEATURE_PICTURE : 0) | (has_picture && !sky.ambient ? FEATURE_PICTURE_LIGHT : 0) |
           (sky.fog_density > 0 ? FEATURE_FOG : 0) |
           (sky.fog_density >= 0 || is_plain || has_picture ? FEATURE_NO_HAZE : 0);
}
