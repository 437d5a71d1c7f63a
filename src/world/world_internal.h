// The struct of a world, for the files of this folder alone.
#pragma once

#include "base/memory.h"
#include "character/character_system.h"
#include "physics/query/queries.h"
#include "world/figures.h"
#include "world/ids.h"
#include "world/shared_surfaces.h"
#include "world/system.h"
#include "world/world.h"

// How a body is drawn. The world keeps this part of a keel_body_def, so that physics knows nothing of it.
typedef struct BodyLook {
    uint32_t color;
    keel_look look;
} BodyLook;

typedef ARRAY(BodyLook) BodyLooks; // by body index

struct keel_world {
    // These outlive a restore: see world_without_systems.
    keel_world_def def;
    Device *device;
    Script script;
    Readback readback;
    uint32_t reads_per_tick;
    Profile profile;
    SharedSurfaces surfaces;
    struct ModelLibrary *models;
    WorldIds ids;
    bool has_session; // which alone may destroy it

    // The systems' state, in the table's order. A restore starts again from zeros.
    uint64_t tick_count;
    keel_character player;
    uint32_t saved_id_tag; // during a restore: the tag to take if it succeeds
    Names named_bodies, joint_names, character_names;
    BodyLooks *looks;
    Physics *physics;
    SkeletonSystem *skeletons;
    FigureSystem figures;
    CharacterSystem *characters;
    struct AttachmentSystem *attachments;
    struct ParticleSystem *particles;
    Queries *queries;
    struct SpriteSystem *sprites;
    struct Scenery *scenery;
    struct NpcSystem *ai;
    uint64_t scripted_tick; // the last tick for which the script ran, counted from 1

    Callback callback;       // the one that it is running
    const StageTimer *timer; // NULL except during a profiled tick
};

// Opens a public call that takes a world which is not const.
#define BEGIN_CALL(world, kind, failure)                                                                               \
    do {                                                                                                               \
        REFUSE_NULL(world, failure);                                                                                   \
        if (!world_allows(world, kind, __func__)) {                                                                    \
            return (failure);                                                                                          \
        }                                                                                                              \
    } while (0)

// The skeleton of a figure or a character, by a plain id, and its place among a snapshot's characters. NULL, with the
// last error set, if there is none.
const SkeletonInstance *world_figure_instance(const keel_world *world, keel_figure figure, uint32_t *place);

// Where an attachment is on its bone's rigid_pose_of.
typedef struct Mount {
    uint32_t node;
    Pose offset;  // in metres
    float growth; // the scale of what rides on it
} Mount;

// What the other systems need of attachments, by plain ids. False if the figure has none of this name.
bool world_find_mount(const keel_world *world, keel_figure figure, const char *name, Mount *mount);
// Gives a new figure those of its character file.
bool world_equip_figure(keel_world *world, keel_figure figure);
// Call it before a figure is removed. It drops the bodies that the figure carries.
bool world_strip_figure(keel_world *world, keel_figure figure);
// Renumbers the layers that carried bodies will go back to.
void world_map_carried_layers(keel_world *world, const LayerMap *map);

// A shallow copy of what outlives a restore.
keel_world world_without_systems(const keel_world *world);
void world_destroy_systems(keel_world *world);
