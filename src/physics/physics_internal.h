// The private state of Physics, and the functions that its files share.
#pragma once

#include "compute/sort.h"
#include "compute/table.h"
#include "kernels/physics/event.h"
#include "kernels/physics/joint/joint.h"
#include "kernels/physics/query/query.h"
#include "physics/collision/box_tree.h"
#include "physics/id_pool.h"
#include "physics/physics.h"

extern const EmbeddedFile physics_kernels[];

typedef struct BodyRecord {
    uint32_t generation; // odd while the body lives
    uint32_t edit;       // its index in the pending edits plus 1, or 0 for none
    uint32_t joint_count;
    Pose centre; // its centre of mass and principal axes, in the body's frame
    keel_vec3 scale;
    Pose placed; // where the user last put that centre, which for a static body is its current pose
    uint64_t user_data;
} BodyRecord;

enum { RECENT_DEFS = 256 };

typedef struct SharedDefs {
    ARRAY(struct SharedDef *) of_body;
    struct SharedDef *recent[RECENT_DEFS]; // by hash
    struct SharedDef *spare;               // so that setting one cannot fail
} SharedDefs;

// A broad-phase proxy: the fat AABB of one convex piece of a shape.
typedef struct ProxyRecord {
    uint32_t shape; // 0 if the proxy is free
    uint32_t edit;  // its index in the pending edits plus 1, or 0 for none
    uint8_t tree;
    uint8_t is_unsearched, needs_faces; // it is in `unsearched`, and in `marked_boxes`
    uint8_t padding;
} ProxyRecord;

typedef struct JointRecord {
    uint32_t generation; // odd while the joint lives
    uint32_t body_a, body_b;
    uint32_t edit;        // its index in the pending edits plus 1, or 0 for none
    uint32_t wheel_count; // for a wheel: how many share the weight of its chassis
    keel_joint_def def;   // without its name and bodies
} JointRecord;

enum { MEASURED_BLOCKS = 8 };

typedef struct Joints {
    IdPool ids;
    ARRAY(JointRecord) records;
    ARRAY(JointEdit) edits;
    ARRAY(uint64_t) filtered; // body pairs that must not collide: the callers', then room to sort them with the joints'
    uint32_t requested_count; // how many are the callers'
    ARRAY(JointMeasure) measures;
    uint64_t measured_after; // the tick count plus 1 when they were read, or 0 after an edit
    uint32_t measured_blocks[MEASURED_BLOCKS], measured_count; // the blocks of them that were read; more means all
    bool any_new, any_breakable, filtered_is_stale;
} Joints;

// The pose of its own frame that a kinematic body is moving to.
typedef struct Target {
    uint32_t body;
    Pose pose;
    uint64_t arrival; // the tick count at which it is there
} Target;

typedef struct Targets {
    ARRAY(Target) list;
    ARRAY(uint32_t) places; // by body: its index in the list plus 1, or 0 for none
} Targets;

// Two bodies in contact, and how many pairs of their convex pieces touch.
typedef struct TouchingPair {
    uint64_t bodies;
    uint32_t count, padding;
} TouchingPair;

typedef ARRAY(TouchingPair) TouchingPairList;

typedef struct Events {
    AppendBuffer device_events;
    // Sorted by bodies. So that an event does not copy them all, an ended touch keeps its place with a count of 0, and
    // a new one waits in `recent`. `spare` is where the next `recent` is merged.
    TouchingPairList touches, recent, spare;
    uint32_t ended_count;
    ARRAY(keel_event) list;
} Events;

// One BVH's part of the node buffer. Its leaf nodes start at first_node, and each level follows the one below. The root
// is apart, at node TREE_STATIC or TREE_MOVING.
typedef struct Bvh {
    uint32_t first_node, leaf_capacity;
    uint32_t leaf_count; // including the empty leaves of removed proxies
    uint32_t disorder;   // counts the leaves' moves since the last rebuild
    bool is_full, is_edited;
} Bvh;

// How far the order of the pair table has drifted from the solver's order.
typedef struct PairDisorder {
    uint32_t constraints, displaced;
    uint64_t cost; // `displaced`, summed over the ticks since the last sort
} PairDisorder;

// The device buffers, grouped by what indexes them.
typedef struct BodyBuffers {
    Buffer poses, motions, rests, loads, graph, strains;
    Buffer moving, is_awake; // by place in the list of moving bodies
    // By slot in the awake list. kernels/physics/solver/constraint.cl describes the solver's.
    Buffer awake, parents, demands, velocities, unconstrained, external_deltas, displacements, inverse_masses,
        overflow_deltas, attitudes;
    Buffer time_lost; // see kernels/physics/collision/ccd_struck.cl; zero between ticks
    Buffer listed;    // ListedBody, with one lane
} BodyBuffers;

