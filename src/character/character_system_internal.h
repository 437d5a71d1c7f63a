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
    bool is_flat;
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
    Buffer haunts;
    PackedMoverRecords briefs;
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_CHARACTERS(member, characters)                                                                             \
    for (Character *member = (characters)->list.items; (member) < (characters)->list.items + (characters)->list.count; \
         (member)++)
// NOLINTEND(bugprone-macro-parentheses)

// crowd.c. A member with no puppet yet, to be put in a place that is free or just past the end.
bool characters_prepare(CharacterSystem *characters, const keel_character_def *def, uint32_t place, Character *member);
// The instance is NO_INDEX for any.
bool characters_enlist(CharacterSystem *characters, Character *member, uint32_t place, uint32_t kinematic_proxy,
                       uint32_t instance);
// Call it after the wardrobe has gained some.
bool characters_fit_instances(CharacterSystem *characters);
// Gives the physics a member's present size and place.
bool characters_refit_puppet(CharacterSystem *characters, Character *member);
bool characters_refresh_layers(CharacterSystem *characters, const Character *member);

// filters.c
bool filters_update(CharacterSystem *characters);
void filters_free(FilterSet *set);

// impulses.c
bool impulses_add(CharacterSystem *characters, const Character *source, keel_impulse_kind kind, const Push *push);
bool impulses_gather(CharacterSystem *characters, Character *member, const MoverRecord *record);
void impulses_sort(CharacterSystem *characters);
bool impulses_apply(CharacterSystem *characters);

// hits.c
void hits_gather(const CharacterSystem *characters, Character *member, const MoverRecord *record);

// riding.c
void riding_remember(const CharacterSystem *characters, Character *member);
// Lets go of a carrier that was removed, and keeps its place on one that was scaled.
void riding_update(const CharacterSystem *characters, Character *member);
