// Convex hulls that follow characters' bones, and the ragdolls that are made of them.
#pragma once

#include "character/anatomy.h"
#include "character/member.h"
#include "physics/limbs.h"

typedef struct Crowd Crowd;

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
HullSize hull_size_of(const Crowd *crowd, const Member *member);
// Made at its first use, which allocates and waits. NULL on failure. The member has a model.
const HullSet *hull_set_find(Crowd *crowd, const Member *member, HullSize size);

// ---- hulls.c ----
// Compiles the kernels for hulls and ragdolls, which otherwise wait for the first. Some character has a model.
bool hulls_prepare(Crowd *crowd);
// Also makes the room that the member's hulls need.
bool hulls_make_order(Crowd *crowd, Member *member, const HullSet *set, HullCommand *order);
// Once the member has decided.
bool hulls_decide(Crowd *crowd, Member *member, MoverCommand *command);
// These two come before the animator's kernels and after them.
void hulls_enqueue_ragdolls(Crowd *crowd);
void hulls_enqueue_sweeps(Crowd *crowd);
void hulls_send(Crowd *crowd, Report *report);
bool hulls_conclude(Crowd *crowd, const Report *report);

// ---- ragdoll.c ----
bool ragdoll_set(Crowd *crowd, Member *member, bool is_limp);
// Before the member decides.
bool ragdoll_update(Crowd *crowd, Member *member);
// Takes its limbs out of the world, and leaves it as it is placed.
bool ragdoll_discard(Crowd *crowd, Member *member);
// After a save has brought back its limbs.
bool ragdoll_resume(Crowd *crowd, Member *member);
// 0, with the last error set, if it is not limp or has no such bone.
keel_body ragdoll_limb(Crowd *crowd, const Member *member, const char *bone);

// ---- ragdoll_build.c ----
// Adds the bodies and joints, each joint in the middle of its range, and fills the doll's limbs.
bool ragdoll_build(Crowd *crowd, Member *member, const HullSet *set, uint32_t joints[MAX_HULLS]);
// Tells the physics whose limbs they are.
void ragdoll_mark_limbs(Crowd *crowd, const Member *member, const HullSet *set);