typedef struct ProxyBuffers {
    Buffer proxies, searched, moved, leaf_of; // `searched` has the AABBs as of the last search for pairs
    Buffer unsearched, saved_proxies, sensor_links, leaf_stamps;
    Buffer members, keys; // a BVH's proxies and their sort keys, during a rebuild
} ProxyBuffers;

typedef struct PairBuffers {
    Buffer pairs, built_at, manifolds, free_slots, constraint_pairs, constraints, joint_constraints;
    union { // two words a pair, which the stages of a tick use in turn
        Buffer found, stale_work, pending, impacts, sources;
    };
    Buffer dormant; // a flag for each run of pairs: none had an awake body when the narrow phase last checked
} PairBuffers;

typedef struct OtherBuffers {
    Buffer tick, joints, joint_edits, measures, filtered, nodes, body_edits, proxy_edits, owners, owner_counts;
    Buffer work_counters, batches, mesh_groups, splits, unread, samples, saved_bodies, saved_rows;
} OtherBuffers;

// The bodies that are not static, and the null body.
typedef struct MovingBodies {
    ARRAY(uint64_t) bits; // by body
    uint32_t count, proxy_count;
    ARRAY(uint32_t) list; // in rising order
    bool is_listed;       // the list and its device copy are up to date
} MovingBodies;

// The host's copy of the moving bodies' state, read on demand between ticks.
typedef struct BodyMirror {
    ARRAY(WatchedBody) samples; // emptied by a tick. A body that is read again gets a new one
    ARRAY(uint32_t) places;     // by body: its sample's index plus 1, or 0 if it is unread
    ARRAY(uint32_t) unread;     // bodies that were edited on the device since the last read
} BodyMirror;

struct Physics {
    Device *device;
    BodyDefHooks hooks;
    BodyListener listener;
    Program *program;
    Program *event_program, *water_program; // loaded by the first body that needs them
    Sorter sorter;
    uint32_t dimensions, lanes, substeps;
    bool may_sleep;
    // During a restore: the proxies will come from the cache; and the static ones from the world that is replaced.
    bool awaits_cache, keeps_statics;
    bool lacks_statics; // the checkpoint that is being restored leaves out the static bodies
    uint32_t first_pair_capacity, pair_limit;

    Tick next;   // the header of the coming tick
    Tick last;   // the last tick's header as read back, which sizes the launches and says whether to look for islands
    Tick paused; // while its `halt` is set, a tick that resumes once a buffer has grown
    uint64_t tick_count;
    size_t tick_offset; // in the readback
    uint32_t pair_capacity;
    uint32_t split_levels;     // how often the mid-phase has had to split a cell within a cell
    uint32_t sensor_stamp;     // counts the batches of edits that followed sensors' links
    bool edits_need_all_pairs; // some pending proxy edit is not of a sensor whose links find its pairs
    bool only_statics_moved;   // since the last search for pairs, so the moving proxies need not search
    bool sleepers_moved;       // since then, a moving proxy was edited whose body may not be awake
    uint32_t added_count;      // non-static bodies added since the last tick, and so missing from `last`

    IdPool body_ids, shape_ids, proxy_ids;
    ARRAY(BodyRecord) bodies;
    SharedDefs defs;
    ARRAY(ProxyRecord) proxies;
    Table masses, shapes, waters;
    Joints joints;
    Targets targets;
    Events events;
    ShapeStore *store;
    const Buffer *geometry; // the store's
    uint32_t static_revision;
    uint64_t shape_revision, static_stamp;
    ARRAY(BodyEdit) body_edits;
    ARRAY(ProxyEdit) proxy_edits;
    Bvh trees[TREE_COUNT];
    PairDisorder disorder;
    MovingBodies moving;
    ARRAY(uint32_t) unsearched;   // the static proxies that were edited since the last search for pairs
    BoxTree static_boxes;         // by proxy, as they were when internal faces were last found
    ARRAY(uint32_t) marked_boxes; // those whose internal faces are about to be found again
    ARRAY(uint32_t) tree_members;
    const Bvh *listed_tree; // the tree whose proxies are listed on the device, or NULL after an edit
    BodyMirror mirror;
    // An edit leaves a body awake until some body sleeps or is lost, which starts a new era. Knowing that saves passes,
    // and changes no result.
    ARRAY(uint64_t) awake_in; // by body: the era plus 1 in which an edit left it awake, or 0
    uint64_t era;

