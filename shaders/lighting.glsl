// Comes before every fragment shader: the sun, the sky and the haze. Colours are linear until `encode`.
uniform sampler2DShadow shadow_map;
uniform sampler2D noise;

const vec3 SUN_LIGHT = vec3(1.0, 0.89, 0.72) * 1.12;
const vec3 SKY_LIGHT = vec3(0.32, 0.4, 0.55);
const vec3 GROUND_LIGHT = vec3(0.42, 0.37, 0.32);
const vec3 HORIZON = vec3(0.66, 0.78, 0.9);
const vec3 ZENITH = vec3(0.07, 0.27, 0.76);

// Rolls off highlights, then follows the sRGB curve with a square root in place of its power.
vec4 encode(vec3 color) {
    vec3 over = max(color - 0.8, 0.0);
    color = color - over + over / (1.0 + 5.0 * over);
    return vec4(min(12.92 * color, 1.138 * sqrt(max(color - 0.0022, 0.0012)) - 0.137 * color), 1.0);
}

// From -0.5 to 0.5, with a period of 1. src/render/noise.c says what each channel holds.
vec4 noise_at(vec2 place) {
    return textureLod(noise, place, 0.0) - 0.5;
}

// How much of a thing's own colour comes through the haze from this far.
float clarity(float distance) {
    float depth = haze_density * distance, root = 1.0 / (1.0 + depth * (0.03 + 0.55 * depth));
    return root * root;
}

vec3 sky_color(vec3 direction) {
    float height = max(direction.y, 0.0);
    float glow = max(dot(direction, sun.xyz), 0.0);
    glow *= glow;
    return mix(HORIZON, ZENITH, 1.16 * height / (height + 0.16)) + vec3(0.3, 0.24, 0.12) * glow * glow;
}

// 1 in full sun and 0 in shadow. Shadows fade out towards the edge of the map.
float sunlight(vec3 place) {
    float sum = 0.0;
    for (int y = 0; y < SHADOW_TAPS; y++) {
        for (int x = 0; x < SHADOW_TAPS; x++) {
            vec2 offset = (vec2(x, y) - 0.5 * float(SHADOW_TAPS - 1)) * shadow_step;
            sum += textureLod(shadow_map, vec3(place.xy + offset, place.z), 0.0);
        }
    }
    vec3 outwards = abs(place - 0.5);
    float beyond = clamp(max(max(outwards.x, outwards.y), outwards.z) * 14.0 - 6.0, 0.0, 1.0);
    return mix(sum / float(SHADOW_TAPS * SHADOW_TAPS), 1.0, beyond);
}

// `gloss` runs from 0 for matt, which costs nothing where it is a constant, to 1 for polished plastic.
vec4 shade(vec3 albedo, vec3 normal, vec3 position, vec3 in_shadow_map, float gloss) {
    vec3 ray = position - eye.xyz;
    float closeness = inversesqrt(dot(ray, ray));
    vec3 direction = ray * closeness;
    float direct = max(dot(normal, sun.xyz), 0.0) * sunlight(in_shadow_map);
    // The sky is a little brighter on one side, so that two faces in shade never look the same.
    vec3 ambient = mix(GROUND_LIGHT, SKY_LIGHT, 0.5 + 0.5 * normal.y) * (1.08 + 0.16 * normal.z - 0.04 * normal.x);
    vec3 color = albedo * (ambient + SUN_LIGHT * direct);
    if (gloss > 0.0) {
        float aligned = max(dot(normal, normalize(sun.xyz - direction)), 0.0);
        float highlight = aligned / (1.0 + 45.0 * (1.0 - aligned));
        float rim = 1.0 - abs(dot(normal, direction));
        color += gloss * (0.7 * highlight * highlight * direct * SUN_LIGHT + 0.5 * rim * rim * rim * ambient);
    }
    return encode(mix(sky_color(direction), color, clarity(1.0 / closeness)));
}

// How much of a pixel `width` wide lies on the positive side of an edge `inside` away.
float coverage(float inside, float width) {
    return clamp(inside / width + 0.5, 0.0, 1.0);
}

// How much of a pixel lies within `reach` of any of three edges. It fades as the line gets thinner than a pixel.
float edge_line(vec3 from_edges, float reach) {
    vec3 width = fwidth(from_edges) + 1e-5;
    vec3 line = clamp((reach - from_edges) / width + 0.5, 0.0, 1.0) * min(reach / width, 1.0);
    return max(line.x, max(line.y, line.z));
}

// Tilts a box's normal towards the edges that are within `bevel` of a point on its face.
vec3 bevelled(vec3 normal, vec3 across, vec3 along, vec2 place, vec2 half_face, float bevel, float pixel) {
    vec2 tilt = sign(place) * clamp((abs(place) - half_face + bevel) / max(pixel, 0.6 * bevel) + 0.3, 0.0, 1.0);
    tilt *= min(bevel / pixel, 0.9);
    return normalize(normal + across * tilt.x + along * tilt.y);
}
