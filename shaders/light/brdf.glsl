// glTF's metallic-roughness BRDF: Lambert, and GGX with Smith's height-correlated visibility and Schlick's Fresnel.

struct Brdf {
    vec3 normal, to_eye;
    vec3 diffuse, f0;
    float roughness;
    // These two should be constants, so that the compiler drops what they leave out.
    float specular;    // 0 is Lambert alone
    bool is_billboard; // it has no normal, and takes light from every side
};

// The share of a light that a billboard takes.
const float BILLBOARD_FACING = 0.6;

Brdf billboard_brdf() {
    return Brdf(vec3(0.0), vec3(0.0), vec3(1.0), vec3(0.0), 1.0, 0.0, true);
}

// The BRDF times pi and the cosine, for light from this direction.
vec3 reflected_light(Brdf brdf, vec3 to_light) {
    if (brdf.is_billboard) {
        return brdf.diffuse * BILLBOARD_FACING;
    }
    float n_l = max(dot(brdf.normal, to_light), 0.0);
    if (brdf.specular == 0.0) {
        return brdf.diffuse * n_l;
    }
    // The half vector's cosines, without the vector.
    float n_v = max(dot(brdf.normal, brdf.to_eye), 1e-4), l_v = dot(to_light, brdf.to_eye);
    float alpha = brdf.roughness * brdf.roughness, alpha2 = alpha * alpha;
#if SIMPLE_BRDF
    // Kelemen's visibility and no Fresnel need no square root, and agree with the rest away from grazing angles.
    float length2 = max(2.0 + 2.0 * l_v, 0.4), along2 = (n_l + n_v) * (n_l + n_v);
    float spread = max(length2 - along2, 0.0) + along2 * alpha2;
    return mix(brdf.diffuse, vec3(alpha2 * length2 / max(spread * spread, 1e-14)), brdf.specular * brdf.f0) * n_l;
#else
    float inverse_length = inversesqrt(max(2.0 + 2.0 * l_v, 1e-8));
    float n_h = min((n_l + n_v) * inverse_length, 1.0), grazing = 1.0 - min((1.0 + l_v) * inverse_length, 1.0);
    float spread = 1.0 - n_h * n_h + n_h * n_h * alpha2;
    float masking = n_l * sqrt(mix(n_v * n_v, 1.0, alpha2)) + n_v * sqrt(mix(n_l * n_l, 1.0, alpha2));
    float lobe = 0.5 * alpha2 / max(spread * spread * masking, 1e-14), grazing2 = grazing * grazing;
    vec3 fresnel = brdf.specular * mix(brdf.f0, vec3(1.0), grazing2 * grazing2 * grazing);
    return mix(brdf.diffuse, vec3(lobe), fresnel) * n_l;
#endif
}

// The split sum, with Brian Karis's fit for its BRDF term and Carmelo Fdez-Aguera's multiple scattering, which keeps
// the energy that a rough surface would lose.
vec3 reflected_ambient(Brdf brdf, vec3 irradiance, vec3 radiance) {
    float n_v = max(dot(brdf.normal, brdf.to_eye), 0.0);
#if SIMPLE_BRDF
    float rim = (1.0 - n_v) * (1.0 - n_v) * (1.0 - brdf.roughness);
    return mix(brdf.diffuse * irradiance, radiance, mix(brdf.f0, vec3(1.0), rim * rim));
#else
    vec4 fit = brdf.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    vec2 scale_bias = vec2(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * n_v)) * fit.x + fit.y) + fit.zw;
    vec3 single = clamp(brdf.f0 * scale_bias.x + scale_bias.y, 0.0, 1.0), mean_fresnel = mix(brdf.f0, vec3(1.0), 1.0 / 21.0);
    float lost = max(1.0 - scale_bias.x - scale_bias.y, 0.0);
    vec3 multiple = lost * single * mean_fresnel / (1.0 - lost * mean_fresnel);
    return single * radiance + (multiple + brdf.diffuse * (1.0 - single - multiple)) * irradiance;
#endif
}
