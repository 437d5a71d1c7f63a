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
    ARRAY(HullCommand) hull_commands; // of the tick that has been decided
    bool any_limp;
    Buffer hull_buffer, order_buffer, histories, hull_records;
    size_t result_offset; // in the report
} Hulls;

// ---- hull_sets.c ----
void hulls_free(Hulls *hulls);
HullSize hull_size_of(const CharacterSystem *system, const Character *character);
// Made at its first use, which allocates and waits. NULL on failure. The member has a model.
const HullSet *hull_set_find(CharacterSystem *system, const Character *character, HullSize size);

// ---- hulls.c ----
// Compiles the kernels for hulls and ragdolls, which otherwise wait for the first. Some character has a model.
bool hulls_prepare(CharacterSystem *system);
// Also makes the room that the member's hulls need.
bool hulls_make_command(CharacterSystem *system, Character *character, const HullSet *set, HullCommand *hull_command);
// Once the member has decided.
bool hulls_decide(CharacterSystem *system, Character *character, MoverCommand *command);
// These two come before the animator's kernels and after them.
void hulls_enqueue_ragdolls(CharacterSystem *system);
void hulls_enqueue_sweeps(CharacterSystem *system);
void hulls_send(CharacterSystem *system, Readback *readback);
bool hulls_conclude(CharacterSystem *system, const Readback *readback);

// ---- ragdoll.c ----
bool ragdoll_set(CharacterSystem *system, Character *character, bool is_limp);
// Before the member decides.
bool ragdoll_update(CharacterSystem *system, Character *character);
// Takes its limbs out of the world, and leaves it as it is placed.
bool ragdoll_discard(CharacterSystem *system, Character *character);
// After a save has brought back its limbs.
bool ragdoll_resume(CharacterSystem *system, Character *character);
// 0, with the last error set, if it is not limp or has no such bone.
keel_body ragdoll_limb(CharacterSystem *system, const Character *character, const char *bone);

// ---- ragdoll_build.c ----
// Adds the bodies and joints, each joint in the middle of its range, and fills the doll's limbs.
bool ragdoll_build(CharacterSystem *system, Character *character, const HullSet *set, uint32_t joints[MAX_HULLS]);
// Tells the physics whose limbs they are.
void ragdoll_mark_limbs(CharacterSystem *system, const Character *character, const HullSet *set);
