// What the host knows of a body without asking the device.
#pragma once

#include "physics/physics.h"

// As it was made or last changed, but with the pose and velocities that it began with. It lasts until a body is added.
const keel_body_def *physics_body_def(const Physics *physics, uint32_t index);
// It changes whenever the static tree does, and is never 0 once a tick has been queued.
uint32_t physics_static_revision(const Physics *physics);
