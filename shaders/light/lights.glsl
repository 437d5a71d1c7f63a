// Point and spot lights, from the lists of the cluster that a point is in. See src/render/light/clusters.h.
uniform samplerBuffer light_table; // rows of LightRow
uniform usamplerBuffer light_clusters;

int cluster_at(vec3 position) {
#ifdef FRAGMENT_STAGE
    vec2 on_screen = gl_FragCoord.xy / resolution;
#else
    vec4 clip = camera_to_clip * vec4(position, 1.0);
    vec2 on_screen = 0.5 + 0.5 * clip.xy / max(clip.w, 1e-6);
#endif
    float depth = dot(position - eye.xyz, ray_ahead.xyz);
    float slice = log2(max(depth + cluster_depth.x, 1.0)) * cluster_depth.y + cluster_depth.z;
    vec3 cell = clamp(floor(vec3(on_screen * cluster_grid.xy, slice)), vec3(0.0), cluster_grid.xyz - 1.0);
    return int(cell.x + cluster_grid.x * (cell.y + cluster_grid.y * cell.z));
}

vec3 one_light(int index, Brdf brdf, vec3 position, vec3 geometric_normal, bool has_shadow) {
    vec4 place = texelFetch(light_table, 4 * index), color = texelFetch(light_table, 4 * index + 1);
    vec3 ray = position - place.xyz;
    // A billboard may pass through a light, so it is taken to be no nearer than about half a metre.
    float distance2 = dot(ray, ray);
    float inverse_distance = inversesqrt(brdf.is_billboard ? distance2 + 0.25 : max(distance2, 1e-4));
    vec3 to_light = -ray * inverse_distance;
    // The inverse-square law, in a window that takes it smoothly to 0 at the range.
    float reach = distance2 * place.w, amount = max(1.0 - reach * reach, 0.0) * inverse_distance;
#if HAS(SPOTS)
    vec4 cone = texelFetch(light_table, 4 * index + 2);
    amount *= clamp(dot(ray, cone.xyz) * inversesqrt(distance2 + 1e-12) + cone.w, 0.0, 1.0);
#endif
    amount *= amount;
    if (has_shadow) {
        vec4 cube = HAS(SPOTS) ? texelFetch(light_table, 4 * index + 3) : vec4(0.0, 0.0, 1.0, 1.0);
        float lit = light_shadow(index, ray, geometric_normal, dot(geometric_normal, to_light), cube.xyz, cube.w);
        amount *= mix(1.0, lit, color.w);
    }
    return color.rgb * amount * reflected_light(brdf, to_light);
}

// No list is empty, so the test can come last. A software rasteriser runs the body once more if it comes first.
vec3 light_list(inout int at, Brdf brdf, vec3 position, vec3 geometric_normal, bool has_shadow) {
    vec3 sum = vec3(0.0);
    int entry;
    do {
        entry = int(texelFetch(light_clusters, at++).r);
        sum += one_light(entry >> 1, brdf, position, geometric_normal, has_shadow);
    } while ((entry & 1) != 0);
    return sum;
}

vec3 local_light(Brdf brdf, vec3 position, vec3 geometric_normal) {
    vec3 sum = vec3(0.0);
#if HAS(LIGHTS) || HAS(SHADOWED_LIGHTS)
    int at = int(texelFetch(light_clusters, cluster_at(position)).r);
#if HAS(SHADOWED_LIGHTS)
    sum += light_list(at, brdf, position, geometric_normal, true);
#endif
#if HAS(LIGHTS)
    sum += light_list(at, brdf, position, geometric_normal, false);
#endif
#endif
    return sum;
}
