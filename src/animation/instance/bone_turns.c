#include "animation/instance/bone_turns.h"

#include "asset/model/pose.h"
#include "base/row_check.h"
#include "base/vector.h"
#include "def/range.h"

#include <string.h>

static const Model *model_of(const SkeletonSystem *system, uint32_t instance) {
    return system->instances.items[instance].asset->model;
}

static HeldTurn *insert_turn(SkeletonSystem *system, uint32_t instance, uint32_t node, const TurnEasing *easing) {
    const ModelNode *nodes = model_of(system, instance)->nodes;
    HeldTurn turn = {instance, node, *easing, affine_from_transform(&nodes[node].rest)};
    for (int32_t above = nodes[node].parent; easing->kind & TURN_IN_FIGURE_AXES && above >= 0;
         above = nodes[above].parent) {
        Affine parent = affine_from_transform(&nodes[above].rest);
        turn.rest = affine_multiply(&parent, &turn.rest);
    }
    return turn_table_insert(&system->turns, &turn);
}

// An additive turn has its weight in its rotation, so that a bone can be spun through whole turns.
static void find_target(const TurnEasing *easing, float target[TURN_VALUES]) {
    keel_quat given = easing->rotation;
    versors q = glms_quat_normalize((versors){{given.x, given.y, given.z, given.w}});
    float weight = easing->is_held ? easing->weight : 0;
    if (!(easing->kind & TURN_REPLACES)) {
        vec3s axis = glms_vec3_scale(vec3_load(q.raw), q.w < 0 ? -1.0F : 1.0F);
        float sine = glms_vec3_norm(axis), half_angle = weight * atan2f(sine, fabsf(q.w));
        axis = glms_vec3_scale(axis, sine > 0 ? sinf(half_angle) / sine : 0);
        q = (versors){{axis.x, axis.y, axis.z, cosf(half_angle)}};
        weight = 1;
    }
    float side = glms_quat_dot(q, quat_load(easing->value)) < 0 ? -1.0F : 1.0F;
    for (int i = 0; i < 4; i++) {
        target[i] = side * q.raw[i];
    }
    target[TURN_WEIGHT] = weight;
}

// One tick along the cubic that leaves with the present rate and arrives at rest.
static TurnEasing advanced(TurnEasing easing, float dt) {
    float target[TURN_VALUES], time = easing.left;
    find_target(&easing, target);
    easing.left = time - dt > 1e-4F ? time - dt : 0;
    for (int i = 0; i < TURN_VALUES; i++) {
        float gap = target[i] - easing.value[i], run = easing.rate[i] * time, t = easing.left > 0 ? dt / time : 1;
        float square = 3 * gap - 2 * run, cube = run - 2 * gap;
        easing.value[i] = easing.left > 0 ? easing.value[i] + t * (run + t * (square + t * cube)) : target[i];
        easing.rate[i] = easing.left > 0 ? (run + t * (2 * square + 3 * t * cube)) / time : 0;
    }
    return easing;
}

// A fast easing that is replaced by a slow one would otherwise overshoot far.
static void start_easing(TurnEasing *easing, float blend_time) {
    easing->left = blend_time;
    for (int i = 0; i < TURN_VALUES; i++) {
        easing->rate[i] *= 2 / fmaxf(fabsf(easing->rate[i]) * blend_time, 2);
    }
}

static void release_others(BoneTurns *turns, uint32_t instance, uint32_t node, uint32_t kept, float blend_time) {
    for (uint32_t kind = 0; kind < TURN_KINDS; kind++) {
        HeldTurn *turn = kind == kept ? NULL : turn_table_find(turns, instance, node, kind);
        if (turn && turn->easing.is_held) {
            turn->easing.is_held = false;
            start_easing(&turn->easing, blend_time);
        }
    }
}

static bool settings_check(keel_quat rotation, float weight, float blend_time) {
    return rotation_check("rotation", rotation) && range_check("weight", weight, 0, 1) &&
           range_check("blend_time", blend_time, 0, LARGEST_VALUE);
}

bool bone_turns_set(SkeletonSystem *system, uint32_t instance, uint32_t node, const keel_turn *turn) {
    if (!settings_check(turn->rotation, turn->weight, turn->blend_time) ||
        !((unsigned)turn->axes <= KEEL_TURN_BONE_AXES ||
          FAIL("axes: must be KEEL_TURN_FIGURE_AXES or KEEL_TURN_BONE_AXES"))) {
        return false;
    }
    uint32_t kind =
        (turn->axes == KEEL_TURN_FIGURE_AXES ? TURN_IN_FIGURE_AXES : 0) | (turn->replaces ? TURN_REPLACES : 0);
    HeldTurn *held = turn_table_find(&system->turns, instance, node, kind);
    if (!held) {
        keel_quat given = turn->replaces ? turn->rotation : (keel_quat){0, 0, 0, 1};
        versors q = glms_quat_normalize((versors){{given.x, given.y, given.z, given.w}});
        TurnEasing start = {kind, .value = {q.x, q.y, q.z, q.w, turn->replaces ? 0 : 1}};
        held = insert_turn(system, instance, node, &start);
    }
    if (!held) {
        return false;
    }
    TurnEasing *easing = &held->easing;
    // A program may repeat its call on every tick, which must not put off the arrival.
    keel_quat old = easing->rotation, new = turn->rotation;
    if (!easing->is_held || easing->weight != turn->weight || easing->blend_time != turn->blend_time ||
        old.x != new.x || old.y != new.y || old.z != new.z || old.w != new.w) {
        start_easing(easing, turn->blend_time);
    }
    easing->is_held = true;
    easing->rotation = turn->rotation;
    easing->weight = turn->weight;
    easing->blend_time = turn->blend_time;
    release_others(&system->turns, instance, node, kind, turn->blend_time);
    return true;
}

