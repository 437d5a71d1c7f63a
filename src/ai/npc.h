// One NPC's mind: a pure step from its state and some facts to a wanted velocity and events. It allocates nothing, and
// the same seed and facts give the same bits.
#pragma once

#include "ai/npc_animator.h"
#include "sprite/sprite.h"

typedef enum NpcPlane {
    NPC_SIDE_VIEW, // it moves along x, and gravity has y
    NPC_TOP_DOWN,  // along x and y
    NPC_ON_GROUND, // along x and z
} NpcPlane;

// What the world saw last tick.
typedef struct NpcFacts {
    NpcPlane plane;
    float position[3]; // m; its feet, as the target's are
    float target[3];
    float contact; // m between the two when their bodies touch; an attack reaches at least this far
    bool has_target;
    bool is_blocked;  // something stopped the move that it last wanted
    bool is_at_ledge; // the ground ends just ahead, the way it faces
    bool is_grounded; // ignored from the top down
} NpcFacts;

typedef struct NpcIntent {
    float velocity[3]; // m/s, in the plane; leave the other axis to gravity
    float jump_height; // m, on the tick of a jump; else 0
    float damage;      // dealt to the target, on the tick that a blow lands; else 0
    uint32_t events;   // all that were raised since the last step
} NpcIntent;

// A task's own, zeroed when it takes over.
typedef struct NpcMemory {
    uint32_t phase;
    float time; // s in this phase
    float limit;
    float goal[2];
} NpcMemory;

// It has no pointers and no padding, so it can be hashed and saved as bytes. Pairs of floats are in the plane.
typedef struct Npc {
    NpcAnimator animator;
    uint32_t seed, draws;
    float health;
    float home[3];
    float heading[2]; // of length 1: the way it faces
    uint32_t task;    // an index into its type's, or SPRITE_NONE
    NpcMemory memory;
    float cooldowns[NPC_MAX_TASKS];       // s left
    float attack_cooldown, wind_up, stun; // s left
    uint32_t gait;                        // an NpcEvent
    uint32_t pending;                     // events for the next step
    uint32_t is_jumping;                  // it jumped last tick
} Npc;

Npc npc_start(const NpcType *type, const float position[3], uint32_t seed);
void npc_step(Npc *npc, const NpcType *type, const NpcFacts *facts, float seconds, NpcIntent *intent);

// The next step reports the event, and the animator hears it. NPC_DEATH kills. The dead raise nothing.
void npc_raise(Npc *npc, uint32_t event);
// Raises NPC_HURT, which stops it for a moment, or NPC_DEATH. Negative damage heals.
void npc_hurt(Npc *npc, const NpcType *type, float damage);

static inline bool npc_is_dead(const Npc *npc) {
    return npc->health <= 0;
}

// Its picture, standing at the origin in layer 0. The type must have an atlas.
void npc_sprite(const Npc *npc, const NpcType *type, Sprite *sprite);

// What a task sees, and may change.
struct NpcTurn {
    Npc *npc;
    const NpcType *type;
    const NpcFacts *facts;
    const NpcTask *task;
    NpcMemory *memory; // the task's own only while `is_running`
    bool is_running;
    float seconds;
    float place[2], home[2], to_target[2]; // in the plane
    float target_distance;                 // m through space; infinite if there is no target

    // A step starts standing still.
    float velocity[2];
    NpcEvent gait;
    bool jumps;
    bool is_peaceful; // it will not attack this tick
};

// From 0 up to 1.
float npc_draw(NpcTurn *turn);
// Neither needs a direction of length 1, and neither does anything with one of length 0.
void npc_face(NpcTurn *turn, const float direction[2]);
void npc_move(NpcTurn *turn, const float direction[2], float speed, NpcEvent gait);
// Ends the running task, and starts its cooldown.
void npc_end_task(NpcTurn *turn);
// M from the target within which a blow lands.
float npc_reach(const NpcTurn *turn);
