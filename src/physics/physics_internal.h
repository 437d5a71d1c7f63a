// The insides of Physics, for its own files alone.
#pragma once

#include "compute/sort.h"
#include "compute/table.h"
#include "kernels/physics/event.h"
#include "kernels/physics/joint/joint.h"
#include "physics/id_pool.h"
#include "physics/physics.h"

typedef struct BodyRecord {
    uint32_t generation; // odd while the body lives
    keel_body_def def;   // without its name; its pose and velocities are those that it began with
    uint32_t edit;       // its place in the pending edits, plus 1
    uint32_t joint_count;
    Pose centre; // its centre of mass, in the frame that its owner places it by
    keel_vec3 scale;
    Pose placed; // where that centre was last put, which is where a static body is
} BodyRecord;

typedef struct ProxyRecord {
    uint32_t shape; // 0 if the proxy is free
    uint32_t tree;
    uint32_t edit; // its place in the pending edits, plus 1
} ProxyRecord;

typedef struct JointRecord {
    uint32_t generation; // odd while the joint lives
    uint32_t body_a, body_b;
    uint32_t collide;
    uint32_t edit; // its place in the pending edits, plus 1
    JointSettings settings;
} JointRecord;

typedef struct Joints {
    IdPool ids;
    ARRAY(JointRecord) records;
    ARRAY(JointEdit) edits;
    ARRAY(uint64_t) muted; // the pairs that were asked for, and then room to sort those with the joints'
    uint32_t asked_count;
    bool any_new, any_breakable, muted_is_stale;
} Joints;

// Two bodies, and how many pairs of their pieces touch.
typedef struct Touch {
    uint64_t bodies;
    uint32_t count, padding;
} Touch;

typedef ARRAY(Touch) TouchList;

typedef struct Events {
    AppendBuffer notices;
    TouchList touches, spare; // sorted
    ARRAY(keel_event) list;
} Events;

// Its leaves start at first_node, and each level above follows the one below. The root is the node of its own index.
typedef struct Tree {
    uint32_t first_node, leaf_capacity;
    uint32_t leaf_count; // with the empty leaves of removed proxies
    uint32_t disorder;   // how much its leaves have moved since they were sorted
    bool is_full, is_edited;
} Tree;

// How far the pairs are from the solver's order.
typedef struct Disorder {
    uint32_t constraints, displaced;
    uint64_t cost; // the displaced, summed over the ticks
} Disorder;

// Every buffer, by what it has one entry for.
typedef struct BodyBuffers {
    Buffer poses, motions, loads, graph, is_awake;
    Buffer awake, parents, velocities, unconstrained, kicks, displacements, mobilities, spills; // by awake slot
} BodyBuffers;

typedef struct ProxyBuffers {
    Buffer proxies, searched, moved, leaf_of, members, keys;
} ProxyBuffers;

typedef struct PairBuffers {
    Buffer pairs, built_at, manifolds, free_slots, constraint_pairs, constraints;
    Buffer scratch; // two words a pair: in turn the pairs found, those that want a colour, and their impacts
    Buffer dormant; // a word for each run of pairs: none of them had an awake body at the last look
} PairBuffers;

typedef struct OtherBuffers {
    Buffer tick, joints, joint_edits, muted, nodes, body_edits, proxy_edits, owners, owner_counts;
    Buffer steps, tallies, batches;
} OtherBuffers;

// The host's copy of the bodies, for questions between ticks.
typedef struct BodyMirror {
    ARRAY(Pose) poses;
    ARRAY(Motion) motions;
    ARRAY(BodyNode) graph;
    bool is_current;
} BodyMirror;

struct Physics {
    Device *device;
    Program *program;
    Program *touch_program, *water_program; // loaded by the first body that needs them
    Sorter ordering;
    uint32_t dimensions, lanes, substeps;
    bool may_sleep;
    uint32_t first_pair_capacity, pair_limit;

    Tick next;   // the header of the coming tick
    Tick last;   // as it came back: it sizes grids, and says whether to look for islands
    Tick paused; // a tick that is waiting for room to solve in, if its halt says so
    uint64_t tick_count;
    size_t tick_offset; // in the report
    uint32_t pair_capacity;
    uint32_t added_count; // moving bodies added since the last tick, which its counts know nothing of

