// The data of a CharacterSystem, and the calls between its own files.
#pragma once

#include "base/hash_index.h"
#include "character/character_system.h"
#include "character/controller/packed_records.h"
#include "character/ragdoll/hull_sets.h"
#include "kernels/character/ragdoll/power_types.h"
#include "kernels/character/striker_types.h"
#include "physics/physics.h"

typedef struct FilterSet {
    ARRAY(keel_filter) given; // in the order first set
    HashIndex index;          // of the first so many of them, by what they apply to
    bool is_stale;
    uint64_t shape_revision; // of the physics, when their bodies were last checked
    uint32_t filtered_end;
    Buffer filter_entries, filter_of_body;
} FilterSet;

#define MOVER_WORLD_BUFFERS(world, set)                                                                                \
    COLLISION_WORLD_BUFFERS(world), &(set).filter_entries, &(set).filter_of_body, (set).filtered_end

typedef struct PoweredRagdolls {
    uint32_t count;
    ARRAY(PowerCommand) commands; // for the tick in progress
    size_t snags_offset;          // in the readback
    Buffer power_commands, snags; // by command
    Buffer power_histories;       // by slot
} PoweredRagdolls;

struct CharacterSystem {
    Device *device;
    Physics *physics;
    SkeletonSystem *skeletons;
    float dt, gravity;
    keel_vec3 up; // against gravity
    bool is_2d;
    Program *program, *hull_program; // NULL until the first character, and the first hull
    ARRAY(Character) list;
    uint32_t first_free;    // no slot before this is free
    ARRAY(uint32_t) owners; // by body: 1 plus the slot of the character whose kinematic proxy it is, or 0
    FilterSet filters;
    HullSets hull_sets;
    PoweredRagdolls power;

    // What the last tick produced.
    ARRAY(keel_impulse) impulses;
    ARRAY(keel_event) events;

    // The tick in progress.
    ARRAY(MoverCommand) commands;     // by slot
    ARRAY(HullCommand) hull_commands; // for the characters with hulls or ragdolls, in order of slot
    ARRAY(Blow) blows;                // for the characters in a hit window
    ARRAY(Striker) strikers;
    ARRAY(keel_event) clip_events;
    bool any_limp;
    PackedMoverRecords packed;
    size_t hull_records_offset; // in the readback

    // Named as the kernels' parameters are.
    struct {
        Buffer commands, records, static_caches, histories; // by slot
        Buffer candidate_lists;                             // by slot; empty on a CPU, whose kernels use their stacks
        Buffer instance_owners;                             // by skeleton instance: its character's slot
        Buffer hull_commands, hull_records, start, trial_command, trial;
        Buffer blows, strikers;
    } buffers;
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_CHARACTERS(character, system)                                                                              \
    for (Character *character = (system)->list.items; (character) < (system)->list.items + (system)->list.count;       \
         (character)++)
// NOLINTEND(bugprone-macro-parentheses)

// True for the null id too.
static inline bool body_is_current(const CharacterSystem *system, keel_body body) {
    return physics_body_id(system->physics, (uint32_t)body.id).id == body.id;
}

// As characters_owner_of, for the index by which a kernel knows a body.
static inline BodyOrCharacter characters_owner_at(const CharacterSystem *system, uint32_t body) {
    return characters_owner_of(system, physics_body_id(system->physics, body));
}

#define CHARACTER_PROGRAM "character", "kernels/character/character.cl"
#define HULL_PROGRAM "hulls", "kernels/character/ragdoll/hulls.cl"

// character_system.c. The first does nothing if the program is loaded already.
bool characters_load_program(const CharacterSystem *system, Program **program, const char *title, const char *main);
// Gives the kinematic proxy the character's current size and pose.
bool characters_refit_proxy(CharacterSystem *system, Character *character);
bool characters_refresh_layers(CharacterSystem *system, const Character *character);

// lifecycle.c
bool characters_reserve(CharacterSystem *system, uint32_t count);
// Makes a character, with no kinematic proxy yet, for a slot that is free or just past the end.
bool characters_prepare(CharacterSystem *system, const keel_character_def *def, uint32_t slot, Character *character);
// `instance` is a saved skeleton instance, or else NO_INDEX.
bool characters_insert(CharacterSystem *system, Character *character, uint32_t slot, uint32_t kinematic_proxy,
                       uint32_t instance);

// events.c. Clip events are queued when a character decides, and reported only once the tick has run.
bool events_queue_clips(CharacterSystem *system, const Character *character, const LayerOutput *output);
bool events_report_clips(CharacterSystem *system);
bool events_report_strikes(CharacterSystem *system, const Character *character, const MoverRecord *record);
bool events_report_crush(CharacterSystem *system, const Character *character, const MoverRecord *record);

// strikes.c. The first follows hulls_decide. The notes are queued before the skeletons are posed, and the sweeps after.
bool strikes_decide(CharacterSystem *system, Character *character, MoverCommand *command);
void strikes_enqueue_notes(CharacterSystem *system);
void strikes_enqueue_sweeps(CharacterSystem *system);

// controller/filters.c
bool filters_update(CharacterSystem *system);

// controller/impulses.c
bool impulses_add(CharacterSystem *system, const Character *source, keel_impulse_kind kind, const Push *push);
bool impulses_gather(CharacterSystem *system, Character *character, const MoverRecord *record);
void impulses_sort(CharacterSystem *system);
bool impulses_apply(CharacterSystem *system);

// controller/hits.c
void hits_gather(const CharacterSystem *system, Character *character, const MoverRecord *record);

// controller/platforms.c
void platform_remember(const CharacterSystem *system, Character *character);
// Detaches the character from a carrier that was removed, and keeps its relative position on one that was scaled.
void platform_update(const CharacterSystem *system, Character *character);