    BodyBuffers body;
    ProxyBuffers proxy;
    PairBuffers pair;
    OtherBuffers other;
};

// 0 if the generation is even, which means that the object was removed.
static inline uint64_t public_id(uint32_t index, uint32_t generation) {
    return generation % 2 ? (uint64_t)generation << 32 | index : 0;
}

static inline const Shape *shape_at(const Physics *physics, uint32_t index) {
    return table_row(&physics->shapes, index);
}

static inline uint32_t first_shape_of(const Physics *physics, uint32_t body) {
    return ((const Mass *)table_row(&physics->masses, body))->first_shape;
}

static inline void tell_body_changed(const Physics *physics, uint32_t body) {
    if (physics->listener.changed) {
        physics->listener.changed(physics->listener.user, body);
    }
}

static inline uint32_t lane_groups(const Physics *physics, uint32_t items) {
    return divide_up(items, physics->lanes);
}

static inline bool is_kinematic_proxy(const Physics *physics, uint32_t body) {
    return shape_at(physics, first_shape_of(physics, body))->flags & SHAPE_KINEMATIC_PROXY;
}

// Launch sizes are estimates. This floor keeps a work-item to a few hundred items, however low the estimate.
static inline uint32_t bounded_guess(uint32_t guess, uint32_t most) {
    return MAX(guess, most / 256);
}

// Estimates how many bodies this tick will move.
static inline uint32_t awake_guess(const Physics *physics) {
    uint32_t woken = physics->next.bodies_to_list / 8;
    return bounded_guess(MAX(physics->last.awake_count + physics->added_count, woken), physics->next.body_count);
}

// Estimates the pair slots in use once this tick has added its new pairs.
static inline uint32_t pair_guess(const Physics *physics) {
    uint32_t guess = physics->next.pair_end + physics->last.found_count + 4 * physics->added_count;
    return bounded_guess(MIN(guess, physics->pair_capacity), physics->pair_capacity);
}

// The sign of a computed zero can depend on which constraints shared a SIMD group, so the hash leaves it out.
static inline void clear_negative_zeros(const ByteWriter *writer, void *floats, size_t size) {
    for (size_t i = 0; writer->is_for_hash && i < size / sizeof(float); i++) {
        ((float *)floats)[i] += 0.0F;
    }
}

// ---- edits.c. Call edits_reserve first. The others return the pending edit, creating it if there is none. ----
bool edits_reserve(Physics *physics, uint32_t proxy_count);
BodyEdit *edit_body(Physics *physics, uint32_t body);
bool edit_has_impulse(const BodyEdit *edit);
ProxyEdit *edit_proxy(Physics *physics, uint32_t proxy);
// Sends these edits at once, and leaves the pairs as they are.
void fit_proxies(Physics *physics, const ProxyEdit *edits, uint32_t count);
// Call it after pairs have changed their slots.
void relink_sensors(Physics *physics);

// ---- physics.c ----
// The title and the main file of each optional program.
#define EVENT_PROGRAM "event", "kernels/physics/contact_events.cl"
#define WATER_PROGRAM "water", "kernels/physics/water.cl"
#define QUERY_PROGRAM "query", "kernels/physics/query/query.cl"
// Loads one of them, unless `*program` is loaded already.
bool physics_load_program(const Physics *physics, Program **program, const char *title, const char *main);

// ---- bodies.c ----
// Copies the body's friction, restitution, rolling resistance, surface velocity and group to its shapes.
void update_materials(Physics *physics, uint32_t body);
// The locks that the device enforces.
uint32_t locks_of(const Physics *physics, const keel_body_def *def);
Mass mass_row_of(const Physics *physics, const keel_body_def *def, const ShapeData *shape_data);

// ---- shared_defs.c ----
bool shared_defs_reserve(Physics *physics, uint32_t body_end);
// Keeps all but the name, pose, velocities and user data. Call edits_reserve first.
void shared_def_set(Physics *physics, uint32_t body, const keel_body_def *given);
void shared_defs_free(SharedDefs *defs);

// ---- moving_bodies.c ----
bool moving_bodies_reserve(Physics *physics, uint32_t body_end);
void moving_bodies_mark(Physics *physics, uint32_t body, bool can_move);
// Brings the list up to date, on the host and on the device.
bool moving_bodies_update(Physics *physics);

