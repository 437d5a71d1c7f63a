// A box of water. It passes on the view ray in the box's frame, for water.frag to trace.
layout(location = 0) in vec3 corner;
layout(location = 3) in vec4 center;
layout(location = 4) in vec4 rotation;
layout(location = 5) in vec3 half_size;
layout(location = 6) in vec4 color;

out vec3 ray, local_ray; // from the eye, in the world and in the box's frame
#if HAS(ORTHOGRAPHIC)
out vec3 origin, local_eye; // each pixel's ray starts from a point of its own
#else
flat out vec3 origin, local_eye;
#endif
flat out vec3 local_up, extent, base_color;

void main() {
    vec4 back = vec4(-rotation.xyz, rotation.w);
    vec3 position = center.xyz + rotate_by(rotation, corner * half_size);
    ray = view_ray(position);
    origin = is_orthographic() ? position - ray : eye.xyz;
    local_ray = rotate_by(back, ray);
    local_eye = rotate_by(back, origin - center.xyz);
    local_up = rotate_by(back, vec3(0.0, 1.0, 0.0));
    extent = half_size;
    base_color = linear_from_srgb(color.rgb);
    gl_Position = camera_to_clip * vec4(position, 1.0);
}
