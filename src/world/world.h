// What the command line and the tests need of a world, beyond the public API.
#pragma once

#include "base/callback.h"
#include "compute/device.h"
#include "keel/keel.h"
#include "scene/scene.h"
#include "world/names.h"
#include "world/script.h"

// The options may be NULL. A device named in the definition overrides theirs.
keel_world *world_create(const keel_world_def *given, const DeviceOptions *options);
// The definition may be NULL. The scene may be freed afterwards.
keel_world *world_from_scene(const Scene *scene, const keel_world_def *given);
// While it has one, keel_world_destroy refuses it. The world may be NULL.
void world_set_has_session(keel_world *world, bool has_session);

// The callbacks that a new one is nested in.
typedef struct CallbackScope {
    Callback of_world, of_thread;
    bool had_plain_ids;
} CallbackScope;

// Every call to the program's own code goes between these two.
CallbackScope world_enter_callback(keel_world *world, Callback callback);
void world_leave_callback(keel_world *world, CallbackScope outer);
// False, with the last error set, inside a callback that may not make this kind of call. The world may be NULL.
bool world_allows(const keel_world *world, CallKind kind, const char *function);

Device *world_device(const keel_world *world);
uint32_t world_dimensions(const keel_world *world);
uint64_t world_tick_count(const keel_world *world);
// Seconds.
double world_tick_duration(const keel_world *world);
// Uploads the edits that would otherwise wait for the next tick or read.
bool world_apply_edits(keel_world *world);
// A save that leaves out hulls and meshes, which world_hold_shapes must keep. Only that world can restore it.
// One that omits the static bodies too takes them from the world, which must then have the same ones.
void *world_checkpoint(keel_world *world, bool omits_statics, size_t *size);
bool world_restore_checkpoint(keel_world *world, const void *bytes, size_t size);
// Keeps the shapes that a checkpoint of this moment needs. Release them before the world is destroyed. NULL on failure.
typedef struct HeldShapes HeldShapes;
HeldShapes *world_hold_shapes(keel_world *world, bool omits_statics);
void world_release_shapes(HeldShapes *held);
// While this stays the same, so do the static bodies, and the props that a checkpoint omits with them.
uint64_t world_static_stamp(const keel_world *world);
// The most blocking reads in any tick that grew no buffer.
uint32_t world_reads_per_tick(const keel_world *world);

// The id that the public calls know an object by. The calls below take and give those, but for the two lists.
uint64_t world_public_id(const keel_world *world, uint64_t plain_id);
// The character with this index in the scene, or 0. Its id depends on the save that was last restored.
keel_character world_scene_character(const keel_world *world, uint32_t index);
// In the order added.
const Named *world_named_bodies(keel_world *world, uint32_t *count);
const Named *world_named_joints(keel_world *world, uint32_t *count);
// Character indices match those in a snapshot. A free index has an id of 0.
uint32_t world_character_end(const keel_world *world);
keel_character world_character_at(const keel_world *world, uint32_t index);
// Likewise for NPCs.
uint32_t world_npc_end(const keel_world *world);
keel_npc world_npc_at(const keel_world *world, uint32_t index);
// NULL if it has no name. A broken joint keeps its name until the next tick.
const char *world_body_name(const keel_world *world, keel_body body);
const char *world_joint_name(const keel_world *world, keel_joint joint);

// The name, else "bodies[i]", "characters[i]" or "npcs[i]" by the index in the scene, for the caller to free. A scene's
// body keeps its label after it is removed.
char *world_body_label(const keel_world *world, keel_body body);
char *world_character_label(const keel_world *world, keel_character character);
char *world_npc_label(const keel_world *world, keel_npc npc);
// One for each of the scene's queries.
const SceneAnswer *world_scene_answers(const keel_world *world, uint32_t *count);

enum { MAX_STAGES = 24 };

typedef struct Profile {
    bool is_on;
    double last_mark; // when the last stage ended
    uint32_t count;
    const char *names[MAX_STAGES];
    double seconds[MAX_STAGES]; // over all ticks
} Profile;

// While profiling, a tick waits for the device after each stage to time it, which makes it slower.
void world_start_profile(keel_world *world);
void world_stop_profile(keel_world *world);
const Profile *world_profile(const keel_world *world);
