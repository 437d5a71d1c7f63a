// Included before every fragment shader: the sun, the sky and distance fog. Colours are linear until `encode`.
uniform sampler2DShadow shadow_map;
uniform sampler2D noise;

const vec3 SUN_LIGHT = vec3(1.0, 0.89, 0.72) * 1.12;
const vec3 SKY_LIGHT = vec3(0.32, 0.4, 0.55);
const vec3 GROUND_LIGHT = vec3(0.42, 0.37, 0.32);
const vec3 HORIZON = vec3(0.66, 0.78, 0.9);
const vec3 ZENITH = vec3(0.07, 0.27, 0.76);

// Tone maps the highlights, then approximates the sRGB curve with a square root in place of its power.
vec4 encode(vec3 color) {
    vec3 over = max(color - 0.8, 0.0);
    color = color - over + over / (1.0 + 5.0 * over);
    return vec4(min(12.92 * color, 1.138 * sqrt(max(color - 0.0022, 0.0012)) - 0.137 * color), 1.0);
}

// Noise of under one 8-bit level, which hides banding in a gradient.
vec4 dither() {
    return vec4(vec3((fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5) / 255.0), 0.0);
}

// Smooth, from -1 to 1, with a period of 1: far cheaper than a sine in software.
float wave(float x) {
    float t = abs(2.0 * fract(x) - 1.0);
    return t * t * (6.0 - 4.0 * t) - 1.0;
}

// From -0.5 to 0.5, with a period of 1. src/render/noise.c says what each channel holds.
vec4 noise_at(vec2 coord) {
    return textureLod(noise, coord, 0.0) - 0.5;
}

// The fraction of a surface's colour that comes through the fog at this distance.
float transmittance(float distance) {
    float depth = haze_density * distance, root = 1.0 / (1.0 + depth * (0.03 + 0.55 * depth));
    return root * root;
}

vec3 sky_color(vec3 direction) {
    float height = max(direction.y, 0.0);
    float glow = max(dot(direction, sun.xyz), 0.0);
    glow *= glow;
    return mix(HORIZON, ZENITH, 1.16 * height / (height + 0.16)) + vec3(0.3, 0.24, 0.12) * glow * glow;
}

// Percentage-closer filtering: 1 in full sun and 0 in shadow. Shadows fade out towards the edge of the map.
float sunlight(vec3 coord) {
    float sum = 0.0;
    for (int y = 0; y < SHADOW_TAPS; y++) {
        for (int x = 0; x < SHADOW_TAPS; x++) {
            vec2 offset = (vec2(x, y) - 0.5 * float(SHADOW_TAPS - 1)) * shadow_step;
            sum += textureLod(shadow_map, vec3(coord.xy + offset, coord.z), 0.0);
        }
    }
    vec3 outwards = abs(coord - 0.5);
    float beyond = clamp(max(max(outwards.x, outwards.y), outwards.z) * 14.0 - 6.0, 0.0, 1.0);
    return mix(sum / float(SHADOW_TAPS * SHADOW_TAPS), 1.0, beyond);
}

// `gloss` runs from 0 for matt, which costs nothing where it is a constant, to 1 for polished plastic.
vec4 shade(vec3 albedo, vec3 normal, vec3 position, vec3 shadow_position, float gloss) {
    vec3 ray = position - eye.xyz;
    float inverse_distance = inversesqrt(dot(ray, ray));
    vec3 direction = ray * inverse_distance;
    float direct = max(dot(normal, sun.xyz), 0.0) * sunlight(shadow_position);
    // The sky is a little brighter on one side, so that two faces in shade never look the same.
    vec3 ambient = mix(GROUND_LIGHT, SKY_LIGHT, 0.5 + 0.5 * normal.y) * (1.08 + 0.16 * normal.z - 0.04 * normal.x);
    vec3 color = albedo * (ambient + SUN_LIGHT * direct);
    if (gloss > 0.0) {
        float aligned = max(dot(normal, normalize(sun.xyz - direction)), 0.0);
        float highlight = aligned / (1.0 + 45.0 * (1.0 - aligned));
        float rim = 1.0 - abs(dot(normal, direction));
        color += gloss * (0.7 * highlight * highlight * direct * SUN_LIGHT + 0.5 * rim * rim * rim * ambient);
    }
    return encode(mix(sky_color(direction), color, transmittance(1.0 / inverse_distance)));
}

// A point on a surface, in glTF's metallic-roughness model. Colours are linear, and vectors are in world space.
struct Surface {
    vec3 position;
    vec3 normal;           // unit, on the side that is seen, after normal mapping
    vec3 geometric_normal; // the same before normal mapping, along which shadow lookups are offset
    vec3 base_color, emissive;
    float metallic, roughness, occlusion;
};

// The three functions that follow return an opaque pixel: fogged, exposed, tone mapped and encoded as sRGB. Targets
// hold sRGB, and blend in it.
vec4 shade_surface(Surface surface) {
    vec3 coord = shadow_coord(surface.position + surface.geometric_normal * shadow_texel, surface.geometric_normal);
    return shade(surface.base_color, surface.normal, surface.position, coord, 1.0 - surface.roughness);
}

// A colour that is shown as it is, but for fog.
vec4 shade_unlit(vec3 color, vec3 position) {
    vec3 ray = view_ray(position);
    return encode(mix(sky_color(normalize(ray)), color, transmittance(length(ray))));
}

// For what has no normal, such as a sprite or smoke: it takes the light from every side.
vec4 shade_billboard(vec3 albedo, vec3 emissive, vec3 position) {
    float sunlit = sunlight(shadow_coord(position, sun.xyz));
    return shade_unlit(albedo * (SKY_LIGHT + 0.6 * sunlit * SUN_LIGHT) + emissive, position);
}

// Analytic anti-aliasing: the fraction of a pixel `width` wide that is inside an edge at signed distance `inside`.
float coverage(float inside, float width) {
    return clamp(inside / width + 0.5, 0.0, 1.0);
}

// The fraction of a pixel within `thickness` of any of three edges. It fades as the line gets thinner than a pixel.
float edge_line(vec3 from_edges, float thickness) {
    vec3 width = fwidth(from_edges) + 1e-5;
    vec3 line = clamp((thickness - from_edges) / width + 0.5, 0.0, 1.0) * min(thickness / width, 1.0);
    return max(line.x, max(line.y, line.z));
}

// Tilts a box's normal towards the edges that are within `bevel` of a point on its face.
vec3 bevelled(vec3 normal, vec3 across, vec3 along, vec2 on_face, vec2 half_face, float bevel, float pixel) {
    vec2 tilt = sign(on_face) * clamp((abs(on_face) - half_face + bevel) / max(pixel, 0.6 * bevel) + 0.3, 0.0, 1.0);
    tilt *= min(bevel / pixel, 0.9);
    return normalize(normal + across * tilt.x + along * tilt.y);
}
