// The sky as an equirectangular picture.
uniform sampler2D image;

in vec2 screen;
out vec4 result;

void main() {
    vec3 direction = normalize(ray_ahead.xyz + screen.x * ray_right.xyz + screen.y * ray_up.xyz);
    vec3 color = textureLod(image, picture_coord(direction, float(textureSize(image, 0).y)), 0.0).rgb;
    result = to_screen(fogged_background(tone_mapped(color * picture_rotation.z), direction)) + dither();
}
