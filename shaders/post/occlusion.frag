// Screen-space ambient occlusion from depth alone, after McGuire et al.'s Alchemy estimator.
uniform sampler2D image; // the scene's depth
uniform float strength;

out vec4 result;

const int SAMPLES = 12;
const float RADIUS = 0.9; // m

// In the camera's frame, with z as the depth.
vec3 point_at(ivec2 pixel) {
    float depth = view_depth(texelFetch(image, clamp(pixel, ivec2(0), ivec2(resolution) - 1), 0).r);
    return vec3((vec2(pixel) + 0.5 - 0.5 * resolution) * pixel_size(depth), depth);
}

// Of the two neighbours along an axis, the one nearer in depth is more likely on the same surface.
vec3 tangent(vec3 middle, ivec2 pixel, ivec2 along) {
    vec3 ahead = point_at(pixel + along) - middle, behind = middle - point_at(pixel - along);
    bool is_first = any(lessThan(pixel - along, ivec2(0))), is_last = any(greaterThanEqual(pixel + along, ivec2(resolution)));
    return is_first || (!is_last && abs(ahead.z) < abs(behind.z)) ? ahead : behind;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 middle = point_at(pixel);
    vec3 normal = normalize(cross(tangent(middle, pixel, ivec2(0, 1)), tangent(middle, pixel, ivec2(1, 0))));
    float reach = min(RADIUS / pixel_size(middle.z), 0.15 * resolution.y), radius = reach * pixel_size(middle.z);
    // The spiral differs over each block of 4x4 pixels, which the blur then averages.
    float variant = float((pixel.x & 3) * 4 + (pixel.y & 3)), angle = variant * 2.7488936, sum = 0.0;
    vec2 direction = vec2(cos(angle), sin(angle));
    for (int i = 0; i < SAMPLES; i++) {
        float along = (float(i) + (variant + 0.5) / 16.0) / float(SAMPLES);
        ivec2 other = pixel + ivec2(round(direction * (1.0 + reach * along * sqrt(along))));
        vec3 to = point_at(clamp(other, ivec2(0), ivec2(resolution) - 1)) - middle;
        float distance2 = dot(to, to) + 1e-8;
        float rise = (dot(to, normal) - 0.0005 * middle.z) * inversesqrt(distance2);
        sum += max(rise - 0.1, 0.0) * max(1.0 - distance2 / (2.0 * radius * radius), 0.0);
        direction = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689) * direction; // the golden angle
    }
    result = vec4(1.0 - strength * min(3.2 * sum / float(SAMPLES), 1.0), middle.z, 0.0, 1.0);
}
