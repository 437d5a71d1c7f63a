// Static shapes: a chequer of one-metre squares.
#ifdef SURFACE
in vec3 position, normal, from_edges;
#else
in vec3 position, normal, shadow_position, grid;
in vec2 place;
flat in vec2 half_face;
#endif
flat in vec4 base_color;
out vec4 result;

// A box-filtered square wave, 1 and -1 in alternate metres. It tends to 0 as `width` grows, so nothing shimmers.
vec3 mean_wave(vec3 x, vec3 width) {
    vec3 area = abs(fract((x - 0.5 * width) * 0.5) - 0.5) - abs(fract((x + 0.5 * width) * 0.5) - 0.5);
    return 2.0 * area / width * clamp(1.5 - width, 0.0, 1.0);
}

void main() {
#ifdef SURFACE
    // A mesh has two sides and no face axes, so the squares are projected along the nearest world axis.
    vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
    vec3 shadow_position = shadow_coord(position + facing * 0.5 * shadow_texel, facing);
    vec3 change = fwidth(position);
    bool is_level = abs(facing.y) > 0.45, faces_x = abs(facing.x) > abs(facing.z);
    vec3 grid = vec3(is_level ? position.xz : faces_x ? position.zy : position.xy, 0.5);
    vec3 width = 1.3 * vec3(is_level ? change.xz : faces_x ? change.zy : change.xy, 0.0) + 0.002;
    vec2 border = vec2(edge_line(from_edges, 0.04));
#else
    vec3 facing = normalize(normal);
    vec3 width = 1.3 * fwidth(grid) + 0.002;
    // A pale border makes steps and ledges easy to see.
    vec2 border = clamp((abs(place) - half_face + 0.04) / width.xy + 0.5, 0.0, 1.0) * min(0.04 / width.xy, 1.0);
#endif
    vec3 chequer = mean_wave(grid, width);
    vec3 from_line = 0.5 - abs(fract(grid) - 0.5);
    vec3 line = clamp(1.0 - from_line / (width + 0.01), 0.0, 1.0) * 0.012 / (width + 0.01);
    float tone =
        0.86 + 0.07 * chequer.x * chequer.y * chequer.z - 0.13 * max(line.x, line.y) + 0.2 * max(border.x, border.y);
    // Walls are darker than floors, or the two would merge whenever the sun is behind the camera.
    tone *= 0.72 + 0.28 * abs(facing.y);
    result = shade(base_color.rgb * tone, facing, position, shadow_position, 0.0);
}
