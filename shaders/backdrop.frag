// The background of a side view: a sky, and ranges of hills with parallax.
in vec2 screen;
out vec4 result;

vec3 with_hills(vec3 behind, vec3 color, float level, float scale, float drift) {
    float x = (screen.x * resolution.x / resolution.y + eye.x * drift) * scale + level * 9.0;
    float top = level + 0.11 * wave(x * 0.31) + 0.06 * wave(x * 0.73 + 0.3) + 0.015 * wave(x * 1.9);
    float below = top - screen.y;
    return mix(behind, mix(color, HORIZON, clamp(0.6 * below, 0.0, 0.35)), coverage(below, 3.0 / resolution.y));
}

void main() {
    float height = clamp(0.5 * screen.y + 0.4, 0.0, 1.0);
    vec3 color = mix(HORIZON * vec3(1.12, 1.04, 1.0), mix(HORIZON, ZENITH, 0.8), smoothstep(0.0, 1.0, height));
    color = with_hills(color, vec3(0.36, 0.52, 0.76), 0.14, 0.9, 0.012);
    color = with_hills(color, vec3(0.27, 0.46, 0.62), -0.16, 0.7, 0.028);
    color = with_hills(color, vec3(0.2, 0.39, 0.46), -0.56, 0.55, 0.05);
    result = to_screen(tone_mapped_sky(color)) + dither();
}
