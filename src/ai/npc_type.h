// Kinds of NPC, as an NPC file describes them. Every name is resolved to an index here, so a tick looks nothing up.
#pragma once

#include "keel/npc.h"
#include "sprite/flipbook.h"

// A type's own events are numbered on from these. A set of events is a mask of NPC_EVENT bits.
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

// Each task reads those that it needs.
typedef struct NpcTaskSettings {
    float speed;            // m/s
    float wait_time;        // s between walks, or before a charge
    float radius;           // m from home
    float min_range, range; // m to the target, between which the task starts
    float give_up_range;    // m to the target, at which it ends
    float max_time;         // s; 0 for no limit
    float cooldown;         // s before it can start again
    float health;           // it starts only at or below this: a share of full health up to 1, and points above that
    float overshoot;        // a charge's length, over the distance to its target
} NpcTaskSettings;

typedef struct NpcTurn NpcTurn; // in npc.h

typedef struct NpcTask {
    const char *name; // not copied
    // Of the tasks that want to run, the one of highest priority does. It is asked every tick, and must change nothing.
    bool (*wants)(const NpcTurn *turn);
    void (*step)(NpcTurn *turn);
    float priority; // of equals, the one added first wins
    NpcTaskSettings settings;
    void *user;
} NpcTask;

typedef struct NpcMelee {
    float range;      // m between centres; 0 for no attack
    float rate;       // attacks a second
    float wind_up;    // s from the event to the blow
    float knock_back; // m/s that it gives its target
} NpcMelee;

typedef struct NpcEventBinding {
    char name[NPC_NAME_SIZE];
    FlipbookPair pair; // after fallbacks, so it exists wherever there is an atlas
    bool is_own;       // not a fallback
} NpcEventBinding;

typedef struct NpcType {
    char *name;
    char *character; // a skeletal character, as the file wrote it, in place of an atlas; or NULL
    float health, base_attack;
    float jump_height;  // m; 0 never jumps
    float hurt_time;    // s for which a blow stops it
    float mass;         // kg; 0 goes by its size
    float punch_damage; // that it takes from a character's punch
    float corpse_time;  // s from the end of its death until it is removed
    bool is_directional;

    NpcTask tasks[NPC_MAX_TASKS];  // in the order added, which never changes
    uint8_t ranked[NPC_MAX_TASKS]; // highest priority first
    uint32_t task_count;
    NpcMelee melee;

    uint32_t atlas;      // in its NpcFile, or SPRITE_NONE
    Flipbooks flipbooks; // zeroed if there is no atlas
    NpcEventBinding events[NPC_MAX_EVENTS];
    uint32_t event_count;
    float metres_a_pixel[2];
    float feet;         // pixels from a frame's bottom to the ground
    float body_size[2]; // m: the width and height of what the idle frame shows, for its collider
} NpcType;

typedef struct NpcFile {
    ARRAY(NpcType) types;
    ARRAY(Atlas *) atlases; // each once, however many types share it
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
// The event of this name, which is added if it is new. It plays the animation of that name once, if there is one.
bool npc_type_event(NpcType *type, const char *name, uint32_t *event);
// Chooses each event's animation. Call it after `flipbooks` is set.
void npc_type_bind_events(NpcType *type);

// With their default settings.
extern const NpcTask NPC_WANDER, NPC_STRAIGHT_WANDER, NPC_CHASE, NPC_CHARGE, NPC_RUN_AWAY;
