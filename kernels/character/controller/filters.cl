// How a character responds to a body: its role, from its layers and type, combined with the user's filters.
#pragma once

#include "kernels/character/types.h"
#include "kernels/physics/collision/collision_world.cl"

typedef struct Filters {
    const global MoverFilter *entries;
    const global uint *of_body; // the head of each body's list
    uint body_end;
} Filters;

// The collision world and the filters. The host passes them with MOVER_WORLD_BUFFERS.
#define MOVER_WORLD_PARAMETERS                                                                                         \
    COLLISION_WORLD_PARAMETERS, const global MoverFilter *filter_entries, const global uint *filter_of_body,           \
        uint filtered_end
#define FILTERS ((Filters){filter_entries, filter_of_body, filtered_end})
#define MOVER_WORLD (CollisionWorld) COLLISION_WORLD, FILTERS

typedef struct SurfaceResponse {
    uint traits;
    float mass; // 0 for the body's own
    float friction;
    float3 launch;
} SurfaceResponse;

// Traits are ORed together. Each value comes from the most specific filter that sets it.
INLINE void apply_filters(SurfaceResponse *response, const Filters *filters, uint first, uint kinematic_proxy,
                          uint layers) {
    for (uint index = first; index; index = filters->entries[index].next) {
        const global MoverFilter *filter = filters->entries + index;
        if ((!filter->kinematic_proxy || filter->kinematic_proxy == kinematic_proxy) && filter->layers & layers) {
            response->traits |= filter->traits;
            response->mass = response->mass > 0 ? response->mass : filter->mass;
            response->friction = response->friction != 1 ? response->friction : filter->friction;
            response->launch = dot(response->launch, response->launch) > 0 ? response->launch : LOAD3(filter->launch);
        }
    }
}

INLINE bool is_moving(const CollisionWorld *world, uint body) {
    const global Motion *motion = world->motions + body;
    return world->masses[body].inverse_mass > 0 ||
           max_of(fabs(LOAD3(motion->velocity)) + fabs(LOAD3(motion->angular_velocity))) > 0;
}

INLINE uint role_of(const CollisionWorld *world, const MoverSettings *settings, const global Shape *shape) {
    if (shape->flags & SHAPE_KINEMATIC_PROXY) {
        return shape->layers & settings->character_layers
                   ? TRAIT_CHARACTER | TRAIT_MOVING | TRAIT_NOT_GROUND | TRAIT_NO_STEP
                   : TRAIT_IGNORED;
    }
    bool is_dynamic = world->masses[shape->body].inverse_mass > 0;
    return (is_moving(world, shape->body) ? TRAIT_MOVING : 0) |
           (is_dynamic && shape->layers & settings->body_layers ? TRAIT_PUSHABLE | TRAIT_CARRIES
            : shape->layers & settings->platform_layers         ? TRAIT_CARRIES
            : shape->layers & settings->ground_layers           ? 0
                                                                : TRAIT_IGNORED);
}

OUTLINE SurfaceResponse response_to_shape(const CollisionWorld *world, const Filters *filters,
                                          const MoverSettings *settings, const global Shape *shape) {
    uint own_layers = world->shapes[world->masses[settings->body].first_shape].layers;
    SurfaceResponse response = {role_of(world, settings, shape), 0, 1, (float3)0};
    if (shape->body == settings->body || !(shape->collides_with & own_layers) ||
        (shape->flags & SHAPE_LIMB && shape->group == CHARACTER_GROUP)) {
        response.traits |= TRAIT_IGNORED;
    }
    uint of_body = shape->body < filters->body_end ? filters->of_body[shape->body] : 0;
    apply_filters(&response, filters, of_body, settings->body, shape->layers);
    apply_filters(&response, filters, settings->first_filter, settings->body, shape->layers);
    return response;
}
