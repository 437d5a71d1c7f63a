// One character's state on the host, and the calls that need nothing else.
#pragma once

#include "animation/instance/character_asset.h"
#include "animation/layers/layers.h"
#include "character/controller/locomotion.h"
#include "character/ragdoll/ragdoll_state.h"
#include "keel/mover.h"

// These have no pointers or padding, so their bytes can be hashed and saved.

// The input that is in force.
typedef struct CharacterControls {
    float move[3], look_at[3], face[3], aim_at[3];
    uint32_t gait, looking, aiming, action;
    uint32_t jump_held, action_held, crouch_held;
    uint32_t jump_pressed, action_pressed; // since the last tick, however briefly
    float kick[3], jostle[3];              // m/s in the world since the last tick: from impulses, and from characters
    uint32_t reaction;                     // the number of one to start on the next tick, or 0
} CharacterControls;

// What a locomotion function finds in its keel_move on the next tick.
typedef struct CustomMove {
    keel_vec3 velocity;
    uint32_t crouch, swim;
    uint32_t own_states[OWN_STATE_LAYERS];
} CustomMove;

// Everything that character_decide changes.
typedef struct ControllerState {
    Locomotion locomotion;
    CustomMove move;
    Layers layers;
    uint32_t is_swimming;
    uint32_t strike; // the number of the strike that `struck` belongs to
    uint32_t struck[MAX_STRUCK];
} ControllerState;

// A body, or else a character.
typedef struct BodyOrCharacter {
    keel_body body;
    keel_character character;
} BodyOrCharacter;

// The result of the last tick's move.
typedef struct MoveResult {
    MoverState state;
    MoverFeedback feedback;
    float carried_turn;
    uint32_t teleports, has_moved, reserved;
    // The carrier at that time, to detect its removal or a change of its scale.
    keel_vec3 carrier_scale;
    Pose carrier_centre;
    keel_body carrier, ground;
    uint32_t hit_count, old_hit_count;
    MoverHit hits[MAX_HITS];
    BodyOrCharacter hit_objects[MAX_HITS], old_hit_objects[MAX_HITS];
} MoveResult;

typedef struct Character {
    keel_character id; // the slot plus 1 in the low 32 bits, and the slot's generation above
    bool is_alive;
    CharacterAsset *asset;
    keel_controller controller;
    keel_vec3 scale;
    keel_body parent;
    keel_locomotion_fn *custom_locomotion;
    void *user; // for the custom locomotion
    uint64_t user_data;
    uint32_t own_states[OWN_STATE_LAYERS]; // that the program has set; see layers.h

    // Derived from the fields above.
    MoverSettings mover;
    ModelFit fit;
    CharacterShape standing_shape, crouched_shape;
    CharacterShape proxy_shape; // the size of its kinematic proxy in the physics
    uint32_t ignored_layers;    // that its filters exclude from collision

    CharacterControls controls;
    ControllerState current;
    ControllerState pending; // becomes current once the tick has run, so a failed tick changes nothing
    MoveResult last;

    RagdollState ragdoll;
    RagdollPower *power; // NULL unless its ragdoll is powered
} Character;

// What a character needs from the world to decide a tick.
typedef struct CharacterEnvironment {
    float dt, gravity; // s, and m/s2
    bool is_2d;
    keel_vec3 flow;                      // of the water that it is in
    const RootMotionTracks *root_tracks; // of its skeleton, or NULL
    uint64_t id_mask;
    const struct SkeletonSystem *skeletons;
} CharacterEnvironment;

// character_shape.c. Call this after a change to the controller or the scale. `world_up` has length 1.
void character_apply_settings(Character *character, keel_vec3 world_up, bool is_2d);
// In metres, before the character's scale.
float character_standing_height(const keel_controller *controller);
// Puts the character at rest, with its ground unknown.
void character_place(Character *character, keel_vec3 position, float heading);
// The kinematic proxy: the body that stands in for the character in the solver, at its current size and pose.
keel_body_def character_proxy_def(const Character *character);

// character.c
bool character_set_input(Character *character, const keel_input *input);
keel_input character_input(const Character *character);
// Starts its default reaction on the next tick, if it has one and no other is due.
void character_flinch(Character *character);
// Fills `pending`, the mover's command and the skeleton's control, which is NULL if there is no model.
LayerOutput character_decide(Character *character, const CharacterEnvironment *environment, MoverCommand *command,
                             PoseControl *control);
void character_conclude(Character *character, const MoverRecord *record);
keel_character_state character_state(const Character *character);

// facing.c
static inline bool facing_is_set(const CharacterControls *controls) {
    return controls->aiming || controls->face[0] != 0 || controls->face[1] != 0 || controls->face[2] != 0;
}
// From the feet to the target, in the local frame.
void facing_local_aim(const Character *character, float aim[3]);
LayerFacing facing_describe(const Character *character, const CharacterEnvironment *environment,
                            const LocomotionOutput *wanted);

// Rotate a vector between world space and the local frame.
keel_vec3 character_to_world(const Character *character, const float local[3]);
void character_to_local(const Character *character, const float world[3], float local[3]);
