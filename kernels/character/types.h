// The structs that the host and the mover, a kinematic character controller, exchange. The host owns all persistent
// state and sends it with each command, so a tick can be run again from the commands.
// Vectors are in the character's local frame, where y is up, unless marked as in world space.
#pragma once

#include "kernels/physics/pose.h"

// Indices into MoverRecord.pushes. Those before PUSH_LANDING are for bodies in the character's path.
enum { PUSH_LANDING = 6, PUSH_WEIGHT, MAX_PUSHES };
#define MAX_STRIKES 4
#define MAX_STRUCK 16
#define MAX_HITS 16 // room for every push, every slide of a move, a shove and the ground
#define SHORT_RECORD_HITS 2
#define MAX_CANDIDATES 56
#define CANDIDATE_LIST_LENGTH (MAX_CANDIDATES + 1)
#define CANDIDATE_SIZE 32 // bytes

// The collision group of all kinematic proxies, and of the powered limbs that are inside them.
#define CHARACTER_GROUP 0xC4A2AC7EU

// How a character responds to a body. Filters set the first four.
enum {
    TRAIT_IGNORED = 1,
    TRAIT_NOT_GROUND = 2,
    TRAIT_NO_STEP = 4,
    TRAIT_ONE_WAY = 8,
    TRAIT_CARRIES = 16,
    TRAIT_PUSHABLE = 32,
    TRAIT_CHARACTER = 64,
    TRAIT_MOVING = 128,
    TRAIT_ON_FACE = 256 // the hit is inside a triangle's face, so its normal is the surface normal
};

// A node in a linked list of filters, which starts at a body or a character with the most specific. Entry 0 is null.
typedef struct MoverFilter {
    uint32_t next;
    uint32_t kinematic_proxy; // of the character that it applies to, or 0 for all
    uint32_t layers;
    uint32_t traits;
    float mass, friction;
    float launch[3]; // in the world
} MoverFilter;

// A character's collision shape. The mover changes to a larger one only where it fits.
typedef struct CharacterShape {
    float half_size[3];
    uint32_t is_box;
    float scale[3]; // of the model
    float step_height;
    uint32_t is_crouched;
} CharacterShape;

typedef struct MoverState {
    Pose carrier_pose; // when the character last moved with it
    float position[3]; // between the feet, in the world
    float heading;
    float basis[4];    // the rotation from the local frame to world space
    float anchor[3];   // the feet, in the carrier's frame
    uint32_t carrier;  // the platform that carries the character: its parent, or else its ground
    float velocity[3]; // the actual velocity, including the carrier's
    uint32_t grounded;
    float ground_normal[3];
    uint32_t ground_body;
    float carrier_velocity[3];
    float ground_contact_height; // above the feet: positive on an edge or a slope
    float root_offset;           // smoothing: how far the skeleton is above the feet after a step
    float turn_offset;           // smoothing: radians by which the skeleton lags the heading
    float shove_velocity[3];     // at which a dynamic body is pushing it
    float proxy_velocity[3];     // in the world: what its kinematic proxy has as the next tick begins
    CharacterShape shape;
} MoverState;

// What one move reports back to locomotion.
typedef struct MoverFeedback {
    float wall_normal[3];  // of an obstacle that it could not step on, walk up or push; else 0
    float steep_normal[3]; // of the slope that it is sliding down; else 0
    float recoil[3];       // the velocity that it lost to dynamic bodies
    float launch[3];       // the velocity from a jump pad underfoot
    float friction;        // of its ground
    float water_depth;     // of its feet
    uint32_t water_body;
    float carried_turn;
    float take_off_speed;   // upwards, if it ran off a crest or a ledge
    uint32_t crushing_body; // a moving body that depenetration could not resolve
    uint32_t ground_traits;
    uint32_t hit_ceiling, took_off, is_cramped;
} MoverFeedback;

typedef struct MoverSettings {
    float slope_cosine, crest_cosine;
    uint32_t launches_at_ledges;
    float mass;
    uint32_t body; // its kinematic proxy in the solver; 0 if the slot is free
    uint32_t character_layers, body_layers, platform_layers, ground_layers;
    uint32_t first_filter; // the head of its list of per-layer filters
} MoverSettings;

// How the model is placed and scaled relative to the mover.
typedef struct ModelFit {
    float rotation[4];
    float scale, lift;
    uint32_t instance; // or NO_INDEX
} ModelFit;

enum {
    MOVE_LEAVES_GROUND = 1,
    MOVE_DROPS = 2,        // through one-way platforms
    MOVE_STEPS_IN_AIR = 4, // steps up while not grounded, to climb out of water
    MOVE_NO_CLIP = 8,
    MOVE_PARENTED = 16, // keeps its carrier, wherever it stands
    MOVE_STRIKES = 32,
    MOVE_STRIKES_AROUND = 64 // its blows may land beside or behind it
};

typedef struct MoverCommand {
    MoverState state;
    MoverSettings settings;
    ModelFit fit;
    CharacterShape wanted_shape;
    float velocity[3]; // the mean over this tick, relative to its carrier
    float gravity;     // m/s2, for its weight
    uint32_t flags;
    uint32_t struck[MAX_STRUCK]; // the bodies that this punch has hit already, then zeros
} MoverCommand;

// An impulse, in world space, for the host to apply before the next tick's solver.
typedef struct Push {
    uint32_t body; // 0 for none
    float point[3], impulse[3];
} Push;

// A hitbox hit, in world space. The push has no impulse if the body cannot be pushed.
typedef struct Strike {
    Push push;
    float point[3], normal[3];
    float speed; // the closing speed
} Strike;

// A contact that the mover made, in world space.
typedef struct MoverHit {
    uint32_t body;
    float point[3], normal[3];
    float velocity_before[3], velocity_after[3];
} MoverHit;

typedef struct MoverRecord {
    MoverState state;
    MoverFeedback feedback;
    uint32_t hit_count;
    Push pushes[MAX_PUSHES];
    Strike strikes[MAX_STRIKES];
    MoverHit hits[MAX_HITS];
} MoverRecord;

// Most characters touch only static ground, so they are read back as this short record.
typedef struct ShortMoverRecord {
    MoverState state;
    MoverFeedback feedback;
    uint32_t hit_count;
    uint32_t full_index; // 0, or 1 plus the index of the full record that is read back instead
    MoverHit hits[SHORT_RECORD_HITS];
} ShortMoverRecord;

// The sorted static proxies around and ahead of a character. It saves a query of the static BVH on most ticks, and
// never changes a result.
typedef struct StaticProxyCache {
    float low[3], high[3];
    uint32_t revision; // of the static tree
    uint32_t count;    // over MAX_CANDIDATES if the list overflowed, and is unusable
    uint32_t proxies[MAX_CANDIDATES];
} StaticProxyCache;

typedef struct TryMoveResult {
    MoverHit hit;
    float fraction;
    uint32_t piece;
} TryMoveResult;