// ---- body_readback.c ----
// Call it when an edit of a moving body is sent to the device.
void mirror_forget(Physics *physics, uint32_t body);
// Whether the body has a pending edit that may change its pose or its velocities.
bool has_pending_motion(const Physics *physics, uint32_t body);

// ---- saving_cache.c ----
// Uploads the list of bodies whose rows a checkpoint keeps when it leaves out the static ones: the moving bodies in
// order, and then those removed since the last tick.
bool list_saved_bodies(Physics *physics, uint32_t *count);
// Copies the first `count` listed bodies' rows of a table to `saved_rows`, or back.
void copy_body_rows(Physics *physics, const Buffer *table, size_t row_size, uint32_t count, bool restores);

// ---- targets.c ----
// NULL if the body has none.
Target *target_of(const Physics *physics, uint32_t body);
bool target_set(Physics *physics, Target target);
void target_drop(Physics *physics, uint32_t body);

// ---- scaling.c ----
// The body's proxies have been invalidated, and `shape_data` has as many shapes and pieces as the body.
void resize_body(Physics *physics, uint32_t index, const ShapeData *shape_data);
// Points each shape at its geometry's rows in this world's store, after the shape table was loaded from a save.
bool relink_shape_geometry(Physics *physics);

// ---- body_setters.c ----
// Queues new AABBs for the body's proxies, and wakes what touches them. `renew` also has its pairs destroyed and found
// again.
bool invalidate_proxies(Physics *physics, uint32_t body, bool renew);

// ---- joint/joints.c ----
// Keeps the body's joints' anchors in place in its frame. Call it once the body has its new centre and type. `renew`
// says that its type or its proxies changed. After joints_reserve_edits, it cannot fail.
bool joints_follow_body(Physics *physics, uint32_t body, Pose old_centre, bool renew);
bool joints_reserve_edits(Physics *physics, uint32_t body);
bool joints_remove_from(Physics *physics, uint32_t body);
bool joints_apply_edits(Physics *physics);

// ---- joint/joint_save.c ----
bool joints_save(Physics *physics, ByteWriter *writer);
bool joints_load(Physics *physics, ByteReader *reader);

// ---- events.c ----
bool load_event_program(Physics *physics);
// Leaves in `touches` all the pairs that touch, and no others.
void events_settle(Events *events);
bool events_collect(Physics *physics, Readback *readback);

// ---- storage.c ----
void storage_fit_bodies(Physics *physics);
bool storage_fit_pairs(Physics *physics, uint64_t needed);
bool storage_fit_constraints(Physics *physics, uint32_t needed);
void storage_free(Physics *physics);

// ---- collision/bvh.c ----
// A leaf for a new proxy, or NO_INDEX if the tree must be rebuilt first.
uint32_t bvh_take_leaf(Bvh *tree);
// Fills `tree_members`.
bool bvh_list_proxies(Physics *physics, uint32_t tree_index);
// Refits only the nodes above the proxy edits that were just sent, in each tree for which they are few.
void bvh_refit_edited(Physics *physics, uint32_t edit_count);
// Nodes that hold all the moving tree's leaves between them, and at most 512 each.
Span bvh_moving_subtrees(const Physics *physics);
// Rebuilds or refits whichever trees need it after edits.
bool bvh_update(Physics *physics);

// ---- collision/proxy_cache.c ----
void proxy_cache_save(Physics *physics, ByteWriter *writer);
// Call it once the shapes and the bodies' poses are loaded.
bool proxy_cache_load(Physics *physics, const Physics *old, ByteReader *reader);
// Puts the loaded proxies on the device, perhaps taking some from `old`. It allocates nothing on the host.
void proxy_cache_place(Physics *physics, Physics *old);

// ---- collision/internal_faces.c ----
// Updates Shape.internal near the static boxes that have changed. Call it before the shape table is sent.
bool internal_faces_update(Physics *physics);
// Lists the static boxes afresh, after the tables were loaded from a save.
bool internal_faces_reload(Physics *physics);

// ---- collision/mid_phase.c ----
void mid_phase_reserve(Physics *physics);
// Call it after pairs have changed their slots.
void mid_phase_relink(Physics *physics);
// Provides the memory and the launches that a tick halted for.
void mid_phase_make_room(Physics *physics, const Tick *halted);
// Queue it straight after the narrow phase.
void mid_phase_enqueue(Physics *physics);

// ---- solver/pair_sort.c ----
// Sorts the pair table into the solver's order, when that will pay. Call it at the end of a tick.
void sort_pairs_if_due(Physics *physics);

// ---- solver/solver.c ----
void solver_enqueue(Physics *physics);
