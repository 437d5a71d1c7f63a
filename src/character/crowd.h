// All of a world's characters. A tick is crowd_decide, crowd_enqueue, a read of the records, and crowd_conclude.
// Nothing lasting changes before the last of those, so a tick that fails leaves the characters as they were.
#pragma once

#include "character/member.h"
#include "physics/physics.h"

typedef struct Crowd Crowd;

// The device and the physics must outlive it.
Crowd *crowd_create(Device *device, Physics *physics, const keel_world_def *def);
void crowd_destroy(Crowd *crowd);

// ---- Members. Definitions and values have been checked. ----

keel_character crowd_add(Crowd *crowd, const keel_character_def *def);
bool crowd_remove(Crowd *crowd, Member *member);
// NULL, with the last error set, for an id that is not a live character's. It lasts until one is added.
Member *crowd_member(const Crowd *crowd, keel_character character);
// Places count from 0, and those of removed characters are among them.
uint32_t crowd_end(const Crowd *crowd);
const Member *crowd_member_at(const Crowd *crowd, uint32_t place);
// The body, or the character whose puppet it is.
Party crowd_party(const Crowd *crowd, keel_body body);

// Call it after changing a member's controller or scale.
bool crowd_settle(Crowd *crowd, Member *member);
bool crowd_teleport(Crowd *crowd, Member *member, keel_vec3 position, float heading);
// The body is alive, or 0.
bool crowd_set_parent(Crowd *crowd, Member *member, keel_body parent);
bool crowd_try_move(Crowd *crowd, const Member *member, keel_vec3 motion, keel_hit *hit);
bool crowd_set_filter(Crowd *crowd, const keel_filter *filter);

// ---- What the last tick left ----

// Returns how many there are.
uint32_t crowd_hits(const Member *member, keel_character_hit hits[2 * MAX_HITS]);
keel_impulse *crowd_impulses(const Crowd *crowd, uint32_t *count);
const keel_event *crowd_events(const Crowd *crowd, uint32_t *count);
uint64_t crowd_hash(const Crowd *crowd, uint64_t hash);

// ---- The tick ----

// Also applies the impulse stream, so it comes before the physics' edits are applied.
bool crowd_decide(Crowd *crowd);
void crowd_enqueue(Crowd *crowd, const StageTimer *timer);
void crowd_send(Crowd *crowd, Report *report);
bool crowd_conclude(Crowd *crowd, Report *report);

// Loading is into a new crowd, after the physics; users' functions come from the old one. See physics/saving.h for the
// two parts.
void crowd_save(const Crowd *crowd, ByteWriter *writer);
bool crowd_load(Crowd *crowd, const Crowd *old, ByteReader *reader);
void crowd_save_cache(const Crowd *crowd, ByteWriter *writer);
bool crowd_load_cache(Crowd *crowd, ByteReader *reader);

// NULL until a character has a model.
const Animator *crowd_animator(const Crowd *crowd);
