// NPC types, as an NPC file describes them. Names are resolved to indices at load, so a tick compares no strings.
#pragma once

#include "keel/npc.h"
#include "sprite/flipbook.h"

// A type's custom events are numbered after these. A set of events is a mask of NPC_EVENT bits.
typedef enum NpcEvent {
    NPC_IDLE,
    NPC_WALK,
    NPC_RUN, // these three are gaits, which last until the next one
    NPC_GESTURE,
    NPC_JUMP,
    NPC_ATTACK,
    NPC_HURT,
    NPC_DEATH,
    NPC_BUILT_IN_EVENTS
} NpcEvent;

#define NPC_EVENT(event) (UINT32_C(1) << (event))

enum { NPC_MAX_EVENTS = 32, NPC_MAX_TASKS = 8, NPC_NAME_SIZE = 32 };

// Shared by all tasks; each uses only some.
typedef struct NpcTaskSettings {
    float speed;            // m/s
    float wait_time;        // s between walks, or before a charge
    float radius;           // m from home
    float min_range, range; // m to the target, between which the task starts
    float give_up_range;    // m to the target, at which it ends
    float max_time;         // s; 0 for no limit
    float cooldown;         // s before it can start again
    float health;           // it starts only at or below this health: up to 1 it is a fraction, above that points
    float overshoot;        // a charge's length, as a multiple of the distance to its target
} NpcTaskSettings;

typedef struct NpcTaskContext NpcTaskContext; // in npc.h

typedef struct NpcTask {
    const char *name; // not copied
    // Called on every tick, and must have no side effects. Of the tasks that return true, the one of highest priority
    // steps.
    bool (*wants)(const NpcTaskContext *context);
    void (*step)(NpcTaskContext *context);
    float priority; // in a tie, the task added first wins
    NpcTaskSettings settings;
    void *user;
} NpcTask;

typedef struct NpcMelee {
    float range;      // m between centres; 0 for no attack
    float rate;       // attacks a second
    float wind_up;    // s from the attack event to the hit
    float knock_back; // m/s given to the target
} NpcMelee;

typedef struct NpcEventBinding {
    char name[NPC_NAME_SIZE];
    FlipbookPair pair; // with fallbacks applied, so it exists whenever the type has an atlas
    bool is_own;       // the atlas has an animation of this name, so no fallback was needed
} NpcEventBinding;

typedef struct NpcType {
    char *name;
    char *character; // the name or path of a skeletal character, used in place of an atlas; or NULL
    float health, base_attack;
    float jump_height;  // m; 0 never jumps
    float hurt_time;    // s for which a hit stuns it
    float mass;         // kg; 0 derives it from the size
    float punch_damage; // damage taken from a character's punch
    float corpse_time;  // s from the end of its death animation until it is removed
    bool is_directional;

    NpcTask tasks[NPC_MAX_TASKS];  // in the order added, which never changes
    uint8_t ranked[NPC_MAX_TASKS]; // task indices, highest priority first
    uint32_t task_count;
    NpcMelee melee;

    uint32_t atlas;      // index in NpcFile.atlases, or SPRITE_NONE
    Flipbooks flipbooks; // zeroed if there is no atlas
    NpcEventBinding events[NPC_MAX_EVENTS];
    uint32_t event_count;
    float metres_per_pixel[2];
    float feet;         // pixels from a frame's bottom to the ground
    float body_size[2]; // m: the width and height of the trimmed idle frame, for its collider
} NpcType;

typedef struct NpcFile {
    ARRAY(NpcType) types;
    ARRAY(Atlas *) atlases; // deduplicated, since types may share one
} NpcFile;

NpcFile *npc_file_load(const char *path);
void npc_file_destroy(NpcFile *file);
// An unknown name is an error that suggests the nearest.
bool npc_file_find(const NpcFile *file, const char *name, uint32_t *type);

// Checks every field but the type, which only a world or a scene can look up.
bool npc_def_check(const keel_npc_def *def);

// A type with default settings, the built-in events, and no tasks or atlas.
NpcType npc_type_defaults(void);
bool npc_type_add_task(NpcType *type, NpcTask task);
// Finds the event of this name, or adds it as a custom event, which plays any animation of that name once.
bool npc_type_event(NpcType *type, const char *name, uint32_t *event);
// Chooses each event's animation. Call it after `flipbooks` is set.
void npc_type_bind_events(NpcType *type);

// The built-in tasks, with their default settings.
extern const NpcTask NPC_WANDER, NPC_STRAIGHT_WANDER, NPC_CHASE, NPC_CHARGE, NPC_RUN_AWAY;
