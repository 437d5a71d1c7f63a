// Post-process anti-aliasing, for when MSAA costs too much: blurs along edges, never across them.
// It fetches whole pixels, since in software one filtered sample costs as much as several of these.
uniform sampler2D image;

out vec4 result;

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    ivec2 low = max(here - 1, 0), high = min(here + 1, textureSize(image, 0) - 1);
    vec3 middle = texelFetch(image, here, 0).rgb;
    vec3 left = texelFetch(image, ivec2(low.x, here.y), 0).rgb, right = texelFetch(image, ivec2(high.x, here.y), 0).rgb;
    vec3 down = texelFetch(image, ivec2(here.x, low.y), 0).rgb, up = texelFetch(image, ivec2(here.x, high.y), 0).rgb;
    // A horizontal or vertical edge changes along one axis only. Where both change, there is a stair step to soften.
    float across = dot(abs(left - middle) + abs(right - middle), vec3(1.0));
    float upwards = dot(abs(down - middle) + abs(up - middle), vec3(1.0));
    float level = upwards / (across + upwards + 1e-4);
    vec3 along = 0.5 * mix(down + up, left + right, level);
    result = vec4(mix(middle, along, 0.6 * smoothstep(0.04, 0.2, min(across, upwards))), 1.0);
}
