// Matt, with no pattern. With GLOW it is emissive.
in vec3 position, normal, shadow_position;
flat in vec4 base_color;
out vec4 result;

void main() {
    vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
#ifdef GLOW
    float square_on = abs(dot(facing, normalize(view_ray(position))));
    square_on *= square_on;
    vec3 glow =
        base_color.rgb * (0.62 + 0.2 * facing.y + 0.2 * facing.x + 0.5 * square_on) + 0.25 * square_on * square_on;
    result = HAS(FOG) ? shade_unlit(tone_mapped(glow), position) : encode(glow);
#else
    result = shade(base_color.rgb, facing, position, shadow_position, 0.0);
#endif
}
