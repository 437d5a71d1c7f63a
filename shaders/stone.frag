// Masonry: courses of blocks on a box's sides, and flagstones on its top. Neighbours line up.
in vec3 position, normal, shadow_position, grid;
flat in vec4 base_color;
out vec4 result;

void main() {
    vec2 size = abs(normal.y) > 0.7 ? vec2(1.0, 0.8) : vec2(1.0, 0.5), at = grid.xy / size;
    at.x += 0.5 * floor(at.y) + 0.25 * fract(floor(at.y) * 0.382);
    vec2 width = fwidth(grid.xy) + 1e-4, inside = (0.5 - abs(fract(at) - 0.5)) * size;
    vec3 scatter = fract(floor(at).xyx * vec3(0.1031, 0.103, 0.0973));
    scatter += dot(scatter, scatter.yzx + 33.33);
    float seed = fract((scatter.x + scatter.y) * scatter.z) - 0.5;
    float detail = clamp(1.3 - 3.0 * max(width.x, width.y), 0.0, 1.0);
    vec2 joint = clamp((0.016 - inside) / width + 0.5, 0.0, 1.0) * min(0.03 / width, 1.0);
    float worn = 1.0 - smoothstep(0.0, 0.09, min(inside.x, inside.y));
    vec3 tone = 1.0 + detail * (seed * vec3(0.3, 0.26, 0.2) - 0.12 * worn + 0.3 * noise_at(0.13 * grid.xy + seed).a);
    vec3 albedo = 0.8 * base_color.rgb * tone * (1.0 - 0.5 * max(joint.x, joint.y));
    result = shade(albedo, normalize(normal), position, shadow_position, 0.0);
}
