// The animator's buffers, shared by its source files.
#pragma once

#include "animation/animator.h"
#include "base/memory.h"
#include "compute/program.h"
#include "kernels/animation/tables.h"

// A device array that only grows.
typedef struct Table {
    Buffer buffer;
    uint32_t count;
} Table;

// What the host keeps of a skeleton.
typedef struct HostSkeleton {
    Skeleton shared;
    int32_t root;
    uint32_t limb_set; // or NO_INDEX
    int32_t *parents;
    ARRAY(ClipDef) defs; // these three have an item for each clip
    ARRAY(BakedClip) clips;
    RootPaths paths;
    ARRAY(uint32_t) removed; // instances
} HostSkeleton;

typedef struct HostInstance {
    Instance shared;
    uint32_t stance, ragdoll; // or NO_INDEX
    uint32_t first_dictated;
    uint64_t dictated_hash; // of the ragdoll's nodes
    bool wants_ragdoll;
} HostInstance;

struct Animator {
    Device *device;
    Program *program, *ik_program, *ragdoll_program; // the last two are loaded when first needed
    ARRAY(HostSkeleton *) skeletons;
    ARRAY(HostInstance) instances;
    uint32_t joint_count, group_count;
    bool was_loaded;

    // Shared by all of a skeleton's instances.
    Buffer skeleton_buffer;
    Table parents, clips, times, limb_sets;
    Table baked; // its items are lane groups of floats

    Buffer instance_buffer, controls, playbacks; // an instance each
    Buffer fades;                                // FADE_ROWS for each lane group of bones
    Buffer joints;
    Buffer owners, locals; // only with one lane: each joint's instance, and its matrix relative to its parent

    Table stances, ragdolls, ragdoll_bones, dictated;
    Buffer probes;
};

extern const EmbeddedFile animation_kernels[];

// Gives the place of the first new item.
bool table_append(Device *device, Table *table, const void *items, size_t count, size_t size, uint32_t *first);
// Appends records of `floats` floats a node to the baked table, turned into rows.
bool append_rows(Animator *animator, const Skeleton *skeleton, const void *records, uint32_t record_count,
                 uint32_t floats, uint32_t *first);
// Bakes the skeleton's next clip, unless an earlier one is the same. Kernels see it once the skeleton is published.
bool skeleton_append_clip(Animator *animator, HostSkeleton *skeleton, const Model *model, const ClipDef *def);
bool skeleton_publish(Animator *animator, HostSkeleton *skeleton, uint32_t index);
bool skeleton_append_limbs(Animator *animator, HostSkeleton *skeleton, const SkeletonDef *def);
void skeleton_free(HostSkeleton *skeleton);
// NULL, with the last error set, if there is none.
HostSkeleton *find_skeleton(const Animator *animator, uint32_t skeleton);
HostInstance *find_instance(const Animator *animator, uint32_t instance);

void ik_restart(Animator *animator, const HostInstance *instance);
void ik_enqueue_probes(Animator *animator, const Buffer *halt, const Buffer *placements);
void ik_enqueue(Animator *animator, const Buffer *halt, const Buffer *placements, float dt);
void ragdoll_restart(Animator *animator, HostInstance *instance);
void ragdoll_enqueue(Animator *animator, const Buffer *halt, float dt);
