// Characters: a shape that moves through the world, and a skeleton posed by four layers.
#ifndef KEEL_CHARACTER_H
#define KEEL_CHARACTER_H

#include "keel/controller.h"

// Never 0 for a real character. The id of a removed one is refused.
typedef struct keel_character {
    uint64_t id;
} keel_character;

typedef struct keel_character_def {
    uint32_t size;
    uint32_t player;   // 1 for the character that the keyboard and the camera follow
    const char *name;  // optional; copied
    const char *model; // a shipped character ("hero"), the path of a character file or a rigged model, or NULL for none
    keel_vec3 position;                // m, between the feet
    float heading;                     // radians about its up; 0 faces +z
    const keel_controller *controller; // copied; NULL takes the character file's
    uint64_t user_data;                // yours: an index, or a pointer. It is saved, but not hashed
} keel_character_def;

#define KEEL_CHARACTER_DEFAULTS ((keel_character_def){.size = sizeof(keel_character_def), .model = "hero"})

typedef enum keel_gait { KEEL_JOG, KEEL_WALK, KEEL_RUN } keel_gait;

// Controls keep their values until they are set again. A jump or an action held for less than a tick still counts.
typedef struct keel_input {
    uint32_t size;
    keel_vec3 move; // in world space; the part along its up is ignored; length 1 or more is the gait's full speed
    keel_gait gait;
    uint32_t jump;      // 1 while held
    uint32_t looking;   // 1 aims the head at look_at
    keel_vec3 look_at;  // m
    const char *action; // "punch", "interact" or one that its file names, repeated while it is held; or NULL
    uint32_t crouch;    // 1 while held; in water it dives, as a jump rises
    uint32_t reserved;
    keel_vec3 face;   // a direction in world space to face however it moves; zero faces the way that it moves
    uint32_t aiming;  // 1 turns the upper body, so that what it holds points at aim_at
    keel_vec3 aim_at; // m
    uint32_t reserved_2;
} keel_input;

#define KEEL_INPUT_DEFAULTS ((keel_input){.size = sizeof(keel_input)})

typedef enum keel_layer { KEEL_LAYER_IDLE, KEEL_LAYER_LOCOMOTION, KEEL_LAYER_ACTION, KEEL_LAYER_LOOK } keel_layer;

typedef struct keel_character_state {
    uint32_t size;
    keel_vec3 position;           // m, between the feet
    keel_vec3 velocity;           // m/s
    float heading;                // radians about its up; 0 faces +z
    const char *layers[4];        // each keel_layer's state, or NULL where it is unset; valid as long as the world
    uint32_t grounded;            // 0 or 1
    uint32_t crouching, swimming; // 0 or 1
    uint32_t teleports;           // a count of its teleports: do not interpolate across a change
    keel_vec3 up;
    float height;       // m, of its shape as it is now
    float carried_turn; // radians by which platforms have turned it so far, modulo a full turn
    uint32_t cramped;   // 1 while it has no room to stand up or to grow
    keel_quat rotation; // turns +y to its up, and +z to where it faces
    keel_body ground;   // 0 in the air
    keel_vec3 ground_normal;
    keel_vec3 carried_velocity; // m/s: the part of its velocity that comes from what it rides
    keel_vec3 wall_normal;      // of something in its way that it cannot step on, walk up or push; else 0
    keel_vec3 kick; // m/s that bodies and impulses have given it, and that locomotion has not yet added to its velocity
    float water_depth;    // m of water above its feet
    uint32_t hit_ceiling; // 0 or 1
    uint32_t ragdoll;     // 1 while it is limp
    uint32_t getting_up;  // 1 until it obeys its input again
    const char *reaction; // the one that is playing over its layers, such as "hit", or NULL; valid as long as the world
} keel_character_state;

#define KEEL_CHARACTER_STATE ((keel_character_state){.size = sizeof(keel_character_state)})

