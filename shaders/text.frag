// A glyph from the atlas, or a panel with rounded corners.
uniform sampler2D image;

in vec2 place;
flat in vec2 half_size;
flat in vec3 source;
flat in vec4 base_color;
out vec4 result;

void main() {
    float radius = source.z;
    float panel = coverage(radius - length(max(abs(place - half_size) - half_size + radius, 0.0)), 1.0);
    // Blending in sRGB thins light text on a dark ground, and this curve makes up for it.
    float glyph = texelFetch(image, ivec2(source.xy + place) * int(radius == 0.0), 0).r;
    result = vec4(base_color.rgb, base_color.a * (radius > 0.0 ? panel : mix(glyph, sqrt(glyph), 0.5)));
}
