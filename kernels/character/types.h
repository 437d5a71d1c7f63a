// What the host and the mover tell each other. The host holds all that lasts: it sends last tick's state with each
// command, so the commands are also the start-of-tick picture, and a tick can be run again.
// A character has its own frame, in which up is y. Vectors are in that frame unless they say otherwise.
#pragma once

#include "kernels/physics/pose.h"

// The places in a record before these are for the bodies in its way.
enum { PUSH_LANDING = 6, PUSH_WEIGHT, MAX_PUSHES };
#define MAX_STRIKES 4
#define MAX_STRUCK 16
#define MAX_HITS 6
#define BRIEF_HITS 2
#define HAUNT_SIZE 56

// How a character treats a body. Filters set the first four.
enum {
    TRAIT_IGNORED = 1,
    TRAIT_NOT_GROUND = 2,
    TRAIT_NO_STEP = 4,
    TRAIT_ONE_WAY = 8,
    TRAIT_CARRIES = 16,
    TRAIT_PUSHABLE = 32,
    TRAIT_CHARACTER = 64,
    TRAIT_MOVING = 128,
    TRAIT_ON_FACE = 256 // of a hit, whose normal is then the surface's
};

// Filters hang in chains, from a body or from a character, the most particular first. Entry 0 is a null.
typedef struct MoverFilter {
    uint32_t next;
    uint32_t kinematic_proxy; // the character that it is for, or 0 for all
    uint32_t layers;
    uint32_t traits;
    float mass, friction;
    float launch[3]; // in the world
} MoverFilter;

// A size that a character can have. It takes a larger one only where there is room.
typedef struct CharacterShape {
    float half_size[3];
    uint32_t is_box;
    float scale[3]; // of the model
    float step_height;
    uint32_t is_crouched;
} CharacterShape;

typedef struct MoverState {
    Pose carrier_pose; // when it was last followed
    float position[3]; // between the feet, in the world
    float heading;
    float basis[4];    // turns its own frame into the world's
    float anchor[3];   // the feet, in the carrier's frame
    uint32_t carrier;  // the body that it rides: its parent, or else its ground
    float velocity[3]; // really achieved, with what carried it
    uint32_t grounded;
    float ground_normal[3];
    uint32_t ground_body;
    float carrier_velocity[3];
    float ground_height; // where it touches the ground, above the feet: more than 0 on an edge or a slope
    float fist[3];       // in the world
    float root_offset;   // the skeleton lags this far above the feet after a step
    float turn_offset;   // and this many radians behind its heading
    CharacterShape stature;
} MoverState;

// What one move found out.
typedef struct MoverFacts {
    float wall_normal[3];  // of what it could not step on, walk up or push; else 0
    float steep_normal[3]; // of what it is sliding down; else 0
    float recoil[3];       // the velocity that it lost to dynamic bodies
    float shove[3];        // the velocity at which one is driving it
    float launch[3];       // the velocity that its ground gives
    float friction;        // of its ground
    float water_depth;     // of its feet
    uint32_t water_body;
    float carried_turn;
    float take_off_speed; // upwards, if it ran off a crest or a ledge
    uint32_t crusher;     // a body that it cannot get out of
    uint32_t ground_traits;
    uint32_t hit_ceiling, took_off, is_cramped;
} MoverFacts;

typedef struct MoverSettings {
    float slope_cosine, crest_cosine;
    uint32_t launches_at_ledges;
    float mass;
    uint32_t body; // the puppet that stands in for it in the solver; 0 if the character is gone
    uint32_t character_layers, body_layers, platform_layers, ground_layers;
    uint32_t first_filter; // of the chain for layers
} MoverSettings;

// How the model sits on the mover.
typedef struct ModelFit {
    float rotation[4];
    float scale, lift;
    uint32_t instance;   // or NO_INDEX
    uint32_t fist_joint; // or NO_INDEX
    float fist_radius;
    float fist_center[3];
} ModelFit;

enum {
    MOVE_LEAVES_GROUND = 1,
    MOVE_DROPS = 2,    // through one-way platforms
    MOVE_CLAMBERS = 4, // it takes steps without standing, as out of water
    MOVE_NO_CLIP = 8,
    MOVE_PARENTED = 16, // it keeps its carrier, wherever it stands
    MOVE_STRIKES = 32,
    MOVE_HAS_HULLS = 64
};

typedef struct MoverCommand {
    MoverState state;
    MoverSettings settings;
    ModelFit fit;
    CharacterShape stature; // the one that it wants
    float velocity[3];      // the mean over this tick, relative to its carrier
    float gravity;          // m/s2, for its weight
    uint32_t flags;
    uint32_t struck[MAX_STRUCK]; // the bodies that this punch has hit already, then zeros
} MoverCommand;

// An impulse for the host to apply before the next tick's solver, in the world.
typedef struct Push {
    uint32_t body; // 0 for none
    float point[3], impulse[3];
} Push;

// A blow that landed, in the world. Its push has no impulse if it met scenery.
typedef struct Strike {
    Push push;
    float point[3], normal[3];
    float speed; // at which they closed
} Strike;

// In the world.
typedef struct MoverHit {
    uint32_t body;
    float point[3], normal[3];
    float velocity_before[3], velocity_after[3];
} MoverHit;

typedef struct MoverRecord {
    MoverState state;
    MoverFacts facts;
    uint32_t hit_count;
    Push pushes[MAX_PUSHES];
    Strike strikes[MAX_STRIKES];
    MoverHit hits[MAX_HITS];
} MoverRecord;

// All that most records have to say. The others come back whole, and this gives their place in an outbox.
typedef struct MoverBrief {
    MoverState state;
    MoverFacts facts;
    uint32_t hit_count;
    uint32_t whole; // plus 1
    MoverHit hits[BRIEF_HITS];
} MoverBrief;

// The static proxies round a character and ahead of it, in order. It spares most ticks a search of the static tree, and
// never changes a result.
typedef struct StaticProxyCache {
    float low[3], high[3];
    uint32_t revision; // of the static tree
    uint32_t count;    // more than fit if it is of no use
    uint32_t proxies[HAUNT_SIZE];
} StaticProxyCache;

// The answer to whether a move would be blocked.
typedef struct MoverTrial {
    MoverHit hit;
    float fraction;
    uint32_t piece;
} MoverTrial;
