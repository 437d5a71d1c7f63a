// NPCs: creatures made from the types in an NPC file, steered by tasks and animated by events.
#ifndef KEEL_NPC_H
#define KEEL_NPC_H

#include "keel/character.h"

// Never 0 for a real NPC. The id of a removed one is refused.
typedef struct keel_npc {
    uint64_t id;
} keel_npc;

// Reads an NPC file. Its types last as long as the world, through restores too, and replace earlier types of the same
// names.
KEEL_API bool keel_npc_types_load(keel_world *world, const char *path);

typedef enum keel_npc_motion {
    KEEL_NPC_MOVER, // a character, which takes steps and slopes, rides platforms and swims
    KEEL_NPC_BODY   // a dynamic box, which costs far less. Seen from above, in two dimensions, every NPC is one
} keel_npc_motion;

typedef struct keel_npc_def {
    uint32_t size;
    keel_npc_motion motion;
    const char *type;
    const char *name;               // optional; copied
    keel_vec3 position;             // m, between the feet; it is also its home
    int32_t layer;                  // of its sprite
    uint32_t layers, collides_with; // as a body's
} keel_npc_def;

#define KEEL_NPC_DEFAULTS ((keel_npc_def){.size = sizeof(keel_npc_def), .layers = 1, .collides_with = KEEL_ALL_LAYERS})

// Its strings are valid as long as the world.
typedef struct keel_npc_state {
    uint32_t size;
    float health; // 0 is dead
    const char *type;
    const char *task;      // NULL if none is running
    const char *animation; // as the atlas names it; NULL for a skeletal NPC
    keel_body body;        // it has one of these two
    keel_character character;
    keel_vec3 position; // m, between the feet
    keel_vec3 velocity; // m/s
    keel_vec3 facing;   // of length 1
    uint32_t frame;     // from 0
} keel_npc_state;

#define KEEL_NPC_STATE ((keel_npc_state){.size = sizeof(keel_npc_state)})

KEEL_API keel_npc keel_npc_add(keel_world *world, const keel_npc_def *def);
// Also removes its body or character. Removing those removes the NPC too.
KEEL_API bool keel_npc_remove(keel_world *world, keel_npc npc);
// The first NPC with this name.
KEEL_API keel_npc keel_npc_find(const keel_world *world, const char *name);
// Fills a state that started as KEEL_NPC_STATE. It costs no read.
KEEL_API bool keel_npc_get(const keel_world *world, keel_npc npc, keel_npc_state *state);
// Sets the character that it chases, flees and attacks. 0, the default, is the player.
KEEL_API bool keel_npc_set_target(keel_world *world, keel_npc npc, keel_character target);
// Raises "hurt" or "death". Negative damage heals.
KEEL_API bool keel_npc_hurt(keel_world *world, keel_npc npc, float damage);

// ---- Events ----

// Tasks raise "idle", "walk", "run", "gesture", "jump", "attack", "hurt" and "death". "hit" is an attack that lands.
typedef struct keel_npc_event {
    uint32_t size;
    float damage; // of a hit
    keel_npc npc;
    const char *name;      // valid as long as the world
    keel_character target; // of a hit
} keel_npc_event;

#define KEEL_NPC_EVENT ((keel_npc_event){.size = sizeof(keel_npc_event)})

// The next tick reports it, and plays the animation or action of that name, if there is one. A name may be your own.
// "death" kills, and the dead raise nothing.
KEEL_API bool keel_npc_raise(keel_world *world, keel_npc npc, const char *event);
// Events last until the next step, and always come in the same order.
KEEL_API uint32_t keel_npc_event_count(const keel_world *world);
// Fills an event that started as KEEL_NPC_EVENT.
KEEL_API bool keel_npc_event_get(const keel_world *world, uint32_t index, keel_npc_event *event);

// ---- Tasks of your own ----

// What an NPC knows as a tick starts.
typedef struct keel_npc_senses {
    uint32_t size;
    float dt; // s
    keel_npc npc;
    const keel_npc_state *state;
    keel_vec3 home, target; // m
    float target_distance;  // m; infinite if it has no target
    float time;             // s for which this task has been running; 0 if it is not
    uint32_t blocked;       // 1 if something stops the move that it last wanted
    uint32_t at_ledge;      // 1 if the ground ends just ahead
} keel_npc_senses;

// A task's output. Everything but `memory` is 0 at the start of each step.
typedef struct keel_npc_plan {
    uint32_t size;
    keel_vec3 velocity; // m/s; the part along gravity is ignored
    uint32_t run, jump; // 0 or 1
    uint32_t done;      // 1 ends the task, and starts its cooldown
    float memory[3];    // yours: saved with the world, and 0 when the task takes over
} keel_npc_plan;

// Of the tasks that want to run, the one of highest priority takes a step. Both functions may read the world, and
// `step` may raise events and hurt NPCs, but neither may add or remove anything.
typedef struct keel_task_def {
    uint32_t size;
    float priority;   // wander has 1, straightWander 2, chase 10, charge 11 and runAway 12
    const char *name; // copied
    bool (*wants)(const keel_npc_senses *senses, void *user);
    void (*step)(const keel_npc_senses *senses, keel_npc_plan *plan, void *user);
    void *user;
    float cooldown; // s before it can start again
    uint32_t reserved;
} keel_task_def;

#define KEEL_TASK_DEFAULTS ((keel_task_def){.size = sizeof(keel_task_def), .priority = 5})

// Gives the task to every NPC of the type. A type has at most 8. A save holds no functions: to restore it into another
// world, add the same tasks there first.
KEEL_API bool keel_npc_task_add(keel_world *world, const char *type, const keel_task_def *def);

#endif
