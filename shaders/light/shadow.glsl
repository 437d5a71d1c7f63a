// Shadow lookups, for the sun and for lights. Each gives 1 in full light and 0 in shadow.
uniform sampler2DShadow shadow_map, light_shadows;

// Percentage-closer filtering.
float filtered_shadow(sampler2DShadow map, vec3 coord, vec2 texel) {
    float sum = 0.0;
    for (int y = 0; y < SHADOW_TAPS; y++) {
        for (int x = 0; x < SHADOW_TAPS; x++) {
            vec2 offset = (vec2(x, y) - 0.5 * float(SHADOW_TAPS - 1)) * texel;
            sum += textureLod(map, vec3(coord.xy + offset, coord.z), 0.0);
        }
    }
    return sum / float(SHADOW_TAPS * SHADOW_TAPS);
}

// `coord` is from shadow_coord. Shadows fade out towards the edge of the last map.
float sunlight(vec3 position, vec3 coord) {
#if HAS(NO_SUN)
    return 0.0;
#elif HAS(CASCADES)
    // The normal offset is in texels, so it is the same in every cascade's coordinates.
    vec3 first = (sun_to_clip * vec4(position, 1.0)).xyz * 0.5 + 0.5, offset = coord - first;
    vec4 x = first.x * cascade_scale + cascade_x, y = first.y * cascade_scale + cascade_y;
    vec4 z = first.z * cascade_scale + cascade_z;
    // Each cascade gives way to the next over a band at its edge, so that no seam shows.
    vec4 share = clamp(19.8 - 40.0 * max(max(abs(x - 0.5), abs(y - 0.5)), abs(z - 0.5)), 0.0, 2.0) * 0.5;
    float light = 0.0, rest = 1.0;
    do {
        int i = share.x > 0.0 ? 0 : share.y > 0.0 ? 1 : share.z > 0.0 ? 2 : 3;
        vec4 chosen = vec4(equal(ivec4(i), ivec4(0, 1, 2, 3)));
        vec3 at = vec3(dot(x, chosen), dot(y, chosen), dot(z, chosen)) + offset;
        float weight = rest * dot(share, chosen);
        at.xy = 0.5 * (at.xy + vec2(i & 1, i >> 1));
        light += weight * filtered_shadow(shadow_map, at, vec2(shadow_step));
        rest -= weight;
        share *= 1.0 - chosen;
    } while (rest > 0.001 && share != vec4(0.0));
    return light + rest;
#else
    vec3 outwards = abs(coord - 0.5);
    float beyond = clamp(max(max(outwards.x, outwards.y), outwards.z) * 14.0 - 6.0, 0.0, 1.0);
    return mix(filtered_shadow(shadow_map, coord, vec2(shadow_step)), 1.0, beyond);
#endif
}

// These match src/render/light/light_shadows.c.
const float LIGHT_SHADOW_NEAR = 0.15, LIGHT_SHADOW_BORDER = 3.0;

// A light has a row of the atlas, with the six faces of a cube. `ray` is from the light to the surface. A spot light's
// cube is turned so that +z is `axis`, and that face is magnified by `zoom`.
float light_shadow(int row, vec3 ray, vec3 normal, float facing, vec3 axis, float zoom) {
    vec3 size = abs(ray);
    float texel = 2.0 * light_shadow_step * max(max(size.x, size.y), size.z) / zoom;
    ray += normal * texel * (0.9 + 0.7 * float(SHADOW_TAPS)) * sqrt(max(1.0 - facing * facing, 0.1));
#if HAS(SPOTS)
    vec3 right = normalize(abs(axis.y) < 0.9 ? vec3(axis.z, 0.0, -axis.x) : vec3(0.0, -axis.z, axis.y));
    ray = vec3(zoom * dot(ray, right), zoom * dot(ray, cross(axis, right)), dot(ray, axis));
#endif
    size = abs(ray);
    // The major axis comes first, and w is the first of its two faces.
    vec4 turned = size.x >= max(size.y, size.z) ? vec4(ray, 0.0) : size.y >= size.z ? vec4(ray.yzx, 2.0) : vec4(ray.zxy, 4.0);
    float inverse_depth = 1.0 / abs(turned.x), is_back = step(turned.x, 0.0);
    vec2 on_face = vec2(turned.y * (2.0 * is_back - 1.0), turned.z) * inverse_depth;
    vec2 at = on_face * (0.5 - LIGHT_SHADOW_BORDER * light_shadow_step) + 0.5 + vec2(turned.w + is_back, row);
    const vec2 FACE = 1.0 / vec2(6.0, float(SHADOW_ROWS));
    return filtered_shadow(light_shadows, vec3(at * FACE, 1.0 - LIGHT_SHADOW_NEAR * inverse_depth),
                           light_shadow_step * FACE);
}
