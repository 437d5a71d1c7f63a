// A box of one colour, with bevelled edges.
in vec3 position, normal, shadow_position;
in vec2 place;
flat in vec2 half_face;
flat in vec3 across, along;
flat in vec4 base_color;
out vec4 result;

void main() {
    vec2 width = fwidth(place);
    float pixel = max(max(width.x, width.y), 1e-5);
    float bevel = min(0.07 * min(half_face.x, half_face.y), 0.04);
    vec2 inside = half_face - abs(place);
    // A darker seam keeps a stack of equal boxes from merging into one.
    float seam = coverage(0.3 * bevel - min(inside.x, inside.y), pixel) * min(2.0 * bevel / pixel, 1.0);
    vec3 facing = bevelled(normal, across, along, place, half_face, bevel, pixel);
    result = shade(base_color.rgb * (1.0 - 0.35 * seam), facing, position, shadow_position, 0.25);
}
