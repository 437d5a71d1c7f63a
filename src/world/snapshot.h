// A snapshot of the world at one tick: all that the renderer may read.
#pragma once

#include "asset/model/model.h"
#include "compute/buffer.h"
#include "keel/keel.h"
#include "kernels/physics/joint/joint.h"
#include "kernels/physics/types.h"
#include "particle/snapshot.h"
#include "physics/shape/surface.h"
#include "sprite/tile_map.h"
#include "world/snapshot_scenery.h"

typedef enum SnapshotShapeKind {
    DRAW_NOTHING,
    DRAW_BOX,
    DRAW_SPHERE,
    DRAW_CAPSULE,
    DRAW_HULL,
    DRAW_MESH,
    DRAW_CYLINDER
} SnapshotShapeKind;

// Sensors and characters' capsules show only in the debug view.
typedef enum SnapshotRole { ROLE_SOLID, ROLE_WATER, ROLE_SENSOR, ROLE_CHARACTER } SnapshotRole;

// A box of `half_size`, rounded by `radius`. So a sphere's half size is 0, and a capsule's has only y. For a cylinder,
// a hull or a mesh, the box is its local AABB.
typedef struct SnapshotShape {
    SnapshotShapeKind kind;
    keel_body_type body_type;
    uint32_t body;   // into the poses
    uint32_t serial; // changes when an index is reused, so that different bodies are not interpolated
    uint32_t color;  // sRGB as 0xRRGGBBAA; 0 leaves it to the renderer
    float half_size[3];
    float radius;
    SnapshotRole role;
    keel_look look;
    bool is_ghost;   // it collides with nothing
    bool is_part;    // of a body that has other shapes
    bool is_covered; // its body wears a model, which is drawn instead
    bool has_offset;
    Pose offset;            // in its body's frame, if it has one
    const Surface *surface; // of a hull or a mesh
    uint64_t surface_key;   // a hash of its contents; identify it by this, not by address
} SnapshotShape;

typedef struct SnapshotCharacter {
    const Model *model;  // NULL if none, or removed
    const bool *hidden;  // for each mesh
    uint32_t first_bone; // into the bones, which hold one matrix for each of the model's nodes
    float height;        // m
    keel_character_state state;
    struct CharacterAsset *asset; // optional: a reference that keeps the model alive
    uint64_t model_serial;        // tells the model from an earlier one at its address
    // One for each of the model's morphs, or none. Read them with interpolated_morph_weight.
    uint32_t morph_count;
    const float *morph_weights;
} SnapshotCharacter;

// Raw copies of the device's tables. The renderer decodes them, so they cost the tick nothing.
typedef struct SnapshotDebug {
    bool is_on;
    uint32_t pair_count;
    const BodyNode *graph; // one for each pose
    const Pair *pairs;
    const void *manifolds; // for manifold_at
} SnapshotDebug;

typedef struct SnapshotSprite {
    Sprite sprite;   // with a body, it is relative to that body's pose
    uint32_t serial; // 0 for a free slot; changes at a teleport, to prevent interpolation
    uint32_t body;   // into the poses; 0 for none
    // In 3D, the camera decides which side of an NPC is seen. `sprite` is then its right side, and these give its left.
    float heading[2]; // along x and z; 0 for anything else
    uint32_t left_region, left_flips;
} SnapshotSprite;

enum { LIST_OF_SPRITES, LIST_OF_NPCS, SPRITE_LISTS };

// Its atlases are valid until the world is destroyed.
typedef struct SnapshotSprites {
    uint32_t atlas_count, tile_count, backdrop_count, counts[SPRITE_LISTS];
    const Atlas *const *atlases;
    const SnapshotSprite *lists[SPRITE_LISTS]; // a sprite keeps its index from tick to tick
    const TileLayer *tiles;
    const Backdrop *backdrops;
    keel_pixel_camera camera; // its size is 0 if there is none
    bool is_top_down;
} SnapshotSprites;

// Its own shapes and props are those that may move, and water. The rest are in `still`. Its poses cover every body.
typedef struct Snapshot {
    uint64_t tick;
    double time;    // simulated seconds
    int32_t player; // into the characters, or -1
    uint32_t shape_count, pose_count, character_count, bone_count;
    const SnapshotShape *shapes;
    const Pose *poses;
    const SnapshotCharacter *characters;
    const Affine *bones; // in world space
    uint32_t dimensions;
    const uint32_t *serials; // optional: for each pose, as in SnapshotShape
    uint32_t joint_count;
    const Joint *joints; // the joints between bodies, including unused rows
    SnapshotDebug debug;
    SnapshotSprites sprites;
    SnapshotParticles particles;
    const bool *hidden_joints;  // optional: for each joint, whether only the debug view draws it
    const Buffer *shared_bones; // optional: a device copy of the bones, for OpenGL interop
    uint32_t prop_count, light_count, still_count;
    const SnapshotProp *props;
    const SnapshotLight *lights;
    const struct StillGroup *const *still; // none is NULL, and a group's successors keep its index
    uint64_t still_revision;               // while this stays the same, so do all the groups
    SnapshotSky sky;
    SnapshotCamera camera;
} Snapshot;

// Up to a few hundred static bodies' shapes and resting props that lie near each other. Snapshots share it and it never
// changes, so whatever is worked out from it can be kept for as long as its revision is in use.
typedef struct StillGroup {
    uint64_t revision;     // never 0, and not used twice in a process
    float low[3], high[3]; // the AABB of all its shapes and props; low is above high if it has none
    // It has only dimensions, shapes, poses and props. Its shapes' `body` is into its own poses, and its props have no
    // parents. Pass it to interpolated_at, to treat its contents like any others.
    Snapshot contents;
} StillGroup;

// For code that visits everything, moving or not: section 0 is the snapshot itself, and the rest are its still groups.
static inline uint32_t snapshot_section_count(const Snapshot *snapshot) {
    return 1 + snapshot->still_count;
}

static inline const Snapshot *snapshot_section(const Snapshot *snapshot, uint32_t section) {
    return section ? &snapshot->still[section - 1]->contents : snapshot;
}
