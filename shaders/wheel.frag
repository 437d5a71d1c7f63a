// Circles and capsules in 2D: a dark rim, and a pale spoke that shows spin.
in vec3 position, normal, shadow_position, local;
flat in float stretch;
flat in vec4 base_color;
out vec4 result;

void main() {
    float pixel = length(fwidth(local.xy)) * 0.7 + 1e-4;
    float from_core = length(vec2(local.x, max(abs(local.y) - stretch, 0.0)));
    float from_spoke = length(vec2(local.x - clamp(local.x, 0.0, 0.6), local.y));
    float spoke = stretch > 0.0 ? 0.0 : coverage(0.1 - from_spoke, pixel);
    float mark = max(spoke, coverage(0.22 - from_core, pixel));
    vec3 pale = dot(base_color.rgb, vec3(0.21, 0.72, 0.07)) > 0.62 ? base_color.rgb * 0.3 : vec3(0.88, 0.86, 0.8);
    vec3 albedo = mix(base_color.rgb * (1.0 - 0.45 * coverage(from_core - 0.84, pixel)), pale, mark);
    result = shade(albedo, normalize(normal), position, shadow_position, 0.3);
}
