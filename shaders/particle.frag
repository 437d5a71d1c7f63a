// The result has premultiplied alpha, so one blend state serves both flames, which add light, and smoke, which hides it.
uniform sampler2D image;
uniform sampler2D scene_depth;
uniform bool is_soft;

in vec2 place;
in vec4 tint;
flat in vec2 softness;
out vec4 result;

void main() {
    result = texture(image, place) * tint;
#ifdef SOFT_EDGES
    if (is_soft) {
        float solid = view_depth(texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r);
        result *= smoothstep(0.0, 1.0, (solid - softness.x) * softness.y);
    }
#endif
}
