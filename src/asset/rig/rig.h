// What makes a model a character: which clip plays in which state, which layer may drive which bone, and its fit.
#pragma once

#include "asset/model/model.h"

typedef enum RigRole {
    ROLE_IDLE,
    ROLE_WALK,
    ROLE_JOG,
    ROLE_RUN,
    ROLE_JUMP,
    ROLE_FALL,
    ROLE_LAND,
    ROLE_PUNCH,
    ROLE_INTERACT,
    ROLE_FLOAT,
    ROLE_CROUCH,
    ROLE_CROUCH_WALK,
    ROLE_WIND_UP,
    ROLE_LONG_FALL,
    ROLE_HARD_LAND,
    ROLE_SLIDE,
    ROLE_SWIM,
    ROLE_SWIM_UP,
    ROLE_SWIM_DOWN,
    ROLE_GET_UP_FRONT, // from lying face down
    ROLE_GET_UP_BACK,
    ROLE_COUNT
} RigRole;

enum { RIG_NAME_SIZE = 32, MAX_CLIP_EVENTS = 8 };

// "footstep", "hit_begin" and "hit_end" mean something to the engine; any other name is the user's.
typedef struct RigEvent {
    char name[RIG_NAME_SIZE];
    float time; // seconds of the model's clip, as `start` and `end` are
} RigEvent;

// Lengths are in the model's own units. Zeros are the defaults.
typedef struct RigClip {
    int32_t clip;     // a near one stands in for a missing clip; -1 if nothing is near
    float start, end; // the part to play, in seconds; equal for a held pose
    float speed;      // gaits: the ground speed, a second, at which the feet do not slide; 0 if unknown
    float phase;      // gaits: where the left foot lands, from 0 to 1 of the part
    float duration;   // actions: seconds that the part is fitted to; 0 is the state's, or else the part's own
    bool root_motion; // its travel and turn move the character; otherwise travel is removed
    bool additive;    // its difference from its own first frame goes on top of the resolved pose
    bool model_space; // actions: the upper body holds its heading, however the hips sway
    bool whole_body;  // actions: it drives every bone, whatever its affinity
    bool loops;       // actions: it runs on while held, and stops when let go
    uint32_t event_count;
    RigEvent events[MAX_CLIP_EVENTS]; // in order of time
} RigClip;

// An action that a character file names. Actions are numbered: punch, interact, and then these.
typedef struct RigAction {
    char name[RIG_NAME_SIZE];
    RigClip clip;
    bool is_look; // it plays on the look layer
} RigAction;

// The first that matches overrides the engine's table. An empty name is any state, and "none" is an unset layer.
typedef struct RigBlend {
    char from[RIG_NAME_SIZE], to[RIG_NAME_SIZE];
    float seconds;
} RigBlend;

// Thigh, shin and foot, or upper arm, forearm and hand. They need not be parent and child.
typedef struct RigChain {
    int32_t upper, lower, end; // nodes
} RigChain;

enum { MAX_LEGS = 4, MAX_ARMS = 2 };

// Where a role's clip came from.
typedef enum RigOrigin { ORIGIN_CHOSEN, ORIGIN_STAND_IN, ORIGIN_IMPROVISED } RigOrigin;

typedef struct Rig {
    RigClip roles[ROLE_COUNT];
    uint8_t *affinity;        // a node: the highest keel_layer that may drive it
    float *weight;            // a node: how far that layer overrides the one it falls back to, from 0 to 1
    bool *hidden;             // a mesh: spare weapons and the like
    float rotation[4];        // turns the model so that y is up and it faces +z
    float height;             // after that rotation
    float floor;              // the y of the soles, after that rotation
    int32_t neck, head;       // nodes, or -1
    int32_t fist;             // the node that a punch strikes with, or -1
    float fist_center[3];     // in that node's own space
    float fist_radius;        // in the model's space
    float hit_begin, hit_end; // when the punch strikes, in seconds of its clip
    int32_t root;             // the node whose travel is root motion and which foot IK lowers, or -1
    uint32_t action_count, blend_count, leg_count, arm_count;
    RigAction *actions;
    RigBlend *blends;
    RigChain legs[MAX_LEGS], arms[MAX_ARMS]; // left before right, and hind before fore
    bool foot_ik, hand_ik;
    uint8_t origins[ROLE_COUNT]; // RigOrigin
} Rig;

// Guesses from names, hierarchy and motion. Any model gives a rig; only a lack of memory fails.
bool rig_guess(const Model *model, Rig *rig);
void rig_free(Rig *rig);

enum { RIG_GUESSED = -2 };

// What a user has settled. The rest of the guess is measured to suit it.
typedef struct RigHints {
    struct {
        int32_t clip;     // or RIG_GUESSED
        float start, end; // or NaN
    } roles[ROLE_COUNT];
    float up[3], facing[3]; // axes of the model's file, or zeros
    const bool *hidden;     // a mesh; or NULL
    int32_t fist;           // a node, or RIG_GUESSED
} RigHints;

RigHints rig_no_hints(void);
// As rig_guess, but where no clip is near a role it makes one from the idle or the walk, and adds it to the model.
bool rig_build(Model *model, const RigHints *hints, Rig *rig);

// As a character file spells it.
const char *rig_role_name(RigRole role);
// A clip from its first key to its end, or no clip for -1.
RigClip rig_whole_clip(const Model *model, int32_t clip);
// Keeps the events in order of time. False if the clip has no room.
bool rig_add_event(RigClip *clip, const char *name, float time);
