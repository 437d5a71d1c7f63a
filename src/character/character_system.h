// A world's characters. A tick is characters_decide, the three enqueue calls, the readback, and characters_conclude.
// Only the last commits anything, so a tick that fails leaves the characters as they were.
#pragma once

#include "animation/instance/skeleton_system.h"
#include "base/layer_map.h"
#include "character/character.h"
#include "physics/physics.h"

typedef struct CharacterSystem CharacterSystem;

// The device, the physics and the skeletons must outlive it.
CharacterSystem *characters_create(Device *device, Physics *physics, SkeletonSystem *skeletons,
                                   const keel_world_def *def);
void characters_destroy(CharacterSystem *system);
// Gives the device the programs for moves and hulls, without putting them to use.
bool characters_compile(const CharacterSystem *system);

// ---- Characters. Definitions and values have been checked. ----

keel_character characters_add(CharacterSystem *system, const keel_character_def *def);
bool characters_remove(CharacterSystem *system, Character *character);
// NULL, with the last error set, for an id that is not a live character's. The pointer is valid until one is added.
Character *characters_find(const CharacterSystem *system, keel_character id);
// Slots count from 0, and include those of removed characters.
uint32_t characters_end(const CharacterSystem *system);
const Character *characters_at(const CharacterSystem *system, uint32_t slot);
// The body, or the character whose kinematic proxy it is.
BodyOrCharacter characters_owner_of(const CharacterSystem *system, keel_body body);

// Call this after changing a character's controller or scale.
bool characters_apply_settings(CharacterSystem *system, Character *character);
bool characters_teleport(CharacterSystem *system, Character *character, keel_vec3 position, float heading);
// The body is alive, or 0.
bool characters_set_parent(CharacterSystem *system, Character *character, keel_body parent);
bool characters_try_move(CharacterSystem *system, const Character *character, keel_vec3 motion, keel_hit *hit);
bool characters_set_filter(CharacterSystem *system, const keel_filter *filter);
// Renumbers the collision layers of every controller and filter.
bool characters_map_layers(CharacterSystem *system, const LayerMap *map);
bool ragdoll_set(CharacterSystem *system, Character *character, bool is_limp);
// These three check their arguments.
bool power_set(CharacterSystem *system, Character *character, const char *bone, const keel_ragdoll_power *def);
bool power_release(CharacterSystem *system, Character *character, const char *bone, float blend_time);
bool power_get(CharacterSystem *system, const Character *character, const char *bone, keel_ragdoll_power *def);
// 0, with the last error set, if the character is not a ragdoll or has no such bone.
keel_body ragdoll_limb(CharacterSystem *system, const Character *character, const char *bone);

// ---- What the last tick left ----

// Returns how many there are.
uint32_t characters_hits(const Character *character, keel_character_hit hits[2 * MAX_HITS]);
keel_impulse *characters_impulses(const CharacterSystem *system, uint32_t *count);
const keel_event *characters_events(const CharacterSystem *system, uint32_t *count);

// ---- The tick ----

// Also applies the impulse stream, so it comes before the physics' edits are applied.
// The mask is for the ids that locomotion functions are given.
bool characters_decide(CharacterSystem *system, uint64_t id_mask);
void characters_enqueue_moves(CharacterSystem *system, const StageTimer *timer);
// Between animator_enqueue_pose and animator_enqueue_finish.
void characters_enqueue_ik_probes(CharacterSystem *system);
// Between animator_enqueue_ik and animator_enqueue_secondary.
void characters_enqueue_motors(CharacterSystem *system);
// Once the skeletons are posed.
void characters_enqueue_hitboxes(CharacterSystem *system, const StageTimer *timer);
void characters_send(CharacterSystem *system, Readback *readback);
bool characters_conclude(CharacterSystem *system, Readback *readback);

// Loading is into a new system, after the physics and the skeletons. Custom locomotion functions are taken from `old`.
// The cache is loaded after the skeletons' cache.
void characters_save(const CharacterSystem *system, ByteWriter *writer);
bool characters_load(CharacterSystem *system, const CharacterSystem *old, PathMap *paths, ByteReader *reader);
void characters_save_cache(const CharacterSystem *system, ByteWriter *writer);
bool characters_load_cache(CharacterSystem *system, ByteReader *reader);
// The same for powered ragdolls, after their characters.
void powers_save(const CharacterSystem *system, ByteWriter *writer);
bool powers_load(CharacterSystem *system, ByteReader *reader);
void powers_save_cache(const CharacterSystem *system, ByteWriter *writer);
bool powers_load_cache(CharacterSystem *system, ByteReader *reader);
