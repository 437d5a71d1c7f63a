uniform sampler2D image;

in vec2 uv;

#ifdef FROM_SUN
void main() {
    if (texture(image, uv).a < 0.5) {
        discard;
    }
}
#else
in vec3 position, normal, tint;
out vec4 result;

void main() {
    // The triangle's own normal, on the side we see. Unlike its winding, that is right for mirrored parts too.
    vec3 seen = normalize(cross(normalize(dFdx(position)), normalize(dFdy(position))));
    vec3 facing = normalize((dot(normal, seen) < 0.0 ? -normal : normal) + 0.001 * seen);
    vec4 texel = texture(image, uv);
    if (texel.a < 0.5) {
        discard;
    }
    // Limbs are only a few shadow texels thick, so they step out further than plain shapes do.
    vec3 in_shadow_map = shadow_place(position + facing * shadow_texel, facing);
    result = shade(texel.rgb * tint, facing, position, in_shadow_map, 0.3);
}
#endif
