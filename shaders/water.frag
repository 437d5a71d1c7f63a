// Traces the view ray through a box of water, up to the opaque scene. The result has premultiplied alpha.
uniform sampler2D image; // the scene's depth
uniform float is_flat;
uniform float focus_drop; // m from the eye down to what the camera follows

in vec3 ray, local_ray;
#if HAS(ORTHOGRAPHIC)
in vec3 origin, local_eye;
#else
flat in vec3 origin, local_eye;
#endif
flat in vec3 local_up, extent, base_color;
out vec4 result;

const vec3 UP = vec3(0.0, 1.0, 0.0);

// From -1 to 1, with a period of 2 pi: far cheaper than a sine in software.
vec4 waves(vec4 x) {
    vec4 t = abs(2.0 * fract(x * 0.15915494) - 1.0);
    return t * t * (6.0 - 4.0 * t) - 1.0;
}

// The slope of four trains of ripples, each bent by the others so that no grid shows.
vec2 ripples(vec2 at) {
    const vec4 X = vec4(0.9, -0.5, 0.2, -0.95), Z = vec4(0.44, 0.87, -0.98, -0.3);
    vec4 phase = (at.x * X + at.y * Z) * vec4(3.1, 5.3, 8.9, 14.3) + time * vec4(1.1, 1.5, 1.9, 2.6);
    vec4 slope = waves(phase + 1.3 * waves(phase.yzwx * vec4(0.5, 0.3, 0.2, 0.7))) * vec4(0.05, 0.045, 0.04, 0.03);
    return vec2(dot(slope, X), dot(slope, Z));
}

// The net of bright lines that ripples focus on whatever lies under them.
float caustics(vec2 at) {
    vec4 phase = at.yxyx * vec4(3.1, 2.7, 5.9, 6.7) + at.xyxy * vec4(1.1, -0.9, -2.3, 1.7);
    vec4 bend = waves(phase + time * vec4(0.9, 1.1, -1.3, 1.5));
    vec4 net = waves(at.xyxy * vec4(5.0, 5.6, 3.3, -3.9) + at.yxyx * vec4(1.5, -1.2, 4.6, 4.1) + 1.2 * bend);
    vec2 line = max(1.0 - 2.2 * abs(net.xz + net.yw), 0.0);
    return dot(line, line);
}

vec4 over(vec4 under, vec3 color, float opacity) {
    return mix(under, encode(color), opacity);
}

