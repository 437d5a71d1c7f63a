// Linear blend skinning, with four bones for each vertex.
layout(location = 0) in vec3 rest_position;
layout(location = 1) in vec3 rest_normal;
layout(location = 2) in vec2 rest_uv;
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 indices;
layout(location = 5) in vec4 weights;

uniform samplerBuffer bindings; // three rows a matrix
uniform int first_binding;
uniform vec3 material;

out vec3 position, normal, tint;
out vec2 uv;

vec4 blended_row(int row) {
    ivec4 at = (first_binding + ivec4(indices)) * 3 + row;
    return weights.x * texelFetch(bindings, at.x) + weights.y * texelFetch(bindings, at.y) +
           weights.z * texelFetch(bindings, at.z) + weights.w * texelFetch(bindings, at.w);
}

void main() {
    mat3x4 rows = mat3x4(blended_row(0), blended_row(1), blended_row(2));
    position = vec4(rest_position, 1.0) * rows;
    uv = rest_uv;
#ifdef FROM_SUN
    gl_Position = shadow_to_clip * vec4(position, 1.0);
#else
    gl_Position = camera_to_clip * vec4(position, 1.0);
    // The cofactor matrix transforms normals correctly under non-uniform scale.
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    normal = rest_normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    normal *= inversesqrt(max(dot(normal, normal), 1e-36));
    tint = material * color.rgb;
#endif
}
