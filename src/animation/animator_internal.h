// The animator's state, shared by its source files.
#pragma once

#include "animation/animator.h"
#include "base/range_pool.h"
#include "compute/program.h"
#include "keel/base.h"
#include "kernels/animation/ik/tables.h"
#include "kernels/animation/ragdoll/tables.h"
#include "kernels/animation/secondary/springs.h"
#include "kernels/animation/tables.h"

// A device array that never shrinks.
typedef struct Table {
    Buffer buffer;
    uint32_t count;
    RangePool spare; // runs of items that table_append may reuse
} Table;

enum { SPRING_CHAINS, SPRING_BONES, SPRING_COLLIDERS, SPRING_LINKS, SPRING_TABLES };

// The rows that each instance of a skeleton gets.
typedef struct SpringRows {
    void *items[SPRING_TABLES];
    uint32_t counts[SPRING_TABLES];
} SpringRows;

typedef struct Secondary {
    Program *program; // loaded when first needed
    Table tables[SPRING_TABLES];
    Buffer states[SPRING_TABLES];
    uint32_t chain_count; // in use
    keel_vec3 gravity;
    Buffer turns;
    uint32_t turn_count;
} Secondary;

// The host's record of a skeleton. `shared` is the part that the kernels also have.
typedef struct HostSkeleton {
    Skeleton shared;
    int32_t root;
    uint32_t limb_set; // or NO_INDEX
    uint32_t first_limb_bone;
    bool is_blank; // it only stands in for vacant instances
    int32_t *parents;
    uint32_t morph_count;
    Morph *morphs;       // the rows that an instance starts with
    ARRAY(ClipDef) defs; // defs, clips and paths have one item per clip
    ARRAY(BakedClip) clips;
    RootMotionTracks paths;
    SpringRows springs;
} HostSkeleton;

typedef struct HostInstance {
    Instance shared;
    uint32_t ik_state, ragdoll; // or NO_INDEX
    uint32_t blank;             // its skeleton while it is vacant
    uint32_t first_driven, driven_count, first_ragdoll_bone;
    uint32_t first_morph, morph_count;
    uint64_t driven_hash; // of the list of driven nodes
    bool wants_ragdoll;
    Range springs[SPRING_TABLES];
} HostInstance;

struct Animator {
    Device *device;
    Program *program, *ik_program, *ragdoll_program; // the last two are loaded when first needed
    ARRAY(HostSkeleton *) skeletons;                 // NULL where one was removed
    ARRAY(HostInstance) instances;
    uint32_t bone_count, group_count;
    bool was_loaded;

    // Shared by all of a skeleton's instances.
    Buffer skeleton_buffer;
    Table parents, clips, times, limb_sets;
    Table baked; // keys, affinities and weights; each item is one lane group of floats

    Buffer instance_buffer, controls, playbacks; // one item per instance
    Buffer fades;                                // FADE_ROWS rows per lane group of bones
    Buffer worlds;
    Buffer owners, locals; // only with one lane: each bone's instance index, and its matrix relative to its parent

    Table ik_states, ragdolls, ragdoll_bones, driven;
    Buffer probes;

    Program *socket_program; // loaded when first needed
    Table grippers;
    Buffer arm_turns;

    Table morphs;
    Buffer morph_holds, morph_weights; // one item per row of `morphs`

    Secondary secondary;
};

extern const EmbeddedFile animation_kernels[];

// Puts the items in a spare run, or else at the end. Sets `first` to the index of the first.
bool table_append(Device *device, Table *table, const void *items, size_t count, size_t size, uint32_t *first);
// Transposes records of `floats` floats per node into rows (see tables.h), and appends them to the baked table.
bool append_rows(Animator *animator, const Skeleton *skeleton, const void *records, uint32_t record_count,
                 uint32_t floats, uint32_t *first);
// Bakes one more clip, or shares the keys of an identical one. Kernels see it after skeleton_publish.
bool skeleton_append_clip(Animator *animator, HostSkeleton *skeleton, const Model *model, const ClipDef *def);
bool skeleton_publish(Animator *animator, HostSkeleton *skeleton, uint32_t index);
bool skeleton_append_limbs(Animator *animator, HostSkeleton *skeleton, const SkeletonDef *def);
// Fills in the trunk of a skeleton whose limbs have been checked.
bool skeleton_find_trunk(const SkeletonDef *def, Skeleton *skeleton);
// Returns the skeleton for vacant instances of this size, or NO_INDEX on failure.
uint32_t skeleton_blank(Animator *animator, uint32_t node_count);
// Gives the rows of the clips from `count` on back to the tables.
void skeleton_drop_clips(Animator *animator, HostSkeleton *skeleton, uint32_t count);
void skeleton_free(HostSkeleton *skeleton);
#define ANIMATION_PROGRAM "animation", "kernels/animation/animation.cl"
#define IK_PROGRAM "IK", "kernels/animation/ik/ik.cl"
#define SECONDARY_PROGRAM "secondary motion", "kernels/animation/secondary/secondary.cl"
#define RAGDOLL_PROGRAM "ragdoll", "kernels/animation/ragdoll/ragdoll.cl"
#define SOCKET_PROGRAM "attachments", "kernels/animation/socket/sockets.cl"
// Compiles a program into `*program`, unless it is there already.
bool require_program(Device *device, Program **program, const char *title, const char *main);
// These return NULL and set the last error for a bad index.
HostSkeleton *find_skeleton(const Animator *animator, uint32_t skeleton);
HostInstance *find_instance(const Animator *animator, uint32_t instance);

bool skeleton_describe_morphs(HostSkeleton *skeleton, const SkeletonDef *def);
// Gives an instance the morphs of the skeleton that it has now, in place of any that it had.
void morphs_renew(Animator *animator, uint32_t instance);
void morphs_enqueue(Animator *animator, const Buffer *halt, float dt);

bool skeleton_describe_springs(Animator *animator, HostSkeleton *skeleton, const SkeletonDef *def);
// As morphs_renew.
void springs_renew(Animator *animator, uint32_t instance);
void springs_restart(Animator *animator, const HostInstance *instance);
// Of one row of that table, in bytes.
size_t spring_state_size(int table);
void springs_enqueue(Animator *animator, const Buffer *halt, const Buffer *placements, float dt);
void turns_enqueue(Animator *animator, const Buffer *halt, const Buffer *placements);
void secondary_free(Secondary *secondary);

void ik_remove_state(Animator *animator, HostInstance *instance);
void ik_enqueue_probes(Animator *animator, const Buffer *halt, const Buffer *placements);
void ik_enqueue(Animator *animator, const Buffer *halt, const Buffer *placements, float dt);
void grips_enqueue(Animator *animator, const Buffer *halt, const Buffer *placements);
void ragdoll_enqueue(Animator *animator, const Buffer *halt, float dt);
