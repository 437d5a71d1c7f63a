// A wooden crate: planks, a raised frame with a diagonal brace, and nails. Detail fades as it nears a pixel's size.
in vec3 position, normal, shadow_position;
in vec2 place;
flat in vec2 half_face;
flat in vec3 across, along;
flat in vec4 base_color;
out vec4 result;

// `at` is along a board and across it, in frame widths.
float grain(vec2 at, float seed, float pixel) {
    float rings = at.y * 2.3 + 0.35 * wave(at.x * 0.13 + seed * 7.0) + 0.12 * wave(at.x * 0.37 + at.y * 0.6 + seed);
    return (0.05 * wave(rings + seed) + 0.04 * wave(rings * 2.7)) * clamp(1.2 - 7.0 * pixel, 0.0, 1.0);
}

void main() {
    // Everything is measured in frame widths, so that a crate of any size looks right.
    float unit = min(0.24 * min(half_face.x, half_face.y), 0.3);
    vec2 at = place / unit;
    vec2 size = half_face / unit;
    vec2 width = fwidth(at);
    float pixel = max(max(width.x, width.y), 1e-4);
    float detail = clamp(1.4 - 1.2 * pixel, 0.0, 1.0);
    vec2 inside = size - abs(at);

    vec2 diagonal = normalize((size - 1.0) * vec2(1.0, base_color.w > 0.5 ? 1.0 : -1.0));
    vec2 on_brace = vec2(dot(at, diagonal), dot(at, vec2(-diagonal.y, diagonal.x)));
    float past_frame = min(inside.x, inside.y) - 1.0;
    float past_brace = abs(on_brace.y) - 0.45;
    float frame = coverage(-past_frame, pixel);
    float raised = max(frame, coverage(-past_brace, pixel));

    float planks = max(floor((size.y - 1.0) * 1.3 + 0.5), 1.0);
    float plank_width = 2.0 * (size.y - 1.0) / planks;
    float plank = (at.y + size.y - 1.0) / plank_width;
    float seed = fract(floor(plank) * 0.618 + base_color.w * 9.7);
    float gap = clamp(1.0 - (0.5 - abs(fract(plank) - 0.5)) * plank_width / (0.05 + pixel), 0.0, 1.0);
    float recess = clamp(1.0 - min(past_frame, past_brace) / (0.45 + pixel), 0.0, 1.0);
    float panel = (1.0 + (0.24 * seed - 0.12 - gap * 0.11 / (0.12 + pixel)) * detail) * (1.0 - 0.55 * recess * recess);

    bool is_post = inside.x < 1.0;
    vec2 on_board = past_frame < 0.0 ? (is_post ? at.yx : at) : (past_brace < 0.0 ? on_brace : at);
    float joint = clamp(1.0 - abs(inside.x - 1.0) / (0.03 + pixel), 0.0, 1.0) * frame;
    float seam = coverage(0.03 - min(inside.x, inside.y), pixel);
    float dark = max(joint, max(seam, frame * (1.0 - frame) * 4.0)) * 0.09 / (0.15 + pixel);
    vec3 tone = mix(vec3(panel), mix(vec3(0.8, 0.74, 0.68), vec3(0.62, 0.54, 0.48), frame), raised) * (1.0 - dark);
    vec3 albedo = base_color.rgb * tone * (1.0 + grain(on_board, mix(seed, base_color.w, step(0.5, raised)), pixel));
    float nail = coverage(0.12 - length(inside - 0.55), pixel) * clamp(1.3 - 2.5 * pixel, 0.0, 1.0);
    albedo = mix(albedo, vec3(0.07, 0.065, 0.065), nail);

    vec3 facing = bevelled(normal, across, along, at, size, 0.2, pixel);
    result = shade(albedo, facing, position, shadow_position, 0.0);
}
