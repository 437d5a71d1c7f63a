// All of a world's characters. A tick is crowd_decide, crowd_enqueue, a read of the records, and crowd_conclude.
// Nothing lasting changes before the last of those, so a tick that fails leaves the characters as they were.
#pragma once

#include "animation/animator.h"
#include "keel/character.h"
#include "kernels/character/types.h"
#include "physics/physics.h"

typedef struct Crowd Crowd;

// The device and the physics must outlive it.
Crowd *crowd_create(Device *device, Physics *physics, const keel_world_def *def);
void crowd_destroy(Crowd *crowd);

// The definition has been checked. Characters are indexed from 0, in the order added.
bool crowd_add(Crowd *crowd, const keel_character_def *def);
uint32_t crowd_count(const Crowd *crowd);
// The character whose capsule a body is, or an id of 0.
keel_character crowd_owner(const Crowd *crowd, keel_body body);
bool crowd_set_input(Crowd *crowd, uint32_t index, const keel_input *input);
keel_character_state crowd_state(const Crowd *crowd, uint32_t index);
uint64_t crowd_hash(const Crowd *crowd, uint64_t hash);

// Also hands last tick's pushes to the physics, so it comes before the edits are applied.
bool crowd_decide(Crowd *crowd);
void crowd_enqueue(Crowd *crowd, const StageTimer *timer);
void crowd_send(Crowd *crowd, Report *report);
void crowd_conclude(Crowd *crowd, const Report *report);

// Loading is into a new crowd, after the physics. See physics/saving.h for the two parts.
void crowd_save(const Crowd *crowd, ByteWriter *writer);
bool crowd_load(Crowd *crowd, ByteReader *reader);
void crowd_save_cache(const Crowd *crowd, ByteWriter *writer);
bool crowd_load_cache(Crowd *crowd, ByteReader *reader);

typedef struct CharacterLook {
    const Model *model;
    const bool *hidden; // a mesh
    uint32_t first_joint;
    float height; // m
} CharacterLook;

CharacterLook crowd_look(const Crowd *crowd, uint32_t index);
// NULL until there is a character.
const Animator *crowd_animator(const Crowd *crowd);
