// Matt, with no marks. With GLOW it gives off its own light.
in vec3 position, normal, in_shadow_map;
flat in vec4 paint;
out vec4 result;

void main() {
    vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
#ifdef GLOW
    float square_on = abs(dot(facing, normalize(eye.xyz - position)));
    square_on *= square_on;
    result = encode(paint.rgb * (0.62 + 0.2 * facing.y + 0.2 * facing.x + 0.5 * square_on) + 0.25 * square_on * square_on);
#else
    result = shade(paint.rgb, facing, position, in_shadow_map, 0.0);
#endif
}
