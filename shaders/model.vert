// A model's vertex: an instance of a prop's mesh, or a character's, which is morphed and then skinned by four bones.
// src/render/model/material.h defines the USES_ macros, and the layout of `factors`.
layout(location = 0) in vec3 rest_position;
layout(location = 1) in vec3 rest_normal;
layout(location = 2) in vec2 first_uv;
layout(location = 3) in vec4 vertex_color;
layout(location = 6) in vec2 second_uv;
layout(location = 7) in vec4 rest_tangent;

uniform vec4 factors[13];

invariant gl_Position; // the depth prepass must agree to the bit
out vec3 world_position, world_normal, model_position;
out vec4 world_tangent;
out vec4 color_factor;
out vec2 plain_uv, color_uv, metal_uv, normal_uv, occlusion_uv, emissive_uv;
flat out float instance_opacity;
flat out vec4 first_parameters, last_parameters;

#if USES_SKIN
layout(location = 4) in vec4 indices;
layout(location = 5) in vec4 weights;
uniform samplerBuffer bindings; // three rows a matrix
uniform int first_binding;
const vec4 tint = vec4(1.0);

vec4 blended_row(int row) {
    ivec4 at = (first_binding + ivec4(indices)) * 3 + row;
    return weights.x * texelFetch(bindings, at.x) + weights.y * texelFetch(bindings, at.y) +
           weights.z * texelFetch(bindings, at.z) + weights.w * texelFetch(bindings, at.w);
}
#else
layout(location = 8) in mat3x4 rows;
layout(location = 11) in vec4 tint;
layout(location = 12) in mat2x4 instance_parameters;
#endif

#if USES_MORPHS
uniform samplerBuffer morph_deltas; // a position and a normal for each vertex of each target
uniform int morph_count, morph_start;
uniform vec4 morphs[64]; // the weight to add, the target's index, and the mesh's number of vertices
#endif

vec2 transformed_uv(int map) {
    vec4 u = factors[3 + 2 * map], v = factors[4 + 2 * map];
    vec3 place = vec3(u.w > 0.5 ? second_uv : first_uv, 1.0);
    return vec2(dot(u.xyz, place), dot(v.xyz, place));
}

void main() {
    vec3 point = rest_position, normal = rest_normal;
#if USES_MORPHS
    for (int i = 0; i < morph_count; i++) {
        int at = morph_start + 2 * (int(morphs[i].y) * int(morphs[i].z) + gl_VertexID);
        point += morphs[i].x * texelFetch(morph_deltas, at).xyz;
        normal += morphs[i].x * texelFetch(morph_deltas, at + 1).xyz;
    }
#endif
#if USES_SKIN
    mat3x4 rows = mat3x4(blended_row(0), blended_row(1), blended_row(2));
#endif
    vec3 position = vec4(point, 1.0) * rows;
    color_factor = factors[0] * vertex_color * vec4(tint.rgb, 1.0);
    plain_uv = first_uv;
#if USES_UV_TRANSFORMS
    color_uv = transformed_uv(0);
    metal_uv = transformed_uv(1);
    normal_uv = transformed_uv(2);
    occlusion_uv = transformed_uv(3);
    emissive_uv = transformed_uv(4);
#endif
#if USES_SHADOW_VIEW
    gl_Position = shadow_to_clip * vec4(position, 1.0);
#else
    gl_Position = camera_to_clip * vec4(position, 1.0);
#endif
#if !USES_DEPTH_ONLY
    world_position = position;
    instance_opacity = tint.a;
    // The cofactor matrix transforms normals correctly under non-uniform scale, but a mirror turns them inwards.
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    float handedness = dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0;
    normal = normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    world_normal = normal * (handedness * inversesqrt(max(dot(normal, normal), 1e-36)));
#if USES_TANGENTS
    vec3 tangent = rest_tangent.xyz * mat3(x, y, z);
    world_tangent = vec4(tangent * inversesqrt(max(dot(tangent, tangent), 1e-36)), rest_tangent.w * handedness);
#endif
#if USES_GAME_SHADER
    model_position = point;
    first_parameters = instance_parameters[0];
    last_parameters = instance_parameters[1];
#endif
#endif
}
