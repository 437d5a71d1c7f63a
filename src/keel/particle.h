// Particles for fire, smoke, sparks and dust. They are simulated with the world and saved with it, but affect nothing.
#ifndef KEEL_PARTICLE_H
#define KEEL_PARTICLE_H

#include "keel/prop.h"

// Never 0 for a real emitter. The id of a removed one is refused.
typedef struct keel_emitter {
    uint64_t id;
} keel_emitter;

typedef enum keel_particle_shape {
    KEEL_PARTICLE_SOFT,  // a round glow
    KEEL_PARTICLE_DISC,  // round, with a sharp edge
    KEEL_PARTICLE_PUFF,  // a ragged cloud
    KEEL_PARTICLE_FLAME, // a tongue that points up
    KEEL_PARTICLE_CHIP   // a thin, solid box that tumbles. It is opaque, and takes no picture
} keel_particle_shape;

typedef enum keel_particle_preset {
    KEEL_PRESET_PLAIN, // KEEL_EMITTER_DEFAULTS
    KEEL_PRESET_FIRE,
    KEEL_PRESET_SMOKE,
    KEEL_PRESET_SPARKS,
    KEEL_PRESET_DUST,
    KEEL_PRESET_EMBERS,
    KEEL_PRESET_CHIPS
} keel_particle_preset;

enum { KEEL_MAX_PARTICLE_KEYS = 8 };

// Pairs are the least and the most, and each particle draws its own value between them.
typedef struct keel_emitter_def {
    uint32_t size;
    uint32_t seed;       // emitters with the same seed give the same particles; 0 takes one from the id
    const char *name;    // optional
    const char *picture; // optional: a file to draw in place of the shape

    // ---- Where. With a parent, `position`, `direction` and `box` turn with it, and only the first scales. ----
    keel_parent parent;
    keel_vec3 position; // m
    keel_vec3 box;      // m: the sides of a box round the position, in which particles are born
    float radius;       // m: and then a random offset of up to this
    float scale;        // of the whole effect: it multiplies every length, speed and acceleration but the world's

    // ---- When ----
    float rate;           // particles a second
    uint32_t burst;       // particles at once, at the start
    float burst_interval; // s until it bursts again; 0 for never
    float delay;          // s until the start
    float duration;       // s from the start until it ends; 0 for never
    uint32_t prewarm;     // 1 starts as if `rate` had been running for a lifetime
    uint32_t one_shot;    // 1 removes the emitter once it has no more to emit and its last particle has gone
    float lifetime[2];    // s

    // ---- Motion ----
    keel_vec3 direction;
    float spread;           // radians from the direction, up to pi
    float speed[2];         // m/s
    keel_vec3 velocity;     // m/s in the world, on top of that; not scaled
    float inherit_velocity; // the fraction of the emitter's own velocity that a particle is born with
    float follow;           // the fraction of the emitter's later movement that it shares
    float gravity_scale;
    keel_vec3 acceleration; // m/s^2 in the world, such as buoyancy
    float drag;             // 1/s: how fast its velocity nears the wind's
    keel_vec3 wind;         // m/s in the world; not scaled
    float turbulence;       // m/s^2
    float turbulence_size;  // m: of an eddy
    float taper;            // 1/s: how fast it nears the emitter's line along `acceleration`, or else `direction`
    uint32_t collides_with; // the layers that it bounces off, as a point
    float restitution, friction;

    // ---- Look. Keys are spread evenly over a particle's life. ----
    keel_particle_shape shape;
    uint32_t size_count, color_count;
    float sizes[KEEL_MAX_PARTICLE_KEYS];     // m across
    uint32_t colors[KEEL_MAX_PARTICLE_KEYS]; // sRGB as 0xRRGGBBAA
    float size_variation, color_variation;   // a particle is smaller, or darker, by up to this fraction
    float aspect;                            // its height, or a chip's length, over its width
    float stretch;                           // s: it lies along its velocity, and is longer by its travel in this time
    float tilt;                              // radians: it starts turned by up to this, either way
    float spin;                              // rad/s: and turns at up to this
    float glow;                              // 0 is lit by the scene; otherwise it shines with its colour times this
    float additive;                          // from 0, which hides what is behind it, to 1, which only adds light
    uint32_t frames[2];                      // the picture's columns and rows, played once over a particle's life
    uint32_t reserved;
} keel_emitter_def;

#define KEEL_EMITTER_DEFAULTS                                                                                          \
    ((keel_emitter_def){.size = sizeof(keel_emitter_def),                                                              \
                        .scale = 1,                                                                                    \
                        .rate = 20,                                                                                    \
                        .lifetime = {1, 1},                                                                            \
                        .direction = {0, 1, 0},                                                                        \
                        .spread = 0.4f,                                                                                \
                        .speed = {1, 1},                                                                               \
                        .turbulence_size = 1,                                                                          \
                        .restitution = 0.3f,                                                                           \
                        .friction = 0.5f,                                                                              \
                        .size_count = 1,                                                                               \
                        .color_count = 2,                                                                              \
                        .sizes = {0.2f},                                                                               \
                        .colors = {0xffffffff, 0xffffff00},                                                            \
                        .aspect = 1,                                                                                   \
                        .frames = {1, 1}})

// Replaces all of a definition that started as KEEL_EMITTER_DEFAULTS. Then set what differs.
KEEL_API bool keel_emitter_preset(keel_emitter_def *def, keel_particle_preset preset);

// An emitter whose parent is removed stops, as by keel_emitter_stop.
KEEL_API keel_emitter keel_emitter_add(keel_world *world, const keel_emitter_def *def);
// Its particles vanish with it.
KEEL_API bool keel_emitter_remove(keel_world *world, keel_emitter emitter);
// It emits no more, and is removed once its last particle has gone. To pause one, set its rate to 0.
KEEL_API bool keel_emitter_stop(keel_world *world, keel_emitter emitter);
// Emits this many more particles in the next step.
KEEL_API bool keel_emitter_burst(keel_world *world, keel_emitter emitter, uint32_t count);
// Its clock runs on, and the particles that it has take the new motion and look.
KEEL_API bool keel_emitter_change(keel_world *world, keel_emitter emitter, const keel_emitter_def *def);
// Fills a definition that started as KEEL_EMITTER_DEFAULTS. Its texts last until the emitter is changed or removed.
KEEL_API bool keel_emitter_get_def(const keel_world *world, keel_emitter emitter, keel_emitter_def *def);

KEEL_API bool keel_emitter_exists(const keel_world *world, keel_emitter emitter);
// The first with this name.
KEEL_API keel_emitter keel_emitter_find(const keel_world *world, const char *name);
// Fills in up to `capacity`, and returns how many there are.
KEEL_API uint32_t keel_emitter_list(const keel_world *world, keel_emitter *list, uint32_t capacity);
// Likewise for its particles, oldest first, with their ages in seconds. Any array may be NULL. It reads the device.
KEEL_API uint32_t keel_emitter_particles(keel_world *world, keel_emitter emitter, keel_vec3 *positions,
                                         keel_vec3 *velocities, float *ages, uint32_t capacity);

#endif
