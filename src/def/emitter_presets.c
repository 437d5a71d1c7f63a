// The emitters' presets. docs/particles.md describes them.
#include "base/memory.h"
#include "def/emitter_def.h"
#include "def/sized_struct.h"

#include <math.h>
#include <string.h>

const char *const PARTICLE_PRESET_NAMES[] = {"plain", "fire", "smoke", "sparks", "dust", "embers", "chips", NULL};

#define SET_ITEMS(array, Type, ...) memcpy(array, (const Type[COUNT_OF(array)]){__VA_ARGS__}, sizeof(array))
#define SET_PAIR(pair, least, most) SET_ITEMS(pair, float, least, most)
#define SET_SIZES(def, ...)                                                                                            \
    (SET_ITEMS((def)->sizes, float, __VA_ARGS__), (def)->size_count = COUNT_OF(((const float[]){__VA_ARGS__})))
#define SET_COLORS(def, ...)                                                                                           \
    (SET_ITEMS((def)->colors, uint32_t, __VA_ARGS__), (def)->color_count = COUNT_OF(((const uint32_t[]){__VA_ARGS__})))

static void fire(keel_emitter_def *def) {
    def->radius = 0.07F;
    def->rate = 55;
    SET_PAIR(def->lifetime, 0.35F, 0.62F);
    def->spread = 0.5F;
    SET_PAIR(def->speed, 0.25F, 0.45F);
    def->follow = 0.7F;
    def->acceleration.y = 2.8F;
    def->drag = 1;
    def->turbulence = 2.7F;
    def->turbulence_size = 0.5F;
    def->taper = 2.5F;
    def->shape = KEEL_PARTICLE_FLAME;
    SET_SIZES(def, 0.14F, 0.23F, 0.2F, 0.13F, 0.04F);
    SET_COLORS(def, 0xffd88800, 0xffa840c8, 0xff7818c0, 0xf0540aa0, 0xc8380460, 0x80200400);
    def->size_variation = 0.3F;
    def->aspect = 1.6F;
    def->tilt = 0.2F;
    def->spin = 0.6F;
    def->glow = 1.3F;
    def->additive = 0.33F;
}

static void smoke(keel_emitter_def *def) {
    def->radius = 0.08F;
    def->rate = 9;
    SET_PAIR(def->lifetime, 2.5F, 4);
    def->spread = 0.3F;
    SET_PAIR(def->speed, 0.5F, 0.8F);
    def->acceleration.y = 0.4F;
    def->drag = 0.8F;
    def->turbulence = 0.35F;
    def->turbulence_size = 1.8F;
    def->shape = KEEL_PARTICLE_PUFF;
    SET_SIZES(def, 0.25F, 0.65F, 1, 1.3F);
    SET_COLORS(def, 0x48464400, 0x54525090, 0x62605e78, 0x706f6e50, 0x7c7c7c28, 0x88888800);
    def->size_variation = def->color_variation = 0.3F;
    def->tilt = (float)M_PI;
    def->spin = 0.5F;
}

static void sparks(keel_emitter_def *def) {
    def->rate = 80;
    SET_PAIR(def->lifetime, 0.5F, 1.3F);
    def->spread = 0.7F;
    SET_PAIR(def->speed, 2, 5);
    def->inherit_velocity = 0.5F;
    def->gravity_scale = 1;
    def->drag = 0.5F;
    def->collides_with = UINT32_MAX;
    def->restitution = 0.45F;
    def->friction = 0.2F;
    SET_SIZES(def, 0.04F, 0.035F, 0.02F);
    SET_COLORS(def, 0xffd890ff, 0xffa038ff, 0xff7420ff, 0xd0400c00);
    def->size_variation = 0.4F;
    def->stretch = 0.04F;
    def->glow = 2.2F;
    def->additive = 0.3F;
}

static void dust(keel_emitter_def *def) {
    def->radius = 0.15F;
    def->rate = 20;
    SET_PAIR(def->lifetime, 1, 1.9F);
    def->spread = 1.5F;
    SET_PAIR(def->speed, 0.6F, 1.8F);
    def->acceleration.y = 0.1F;
    def->drag = 2.5F;
    def->turbulence = 0.4F;
    def->shape = KEEL_PARTICLE_PUFF;
    SET_SIZES(def, 0.25F, 0.6F, 0.8F, 0.95F);
    SET_COLORS(def, 0xd0bea020, 0xd0bea090, 0xd4c4a870, 0xd8c8b048, 0xdcceb820, 0xdcceb800);
    def->size_variation = 0.4F;
    def->color_variation = 0.2F;
    def->tilt = (float)M_PI;
    def->spin = 0.7F;
}

static void embers(keel_emitter_def *def) {
    def->radius = 0.1F;
    def->rate = 6;
    SET_PAIR(def->lifetime, 1, 2.4F);
    def->spread = 0.6F;
    SET_PAIR(def->speed, 0.4F, 1);
    def->acceleration.y = 0.9F;
    def->drag = 1.4F;
    def->turbulence = 2.2F;
    def->turbulence_size = 0.8F;
    SET_SIZES(def, 0.04F, 0.04F, 0.025F);
    SET_COLORS(def, 0xffa848ff, 0xff7820ff, 0xf05010c0, 0xa0200400);
    def->size_variation = 0.5F;
    def->stretch = 0.025F;
    def->glow = 2.2F;
    def->additive = 0.3F;
}

static void chips(keel_emitter_def *def) {
    def->radius = 0.1F;
    def->rate = 0;
    def->burst = 24;
    SET_PAIR(def->lifetime, 2.5F, 4);
    def->spread = 1;
    SET_PAIR(def->speed, 2, 5);
    def->gravity_scale = 1;
    def->drag = 0.3F;
    def->collides_with = UINT32_MAX;
    def->restitution = 0.35F;
    def->friction = 0.6F;
    def->shape = KEEL_PARTICLE_CHIP;
    SET_SIZES(def, 0.07F, 0.07F, 0.07F, 0.07F, 0.07F, 0.07F, 0.07F, 0);
    SET_COLORS(def, 0xb98a52ff);
    def->size_variation = 0.6F;
    def->color_variation = 0.4F;
    def->aspect = 3;
    def->tilt = (float)M_PI;
    def->spin = 14;
}

bool keel_emitter_preset(keel_emitter_def *def, keel_particle_preset preset) {
    static void (*const presets[])(keel_emitter_def *) = {NULL, fire, smoke, sparks, dust, embers, chips};
    _Static_assert(COUNT_OF(presets) + 1 == COUNT_OF(PARTICLE_PRESET_NAMES), "each preset has a name");
    if ((uint32_t)preset >= COUNT_OF(presets)) {
        return FAIL("preset: must be a keel_particle_preset, not %d", (int)preset);
    }
    keel_emitter_def result = KEEL_EMITTER_DEFAULTS;
    if (presets[preset]) {
        presets[preset](&result);
    }
    return definition_write(def, &result, "keel_emitter_def");
}
