#include "demo/effects.h"

static const float all_round = 3.14159f;

static keel_emitter_def preset_at(keel_particle_preset preset, keel_vec3 point) {
    keel_emitter_def def = KEEL_EMITTER_DEFAULTS;
    keel_emitter_preset(&def, preset);
    def.position = point;
    return def;
}

static keel_emitter_def burst_at(keel_particle_preset preset, keel_vec3 point, uint32_t count) {
    keel_emitter_def def = preset_at(preset, point);
    def.rate = 0;
    def.burst = count;
    def.one_shot = 1;
    return def;
}

static bool add(keel_world *world, const keel_emitter_def *def) {
    return keel_emitter_add(world, def).id;
}

// White, then this colour, and then gone.
static void set_flash(keel_emitter_def *def, uint32_t color) {
    def->color_count = 4;
    def->colors[0] = WHITE;
    def->colors[1] = def->colors[2] = color;
    def->colors[3] = color & 0xffffff00;
}

bool effect_broken_crate(keel_world *world, keel_vec3 centre, float side, keel_vec3 blow) {
    keel_emitter_def splinters = burst_at(KEEL_PRESET_CHIPS, centre, 36), dust = burst_at(KEEL_PRESET_DUST, centre, 7);
    splinters.box = dust.box = (keel_vec3){0.7f * side, 0.7f * side, 0.7f * side};
    splinters.spread = all_round;
    splinters.velocity = blow;
    dust.velocity = along((keel_vec3){0}, blow, 0.4f);
    keel_emitter_def planks = splinters;
    planks.burst = 14;
    planks.aspect = 4.5f;
    planks.size_variation = 0.3f;
    planks.speed[1] = 3.5f;
    planks.spin = 10;
    for (uint32_t key = 0; key + 1 < planks.size_count; key++) {
        planks.sizes[key] = side / planks.aspect;
    }
    return add(world, &planks) && add(world, &splinters) && add(world, &dust);
}

bool effect_shards(keel_world *world, keel_vec3 point, uint32_t color) {
    keel_emitter_def def = burst_at(KEEL_PRESET_CHIPS, point, 12);
    def.scale = 2.5f;
    def.aspect = 1.4f;
    def.spread = all_round;
    def.speed[0] = 1, def.speed[1] = 1.8f;
    def.velocity = (keel_vec3){0, 2, 1};
    def.colors[0] = color;
    return add(world, &def);
}

bool effect_blow(keel_world *world, keel_vec3 point) {
    keel_emitter_def def = burst_at(KEEL_PRESET_SPARKS, point, 30);
    def.spread = 2.2f;
    def.lifetime[0] = 0.3f, def.lifetime[1] = 0.7f;
    def.scale = 1.3f;
    return add(world, &def);
}

bool effect_glitter(keel_world *world, keel_vec3 point) {
    keel_emitter_def def = burst_at(KEEL_PRESET_EMBERS, point, 36);
    def.scale = 3;
    def.spread = all_round;
    def.drag = 3;
    def.acceleration.y = 0.6f;
    def.lifetime[0] = 0.5f, def.lifetime[1] = 1;
    set_flash(&def, GOLD);
    return add(world, &def);
}

bool effect_splash(keel_world *world, keel_vec3 point) {
    keel_emitter_def def = burst_at(KEEL_PRESET_PLAIN, point, 140);
    def.shape = KEEL_PARTICLE_DISC;
    def.radius = 0.3f;
    def.spread = 0.65f;
    def.speed[0] = 2, def.speed[1] = 6;
    def.lifetime[0] = 0.5f, def.lifetime[1] = 1.1f;
    def.gravity_scale = 1;
    def.sizes[0] = 0.06f;
    def.size_variation = 0.6f;
    def.stretch = 0.015f;
    set_flash(&def, 0xcfeeffd0);
    return add(world, &def);
}

bool effect_firework(keel_world *world, keel_vec3 point, uint32_t color) {
    keel_emitter_def def = burst_at(KEEL_PRESET_SPARKS, point, 160);
    def.scale = 9;
    def.spread = all_round;
    def.speed[0] = 1, def.speed[1] = 1.3f;
    def.lifetime[0] = 1.2f, def.lifetime[1] = 1.9f;
    def.gravity_scale = 0.25f;
    def.drag = 1.6f;
    def.collides_with = 0;
    def.stretch = 0.12f;
    def.glow = 1.5f;
    def.additive = 0.2f;
    set_flash(&def, color);
    return add(world, &def);
}

bool effect_brazier(keel_world *world, keel_vec3 point) {
    keel_emitter_def fire = preset_at(KEEL_PRESET_FIRE, point), embers = preset_at(KEEL_PRESET_EMBERS, point);
    fire.scale = 3;
    embers.scale = 2;
    return add(world, &fire) && add(world, &embers);
}
