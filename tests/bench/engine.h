// The interface that each physics engine implements to be measured. harness.c does the rest, the same for all.
#pragma once

#include "scene/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Engine Engine;

// Each of these prints why it failed.
Engine *engine_create(const Scene *scene);
bool engine_step(Engine *engine);
// Bodies are numbered as in the scene.
bool engine_pose(Engine *engine, uint32_t body, keel_vec3 *position, keel_quat *rotation);
void engine_destroy(Engine *engine);

#ifdef __cplusplus
}
#endif