bool bone_turns_release(SkeletonSystem *system, uint32_t instance, uint32_t node, float blend_time) {
    if (!range_check("blend_time", blend_time, 0, LARGEST_VALUE)) {
        return false;
    }
    release_others(&system->turns, instance, node, TURN_KINDS, blend_time);
    return true;
}

keel_turn bone_turns_get(const SkeletonSystem *system, uint32_t instance, uint32_t node) {
    keel_turn result = KEEL_TURN_DEFAULTS;
    result.weight = 0;
    for (uint32_t kind = 0; kind < TURN_KINDS; kind++) {
        const HeldTurn *turn = turn_table_find(&system->turns, instance, node, kind);
        if (turn && turn->easing.is_held) {
            result.rotation = turn->easing.rotation;
            result.axes = kind & TURN_IN_FIGURE_AXES ? KEEL_TURN_FIGURE_AXES : KEEL_TURN_BONE_AXES;
            result.replaces = (kind & TURN_REPLACES) != 0;
            result.weight = turn->easing.weight;
            result.blend_time = turn->easing.blend_time;
        }
    }
    return result;
}

bool bone_turns_upload(SkeletonSystem *system) {
    BoneTurns *turns = &system->turns;
    if (!system->animator || !ARRAY_RESERVE(turns->sent, turns->held.count)) {
        return !system->animator;
    }
    for (uint32_t i = 0; i < turns->held.count; i++) {
        const HeldTurn *turn = &turns->held.items[i];
        TurnEasing next = advanced(turn->easing, system->dt);
        versors q = glms_quat_normalize(quat_load(next.value));
        turns->sent.items[i] = (BoneTurn){turn->instance, turn->node, next.kind, glm_clamp_zo(next.value[TURN_WEIGHT]),
                                          .rotation = {q.x, q.y, q.z, q.w}};
        memcpy(turns->sent.items[i].rest, &turn->rest, sizeof turn->rest);
    }
    return animator_write_turns(system->animator, turns->sent.items, turns->held.count);
}

void bone_turns_advance(SkeletonSystem *system) {
    BoneTurns *turns = &system->turns;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < turns->held.count; i++) {
        HeldTurn turn = turns->held.items[i];
        turn.easing = advanced(turn.easing, system->dt);
        turns->held.items[kept] = turn;
        kept += turn.easing.is_held || turn.easing.left > 0;
    }
    turns->held.count = kept;
}

void bone_turns_save(const SkeletonSystem *system, ByteWriter *writer) {
    BYTES_PUT(writer, system->turns.held.count);
    for (uint32_t i = 0; i < system->turns.held.count; i++) {
        const HeldTurn *turn = &system->turns.held.items[i];
        BYTES_PUT(writer, turn->instance);
        bytes_put_text(writer, model_of(system, turn->instance)->nodes[turn->node].name);
        bytes_put_block(writer, &turn->easing, sizeof turn->easing);
    }
}

static bool load_turn(SkeletonSystem *system, ByteReader *reader) {
    const WordRule rules[] = {BELOW(TurnEasing, kind, TURN_KINDS),
                              BELOW(TurnEasing, is_held, 2),
                              WITHIN(TurnEasing, value, LARGEST_VALUE),
                              WITHIN(TurnEasing, rate, LARGEST_VALUE),
                              {0}};
    uint32_t instance;
    TurnEasing easing = {0};
    BYTES_GET(reader, instance);
    const char *name = bytes_get_text(reader);
    bytes_get_record(reader, &easing, sizeof easing);
    if (!bytes_ok(reader) || !rows_check("its easing", &easing, 1, sizeof easing, rules) ||
        !settings_check(easing.rotation, easing.weight, easing.blend_time) ||
        !range_check("left", easing.left, 0, LARGEST_VALUE)) {
        return false;
    }
    if (!name || instance >= system->instances.count || !system->instances.items[instance].asset) {
        return FAIL("its skeleton is missing");
    }
    const Model *model = model_of(system, instance);
    uint32_t node = 0;
    while (node < model->node_count && strcmp(model->nodes[node].name, name) != 0) {
        node++;
    }
    return node == model->node_count || turn_table_find(&system->turns, instance, node, easing.kind) ||
           insert_turn(system, instance, node, &easing);
}

bool bone_turns_load(SkeletonSystem *system, ByteReader *reader) {
    for (uint32_t i = 0, count = bytes_get_count(reader, sizeof(uint32_t)); i < count; i++) {
        if (!load_turn(system, reader)) {
            return FAIL_IN("turned bone %u", i + 1);
        }
    }
    return bytes_ok(reader);
}
