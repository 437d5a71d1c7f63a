// One character, on the host.
#pragma once

#include "animation/instance/character_asset.h"
#include "animation/instance/clip_player.h"
#include "animation/layers.h"
#include "character/controller/locomotion.h"
#include "character/ragdoll/ragdoll_state.h"
#include "keel/mover.h"

// These three have no pointers or padding, so their bytes can be hashed and saved.

// What has been asked of it.
typedef struct MemberControls {
    float move[3], look_at[3];
    uint32_t gait, looking, action;
    uint32_t jump_held, action_held, crouch_held;
    uint32_t jump_pressed, action_pressed; // since the last tick, however briefly
    float kick[3], jostle[3];              // m/s in the world, since the last tick
} MemberControls;

// All that a decision changes.
typedef struct ControllerState {
    Locomotion locomotion;
    keel_move move; // what the user's locomotion last gave
    Layers layers;
    uint32_t is_swimming;
    uint32_t strike; // the blow that `struck` belongs to
    uint32_t struck[MAX_STRUCK];
} ControllerState;

// A body, or else a character.
typedef struct BodyOrCharacter {
    keel_body body;
    keel_character character;
} BodyOrCharacter;

// What the last tick left.
typedef struct MoveResult {
    MoverState state;
    MoverFacts facts;
    float carried_turn;
    uint32_t teleports, has_moved, reserved;
    // The carrier as it was then, so that its removal or a change of its scale shows.
    keel_vec3 carrier_scale;
    Pose carrier_centre;
    keel_body carrier, ground;
    uint32_t hit_count, old_hit_count;
    MoverHit hits[MAX_HITS];
    BodyOrCharacter parties[MAX_HITS], old_parties[MAX_HITS];
} MoveResult;

typedef struct Character {
    keel_character id; // its place plus 1, and above that how often the place has been reused
    bool is_alive;
    CharacterAsset *asset;
    keel_controller controller;
    keel_vec3 scale;
    keel_body parent;
    keel_locomotion_fn *own_locomotion;
    void *user;

    // These follow from the above.
    MoverSettings mover;
    ModelFit fit;
    CharacterShape statures[2];     // standing and crouched
    CharacterShape kinematic_proxy; // the size that the physics has for it
    uint32_t unmet_layers;          // that filters let through it

    MemberControls controls;
    ControllerState mind, decided;
    MoveResult last;

    RagdollState doll;
    ClipPlayer playlist;
} Character;

// What a tick is like for one character.
typedef struct Surroundings {
    float dt, gravity; // s, and m/s2
    bool is_flat;
    keel_vec3 flow;              // of the water that it is in
    const RootPaths *root_paths; // of its skeleton, or NULL
} Surroundings;

// member_shape.c. Call it after a change to the controller or the scale. `world_up` has length 1.
void member_settle(Character *member, keel_vec3 world_up, bool is_flat);
// `first_joint` is where the animator keeps the instance's matrices.
void member_dress(Character *member, uint32_t instance, uint32_t first_joint);
// At rest there, on no ground that it knows of.
void member_place(Character *member, keel_vec3 position, float heading);
// Its puppet's shape and pose, for the stature that it has now.
keel_body_def member_puppet(const Character *member);

// member.c
bool character_set_input(Character *member, const keel_input *input);
keel_input member_input(const Character *member);
// The control is NULL for one with no model.
LayerOutput member_decide(Character *member, const Surroundings *around, MoverCommand *command, PoseControl *control);
void member_conclude(Character *member, const MoverRecord *record);
keel_character_state character_state(const Character *member);

// Between the world and its own frame.
keel_vec3 member_to_world(const Character *member, const float own[3]);
void member_to_own(const Character *member, const float world[3], float own[3]);
