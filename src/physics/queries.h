// Questions about the world that ride in the tick's one read.
#pragma once

#include "physics/physics.h"

typedef struct Queries Queries;

// The device and the physics must outlive it.
Queries *queries_create(Device *device, Physics *physics);
void queries_destroy(Queries *queries);

// After everything else in the tick is queued. It is called again if the tick halts.
bool queries_enqueue(Queries *queries, Report *report, const StageTimer *timer);
bool queries_conclude(Queries *queries, Report *report);
