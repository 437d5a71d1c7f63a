// What lights a frame. LightingUniforms in src/render/light/uniforms.h has the same layout.
// Light is stored divided by pi, so that a white matt surface that faces it has that very value.
layout(std140) uniform Lighting {
    vec4 given_sun, given_sky, given_ground; // light from the sun, from above and from below
    vec4 given_horizon, given_zenith;        // the procedural sky's colours
    vec4 fog;                                // its colour on the screen; w is 1 to take the background's instead
    vec4 sprite_ambient;
    vec4 picture_rotation; // its cosine and sine; the picture's intensity, as seen and as light
    // For each cascade: its coordinates are the first's times the scale, plus the offset.
    vec4 cascade_scale, cascade_x, cascade_y, cascade_z;
    vec4 cluster_grid;  // columns, rows and slices
    vec4 cluster_depth; // a depth's slice is log2(depth + x) * y + z
    float exposure, fog_density;
    float sky_reflection;    // how much of the procedural sky shows in smooth surfaces
    float light_shadow_step; // a texel of a light's shadow map, as a share of one face
};

// With no sky these are constants, which are faster in software. src/render/light/sky.c has the same values.
#if HAS(SKY)
#define SUN_LIGHT given_sun.rgb
#define SKY_LIGHT given_sky.rgb
#define GROUND_LIGHT given_ground.rgb
#define HORIZON given_horizon.rgb
#define ZENITH given_zenith.rgb
#else
const vec3 SUN_LIGHT = vec3(1.0, 0.89, 0.72) * 1.12;
const vec3 SKY_LIGHT = vec3(0.32, 0.4, 0.55);
const vec3 GROUND_LIGHT = vec3(0.42, 0.37, 0.32);
const vec3 HORIZON = vec3(0.66, 0.78, 0.9);
const vec3 ZENITH = vec3(0.07, 0.27, 0.76);
#endif
