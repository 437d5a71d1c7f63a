// The sky as an equirectangular picture.
uniform sampler2D image;

in vec2 screen;
out vec4 result;

void main() {
    vec3 direction = normalize(ray_ahead.xyz + screen.x * ray_right.xyz + screen.y * ray_up.xyz);
    vec3 color = textureLod(image, picture_coord(direction, float(textureSize(image, 0).y)), 0.0).rgb;
    // A Radiance file's channels share an exponent, so a low sun may have no blue at all. It must still look white.
    color += 0.05 * max(max(max(color.r, color.g), color.b) - 20.0, 0.0);
    result = to_screen(fogged_background(tone_mapped(color * picture_rotation.z), direction)) + dither();
}
