// Static shapes: a chequer of one-metre squares.
#ifdef SURFACE
in vec3 position, normal, from_edges;
#else
in vec3 position, normal, in_shadow_map, grid;
in vec2 place;
flat in vec2 half_face;
#endif
flat in vec4 paint;
out vec4 result;

// The mean of a wave that is 1 and -1 in alternate metres, over `width` round x. It tends to 0, so nothing shimmers.
vec3 mean_wave(vec3 x, vec3 width) {
    vec3 area = abs(fract((x - 0.5 * width) * 0.5) - 0.5) - abs(fract((x + 0.5 * width) * 0.5) - 0.5);
    return 2.0 * area / width * clamp(1.5 - width, 0.0, 1.0);
}

void main() {
#ifdef SURFACE
    // A mesh has two sides and no axes of its own, so the squares are cast on it along the nearest axis of the world.
    vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
    vec3 in_shadow_map = shadow_place(position + facing * 0.5 * shadow_texel, facing);
    vec3 change = fwidth(position);
    bool is_level = abs(facing.y) > 0.45, faces_x = abs(facing.x) > abs(facing.z);
    vec3 grid = vec3(is_level ? position.xz : faces_x ? position.zy : position.xy, 0.5);
    vec3 width = 1.3 * vec3(is_level ? change.xz : faces_x ? change.zy : change.xy, 0.0) + 0.002;
    vec2 lip = vec2(edge_line(from_edges, 0.04));
#else
    vec3 facing = normalize(normal);
    vec3 width = 1.3 * fwidth(grid) + 0.002;
    // A pale lip makes steps and ledges easy to read.
    vec2 lip = clamp((abs(place) - half_face + 0.04) / width.xy + 0.5, 0.0, 1.0) * min(0.04 / width.xy, 1.0);
#endif
    vec3 wave = mean_wave(grid, width);
    vec3 from_line = 0.5 - abs(fract(grid) - 0.5);
    vec3 line = clamp(1.0 - from_line / (width + 0.01), 0.0, 1.0) * 0.012 / (width + 0.01);
    float tone = 0.86 + 0.07 * wave.x * wave.y * wave.z - 0.13 * max(line.x, line.y) + 0.2 * max(lip.x, lip.y);
    // Walls are darker than floors, or the two would merge whenever the sun is behind the camera.
    tone *= 0.72 + 0.28 * abs(facing.y);
    result = shade(paint.rgb * tone, facing, position, in_shadow_map, 0.0);
}
