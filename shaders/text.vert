// A quad in screen space, for a glyph or a panel.
layout(location = 0) in vec4 box;   // left, top, width and height, in pixels
layout(location = 1) in vec3 atlas; // a glyph's top left texel, and a panel's corner radius
layout(location = 2) in vec4 color;

uniform vec2 canvas;

out vec2 place; // pixels from the quad's top left
flat out vec2 half_size;
flat out vec3 source;
flat out vec4 base_color;

void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * box.zw;
    half_size = 0.5 * box.zw;
    source = atlas;
    base_color = color;
    gl_Position = vec4(((box.xy + place) / canvas - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
}
