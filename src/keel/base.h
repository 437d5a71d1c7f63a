// Vectors, errors, assets and logs. Units are metres, kilograms, seconds and radians; y is up; axes are right-handed.
#ifndef KEEL_BASE_H
#define KEEL_BASE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
#define KEEL_API extern "C" __attribute__((visibility("default")))
#else
#define KEEL_API __attribute__((visibility("default")))
#endif

typedef struct keel_vec3 {
    float x, y, z;
} keel_vec3;

typedef struct keel_quat {
    float x, y, z, w;
} keel_quat;

// Why the last failed call on this thread failed. A call fails by returning false, NULL or an id of 0.
KEEL_API const char *keel_last_error(void);

// Writes the path of a shipped file such as "configs/npcs.json". It fails if that needs over `room` bytes.
KEEL_API bool keel_asset_path(const char *name, char *path, uint32_t room);

typedef enum keel_log_level { KEEL_LOG_PROGRESS, KEEL_LOG_WARNING } keel_log_level;
typedef void keel_log_fn(keel_log_level level, const char *message, void *user);

// The library never prints: it hands warnings and progress to this function, on any thread. Set it before other calls.
// The function may be interrupting any call, so it may make only those that take a const world or session.
KEEL_API void keel_set_log(keel_log_fn *log, void *user);

#endif
