// Spheres, capsules and cylinders: a band and two spots, so that spin about any axis shows.
in vec3 position, normal, shadow_position, local;
flat in vec4 base_color;
out vec4 result;

void main() {
    float side = abs(local.x);
    float band = coverage(0.2 - side, fwidth(local.x) + 1e-4);
    float from_spot = length(vec2(local.y, local.z - 0.45 * sign(local.x)));
    float spot = coverage(0.2 - from_spot, length(fwidth(local.yz)) + 1e-4);
    // On a pale shape the marks are dark.
    vec3 mark = dot(base_color.rgb, vec3(0.21, 0.72, 0.07)) > 0.62 ? base_color.rgb * 0.3 : vec3(0.85, 0.83, 0.78);
    result = shade(mix(base_color.rgb, mark, max(band, spot)), normalize(normal), position, shadow_position, 1.0);
}
