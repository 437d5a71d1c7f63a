// A character's textured surface, with an alpha test that applies to its shadow too.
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
    vec3 face_normal = normalize(cross(normalize(dFdx(position)), normalize(dFdy(position))));
    vec3 facing = normalize((dot(normal, face_normal) < 0.0 ? -normal : normal) + 0.001 * face_normal);
    vec4 texel = texture(image, uv);
    if (texel.a < 0.5) {
        discard;
    }
    // Limbs are only a few shadow texels thick, so they get a larger normal offset than shapes do.
    vec3 shadow_position = shadow_coord(position + facing * shadow_texel, facing);
    result = shade(texel.rgb * tint, facing, position, shadow_position, 0.3);
}
#endif
