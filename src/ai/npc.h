// One NPC's decision making: a pure step from its state and perception to a desired velocity and events. It allocates
// nothing, and the same seed and perception give the same bits.
#pragma once

#include "ai/npc_animator.h"
#include "sprite/sprite.h"

typedef enum NpcPlane {
    NPC_SIDE_VIEW, // it moves along x, and gravity acts along y
    NPC_TOP_DOWN,  // along x and y
    NPC_ON_GROUND, // along x and z
} NpcPlane;

// What the NPC knows of the world, as of the end of the last tick.
typedef struct NpcPerception {
    NpcPlane plane;
    float position[3]; // m; this and `target` are at the feet
    float target[3];
    float contact_distance; // m from the target when their colliders touch; an attack reaches at least this far
    bool has_target;
    bool is_blocked;  // something stopped its last move
    bool is_at_ledge; // the ground ends just ahead of it
    bool is_grounded; // ignored for NPC_TOP_DOWN
} NpcPerception;

typedef struct NpcIntent {
    float velocity[3]; // m/s, in the plane; leave the other axis to gravity
    float jump_height; // m, on the tick of a jump; else 0
    float damage;      // dealt to the target, on the tick that an attack hits; else 0
    uint32_t events;   // a mask of those raised since the last step
} NpcIntent;

// The running task's working state, zeroed when the task starts.
typedef struct NpcTaskState {
    uint32_t phase;
    float time;    // s in this phase
    float limit;   // s that this phase may last
    float goal[2]; // a point or a direction
} NpcTaskState;

// It has no pointers and no padding, so it can be hashed and saved as bytes. A float[2] is in the NpcPlane.
typedef struct NpcAgent {
    NpcAnimator animator;
    uint32_t seed, random_count;
    float health;
    float home[3];
    float heading[2]; // a unit vector
    uint32_t task;    // the running task's index in NpcType.tasks, or SPRITE_NONE
    NpcTaskState memory;
    float cooldowns[NPC_MAX_TASKS];       // s left
    float attack_cooldown, wind_up, stun; // s left
    uint32_t gait;                        // an NpcEvent
    uint32_t pending;                     // events for the next step
    uint32_t is_jumping;                  // it jumped last tick
} NpcAgent;

NpcAgent npc_start(const NpcType *type, const float position[3], uint32_t seed);
void npc_step(NpcAgent *npc, const NpcType *type, const NpcPerception *perception, float seconds, NpcIntent *intent);

// Queues an event for the next step to report and animate. NPC_DEATH kills the NPC, and a dead one raises nothing.
void npc_raise(NpcAgent *npc, uint32_t event);
// Raises NPC_HURT, which stuns the NPC briefly, or NPC_DEATH. Negative damage heals.
void npc_hurt(NpcAgent *npc, const NpcType *type, float damage);

static inline bool npc_is_dead(const NpcAgent *npc) {
    return npc->health <= 0;
}

// The NPC's current sprite, at the origin in layer 0. The type must have an atlas.
void npc_sprite(const NpcAgent *npc, const NpcType *type, Sprite *sprite);

// A task's inputs and outputs for one step.
struct NpcTaskContext {
    NpcAgent *npc;
    const NpcType *type;
    const NpcPerception *perception;
    const NpcTask *task;
    NpcTaskState *memory; // belongs to this task only while `is_running`
    bool is_running;
    float seconds;
    float position[2], home[2], to_target[2]; // in the plane
    float target_distance;                    // m, in 3D; infinite if there is no target

    // Outputs, which are zero at the start of each step.
    float velocity[2];
    NpcEvent gait;
    bool jumps;
    bool holds_attack; // it will not attack this tick
};

// Uniform in [0, 1).
float npc_random(NpcTaskContext *context);
// Both normalise the direction, and do nothing if it is zero.
void npc_face(NpcTaskContext *context, const float direction[2]);
void npc_move(NpcTaskContext *context, const float direction[2], float speed, NpcEvent gait);
// Ends the running task, and starts its cooldown.
void npc_end_task(NpcTaskContext *context);
// The distance to the target, in m, within which an attack hits.
float npc_reach(const NpcTaskContext *context);
