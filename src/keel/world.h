// A world holds bodies and characters on one OpenCL device. Use each world from one thread at a time.
#ifndef KEEL_WORLD_H
#define KEEL_WORLD_H

#include "keel/base.h"

typedef struct keel_world keel_world;

// Runs at the start of each tick, on the thread that steps the world. It may change the world, but not step,
// save, restore or destroy it.
typedef void keel_tick_fn(keel_world *world, void *user);

// Every definition starts with its own size, so that fields can be added. Start from the defaults.
typedef struct keel_world_def {
    uint32_t size;
    keel_vec3 gravity;         // m/s2
    float tick_rate;           // ticks a second, 30 to 1000
    uint32_t sleep;            // 1 lets bodies at rest fall asleep
    uint32_t contact_capacity; // the initial capacity for broad-phase pairs; it grows. 0 guesses
    // A step that needs more pairs than this fails and changes nothing. With 0, a step fails only if it brings more
    // than about 550 bodies together at one spot.
    uint32_t contact_limit;
    const char *device; // an index, "gpu", "cpu" or part of a name; NULL takes KEEL_DEVICE, else the best
    keel_tick_fn *on_tick;
    void *user;
    uint32_t dimensions; // 3, or 2 for the xy plane, where rotations are about z
    float solver_rate;   // the least substeps a second, 60 to 4000. An island that needs more takes more
} keel_world_def;

#define KEEL_WORLD_DEFAULTS                                                                                            \
    ((keel_world_def){.size = sizeof(keel_world_def),                                                                  \
                      .gravity = {0, -10, 0},                                                                          \
                      .tick_rate = 60,                                                                                 \
                      .sleep = 1,                                                                                      \
                      .dimensions = 3,                                                                                 \
                      .solver_rate = 240})

KEEL_API keel_world *keel_world_create(const keel_world_def *def);
// Makes a world from a scene file, which decides dimensions, gravity, both rates and sleep. The definition may be NULL.
KEEL_API keel_world *keel_world_load(const char *scene_path, const keel_world_def *def);
KEEL_API void keel_world_destroy(keel_world *world);
// Compiles every kernel that the world could need, or loads it from the cache, so that no later call or tick waits for
// a compiler. It changes no result. A window does this for its levels.
KEEL_API bool keel_world_compile(keel_world *world);

// Fills a definition that started as KEEL_WORLD_DEFAULTS with the settings in force. Its device is NULL.
KEEL_API bool keel_world_get_def(const keel_world *world, keel_world_def *def);

// Runs one tick.
KEEL_API bool keel_world_step(keel_world *world);
// Seconds simulated so far.
KEEL_API double keel_world_time(const keel_world *world);
// A digest of the saved state. It costs about as much as a save. One build, device and lane width always agree.
KEEL_API bool keel_world_hash(keel_world *world, uint64_t *hash);

#endif
