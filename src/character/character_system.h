// All of a world's characters. A tick is characters_decide, characters_enqueue, a read of the records, and
// characters_conclude. Nothing lasting changes before the last of those, so a tick that fails leaves the characters as
// they were.
#pragma once

#include "character/character.h"
#include "physics/physics.h"

typedef struct CharacterSystem CharacterSystem;

// The device and the physics must outlive it.
CharacterSystem *characters_create(Device *device, Physics *physics, const keel_world_def *def);
void characters_destroy(CharacterSystem *system);

// ---- Members. Definitions and values have been checked. ----

keel_character characters_add(CharacterSystem *system, const keel_character_def *def);
bool characters_remove(CharacterSystem *system, Character *character);
// NULL, with the last error set, for an id that is not a live character's. It lasts until one is added.
Character *characters_find(const CharacterSystem *system, keel_character id);
// Places count from 0, and those of removed characters are among them.
uint32_t characters_end(const CharacterSystem *system);
const Character *characters_at(const CharacterSystem *system, uint32_t slot);
// The body, or the character whose puppet it is.
BodyOrCharacter characters_owner_of(const CharacterSystem *system, keel_body body);

// Call it after changing a member's controller or scale.
bool characters_apply_settings(CharacterSystem *system, Character *character);
bool characters_teleport(CharacterSystem *system, Character *character, keel_vec3 position, float heading);
// The body is alive, or 0.
bool characters_set_parent(CharacterSystem *system, Character *character, keel_body parent);
bool characters_try_move(CharacterSystem *system, const Character *character, keel_vec3 motion, keel_hit *hit);
bool characters_set_filter(CharacterSystem *system, const keel_filter *filter);

// ---- What the last tick left ----

// Returns how many there are.
uint32_t characters_hits(const Character *character, keel_character_hit hits[2 * MAX_HITS]);
keel_impulse *characters_impulses(const CharacterSystem *system, uint32_t *count);
const keel_event *characters_events(const CharacterSystem *system, uint32_t *count);
uint64_t characters_hash(const CharacterSystem *system, uint64_t hash);

// ---- The tick ----

// Also applies the impulse stream, so it comes before the physics' edits are applied.
bool characters_decide(CharacterSystem *system);
void characters_enqueue(CharacterSystem *system, const StageTimer *timer);
void characters_send(CharacterSystem *system, Readback *readback);
bool characters_conclude(CharacterSystem *system, Readback *readback);

// Loading is into a new crowd, after the physics; users' functions come from the old one. See physics/saving.h for the
// two parts.
void characters_save(const CharacterSystem *system, ByteWriter *writer);
bool characters_load(CharacterSystem *system, const CharacterSystem *old, ByteReader *reader);
void characters_save_cache(const CharacterSystem *system, ByteWriter *writer);
bool characters_load_cache(CharacterSystem *system, ByteReader *reader);

// NULL until a character has a model.
const Animator *characters_animator(const CharacterSystem *system);
