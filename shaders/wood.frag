// Boards that run along the longer side of each of a box's faces.
in vec3 position, normal, shadow_position;
in vec2 place;
flat in vec2 half_face;
flat in vec3 across, along;
flat in vec4 base_color;
out vec4 result;

void main() {
    bool is_tall = half_face.y > half_face.x;
    vec2 at = is_tall ? place.yx : place, width = fwidth(at) + 1e-5;
    float breadth = 2.0 * min(half_face.x, half_face.y), boards = max(floor(breadth / 0.32), 1.0);
    float board = (at.y / breadth + 0.5) * boards, seed = fract(floor(board) * 0.618 + base_color.w * 9.7);
    float inside = (0.5 - abs(fract(board) - 0.5)) * breadth / boards;
    float gap = coverage(0.012 - inside, width.y) * min(0.02 / width.y, 1.0);
    float grain = noise_at(at * vec2(0.035, 0.7) + seed).a * clamp(1.3 - 25.0 * width.y, 0.0, 1.0);
    float tone = 1.0 + (0.3 * seed - 0.15) * clamp(1.5 - 5.0 * width.y, 0.0, 1.0) + 0.55 * grain;
    vec3 facing = bevelled(normal, across, along, place, half_face, 0.02, max(width.x, width.y));
    result = shade(base_color.rgb * tone * (1.0 - 0.55 * gap), facing, position, shadow_position, 0.0);
}
