// The sky as a background and as a source of light, and fog.
uniform sampler2D environment_map; // see src/render/light/environment.h

const float ENVIRONMENT_LEVELS = 5.0, ENVIRONMENT_HEIGHT = 256.0;

vec3 sky_color(vec3 direction) {
    float height = max(direction.y, 0.0);
    float glow = HAS(NO_SUN) ? 0.0 : max(dot(direction, sun.xyz), 0.0);
    glow *= glow;
    return mix(HORIZON, ZENITH, 1.16 * height / (height + 0.16)) + vec3(0.268, 0.241, 0.149) * SUN_LIGHT * glow * glow;
}

// Where a direction is in an equirectangular picture. It keeps off the poles, across which a texture must not wrap.
vec2 picture_coord(vec3 direction, float height) {
    vec2 level = picture_rotation.x * direction.xz + picture_rotation.y * vec2(-direction.z, direction.x);
    vec2 angles = vec2(atan(level.x, 1e-12 - level.y), atan(length(level), direction.y));
    vec2 coord = angles * vec2(0.15915494, 0.31830989) + vec2(0.5, 0.0);
    return vec2(coord.x, clamp(coord.y, 0.5 / height, 1.0 - 0.5 / height));
}

// The picture as a surface of this roughness reflects it. At 1 that is the light on a matt surface.
vec3 blurred_picture(vec3 direction, float roughness) {
    float level = roughness * (ENVIRONMENT_LEVELS - 1.0);
    return textureLod(environment_map, picture_coord(direction, ENVIRONMENT_HEIGHT * exp2(-ceil(level))), level).rgb;
}

vec3 ambient_light(vec3 normal) {
#if HAS(PICTURE_LIGHT)
    return blurred_picture(normal, 1.0) * picture_rotation.w;
#else
    // It is a little brighter on one side, so that two faces in shade never look the same.
    return mix(GROUND_LIGHT, SKY_LIGHT, 0.5 + 0.5 * normal.y) * (1.08 + 0.16 * normal.z - 0.04 * normal.x);
#endif
}

// `ambient` is the light on the surface.
vec3 reflected_sky(vec3 direction, float roughness, vec3 ambient) {
#if HAS(PICTURE_LIGHT)
    return blurred_picture(direction, roughness) * picture_rotation.w;
#else
    // A smooth surface shows a horizon, without which metal looks like paint.
    float above = clamp(0.5 + direction.y / (0.04 + 2.0 * roughness), 0.0, 1.0), smoothness = 1.0 - roughness;
    vec3 blurred = SIMPLE_BRDF == 1 ? ambient : ambient_light(direction), sharp = blurred * (0.6 + 0.8 * above);
#if !HAS(PLAIN_SKY)
    sharp = mix(sharp, sky_color(direction) * (HAS(SKY) ? sky_reflection : 1.0),
                HAS(SKY) && sky_reflection == 0.0 ? 0.0 : above);
#endif
    return mix(blurred, sharp, smoothness);
#endif
}

// The fraction of a surface's colour that comes through the fog at this distance.
float transmittance(float distance) {
#if HAS(FOG)
    return exp(-fog_density * distance);
#elif HAS(NO_HAZE)
    return 1.0;
#else
    float depth = haze_density * distance, root = 1.0 / (1.0 + depth * (0.03 + 0.55 * depth));
    return root * root;
#endif
}

// The procedural sky keeps the same tone curve in every scene, so that it stays bright.
vec3 tone_mapped_sky(vec3 color) {
    return shoulder(exposed(color), DAYLIGHT_KNEE);
}

// After tone mapping, so that what is far off fades to exactly the fog's colour or the background's.
vec3 fog_color(vec3 direction) {
#if HAS(PLAIN_SKY)
    return fog.rgb;
#elif HAS(PICTURE)
    return mix(fog.rgb, tone_mapped(blurred_picture(direction, 0.5) * picture_rotation.z), fog.w);
#else
    return mix(fog.rgb, tone_mapped_sky(sky_color(direction)), HAS(SKY) ? fog.w : 1.0);
#endif
}

// The fog's linear colour, and its transmittance.
vec4 fog_at(vec3 position) {
    vec3 ray = view_ray(position);
    return vec4(fog_color(normalize(ray)) / exposed(vec3(1.0)), transmittance(length(ray)));
}

// Takes a tone-mapped colour.
vec3 fogged(vec3 color, vec3 direction, float distance) {
    return HAS(FOG) || !HAS(NO_HAZE) ? mix(fog_color(direction), color, transmittance(distance)) : color;
}

// Fog lies in a layer, so it hides the horizon more than the zenith.
vec3 fogged_background(vec3 color, vec3 direction) {
    return HAS(FOG) ? fogged(color, direction, 10.0 / max(direction.y, 1e-4)) : color;
}
