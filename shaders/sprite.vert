// A sprite's quad, and the mapping from its texels to its atlas page.
layout(location = 0) in vec4 pivot;  // a position in the world, and an angle
layout(location = 1) in vec4 box;    // left, bottom, right and top, in m from the pivot
layout(location = 2) in vec4 texels; // the same sides, in texels from the upright region's bottom left
layout(location = 3) in vec4 stored; // the region's top left on its page, and its size before rotation
layout(location = 4) in vec4 color;
layout(location = 5) in float flags; // 1, 2, 4 and 8 for each side that was trimmed; 16 if it is stored rotated

uniform mat4 to_clip;
uniform vec3 right, up;
uniform vec2 page_size;

out vec3 position;
out vec2 place;         // as `texels`
flat out vec4 solid;    // beyond these sides the sprite is transparent
flat out vec2 size;
flat out mat3x2 to_page;
flat out vec4 base_color;

void main() {
    bvec2 corner = bvec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 offset = mix(box.xy, box.zw, corner);
    if (pivot.w != 0.0) {
        offset = cos(pivot.w) * offset + sin(pivot.w) * vec2(-offset.y, offset.x);
    }
    position = pivot.xyz + offset.x * right + offset.y * up;
    gl_Position = to_clip * vec4(position, 1.0);

    int bits = int(flags);
    place = mix(texels.xy, texels.zw, corner);
    size = stored.zw;
    solid = mix(vec4(-1e9, -1e9, 1e9, 1e9), vec4(0.0, 0.0, size), bvec4(bits & ivec4(1, 2, 4, 8)));
    mat3x2 onto = bits >= 16 ? mat3x2(0.0, -1.0, -1.0, 0.0, stored.xy + size.yx)
                             : mat3x2(1.0, 0.0, 0.0, -1.0, stored.x, stored.y + size.y);
    to_page = mat3x2(onto[0] / page_size, onto[1] / page_size, onto[2] / page_size);
    base_color = vec4(color.rgb * color.a, color.a);
}
