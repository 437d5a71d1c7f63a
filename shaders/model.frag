// glTF's metallic-roughness material. A game's shader, if there is one, comes before this and defines `material`.
// src/render/model/material.h defines the USES_ macros, and the layout of `factors`.
uniform sampler2D color_map, metal_map, normal_map, occlusion_map, emissive_map;
uniform vec4 factors[13];

in vec4 color_factor;
in vec2 plain_uv;
#if USES_UV_TRANSFORMS
in vec2 color_uv, metal_uv, normal_uv, occlusion_uv, emissive_uv;
#define UV(transformed) transformed
#else
#define UV(transformed) plain_uv
#endif

// A software rasteriser filters plain bytes several times faster than sRGB ones.
vec4 linear_texel(vec4 texel) {
#if USES_RAW_SRGB
    vec3 x = (texel.rgb + 0.055) / 1.055; // to the power of 2.4, fitted with a square root
    vec3 curved = x * x * (1.0714 * sqrt(x) - 0.1447 * x + 0.0733);
    return vec4(mix(texel.rgb / 12.92, curved, greaterThan(texel.rgb, vec3(0.04045))), texel.a);
#else
    return texel;
#endif
}

vec4 color_at(vec2 place) {
#if USES_COLOR_MAP
    return color_factor * linear_texel(texture(color_map, place));
#else
    return color_factor;
#endif
}

#if USES_DEPTH_ONLY
void main() {
#if USES_CUTOFF
    if (color_at(UV(color_uv)).a < factors[1].w) {
        discard;
    }
#endif
}
#else
in vec3 world_position, world_normal;
flat in float instance_opacity;
out vec4 result;

#if USES_TANGENTS
in vec4 world_tangent;
#endif
#if USES_GAME_SHADER
in vec3 model_position;
flat in vec4 first_parameters, last_parameters;
#endif

// Unlike normalize, it is finite for a zero vector.
vec3 unit_vector(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-36));
}

// Tilts the front face's normal by the normal map.
vec3 mapped_normal(vec3 normal) {
#if USES_NORMAL_MAP
    vec2 place = UV(normal_uv);
#if USES_TANGENTS
    vec3 tangent = world_tangent.xyz;
    float handedness = world_tangent.w;
#else
    // The directions in which u rises and v falls, since green is up in the picture.
    vec3 along_x = unit_vector(dFdx(world_position)), along_y = unit_vector(dFdy(world_position));
    // Far from the origin, neighbouring pixels may round to one position.
    vec2 by_x = dFdx(place) / max(length(dFdx(world_position)), 1e-9);
    vec2 by_y = dFdy(place) / max(length(dFdy(world_position)), 1e-9);
    float winding = sign(by_x.x * by_y.y - by_y.x * by_x.y);
    vec3 tangent = winding * (by_y.y * along_x - by_x.y * along_y);
    float handedness = dot(cross(normal, tangent), winding * (by_y.x * along_x - by_x.x * along_y));
#endif
    tangent = unit_vector(tangent - normal * dot(normal, tangent));
    vec3 bitangent = cross(normal, tangent) * (handedness < 0.0 ? -1.0 : 1.0);
    vec3 tilt = 2.0 * texture(normal_map, place).xyz - 1.0;
    return unit_vector(factors[2].z * (tilt.x * tangent + tilt.y * bitangent) + tilt.z * normal);
#else
    return normal;
#endif
}

Surface surface_of(vec3 color) {
    Surface surface;
    vec3 normal = unit_vector(world_normal);
    float side = USES_TWO_SIDES == 1 && !gl_FrontFacing ? -1.0 : 1.0;
    surface.position = world_position;
    surface.normal = side * mapped_normal(normal);
    surface.geometric_normal = side * normal;
    surface.base_color = color;
    surface.emissive = USES_EMISSION == 1 ? factors[1].rgb : vec3(0.0);
    surface.metallic = USES_METAL == 1 ? factors[2].x : 0.0;
    surface.roughness = factors[2].y;
    surface.occlusion = 1.0;
#if USES_METAL_MAP
    vec4 texel = texture(metal_map, UV(metal_uv));
    surface.roughness *= texel.g;
    surface.metallic *= texel.b;
#endif
#if USES_OCCLUSION_MAP
    surface.occlusion = mix(1.0, texture(occlusion_map, UV(occlusion_uv)).r, factors[2].w);
#endif
#if USES_EMISSIVE_MAP
    surface.emissive *= linear_texel(texture(emissive_map, UV(emissive_uv))).rgb;
#endif
    return surface;
}

void main() {
    vec4 color = color_at(UV(color_uv));
    Surface surface = surface_of(color.rgb);
    float alpha = (USES_ALPHA == 1 ? color.a : 1.0) * instance_opacity;
    bool skips_light = USES_NO_LIGHT == 1;
#if USES_GAME_SHADER
    uv = UV(color_uv);
    local_position = model_position;
    parameters = float[8](first_parameters.x, first_parameters.y, first_parameters.z, first_parameters.w,
                          last_parameters.x, last_parameters.y, last_parameters.z, last_parameters.w);
    opacity = alpha;
    is_unlit = skips_light;
    material(surface);
    alpha = opacity;
    skips_light = is_unlit;
#endif
#if USES_CUTOFF
    if (color.a < factors[1].w) {
        discard;
    }
#endif
    if (skips_light) {
        result = shade_unlit(surface.base_color + surface.emissive, surface.position);
    } else {
        result = shade_surface(surface);
    }
    result.a = clamp(alpha, 0.0, 1.0);
}
#endif
