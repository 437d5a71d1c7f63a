// The pose pipeline in plain C, one bone at a time, from a puppet's closed forms. It has no keys and no look-at.
#pragma once

#include "tests/animation/puppet.h"

typedef struct ReferenceFade {
    float offset[9], velocity[9];
    float elapsed, time;
} ReferenceFade;

// Starts zeroed.
typedef struct Reference {
    bool has_played;
    PoseControl before;
    ReferenceFade fades[PUPPET_MAX_NODES];
} Reference;

void reference_tick(Reference *reference, const Puppet *puppet, const PoseControl *control, const Placement *placement,
                    float dt, Affine *worlds);
