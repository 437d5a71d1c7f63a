#include "render/particle/particle_look.h"

#include "camera/camera.h"

// Finds the two keys round a fraction of a life, and returns the weight of the second.
static float find_keys(uint32_t count, float progress, uint32_t keys[2]) {
    float place = progress * (float)(count - 1);
    keys[0] = MIN((uint32_t)place, count - 1);
    keys[1] = MIN(keys[0] + 1, count - 1);
    return place - (float)keys[0];
}

static uint8_t mix_channel(uint8_t from, uint8_t to, float weight, float scale) {
    return (uint8_t)(((float)from + (float)(to - from) * weight) * scale + 0.5f);
}

static GfxColor color_at(const keel_emitter_def *def, float progress, float shade) {
    uint32_t keys[2];
    float weight = find_keys(def->color_count, progress, keys);
    GfxColor a = gfx_color(def->colors[keys[0]]), b = gfx_color(def->colors[keys[1]]);
    return (GfxColor){mix_channel(a.r, b.r, weight, shade), mix_channel(a.g, b.g, weight, shade),
                      mix_channel(a.b, b.b, weight, shade), mix_channel(a.a, b.a, weight, 1)};
}

static float settled_part(const Particle *particle) {
    return (float)(particle->traits >> SETTLED_SHIFT) / FULLY_SETTLED;
}

bool particle_look(const InterpolatedSnapshot *interpolated, const keel_emitter_def *def, uint32_t index,
                   ParticleLook *look) {
    const Snapshot *previous = interpolated->previous, *current = interpolated->current;
    const Particle *now = &current->particles.particles[index];
    if (!(now->life > 0)) {
        return false;
    }
    float back = 1 - glm_clamp_zo(interpolated->blend), seconds = back * (float)(current->time - previous->time);
    float lifetime = particle_lifetime(def, now), age = (1 - now->life) * lifetime - seconds;
    if (age < 0) {
        return false;
    }
    *look = (ParticleLook){vec3_load(now->position),     vec3_load(now->velocity), age,
                           glm_clamp_zo(age / lifetime), settled_part(now),        .traits = now->traits};
    const Particle *before = index < previous->particles.count ? &previous->particles.particles[index] : NULL;
    if (before && before->life >= now->life && !((before->traits ^ now->traits) & RANDOM_TRAITS)) {
        look->position = glms_vec3_lerp(look->position, vec3_load(before->position), back);
        look->settled = glm_lerp(look->settled, settled_part(before), back);
    } else {
        look->position = glms_vec3_muladds(look->velocity, -seconds, look->position);
    }
    look->position.z = snapshot_is_flat(current) ? SLAB_FRONT : look->position.z;

    uint32_t keys[2];
    float weight = find_keys(def->size_count, look->progress, keys);
    look->width = glm_lerp(def->sizes[keys[0]], def->sizes[keys[1]], weight) * def->scale *
                  (1 - def->size_variation * particle_trait(now->traits, TRAIT_SIZE));
    look->color = color_at(def, look->progress, 1 - def->color_variation * particle_trait(now->traits, TRAIT_SHADE));
    return look->width > 0;
}
