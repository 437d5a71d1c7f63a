// Validates a query's definition, and converts it to its row for the device.
#pragma once

#include "keel/query.h"
#include "kernels/physics/query/query.h"
#include "physics/physics.h"

// Errors start with the field's name.
bool query_from_def(Physics *physics, const keel_query_def *def, uint32_t ignored_kinematic_proxy, Query *query);
