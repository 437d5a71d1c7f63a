// Samples a sprite. Colours stay in sRGB, premultiplied, so that they blend as in the artist's tools.
uniform sampler2D image;
uniform vec2 softness; // neighbouring texels blend over x texels plus y screen pixels

in vec3 position;
in vec2 place;
flat in vec4 solid;
flat in vec2 size;
flat in mat3x2 to_page;
flat in vec4 base_color;
out vec4 result;

void main() {
    vec2 width = clamp(softness.x + softness.y * fwidth(place), 1e-6, 1.0);
    vec2 seam = floor(place + 0.5);
    vec2 at = seam + clamp((place - seam) / width, -0.5, 0.5);
    vec2 inside = clamp(min(at - solid.xy, solid.zw - at) + 0.5, 0.0, 1.0);
    // No sample leaves the region, so an atlas needs no padding. The 0.001 allows for the sampler's rounding.
    at = clamp(at, vec2(0.501), size - 0.501);
    result = textureLod(image, to_page * vec3(at, 1.0), 0.0) * base_color * (inside.x * inside.y);
#ifdef LIGHTING
    vec3 albedo = linear_from_srgb(result.rgb / max(result.a, 1e-4));
#if LIGHTING == 1
    // Flat art has its daylight painted in, so it takes no sun and no tone curve: in white light it is unchanged.
    vec3 light = sprite_ambient.rgb + local_light(billboard_brdf(), position, vec3(0.0));
    result.rgb = srgb_from_linear(min(exposed(albedo * light), 1.0)) * result.a;
#else
    result.rgb = shade_billboard(albedo, vec3(0.0), position).rgb * result.a;
#endif
#endif
}
