// Shades a surface with the sun, the sky, the lights and fog. It comes before every fragment shader, after the files of
// light/ and pattern.glsl. Each `shade` function returns an opaque pixel: exposed, tone mapped, fogged and encoded as
// sRGB. Targets hold sRGB, and blend in it.
uniform sampler2D ambient_occlusion_map; // how open each pixel's surface is, and its depth

// A point on a surface, in glTF's metallic-roughness model. Colours are linear, and vectors are in world space.
struct Surface {
    vec3 position;
    vec3 normal;           // unit, on the side that is seen, after normal mapping
    vec3 geometric_normal; // the same before normal mapping, along which shadow lookups are offset
    vec3 base_color, emissive;
    float metallic, roughness, occlusion;
};

// From 1 in the open to 0 in a corner. At an edge the pixel may be another surface's, so its neighbours are tried too.
float openness(vec3 position) {
#if HAS(AMBIENT_OCCLUSION) && defined(FRAGMENT_STAGE)
    float depth = dot(position - eye.xyz, ray_ahead.xyz), sum = 1e-3, total = 1e-3;
    float sharpness = 1.0 / (0.002 * depth + 12.0 * pixel_size(depth));
    for (int i = 0; i < 5; i++) {
        ivec2 at = ivec2(gl_FragCoord.xy) + ivec2(int(i == 1) - int(i == 2), int(i == 3) - int(i == 4));
        vec2 texel = texelFetch(ambient_occlusion_map, clamp(at, ivec2(0), ivec2(resolution) - 1), 0).rg;
        float weight = max(1.0 - abs(texel.g - depth) * sharpness, 0.0);
        sum += weight * texel.r;
        total += weight;
    }
    return sum / total;
#else
    return 1.0;
#endif
}

// Corners dim the lights too, though less, which grounds things under a light that has no shadows.
float openness_to_lights(float open) {
    return 0.35 + 0.65 * open;
}

// Rougher than this, a highlight is wide enough not to fall between pixels.
const float LEAST_ROUGHNESS = 0.06;

vec4 shade_surface(Surface surface) {
    vec3 ray = view_ray(surface.position), position = surface.position, flat_normal = surface.geometric_normal;
    float inverse_distance = inversesqrt(dot(ray, ray)), open = openness(position);
    vec3 direction = ray * inverse_distance;
    float metallic = clamp(surface.metallic, 0.0, 1.0), roughness = clamp(surface.roughness, LEAST_ROUGHNESS, 1.0);
    Brdf brdf = Brdf(surface.normal, -direction, surface.base_color * (1.0 - metallic),
                     mix(vec3(0.04), surface.base_color, metallic), roughness, 1.0, false);
    vec3 ambient = ambient_light(surface.normal);
    vec3 mirrored = reflected_sky(reflect(direction, surface.normal), roughness, ambient);
    vec3 color = reflected_ambient(brdf, ambient, mirrored) * (surface.occlusion * open);
#if !HAS(NO_SUN)
    // Models have parts that are only a few shadow texels thick, so they get a larger normal offset than shapes do.
    vec3 coord = shadow_coord(position + flat_normal * shadow_texel, flat_normal);
    color += SUN_LIGHT * sunlight(position, coord) * reflected_light(brdf, sun.xyz);
#endif
    color += local_light(brdf, position, flat_normal) * openness_to_lights(open) + surface.emissive;
    return to_screen(fogged(tone_mapped(color), direction, 1.0 / inverse_distance));
}

// The cheaper model of the built-in looks. `gloss` runs from 0 for matt, which costs nothing where it is a constant, to
// 1 for polished plastic.
vec4 shade(vec3 albedo, vec3 normal, vec3 position, vec3 shadow_position, float gloss) {
    vec3 ray = view_ray(position);
    float inverse_distance = inversesqrt(dot(ray, ray)), open = openness(position);
    vec3 direction = ray * inverse_distance, ambient = ambient_light(normal) * open;
    float direct = max(dot(normal, sun.xyz), 0.0) * sunlight(position, shadow_position);
    vec3 color = albedo * (ambient + SUN_LIGHT * direct);
    if (gloss > 0.0) {
        float aligned = max(dot(normal, normalize(sun.xyz - direction)), 0.0);
        float highlight = aligned / (1.0 + 45.0 * (1.0 - aligned));
        float rim = 1.0 - abs(dot(normal, direction));
        color += gloss * (0.7 * highlight * highlight * direct * SUN_LIGHT + 0.5 * rim * rim * rim * ambient);
    }
    Brdf brdf = Brdf(normal, -direction, albedo, vec3(0.04), 0.35, gloss, false);
    color += local_light(brdf, position, normal) * openness_to_lights(open);
#if HAS(SKY)
    return to_screen(fogged(tone_mapped(color), direction, 1.0 / inverse_distance));
#else
    return encode(mix(sky_color(direction), color, transmittance(1.0 / inverse_distance)));
#endif
}

// A colour that is shown as it is, but for fog.
vec4 shade_unlit(vec3 color, vec3 position) {
    vec3 ray = view_ray(position);
    return vec4(srgb_from_linear(fogged(min(color, 1.0), normalize(ray), length(ray))), 1.0);
}

// The light on something that has no normal, such as smoke. A vertex shader has this too, if LIT_VERTICES is defined.
vec3 light_around(vec3 position) {
    vec3 direct = SUN_LIGHT * BILLBOARD_FACING * sunlight(position, shadow_coord(position, sun.xyz));
    return ambient_light(vec3(0.0, 1.0, 0.0)) + direct + local_light(billboard_brdf(), position, vec3(0.0));
}

vec4 shade_billboard(vec3 albedo, vec3 emissive, vec3 position) {
    return shade_unlit(tone_mapped(albedo * light_around(position) + emissive), position);
}
