// The sky of a 3D view: a gradient, clouds and the sun.
in vec2 screen;
out vec4 result;

// Clouds lie on a shallow dome, so that they crowd towards the horizon. Each is lit on the side that faces the sun.
vec3 clouded(vec3 clear, vec3 direction) {
    vec2 at = 0.24 * direction.xz / (max(direction.y, 0.0) + 0.22) + vec2(time / 628.3185, 0.3);
    float depth = noise_at(at).r;
    float nearer_sun = noise_at(at * 0.985 + 0.004 * sun.xz + vec2(0.015 * time / 628.3185, 0.0045)).r;
    float cover = smoothstep(0.06, 0.125, depth) * smoothstep(0.015, 0.13, direction.y);
    float lit = clamp(0.72 + 4.5 * (depth - nearer_sun) - 0.9 * (depth - 0.1), 0.0, 1.0);
    // They take on the horizon's colour at dusk.
    vec3 tint = 0.5 + 0.5 * HORIZON / vec3(0.66, 0.78, 0.9);
    return mix(clear, mix(vec3(0.6, 0.68, 0.83), vec3(1.1, 1.05, 0.98), lit) * tint, 0.94 * cover);
}

void main() {
    vec3 direction = normalize(ray_ahead.xyz + screen.x * ray_right.xyz + screen.y * ray_up.xyz);
    float halo = 1.0 / (1.0 + 1500.0 * (1.0 - dot(direction, sun.xyz)));
    vec3 color = tone_mapped_sky(clouded(sky_color(direction), direction) + 3.0 * halo * SUN_LIGHT);
    result = to_screen(fogged_background(color, direction)) + dither();
}
