// Hulls and polygons: flat faces with pale edges, which separate two faces that are lit alike.
in vec3 position, normal, shadow_position, from_edges;
flat in vec4 base_color;
out vec4 result;

void main() {
    vec3 albedo = mix(base_color.rgb, vec3(1.0), 0.22 * edge_line(from_edges, 0.018));
    result = shade(albedo, normalize(normal), position, shadow_position, 0.35);
}
