// Convex hulls that follow characters' bones, and the ragdolls that are made of them.
#pragma once

#include "character/character.h"
#include "character/ragdoll/anatomy.h"
#include "physics/limbs.h"

typedef struct CharacterSystem CharacterSystem;

// One model's hulls at one size.
typedef struct HullSet {
    uint32_t skeleton;
    HullSize size;
    const Anatomy *anatomy;
    bool owns_anatomy;
    mat3s layout; // from the anatomy's space to metres, along the hulls' axes
    uint32_t first_hull;
    keel_shape shapes[MAX_HULLS];
    float volumes[MAX_HULLS], mass_shares[MAX_HULLS];
} HullSet;

// Starts zeroed.
typedef struct Hulls {
    Program *program; // waits for the first hull
    ARRAY(HullSet *) sets;
    uint32_t hull_count;
    ARRAY(HullCommand) orders; // of the tick that has been decided
    bool any_limp;
    Buffer hull_buffer, order_buffer, memories, results;
    size_t result_offset; // in the report
} Hulls;

// ---- hull_sets.c ----
void hulls_free(Hulls *hulls);
HullSize hull_size_of(const CharacterSystem *characters, const Character *member);
// Made at its first use, which allocates and waits. NULL on failure. The member has a model.
const HullSet *hull_set_find(CharacterSystem *characters, const Character *member, HullSize size);

// ---- hulls.c ----
// Compiles the kernels for hulls and ragdolls, which otherwise wait for the first. Some character has a model.
bool hulls_prepare(CharacterSystem *characters);
// Also makes the room that the member's hulls need.
bool hulls_make_order(CharacterSystem *characters, Character *member, const HullSet *set, HullCommand *order);
// Once the member has decided.
bool hulls_decide(CharacterSystem *characters, Character *member, MoverCommand *command);
// These two come before the animator's kernels and after them.
void hulls_enqueue_ragdolls(CharacterSystem *characters);
void hulls_enqueue_sweeps(CharacterSystem *characters);
void hulls_send(CharacterSystem *characters, Readback *readback);
bool hulls_conclude(CharacterSystem *characters, const Readback *readback);

// ---- ragdoll.c ----
bool ragdoll_set(CharacterSystem *characters, Character *member, bool is_limp);
// Before the member decides.
bool ragdoll_update(CharacterSystem *characters, Character *member);
// Takes its limbs out of the world, and leaves it as it is placed.
bool ragdoll_discard(CharacterSystem *characters, Character *member);
// After a save has brought back its limbs.
bool ragdoll_resume(CharacterSystem *characters, Character *member);
// 0, with the last error set, if it is not limp or has no such bone.
keel_body ragdoll_limb(CharacterSystem *characters, const Character *member, const char *bone);

// ---- ragdoll_build.c ----
// Adds the bodies and joints, each joint in the middle of its range, and fills the doll's limbs.
bool ragdoll_build(CharacterSystem *characters, Character *member, const HullSet *set, uint32_t joints[MAX_HULLS]);
// Tells the physics whose limbs they are.
void ragdoll_mark_limbs(CharacterSystem *characters, const Character *member, const HullSet *set);
