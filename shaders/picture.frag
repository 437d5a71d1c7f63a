// The sky as an equirectangular picture.
uniform sampler2D image;

in vec2 screen;
out vec4 result;

vec3 mapped_texel(vec2 at) {
    vec3 color = textureLod(image, at, 0.0).rgb;
    // A Radiance file's channels share an exponent, so a low sun may have no blue at all. It must still look white.
    color += 0.05 * max(max(max(color.r, color.g), color.b) - 20.0, 0.0);
    return tone_mapped(color * picture_rotation.z);
}

void main() {
    vec3 direction = normalize(ray_ahead.xyz + screen.x * ray_right.xyz + screen.y * ray_up.xyz);
    vec2 size = vec2(textureSize(image, 0));
    vec2 at = picture_coord(direction, size.y) * size - 0.5, part = fract(at);
    // Texels are blended after tone mapping. Before it, a bright one would swamp its neighbours and make a skyline jagged.
    vec2 low = (floor(at) + 0.5) / size, high = vec2(low.x + 1.0 / size.x, min(low.y + 1.0 / size.y, 1.0 - 0.5 / size.y));
    vec3 color = mix(mix(mapped_texel(low), mapped_texel(vec2(high.x, low.y)), part.x),
                     mix(mapped_texel(vec2(low.x, high.y)), mapped_texel(high), part.x), part.y);
    result = to_screen(fogged_background(color, direction)) + dither();
}
