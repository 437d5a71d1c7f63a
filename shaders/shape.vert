// An instance of a shape. See ShapeVertex and ShapeInstance in src/render/mesh.
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 local_normal;
layout(location = 2) in vec3 bulge;
layout(location = 3) in vec4 center_and_radius;
layout(location = 4) in vec4 rotation;
layout(location = 5) in vec3 half_size;
layout(location = 6) in vec4 color;

out vec3 position, normal, shadow_position;
out vec3 grid;               // m along the face's axes, measured in the world so that neighbours line up
out vec3 local;              // in radii, on a round shape
out vec3 from_edges;         // m to three edges, on a hull
flat out float stretch;      // half a capsule's straight part, in radii
out vec2 place;              // m from the middle of a box's face
flat out vec2 half_face;     // m
flat out vec3 across, along; // the face's axes
flat out vec4 base_color;         // linear; w varies the pattern

void main() {
    float radius = center_and_radius.w;
    vec3 offset = corner * half_size + bulge * radius;
    position = center_and_radius.xyz + rotate_by(rotation, offset);
#ifdef FROM_SUN
    gl_Position = shadow_to_clip * vec4(position, 1.0);
#else
    gl_Position = camera_to_clip * vec4(position, 1.0);
    normal = rotate_by(rotation, local_normal);
    shadow_position = shadow_coord(position, normal);
    base_color = vec4(linear_from_srgb(color.rgb), color.a);

    vec3 u = abs(local_normal.x) > 0.5 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0);
    vec3 v = abs(local_normal.y) > 0.5 ? vec3(0.0, 0.0, 1.0) : vec3(0.0, 1.0, 0.0);
    across = rotate_by(rotation, u);
    along = rotate_by(rotation, v);
    place = vec2(dot(offset, u), dot(offset, v));
    // A round shape has no edges to bevel.
    half_face = radius > 0.0 ? vec2(1e6) : vec2(dot(half_size, u), dot(half_size, v));
    local = offset / max(radius, 1e-6);
    from_edges = bulge;
    stretch = half_size.y / max(radius, 1e-6);
    grid = radius > 0.0 ? offset : vec3(dot(position, across), dot(position, along), 0.5);
#endif
}
