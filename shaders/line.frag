// An anti-aliased line with round ends.
in vec2 place;
flat in vec2 size;
flat in vec4 base_color;
out vec4 result;

void main() {
    float from_line = length(vec2(place.x - clamp(place.x, 0.0, size.x), place.y));
    result = vec4(base_color.rgb, base_color.a * coverage(size.y - from_line, 1.0));
}
