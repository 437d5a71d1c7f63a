// A rig is what a model needs to be a character: a clip for each state, a layer for each bone, IK chains and a size.
#pragma once

#include "asset/humanoid/find.h"
#include "asset/model/model.h"
#include "asset/rig/action_rules.h"
#include "kernels/animation/types.h"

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
    // The rest are optional, and have no fallbacks.
    ROLE_AIM,       // the upper body, holding a weapon ahead
    ROLE_WALK_BACK, // the directional gaits, in the order that rig_gait_role relies on
    ROLE_WALK_LEFT,
    ROLE_WALK_RIGHT,
    ROLE_JOG_BACK,
    ROLE_JOG_LEFT,
    ROLE_JOG_RIGHT,
    ROLE_RUN_BACK,
    ROLE_RUN_LEFT,
    ROLE_RUN_RIGHT,
    ROLE_CROUCH_WALK_BACK,
    ROLE_CROUCH_WALK_LEFT,
    ROLE_CROUCH_WALK_RIGHT,
    ROLE_COUNT
} RigRole;

#define FIRST_OPTIONAL_ROLE ROLE_AIM

typedef enum Gait { GAIT_WALK, GAIT_JOG, GAIT_RUN, GAIT_CROUCH, GAIT_COUNT } Gait;
// The way that a gait's clip travels. Left is the character's left.
typedef enum Way { WAY_FORWARD, WAY_BACK, WAY_LEFT, WAY_RIGHT, WAY_COUNT } Way;

static inline RigRole rig_gait_role(Gait gait, Way way) {
    if (way == WAY_FORWARD) {
        return gait == GAIT_CROUCH ? ROLE_CROUCH_WALK : (RigRole)(ROLE_WALK + gait);
    }
    return (RigRole)(ROLE_WALK_BACK + gait * (WAY_COUNT - 1) + way - WAY_BACK);
}

static inline bool rig_is_directional_role(uint32_t role) {
    return role >= ROLE_WALK_BACK && role <= ROLE_CROUCH_WALK_RIGHT;
}

enum { MAX_CLIP_EVENTS = 8 };

// The engine acts on "footstep", "hit_begin" and "hit_end"; any other name is the user's own.
typedef struct RigEvent {
    char name[RIG_NAME_SIZE];
    float time; // seconds of the model's clip, as `start` and `end` are
} RigEvent;

// Lengths are in the model's own units. Zeros are the defaults.
typedef struct RigClip {
    int32_t clip;     // may be a fallback for a missing clip; -1 if there is none
    float start, end; // the part to play, in seconds; equal for a held pose
    float speed;      // gaits: the ground speed at which the feet do not slide; 0 if unknown
    float phase;      // gaits: when the left foot lands, as a fraction of the part
    float duration;   // actions: seconds that the part is stretched to; 0 is the state's, or else the part's own
    bool root_motion; // its root translation and rotation move the character; otherwise the translation is removed
    bool additive;    // its difference from its own first frame is added to the resolved pose
    bool model_space; // actions: the upper body keeps its heading, however the hips rotate
    bool whole_body;  // actions: it drives every bone, whatever its affinity
    bool loops;       // actions: it repeats while its button is held, and stops on release
    uint32_t event_count;
    RigEvent events[MAX_CLIP_EVENTS]; // in order of time
} RigClip;

typedef enum ActionKind { KIND_ACTION, KIND_REACTION, KIND_IDLE_STATE, KIND_LOCOMOTION_STATE, KIND_COUNT } ActionKind;

// The character file's key for each.
static const char *const ACTION_KIND_KEYS[KIND_COUNT] = {"actions", "reactions", "idle_states", "locomotion_states"};
// The reaction that a blow starts.
#define DEFAULT_REACTION "hit"

enum { PUNCH_ACTION, INTERACT_ACTION, FIRST_CUSTOM_ACTION };

// The axis of the character's velocity that an own state's playback rate follows.
typedef enum StateAxis { ALONG_ANY, ALONG_FORWARD, ALONG_UP, ALONG_LEFT } StateAxis;

// An action, a reaction or a state that a character file names. They are numbered: punch, interact, and then these.
typedef struct RigAction {
    char name[RIG_NAME_SIZE];
    RigClip clip;
    bool is_look;             // it plays on the look layer
    const char *lasting_name; // a copy that outlives the rig, or NULL
    ActionKind kind;          // each kind has its own names
    StateAxis along;
    ActionRules rules;
} RigAction;

// A transition time. The first match overrides the engine's. An empty name is any state, and "none" an unset layer.
typedef struct RigBlend {
    char from[RIG_NAME_SIZE], to[RIG_NAME_SIZE];
    float seconds;
} RigBlend;

// A two-bone IK chain: thigh, shin and foot, or upper arm, forearm and hand. They need not be parent and child.
typedef struct RigChain {
    int32_t upper, lower, end; // nodes
} RigChain;

enum { MAX_LEGS = 4, MAX_ARMS = 2, MAX_RIG_LIMBS = 12 };

typedef enum LimbKind { LIMB_HAND, LIMB_FOOT, LIMB_HEAD, LIMB_TAIL } LimbKind;

// The end of a limb, which can strike.
typedef struct RigLimb {
    LimbKind kind;
    int32_t node;
    bool is_left;
    bool is_one_bone; // there is no hand or foot bone, so this is the arm's or the leg's last
} RigLimb;