KEEL_API keel_character keel_character_add(keel_world *world, const keel_character_def *def);
KEEL_API bool keel_character_remove(keel_world *world, keel_character character);
// The first character with this name, or the player for NULL.
KEEL_API keel_character keel_character_find(const keel_world *world, const char *name);
KEEL_API bool keel_character_exists(const keel_world *world, keel_character character);
// It is "" if the character has none. The text lasts until the character is removed or the world is restored.
KEEL_API const char *keel_character_name(const keel_world *world, keel_character character);
// Returns how many characters there are, and writes the first `capacity` of their ids.
KEEL_API uint32_t keel_character_list(const keel_world *world, keel_character *ids, uint32_t capacity);
// 0 if there is no such character.
KEEL_API uint64_t keel_character_user_data(const keel_world *world, keel_character character);
KEEL_API bool keel_character_set_user_data(keel_world *world, keel_character character, uint64_t user_data);

// Fills an input that started as KEEL_INPUT_DEFAULTS with the controls in force.
KEEL_API bool keel_character_get_input(const keel_world *world, keel_character character, keel_input *input);
KEEL_API bool keel_character_set_input(keel_world *world, keel_character character, const keel_input *input);
// Fills a state that started as KEEL_CHARACTER_STATE, from the last tick's readback. It costs no read.
KEEL_API bool keel_character_get(const keel_world *world, keel_character character, keel_character_state *state);

// Fills a controller that started as KEEL_CONTROLLER_DEFAULTS.
KEEL_API bool keel_character_get_controller(const keel_world *world, keel_character character,
                                            keel_controller *controller);
// A larger shape waits until there is room for it.
KEEL_API bool keel_character_set_controller(keel_world *world, keel_character character,
                                            const keel_controller *controller);
// Scales its shape, step height and skeleton by `scale` times `stretch`, whose y is its up. Growth waits for room.
KEEL_API bool keel_character_set_scale(keel_world *world, keel_character character, float scale, keel_vec3 stretch);
// The product of that scale and stretch.
KEEL_API bool keel_character_get_scale(const keel_world *world, keel_character character, keel_vec3 *scale);
// It arrives at rest, and the move is not interpolated on screen.
KEEL_API bool keel_character_teleport(keel_world *world, keel_character character, keel_vec3 position, float heading);
// The body carries it wherever it stands, and in the air. A body id of 0 detaches it.
KEEL_API bool keel_character_set_parent(keel_world *world, keel_character character, keel_body parent);
KEEL_API bool keel_character_get_parent(const keel_world *world, keel_character character, keel_body *parent);
// In N s, for jump pads and knock-back. It acts on the next tick.
KEEL_API bool keel_character_apply_impulse(keel_world *world, keel_character character, keel_vec3 impulse);

// Makes it a ragdoll, with its shape off and jointed bodies on its bones; or makes it get up. A character that was
// added or teleported since the last step goes limp after the next.
KEEL_API bool keel_character_set_ragdoll(keel_world *world, keel_character character, bool is_limp);
// The ragdoll's body that drives a bone, or the hips' body for NULL. It lasts until the character gets up.
KEEL_API keel_body keel_character_limb(keel_world *world, keel_character character, const char *bone);

// ---- Powered ragdolls. A bone stands for the limbs from there down, and NULL for the whole body. ----

typedef struct keel_ragdoll_power {
    uint32_t size;
    float strength;      // of the motors: from 0, which hangs slack, to 1, which recovers from a blow in 0.3 s
    float recovery_time; // s in which the strength rises to 1, after which the limbs are released; 0 keeps it as it is
    float blend_time;    // s, of that release
} keel_ragdoll_power;

#define KEEL_RAGDOLL_POWER_DEFAULTS                                                                                    \
    ((keel_ragdoll_power){.size = sizeof(keel_ragdoll_power), .strength = 0.5f, .blend_time = 0.3f})

// Gives the limbs bodies, and motors that follow the animated pose. The character stays in control unless it is limp.
// keel_character_limb gives the bodies at once, or after the next step if it was just added or teleported.
KEEL_API bool keel_character_power_ragdoll(keel_world *world, keel_character character, const char *bone,
                                           const keel_ragdoll_power *power);
// Blends the limbs back to the animated pose. The bodies are removed once no limb is powered.
KEEL_API bool keel_character_release_ragdoll(keel_world *world, keel_character character, const char *bone,
                                             float blend_time);
// Fills a power that started as KEEL_RAGDOLL_POWER_DEFAULTS with the topmost limb's, as it is now. Its strength is -1
// if that limb is not powered.
KEEL_API bool keel_character_get_ragdoll_power(keel_world *world, keel_character character, const char *bone,
                                               keel_ragdoll_power *power);

#endif
