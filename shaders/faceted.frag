// Hulls and polygons: flat faces with pale edges, which keep apart two faces that are lit alike.
in vec3 position, normal, in_shadow_map, from_edges;
flat in vec4 paint;
out vec4 result;

void main() {
    vec3 albedo = mix(paint.rgb, vec3(1.0), 0.22 * edge_line(from_edges, 0.018));
    result = shade(albedo, normalize(normal), position, in_shadow_map, 0.35);
}
