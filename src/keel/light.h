// Point and spot lights, and the sky with its sun, ambient light and fog. Colours are sRGB as 0xRRGGBBAA.
#ifndef KEEL_LIGHT_H
#define KEEL_LIGHT_H

#include "keel/prop.h"

// Never 0 for a real light. The id of a removed one is refused. A light is removed with its parent.
typedef struct keel_light {
    uint64_t id;
} keel_light;

typedef enum keel_light_type { KEEL_LIGHT_POINT, KEEL_LIGHT_SPOT } keel_light_type;

typedef struct keel_light_def {
    uint32_t size;
    keel_light_type type;
    const char *name; // optional
    keel_parent parent;
    keel_vec3 position;  // m
    keel_vec3 direction; // in which a spot light shines
    uint32_t color;
    float intensity; // candela, as in glTF; 0 turns it off
    float range;     // m: there is no light beyond it. 0 takes the distance at which it is too faint to see
    // A spot light fades out between these, in radians from its direction.
    float inner_angle, outer_angle;
    float flicker;    // 0 to 1: the share of its intensity by which it wavers, as a flame does
    uint32_t shadows; // 1 asks for shadows, which only the nearest few such lights get
    uint32_t reserved;
} keel_light_def;

#define KEEL_LIGHT_DEFAULTS                                                                                            \
    ((keel_light_def){.size = sizeof(keel_light_def),                                                                  \
                      .direction = {0, -1, 0},                                                                         \
                      .color = 0xffffffff,                                                                             \
                      .intensity = 10,                                                                                 \
                      .outer_angle = 0.7853982f})

KEEL_API keel_light keel_light_add(keel_world *world, const keel_light_def *def);
KEEL_API bool keel_light_remove(keel_world *world, keel_light light);
// The first light with this name.
KEEL_API keel_light keel_light_find(const keel_world *world, const char *name);
KEEL_API bool keel_light_exists(const keel_world *world, keel_light light);
// Returns how many lights there are, and writes the first `capacity` of their ids.
KEEL_API uint32_t keel_light_list(const keel_world *world, keel_light *ids, uint32_t capacity);
// Fills a definition that started as KEEL_LIGHT_DEFAULTS. Its texts last until the light changes or the world is
// restored.
KEEL_API bool keel_light_get_def(const keel_world *world, keel_light light, keel_light_def *def);
// Changes every setting but its name.
KEEL_API bool keel_light_change(keel_world *world, keel_light light, const keel_light_def *def);

// ---- The sky. Its defaults are how a world looks with none. ----

typedef struct keel_sky {
    uint32_t size;
    uint32_t color;          // a plain background; 0 leaves the procedural sky
    const char *picture;     // in place of either: an equirectangular HDR picture, which also lights the scene
    float picture_intensity; // times its values
    float picture_rotation;  // radians about y
    keel_vec3 sun_direction; // in which its light travels; zeros leave it to Keel
    uint32_t sun_color;      // 0 leaves it to Keel
    float sun_intensity;     // times the usual; 0 is no sun
    uint32_t ambient;        // light from all round, most from above; 0 takes it from the background
    float ambient_intensity; // times either
    uint32_t fog_color;      // 0 takes it from the background
    float fog_density;       // 1/m; 0 is none. Below 0 the procedural sky has its haze, and the others have none
    float exposure;          // times all light, before tone mapping
    float bloom;             // 0 to 1: how much bright things glow. Below 0 leaves it to Keel
    float ambient_occlusion; // 0 to 1: how much corners are darkened
} keel_sky;

#define KEEL_SKY_DEFAULTS                                                                                              \
    ((keel_sky){.size = sizeof(keel_sky),                                                                              \
                .picture_intensity = 1,                                                                                \
                .sun_intensity = 1,                                                                                    \
                .ambient_intensity = 1,                                                                                \
                .fog_density = -1,                                                                                     \
                .exposure = 1,                                                                                         \
                .bloom = -1})

// NULL goes back to none.
KEEL_API bool keel_world_set_sky(keel_world *world, const keel_sky *sky);
// Fills a sky that started as KEEL_SKY_DEFAULTS. Its picture's path lasts until the sky changes or the world is
// restored.
KEEL_API bool keel_world_get_sky(const keel_world *world, keel_sky *sky);

#endif
