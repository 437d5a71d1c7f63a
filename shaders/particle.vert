// A particle's quad. It is lit and fogged at its corners, so that the many layers of a cloud cost one fetch a pixel.
layout(location = 0) in vec4 centre;  // and the metres over which it fades out in front of a solid
layout(location = 1) in vec4 axes;    // m along `right` and `up`, to the middles of its right and top sides
layout(location = 2) in vec4 region;  // of its texture: left, top, width and height
layout(location = 3) in vec2 shining; // its glow, and how additive it is
layout(location = 4) in vec4 color;

uniform vec3 right, up;

out vec2 place;
out vec4 tint; // premultiplied
flat out vec2 softness; // its depth in m, and 1 over the distance of its fade

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1), side = 2.0 * corner - 1.0;
    vec2 offset = side.x * axes.xy + side.y * axes.zw;
    vec3 across = offset.x * right + offset.y * up, position = centre.xyz + across;
    place = region.xy + region.zw * vec2(corner.x, 1.0 - corner.y);

    // It stands for a ball, so it is tested against the scene at its near side. That keeps its place in the picture.
    vec3 ray = view_ray(position);
    float depth = dot(ray, ray_ahead.xyz), pull = clamp(depth - 1.5 * near, 0.0, centre.w);
    gl_Position = camera_to_clip * vec4(position - ray * (pull / max(depth, 1e-6)), 1.0);
    softness = vec2(depth - pull, 0.75 / centre.w);

    // Light is taken from inside the quad, since its corners are clear and may lie in a wall.
    vec3 light = shining.x > 0.0 ? vec3(shining.x) : light_around(centre.xyz + 0.4 * across);
    vec4 fog = fog_at(centre.xyz);
    vec3 seen = linear_from_srgb(color.rgb) * light * fog.a + fog.rgb * (1.0 - fog.a) * (1.0 - shining.y);
    // It fades as the camera enters it, instead of filling the picture and then vanishing.
    float opacity = color.a * clamp((depth - near) / (2.0 * centre.w), 0.0, 1.0);
    tint = opacity * vec4(encode(seen).rgb, 1.0 - shining.y);
}
