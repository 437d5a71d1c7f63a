// The steps of bloom: a chain of pictures that halve in size, and are then summed from the smallest up. The filters
// are Marius Bjorge's dual filter.
uniform sampler2D image;
uniform vec2 texel;     // of the larger of the two pictures, in texture coordinates
uniform float strength; // for ENCODE

in vec2 screen;
out vec4 result;

#ifdef EXTRACT
// The scene is tone mapped already, so that MSAA and blending see what the screen shows. This undoes the curve.
vec3 tap(vec2 at) {
    vec3 shown = texelFetch(image, min(ivec2(at * resolution), ivec2(resolution) - 1), 0).rgb;
    vec3 light = before_tone_mapping(shown * (shown * (shown * 0.305306 + 0.682171) + 0.012523));
    float peak = max(max(light.r, light.g), max(light.b, 1e-4)), over = max(peak - 0.8, 0.0);
    // A soft threshold, and a limit without which one bright pixel would flicker.
    over *= over / (over + 0.5);
    return light * (over / (1.0 + 0.15 * over) / peak);
}
#else
vec3 tap(vec2 at) {
    return textureLod(image, at, 0.0).rgb;
}
#endif

vec3 corners(vec2 at, vec2 offset) {
    return tap(at - offset) + tap(at + offset) + tap(at + vec2(offset.x, -offset.y)) + tap(at - vec2(offset.x, -offset.y));
}

void main() {
    vec2 at = 0.5 + 0.5 * screen;
#if defined(EXTRACT)
    result = vec4(0.25 * corners(at, 0.5 * texel), 1.0);
#elif defined(DOWN)
    result = vec4(0.25 * tap(at) + 0.1875 * corners(at, 1.25 * texel), 1.0);
#elif defined(UP)
    result = vec4(0.25 * corners(at, texel), 0.0); // added to the target
#elif defined(ENCODE)
    // The scene blends in sRGB, where a faint glow on black would show too little, so the curve lifts it.
    vec3 glow = tap(at) * strength;
    result = vec4(glow / (glow + 0.2), 0.0) + dither();
#else
    result = textureLod(image, at, 0.0);
#endif
}
