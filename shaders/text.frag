uniform sampler2D image;

in vec2 place;
flat in vec2 half_size;
flat in vec3 source;
flat in vec4 paint;
out vec4 result;

void main() {
    float radius = source.z;
    float panel = coverage(radius - length(max(abs(place - half_size) - half_size + radius, 0.0)), 1.0);
    // Blending in sRGB thins light text on a dark ground, and this curve makes up for it.
    float ink = texelFetch(image, ivec2(source.xy + place) * int(radius == 0.0), 0).r;
    result = vec4(paint.rgb, paint.a * (radius > 0.0 ? panel : mix(ink, sqrt(ink), 0.5)));
}
