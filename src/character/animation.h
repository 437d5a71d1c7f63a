// What joins a character's skeleton to the world: IK's probes, clip events, blows, root motion, hulls and
// the clips that a user chooses.
#pragma once

#include "character/figures.h"
#include "character/ragdoll/hulls.h"

// Starts zeroed.
typedef struct Acting {
    ARRAY(keel_event) clip_events; // of the tick that has been decided
    Buffer instance_owners;        // by the animator's instance: its character's place
    Hulls hulls;
    Figures figures;
    BakedClips baked;
} Acting;

void acting_free(Acting *acting);
// Call it when the member at this place has taken an instance.
bool acting_dress(CharacterSystem *system, const Character *character, uint32_t slot);
// Call it when the member has been put somewhere else.
bool acting_restart(CharacterSystem *system, Character *character);

ClipBakeContext acting_bakery(CharacterSystem *system, const CharacterAsset *asset);

// ---- The tick, in order ----

bool acting_begin(CharacterSystem *system);
// Puts the clips' travel and turn in place of locomotion's.
void acting_follow_root(const Character *character, RootMove root, float dt, LocomotionOutput *wanted);
// How far its skeleton lags once it has turned to this heading.
float acting_turn_offset(const MoverState *last, float heading, float dt);
// Once the member has decided. Its events are kept until the tick has run.
bool acting_decide(CharacterSystem *system, Character *character, const LayerOutput *output, MoverCommand *command);
// Poses every skeleton, once the characters have moved.
void acting_enqueue(CharacterSystem *system);
// These two add to the crowd's events and impulses.
bool acting_report_strikes(CharacterSystem *system, const Character *character, const MoverRecord *record);
bool acting_conclude(CharacterSystem *system, const Readback *readback);

// ---- Saves. The first part is loaded after the crowd's and before any cache, and the second after every other. ----

void acting_save(const CharacterSystem *system, ByteWriter *writer);
bool acting_load(CharacterSystem *system, ByteReader *reader);
void acting_save_cache(const CharacterSystem *system, ByteWriter *writer);
bool acting_load_cache(CharacterSystem *system, ByteReader *reader);
