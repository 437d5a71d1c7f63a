// Averages ambient occlusion over 4x4 pixels, but not across a step in depth.
uniform sampler2D image;

out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = texelFetch(image, pixel, 0).g, sum = 0.0, total = 0.0;
    float limit = 0.002 * depth + 16.0 * pixel_size(depth);
    for (int i = 0; i < 16; i++) {
        vec2 texel = texelFetch(image, clamp(pixel + ivec2(i & 3, i >> 2) - 2, ivec2(0), ivec2(resolution) - 1), 0).rg;
        float weight = step(abs(texel.g - depth), limit);
        sum += weight * texel.r;
        total += weight;
    }
    result = vec4(sum / max(total, 1.0), depth, 0.0, 1.0);
}
