// Expands each line into a quad in screen space.
layout(location = 0) in vec3 from;
layout(location = 1) in vec4 to_and_width;
layout(location = 2) in vec4 color;

uniform float opacity;

out vec2 place;      // pixels along the line from its start, and across it
flat out vec2 size;  // its length and half its width, in pixels
flat out vec4 base_color;

// Moves the point towards the eye, so that an outline does not z-fight with the surface that it lies on.
vec4 lifted(vec3 point) {
    return camera_to_clip * vec4(point - 0.008 * view_ray(point), 1.0);
}

void main() {
    vec4 a = lifted(from), b = lifted(to_and_width.xyz);
    // An end behind the eye cannot be projected, so the line is clipped to the near plane.
    float closest = 1.01 * near;
    bool is_behind = max(a.w, b.w) <= closest;
    vec4 cut = mix(a, b, (closest - a.w) / (b.w == a.w ? 1.0 : b.w - a.w));
    a = a.w < closest ? cut : a;
    b = b.w < closest ? cut : b;

    vec2 span = 0.5 * resolution * (b.xy / b.w - a.xy / a.w);
    size = vec2(length(span), 0.5 * to_and_width.w * max(resolution.y / 720.0, 1.0));
    vec2 along = size.x > 1e-3 ? span / size.x : vec2(1.0, 0.0);
    vec2 corner = (2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0) * (size.y + 0.5);
    vec4 end = corner.x > 0.0 ? b : a;
    vec2 offset = (along * corner.x + vec2(-along.y, along.x) * corner.y) * 2.0 / resolution;
    place = corner + vec2(corner.x > 0.0 ? size.x : 0.0, 0.0);
    base_color = vec4(color.rgb, color.a * opacity);
    gl_Position = is_behind ? vec4(2.0, 2.0, 2.0, 1.0) : vec4(end.xyz / end.w + vec3(offset, 0.0), 1.0);
}
