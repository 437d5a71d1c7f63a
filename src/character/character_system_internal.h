// The insides of a Crowd, for its own files alone.
#pragma once

#include "character/animation.h"
#include "character/character_system.h"
#include "character/controller/packed_records.h"
#include "physics/body_info.h"

typedef struct FilterSet {
    ARRAY(keel_filter) given; // in the order first set
    bool is_stale;
    uint64_t shape_revision; // of the physics, when their bodies were last checked
    uint32_t body_end;
    Buffer entries, of_body;
} FilterSet;

#define FILTER_BUFFERS(set) &(set).entries, &(set).of_body, (set).body_end

struct CharacterSystem {
    Device *device;
    Physics *physics;
    float dt, gravity;
    keel_vec3 up; // against gravity
    bool is_2d;
    Program *program; // waits for the first character, so that a world without one never compiles it
    CharacterAssetCache asset_cache;
    Acting acting;
    ARRAY(Character) list;
    uint32_t first_free;    // no place before this is free
    ARRAY(uint32_t) owners; // by body: the place of the character whose puppet it is, plus 1
    FilterSet filters;
    ARRAY(keel_impulse) impulses;
    ARRAY(keel_event) events;
    ARRAY(MoverCommand) commands;
    ARRAY(PoseControl) controls; // by the animator's instance
    Buffer command_buffer, record_buffer, placements, trial_command, trial;
    Buffer static_caches;
    PackedMoverRecords packed;
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_CHARACTERS(character, system)                                                                              \
    for (Character *character = (system)->list.items; (character) < (system)->list.items + (system)->list.count;       \
         (character)++)
// NOLINTEND(bugprone-macro-parentheses)

// crowd.c. A member with no puppet yet, to be put in a place that is free or just past the end.
bool characters_prepare(CharacterSystem *system, const keel_character_def *def, uint32_t slot, Character *character);
// The instance is NO_INDEX for any.
bool characters_insert(CharacterSystem *system, Character *character, uint32_t slot, uint32_t kinematic_proxy,
                       uint32_t instance);
// Call it after the wardrobe has gained some.
bool characters_fit_instances(CharacterSystem *system);
// Gives the physics a member's present size and place.
bool characters_refit_proxy(CharacterSystem *system, Character *character);
bool characters_refresh_layers(CharacterSystem *system, const Character *character);

// filters.c
bool filters_update(CharacterSystem *system);
void filters_free(FilterSet *set);

// impulses.c
bool impulses_add(CharacterSystem *system, const Character *source, keel_impulse_kind kind, const Push *push);
bool impulses_gather(CharacterSystem *system, Character *character, const MoverRecord *record);
void impulses_sort(CharacterSystem *system);
bool impulses_apply(CharacterSystem *system);

// hits.c
void hits_gather(const CharacterSystem *system, Character *character, const MoverRecord *record);

// riding.c
void platform_remember(const CharacterSystem *system, Character *character);
// Lets go of a carrier that was removed, and keeps its place on one that was scaled.
void platform_update(const CharacterSystem *system, Character *character);
