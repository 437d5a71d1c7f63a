in vec3 position;
flat in vec3 normal;
flat in vec4 paint;
out vec4 result;

void main() {
    result = shade_surface(Surface(position, normal, normal, paint.rgb, paint.rgb * paint.a, 0.0, 0.8, 1.0));
}
