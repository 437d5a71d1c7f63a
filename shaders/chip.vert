// A particle that is a solid box.
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 face_normal;
layout(location = 2) in vec4 centre; // and its glow
layout(location = 3) in vec4 rotation;
layout(location = 4) in vec3 half_size;
layout(location = 5) in vec4 color;

out vec3 position;
flat out vec3 normal;
flat out vec4 paint; // linear, and the glow

void main() {
    position = centre.xyz + rotate_by(rotation, corner * half_size);
#ifdef DEPTH_ONLY
    gl_Position = shadow_to_clip * vec4(position, 1.0);
#else
    normal = rotate_by(rotation, face_normal);
    paint = vec4(linear_from_srgb(color.rgb), centre.w);
    gl_Position = camera_to_clip * vec4(position, 1.0);
#endif
}
