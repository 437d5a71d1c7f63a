// Included before every shader. FrameUniforms in src/render/view.h has the same layout.
layout(std140) uniform Frame {
    mat4 camera_to_clip; // both from world space
    mat4 sun_to_clip;
    vec4 eye;
    vec4 sun;                          // the direction towards the sun
    vec4 ray_right, ray_up, ray_ahead; // the ray through (x, y) of the picture is ahead + x * right + y * up
    vec4 lens;                         // half the picture spans xy + depth * zw metres
    float shadow_texel;                // m
    float shadow_step;                 // the same, in texture coordinates
    float haze_density;                // 1/m
    float near, far;                   // m to the camera's clipping planes
    float time;                        // s; it wraps at 200 pi, so rates in hundredths of a radian never jump
    vec2 resolution;                   // pixels
};

// From world space into the shadow map that is being drawn.
layout(std140) uniform ShadowView {
    mat4 shadow_to_clip;
};

// HAS(SKY) is true in a variant for frames with that feature. src/render/quality.h has the same values.
#define HAS(feature) ((FEATURES & FEATURE_##feature) != 0)
#define FEATURE_SKY 1
#define FEATURE_NO_SUN 2
#define FEATURE_CASCADES 4
#define FEATURE_PLAIN_SKY 8
#define FEATURE_PICTURE 16
#define FEATURE_PICTURE_LIGHT 32
#define FEATURE_NO_HAZE 64
#define FEATURE_FOG 128
#define FEATURE_LIGHTS 256
#define FEATURE_SHADOWED_LIGHTS 512
#define FEATURE_SPOTS 1024
#define FEATURE_AMBIENT_OCCLUSION 2048
#define FEATURE_ORTHOGRAPHIC 4096

bool is_orthographic() {
    return HAS(ORTHOGRAPHIC) && lens.w == 0.0;
}

// How far along the view's axis a value of the depth buffer is, in m. Nothing here cancels to 0, however far `far` is.
float view_depth(float stored) {
    return is_orthographic() ? mix(near, far, stored) : near * far / (far * (1.0 - stored) + near * stored);
}

// A pixel's side at that depth, in m.
float pixel_size(float depth) {
    return 2.0 * (lens.y + depth * lens.w) / resolution.y;
}

// From the eye to a point. In an orthographic view it starts on the eye's plane, and all such rays are parallel.
vec3 view_ray(vec3 position) {
    vec3 ray = position - eye.xyz;
    return is_orthographic() ? ray_ahead.xyz * dot(ray, ray_ahead.xyz) : ray;
}

vec3 rotate_by(vec4 rotation, vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

vec3 linear_from_srgb(vec3 color) {
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}

// A surface's position in the shadow map. A normal offset, larger at grazing angles, prevents shadow acne; a depth bias
// as large would detach shadows from their casters.
vec3 shadow_coord(vec3 position, vec3 normal) {
    float facing = dot(normal, sun.xyz);
    float texels = (0.35 + 0.55 * float(SHADOW_TAPS)) * sqrt(max(1.0 - facing * facing, 0.1));
    return (sun_to_clip * vec4(position + normal * texels * shadow_texel, 1.0)).xyz * 0.5 + 0.5;
}
