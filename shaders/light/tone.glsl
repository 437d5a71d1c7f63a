// From linear light to the screen: exposure, tone mapping and the sRGB curve.

// Each channel is left alone up to the knee, and then bends towards 1. So a bright flame turns yellow, then white.
const float DAYLIGHT_KNEE = 0.8, KNEE = HAS(SKY) ? 0.6 : DAYLIGHT_KNEE;

vec3 shoulder(vec3 color, float knee) {
    vec3 over = max(color - knee, 0.0);
    return color - over + over / (1.0 + over * (1.0 / (1.0 - knee)));
}

vec3 exposed(vec3 color) {
    return HAS(SKY) ? color * exposure : color;
}

vec3 tone_mapped(vec3 color) {
    return shoulder(exposed(color), KNEE);
}

// The exposed light that gives this colour. Pure white would be infinite, so it is limited.
vec3 before_tone_mapping(vec3 color) {
    vec3 over = max(color - KNEE, 0.0);
    return color - over + over / max(1.0 - over * (1.0 / (1.0 - KNEE)), 0.02);
}

// Square roots in place of the power, fitted to within a fifth of an 8-bit level.
vec3 srgb_from_linear(vec3 color) {
    vec3 root = sqrt(max(color, 0.0031308)), fourth = sqrt(root);
    return min(12.92 * color, 0.825339 * root + 0.305784 * fourth - 0.053003 * color - 0.078652);
}

// With no sky the curve is rougher, and takes one square root.
vec4 to_screen(vec3 color) {
#if HAS(SKY)
    return vec4(srgb_from_linear(color), 1.0);
#else
    return vec4(min(12.92 * color, 1.138 * sqrt(max(color - 0.0022, 0.0012)) - 0.137 * color), 1.0);
#endif
}

// Linear light, as the target holds it.
vec4 encode(vec3 color) {
    return to_screen(tone_mapped(color));
}

#ifdef FRAGMENT_STAGE
// Noise of under one 8-bit level, which hides banding in a gradient.
vec4 dither() {
    return vec4(vec3((fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5) / 255.0), 0.0);
}
#endif
