// Noise and anti-aliased edges, from which the built-in looks are made.
uniform sampler2D noise;

// Smooth, from -1 to 1, with a period of 1: far cheaper than a sine in software.
float wave(float x) {
    float t = abs(2.0 * fract(x) - 1.0);
    return t * t * (6.0 - 4.0 * t) - 1.0;
}

// From -0.5 to 0.5, with a period of 1. src/render/noise.c says what each channel holds.
vec4 noise_at(vec2 coord) {
    return textureLod(noise, coord, 0.0) - 0.5;
}

// Analytic anti-aliasing: the fraction of a pixel `width` wide that is inside an edge at signed distance `inside`.
float coverage(float inside, float width) {
    return clamp(inside / width + 0.5, 0.0, 1.0);
}

#ifdef FRAGMENT_STAGE
// The fraction of a pixel within `thickness` of any of three edges. It fades as the line gets thinner than a pixel.
float edge_line(vec3 from_edges, float thickness) {
    vec3 width = fwidth(from_edges) + 1e-5;
    vec3 line = clamp((thickness - from_edges) / width + 0.5, 0.0, 1.0) * min(thickness / width, 1.0);
    return max(line.x, max(line.y, line.z));
}
#endif

// Tilts a box's normal towards the edges that are within `bevel` of a point on its face.
vec3 bevelled(vec3 normal, vec3 across, vec3 along, vec2 on_face, vec2 half_face, float bevel, float pixel) {
    vec2 tilt = sign(on_face) * clamp((abs(on_face) - half_face + bevel) / max(pixel, 0.6 * bevel) + 0.3, 0.0, 1.0);
    tilt *= min(bevel / pixel, 0.9);
    return normalize(normal + across * tilt.x + along * tilt.y);
}