// What mixing needs to know of a gait's clip. Angles are radians towards the character's left.
typedef struct RigGait {
    float veer;                // of its travel, from its Way's own direction
    float hips_yaw;            // the mean over the cycle
    float chest_yaw, head_yaw; // likewise, beyond the forward clip's
    float mid_stance;          // the left foot's, in cycles after it lands
    uint32_t clashes; // the gait_bit of each clip whose mix with this one would cross the legs or drag the feet
} RigGait;

static inline uint32_t gait_bit(Gait gait, Way way) {
    return 1U << (gait * WAY_COUNT + way);
}

static inline float way_angle(Way way) {
    static const float quarter_turns[WAY_COUNT] = {[WAY_BACK] = 2, [WAY_LEFT] = 1, [WAY_RIGHT] = -1};
    return quarter_turns[way] * 1.57079633F;
}

// Where a role's clip came from. A humanoid that lacks one gets the hero's clip of the role's name, retargeted.
typedef enum RigOrigin { ORIGIN_CHOSEN, ORIGIN_FALLBACK, ORIGIN_PROCEDURAL, ORIGIN_HERO } RigOrigin;

typedef struct Rig {
    RigClip roles[ROLE_COUNT];
    uint8_t *affinity;        // per node: the highest keel_layer that may drive it
    float *weight;            // per node: that layer's blend weight over the one it falls back to, from 0 to 1
    bool *hidden;             // per mesh: spare weapons and the like
    float rotation[4];        // rotates the model so that y is up and it faces +z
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
    HumanMap human;
    uint32_t action_capacity, limb_count;
    RigLimb limbs[MAX_RIG_LIMBS];           // hands and feet
    ActionRules rules[FIRST_CUSTOM_ACTION]; // of the punch and interact
    RigGait gaits[GAIT_COUNT][WAY_COUNT];   // with no clip for going back, that entry is for the forward one in reverse
    Pointer pointer;                        // what aiming points at the target, where the model has its own weapon
    bool has_idle_bones;                    // the file lets the idle layer show through locomotion on some bones
} Rig;

// Detects a rig from names, hierarchy and motion. Any model gives one; it fails only when out of memory.
bool rig_detect(const Model *model, Rig *rig);
void rig_free(Rig *rig);

enum { RIG_DETECTED = -2 };

// The choices that a character file makes. The rest of the rig is detected to agree with them.
typedef struct RigHints {
    struct {
        int32_t clip;     // or RIG_DETECTED
        float start, end; // or NaN
        bool is_timed;    // it has events or a phase, which count from the untrimmed clip
    } roles[ROLE_COUNT];
    float up[3], facing[3]; // axes of the model's file, or zeros
    const bool *hidden;     // per mesh; or NULL
    int32_t fist;           // a node, or RIG_DETECTED
    HumanHints human;
} RigHints;

RigHints rig_no_hints(void);
// Only the first steps of detection: the bone map, the chosen clips, the hidden parts, and how the model stands.
bool rig_detect_stance(const Model *model, const RigHints *hints, Rig *rig);
// As rig_detect, but it adds clips to the model for the roles that have none: the hero's for a humanoid, and procedural
// ones for another creature.
bool rig_build(Model *model, const RigHints *hints, Rig *rig);

// As files spell them. Layers are indexed by keel_layer.
static const char *const LAYER_NAMES[] = {"idle", "locomotion", "action", "look", NULL};
const char *rig_role_name(RigRole role);
// A node by the model's name for it, or else by a humanoid's, such as "hand_r". An error suggests the nearest names.
bool rig_find_bone(const Model *model, const Rig *rig, const char *name, int32_t *node);
// A clip from its first key to its end, or no clip for -1.
RigClip rig_whole_clip(const Model *model, int32_t clip);
// Keeps the events in order of time. False if the clip has no room.
bool rig_add_event(RigClip *clip, const char *name, float time);

// ---- Actions, reactions and own states, by number: asset/action/numbers.c ----

// The pointer lasts until the next is added. NULL when out of memory.
RigAction *rig_add_action(Rig *rig, ActionKind kind, const char *name, RigClip clip);
// Any number may be passed to these two. The clip is NULL if there is none of that number.
bool rig_has_action(const Rig *rig, ActionKind kind, uint32_t action);
const RigClip *rig_action_clip(const Rig *rig, uint32_t action);
// The action must exist.
const char *rig_action_name(const Rig *rig, uint32_t action);
// These two give a number, or NO_INDEX. The second then puts the nearest names in the last error.
uint32_t rig_match_action(const Rig *rig, ActionKind kind, const char *name);
uint32_t rig_find_action(const Rig *rig, ActionKind kind, const char *name);
// Sets `hit_begin` and `hit_end` from the punch's events.
void rig_copy_hit_times(Rig *rig);

// An action that a reloaded rig has lost has those of interact.
static inline const ActionRules *rig_action_rules(const Rig *rig, uint32_t action) {
    return action - FIRST_CUSTOM_ACTION < rig->action_count ? &rig->actions[action - FIRST_CUSTOM_ACTION].rules
                                                            : &rig->rules[action != PUNCH_ACTION];
}

static inline bool rig_is_look_action(const Rig *rig, uint32_t action) {
    return action - FIRST_CUSTOM_ACTION < rig->action_count && rig->actions[action - FIRST_CUSTOM_ACTION].is_look;
}