void main() {
    vec3 direction = normalize(ray), local = normalize(local_ray) + 1e-9;
    float depth = texelFetch(image, ivec2(gl_FragCoord.xy), 0).r;
    float solid = view_depth(depth) / dot(direction, ray_ahead.xyz);
    vec3 entries = -local_eye / local - extent / abs(local), exits = -local_eye / local + extent / abs(local);
    float entry = max(max(entries.x, entries.y), max(entries.z, 0.0));
    float exit_distance = min(min(exits.x, exits.y), exits.z);
    float through = min(exit_distance, solid) - entry;

    vec3 point = origin + direction * entry, inside = local_eye + local * entry;
    float below = dot(abs(local_up), extent) - dot(inside, local_up);
    float pixel = pixel_size(entry) + 1e-4;
    float is_top = entry > 0.0 ? 1.0 - clamp(below / pixel, 0.0, 1.0) : 0.0;
    float sunlit = sunlight(point, shadow_coord(point, UP));
    // Broad swells show where the ripples are too far off to see.
    vec4 swell = noise_at(point.xz * vec2(0.011, 0.017) + time / 628.3185 * vec2(2.0, 3.0));
    vec2 slope = is_top * (ripples(point.xz) / (1.0 + 12.0 * pixel) + 0.16 * swell.ab / (1.0 + 1.5 * pixel));
    vec3 normal = normalize(vec3(slope.x, 1.0, slope.y));
    vec3 ambient = HAS(PICTURE_LIGHT) ? ambient_light(UP) / 1.08 : SKY_LIGHT;
    vec3 light = ambient * 1.3 + SUN_LIGHT * (0.3 + 0.4 * max(sunlit, 1.0 - is_top));
    // Foam is as white as the light on it, and daylight makes it white.
    vec3 white = HAS(SKY) ? min(1.1 * light, 1.0) : vec3(1.0);

    // When the camera's focus is under the surface, the water is as clear from above as from within.
    float dive = dot(abs(local_up), extent) - dot(local_eye, local_up) + focus_drop;
    float clear = entry > 0.0 ? is_top * (1.0 - is_flat) * smoothstep(0.0, 0.4, dive) : 1.0;
    // A side view's slabs are too thin to tint much, so there the depth under the surface counts too.
    float optical_depth = mix(0.45, 0.1, clear) * max(through, 0.0) + 0.3 + is_flat * (0.3 + 0.12 * below);
    vec3 body =
        mix(base_color + vec3(0.04, 0.2, 0.1), base_color * 0.55, clamp(0.3 * optical_depth + 0.2 * below, 0.0, 1.0));
    body *= 1.0 + 2.6 * dot(slope, normalize(sun.xz + 1e-6));
    vec3 bed = origin + direction * solid;
    float focused = caustics(bed.xz + 0.45 * bed.y) * sunlight(bed, shadow_coord(bed, UP));
    focused *= step(solid, exit_distance + 0.3) * clamp(4.0 * through, 0.0, 1.0) / (1.0 + 20.0 * pixel);
    result = over(vec4(0.0), vec3(0.9, 1.0, 0.95) * white, 0.3 * focused);
    result = over(result, body * light, min(1.04 * (1.0 - exp(-optical_depth)), 1.0));

    vec3 mirrored = reflect(direction, normal);
    float grazing = 1.0 - abs(dot(direction, normal));
    grazing *= grazing;
    float crest = smoothstep(0.05, 0.11, dot(slope, direction.xz));
    result = over(result, HAS(SKY) ? reflected_sky(vec3(mirrored.x, abs(mirrored.y), mirrored.z), 0.0, ambient) : sky_color(mirrored),
                  is_top * (1.0 - 0.6 * clear) * (0.03 + 0.7 * grazing * grazing + 0.3 * crest));
    float glint = 1.0 / (1.0 + 500.0 * (1.0 - dot(mirrored, sun.xyz)));
    float shallows = (solid - entry) * abs(direction.y);
    float foam = 1.0 - smoothstep(0.0, max(0.07 + 0.2 * slope.x, 0.001), shallows);
    float surf = waves(vec4(14.0 * shallows + 1.1 * time + 9.0 * swell.a)).x + 6.0 * slope.y;
    foam += 0.7 * smoothstep(0.55, 0.9, surf) * clamp(1.0 - shallows / 0.55, 0.0, 1.0);
    float waterline = entry > 0.0 ? (1.0 - is_top) * coverage(0.018 - below, pixel) : 0.0;
    result = over(result, vec3(0.9, 0.96, 1.0) * white,
                  min(is_top * (glint * sunlit + 0.5 * foam) + 0.55 * waterline, 1.0));
#if HAS(LIGHTS) || HAS(SHADOWED_LIGHTS)
    // The lights glint on the surface, and light the water as far as it is opaque.
    Brdf brdf = Brdf(is_top > 0.5 ? normal : -direction, -direction, 0.5 * body * result.a, vec3(0.02), 0.2, 1.0, false);
    vec3 lit = linear_from_srgb(result.rgb) + tone_mapped(local_light(brdf, point, UP));
    result.rgb = srgb_from_linear(min(lit, 1.0));
#endif
    result = mix(result, to_screen(fog_color(direction)), 1.0 - transmittance(entry));
    result *= step(0.002 + 1e-4 * entry, through);
}
