// Ground: grass where it is level, rock where it is steep, and sand near and below a height of 0.
in vec3 position, normal;
flat in vec4 base_color;
out vec4 result;

const vec3 ROCK = vec3(0.4, 0.3, 0.22), SAND = vec3(0.8, 0.63, 0.37);

void main() {
    vec3 across = dFdx(position), upwards = dFdy(position), facet = normalize(cross(across, upwards));
    float pixel = length(abs(across) + abs(upwards)), steep = 1.0 - smoothstep(0.66, 0.76, abs(facet.y));
    vec3 facing = normalize(mix(dot(normal, facet) < 0.0 ? -normal : normal, facet, 0.3 + 0.7 * steep));
    // On cliffs the noise is stretched sideways, to look like strata.
    vec2 place = steep > 0.5 ? vec2(0.25 * (position.x + position.z), 2.2 * position.y) : position.xz;
    vec4 wide = noise_at(0.04 * place);
    float fine = wide.b * clamp(1.5 - 3.0 * pixel, 0.0, 1.0);

    vec3 grass =
        base_color.rgb * mix(vec3(0.72, 0.82, 0.9), vec3(1.3, 1.1, 0.8), smoothstep(-0.25, 0.3, wide.r + 0.3 * fine));
    float height = position.y + 0.9 * wide.a;
    vec3 sand = SAND * (0.72 + 0.28 * smoothstep(0.05, 0.3, position.y + 0.2 * wide.a));
    vec3 rock = ROCK * (1.0 + 0.8 * wide.a + 0.5 * wide.g) * (0.55 + 0.45 * smoothstep(0.2, 0.7, height));
    vec3 albedo = mix(mix(sand, grass, coverage(height - 1.3, 0.08 + pixel)), rock, steep) * (1.0 + 0.2 * fine);
    result = shade(albedo, facing, position, shadow_coord(position + facet * 0.5 * shadow_texel, facet), 0.0);
}