    IdPool body_ids, shape_ids, proxy_ids;
    ARRAY(BodyRecord) bodies;
    ARRAY(ProxyRecord) proxies;
    Table masses, shapes, waters;
    Joints joints;
    Events events;
    ShapeStore *store;
    uint32_t static_revision;
    uint64_t shape_revision;
    ARRAY(BodyEdit) body_edits;
    ARRAY(ProxyEdit) proxy_edits;
    Tree trees[TREE_COUNT];
    Disorder disorder;
    ARRAY(uint32_t) tree_members;
    const Tree *listed_tree; // whose members are on the device, if no edit has come since
    ARRAY(SolverStep) steps;
    BodyMirror mirror;

    BodyBuffers body;
    ProxyBuffers proxy;
    PairBuffers pair;
    OtherBuffers other;
};

// 0 for an even generation, which is a thing that is gone.
static inline uint64_t public_id(uint32_t index, uint32_t generation) {
    return generation % 2 ? (uint64_t)generation << 32 | index : 0;
}

static inline const Shape *shape_at(const Physics *physics, uint32_t index) {
    return table_row(&physics->shapes, index);
}

static inline uint32_t first_shape_of(const Physics *physics, uint32_t body) {
    return ((const Mass *)table_row(&physics->masses, body))->first_shape;
}

static inline uint32_t lane_groups(const Physics *physics, uint32_t items) {
    return divide_up(items, physics->lanes);
}

static inline bool is_puppet(const Physics *physics, uint32_t body) {
    return shape_at(physics, first_shape_of(physics, body))->flags & SHAPE_KINEMATIC_PROXY;
}

// However wrong a guess turns out, no work-item gets more than a few hundred items.
static inline uint32_t bounded_guess(uint32_t guess, uint32_t most) {
    return MAX(guess, most / 256);
}

// A guess at how many bodies this tick will move.
static inline uint32_t awake_guess(const Physics *physics) {
    uint32_t woken = physics->next.bodies_to_list / 8;
    return bounded_guess(MAX(physics->last.awake_count + physics->added_count, woken), physics->next.body_count);
}

// A guess at the pair slots in use once this tick has added its own.
static inline uint32_t pair_guess(const Physics *physics) {
    uint32_t guess = physics->next.pair_end + physics->last.found_count + 4 * physics->added_count;
    return bounded_guess(MIN(guess, physics->pair_capacity), physics->pair_capacity);
}

// ---- edits.c. The room for an edit has been reserved. ----
bool edits_reserve(Physics *physics, uint32_t proxy_count);
BodyEdit *edit_body(Physics *physics, uint32_t body);
ProxyEdit *edit_proxy(Physics *physics, uint32_t proxy);

// ---- physics.c ----
Program *physics_load_program(const Physics *physics, const char *title, const char *main);

// ---- bodies.c ----
Mass mass_of(const keel_body_def *def, const ShapeData *blueprint);

// ---- scaling.c ----
// Points the shapes at the rows that their geometry has in this world, after they have come from another's table.
bool shapes_find_rows(Physics *physics);

// ---- changes.c ----
// Has the body's proxies fitted afresh, and what touches them woken. `renew` also has its pairs found afresh.
bool disturb_body(Physics *physics, uint32_t body, bool renew);

// ---- joints.c ----
bool joint_bodies_check(const Physics *physics, const JointRecord *record);
// Makes a joint at an index that has been taken, from its record and the action, kind and anchors of its edit.
bool joint_place(Physics *physics, uint32_t index, const JointRecord *record, const JointEdit *edit);
bool joints_remove_from(Physics *physics, uint32_t body);
bool joints_apply_edits(Physics *physics);

// ---- events.c ----
bool load_touch_program(Physics *physics);
bool events_collect(Physics *physics, Readback *readback);

// ---- storage.c ----
void storage_fit_bodies(Physics *physics);
bool storage_fit_pairs(Physics *physics, uint64_t needed);
bool storage_fit_constraints(Physics *physics, uint32_t needed);
void storage_free(Physics *physics);

// ---- trees.c ----
// A leaf for a new proxy, or NO_INDEX if the tree must be rebuilt first.
uint32_t tree_take_leaf(Tree *tree);
// Rebuilds or refits whichever trees need it after edits.
bool trees_update(Physics *physics);

// ---- tidy.c ----
// For the end of a tick.
void tidy_pairs_if_due(Physics *physics);

// ---- solver.c ----
bool solver_plan(Physics *physics);
void solver_enqueue(Physics *physics);
