// Builds the tables of spring bones, and queues the kernels for them and for turns.
#include "animation/secondary.h"

#include "animation/animator_internal.h"
#include "asset/model/pose.h"

#include <math.h>
#include <string.h>

static const struct {
    size_t row, state;
} sizes[SPRING_TABLES] = {[SPRING_CHAINS] = {sizeof(SpringChain), sizeof(SpringChainState)},
                          [SPRING_BONES] = {sizeof(SpringBone), sizeof(SpringBoneState)},
                          [SPRING_COLLIDERS] = {sizeof(SpringCollider), sizeof(SpringColliderState)},
                          [SPRING_LINKS] = {sizeof(uint32_t), 0}};

static SpringBone describe_bone(const ModelSpring *spring, uint32_t node, uint32_t parent) {
    return (SpringBone){node,
                        parent,
                        {spring->tail[0], spring->tail[1], spring->tail[2]},
                        spring->stiffness,
                        spring->damping_ratio,
                        spring->damping,
                        spring->drag,
                        spring->gravity,
                        {spring->pull[0], spring->pull[1], spring->pull[2]},
                        spring->radius,
                        cosf(spring->limit),
                        spring->is_solid,
                        spring->first_link,
                        spring->link_count};
}

// Gives each node its chain and its place there, or NO_INDEX, and counts each chain's bones.
static void find_chains(const SkeletonDef *def, SpringRows *rows, uint32_t *chain_of, uint32_t *place_of) {
    const Model *model = def->model;
    SpringChain *chains = rows->items[SPRING_CHAINS];
    for (uint32_t node = 0; node < model->node_count; node++) {
        int32_t parent = model->nodes[node].parent, center = model->springs.bones.items[node].center;
        chain_of[node] = parent < 0 ? NO_INDEX : chain_of[parent];
        if (chain_of[node] == NO_INDEX && springs_swing(&model->springs, node)) {
            chain_of[node] = rows->counts[SPRING_CHAINS]++;
            // Any other center could be a bone that another chain moves meanwhile.
            bool has_center = center >= 0 && model_in_subtree(model, (int32_t)node, center);
            chains[chain_of[node]] =
                (SpringChain){.center = has_center ? (uint32_t)center : NO_INDEX, .floor = def->floor};
        }
        place_of[node] = chain_of[node] == NO_INDEX ? NO_INDEX : chains[chain_of[node]].bone_count++;
    }
    for (uint32_t i = 0; i < rows->counts[SPRING_CHAINS]; i++) {
        chains[i].first_bone = rows->counts[SPRING_BONES];
        rows->counts[SPRING_BONES] += chains[i].bone_count;
    }
}

static void describe_colliders(const ModelSprings *springs, SpringRows *rows) {
    SpringCollider *colliders = rows->items[SPRING_COLLIDERS];
    uint32_t *links = rows->items[SPRING_LINKS];
    for (uint32_t i = 0; i < springs->colliders.count; i++) {
        const ModelCollider *from = &springs->colliders.items[i];
        colliders[i] = (SpringCollider){.nodes = {from->nodes[0], from->nodes[1]}, .radius = from->radius};
        memcpy(colliders[i].ends, from->ends, sizeof from->ends);
    }
    for (uint32_t i = 0; i < springs->links.count; i++) {
        links[i] = springs->links.items[i];
    }
    rows->counts[SPRING_COLLIDERS] = springs->colliders.count;
    rows->counts[SPRING_LINKS] = springs->links.count;
}

bool skeleton_describe_springs(Animator *animator, HostSkeleton *skeleton, const SkeletonDef *def) {
    const Model *model = def->model;
    const ModelSprings *springs = &model->springs;
    if (!def->has_springs || springs->bones.count == 0) {
        return true;
    }
    SpringRows *rows = &skeleton->springs;
    const uint32_t room[SPRING_TABLES] = {model->node_count, model->node_count, springs->colliders.count,
                                          springs->links.count};
    uint32_t *chain_of = NEW(uint32_t, model->node_count), *place_of = NEW(uint32_t, model->node_count);
    bool ok = chain_of && place_of;
    for (int table = 0; ok && table < SPRING_TABLES; table++) {
        ok = (rows->items[table] = allocate(room[table], sizes[table].row)) != NULL;
    }
    if (ok) {
        find_chains(def, rows, chain_of, place_of);
        describe_colliders(springs, rows);
    }
    const SpringChain *chains = rows->items[SPRING_CHAINS];
    SpringBone *bones = rows->items[SPRING_BONES];
    for (uint32_t node = 0; ok && node < model->node_count; node++) {
        if (chain_of[node] != NO_INDEX) {
            bones[chains[chain_of[node]].first_bone + place_of[node]] = describe_bone(
                &springs->bones.items[node], node, place_of[node] ? place_of[model->nodes[node].parent] : 0);
        }
    }
    free(chain_of);
    free(place_of);
    return ok && require_program(animator->device, &animator->secondary.program, SECONDARY_PROGRAM);
}

static bool append_table(Animator *animator, HostInstance *host, int table, const void *items, uint32_t count) {
    Secondary *secondary = &animator->secondary;
    Range *range = &host->springs[table];
    if (count == 0 ||
        !table_append(animator->device, &secondary->tables[table], items, count, sizes[table].row, &range->first)) {
        return count == 0;
    }
    range->count = count;
    buffer_reserve(animator->device, &secondary->states[table], secondary->tables[table].count * sizes[table].state);
    buffer_fill(animator->device, &secondary->states[table], range->first * sizes[table].state, 0,
                count * sizes[table].state);
    return true;
}

// A copy of the skeleton's chains that refers to the instance's rows, for the caller to free.
static SpringChain *instance_chains(const Animator *animator, uint32_t instance, bool is_on_character) {
    const HostInstance *host = &animator->instances.items[instance];
    const SpringRows *rows = &animator->skeletons.items[host->shared.skeleton]->springs;
    SpringChain *chains = NEW(SpringChain, rows->counts[SPRING_CHAINS]);
    for (uint32_t i = 0; chains && i < rows->counts[SPRING_CHAINS]; i++) {
        chains[i] = ((const SpringChain *)rows->items[SPRING_CHAINS])[i];
        chains[i].instance = instance;
        chains[i].first_bone += host->springs[SPRING_BONES].first;
        chains[i].first_link = host->springs[SPRING_LINKS].first;
        chains[i].first_collider = host->springs[SPRING_COLLIDERS].first;
        chains[i].is_on_character = is_on_character;
    }
    return chains;
}

void springs_renew(Animator *animator, uint32_t instance) {
    HostInstance *host = &animator->instances.items[instance];
    Secondary *secondary = &animator->secondary;
    secondary->chain_count -= host->springs[SPRING_CHAINS].count;
    for (int table = 0; table < SPRING_TABLES; table++) {
        Range range = host->springs[table];
        buffer_fill(animator->device, &secondary->tables[table].buffer, range.first * sizes[table].row, 0,
                    range.count * sizes[table].row);
        range_pool_give(&secondary->tables[table].spare, range.first, range.count);
        host->springs[table] = (Range){0};
    }
    SpringRows *rows = &animator->skeletons.items[host->shared.skeleton]->springs;
    for (uint32_t i = 0; i < rows->counts[SPRING_COLLIDERS]; i++) {
        ((SpringCollider *)rows->items[SPRING_COLLIDERS])[i].instance = instance;
    }
    bool ok = rows->counts[SPRING_CHAINS] > 0;
    for (int table = SPRING_BONES; ok && table < SPRING_TABLES; table++) {
        ok = append_table(animator, host, table, rows->items[table], rows->counts[table]);
    }
    SpringChain *chains = ok ? instance_chains(animator, instance, false) : NULL;
    if (chains && append_table(animator, host, SPRING_CHAINS, chains, rows->counts[SPRING_CHAINS])) {
        secondary->chain_count += rows->counts[SPRING_CHAINS];
    }
    free(chains);
}

void animator_mark_character(Animator *animator, uint32_t instance) {
    Range range = animator->instances.items[instance].springs[SPRING_CHAINS];
    SpringChain *chains = range.count ? instance_chains(animator, instance, true) : NULL;
    if (chains) {
        buffer_upload(animator->device, &animator->secondary.tables[SPRING_CHAINS].buffer, range.first * sizeof *chains,
                      chains, range.count * sizeof *chains);
    }
    free(chains);
}

size_t spring_state_size(int table) {
    return sizes[table].state;
}

void springs_restart(Animator *animator, const HostInstance *instance) {
    Range range = instance->springs[SPRING_CHAINS];
    buffer_fill(animator->device, &animator->secondary.states[SPRING_CHAINS], range.first * sizeof(SpringChainState), 0,
                range.count * sizeof(SpringChainState));
}

void animator_set_gravity(Animator *animator, keel_vec3 gravity) {
    animator->secondary.gravity = gravity;
}

void springs_enqueue(Animator *animator, const Buffer *halt, const Buffer *placements, float dt) {
    const Secondary *secondary = &animator->secondary;
    const Table *chains = &secondary->tables[SPRING_CHAINS], *colliders = &secondary->tables[SPRING_COLLIDERS];
    const Buffer *instances = &animator->instance_buffer, *collider_states = &secondary->states[SPRING_COLLIDERS];
    if (secondary->chain_count == 0) {
        return;
    }
    if (colliders->count > 0) {
        LAUNCH(secondary->program, "place_spring_colliders", colliders->count, halt, colliders->count, instances,
               &colliders->buffer, &animator->worlds, collider_states);
    }
    float gravity_x = secondary->gravity.x, gravity_y = secondary->gravity.y, gravity_z = secondary->gravity.z;
    const Buffer *bones = &secondary->tables[SPRING_BONES].buffer, *links = &secondary->tables[SPRING_LINKS].buffer;
    const Buffer *chain_states = &secondary->states[SPRING_CHAINS], *bone_states = &secondary->states[SPRING_BONES];
    const Buffer *skeletons = &animator->skeleton_buffer;
    LAUNCH(secondary->program, "swing_chains", chains->count, halt, chains->count, dt, gravity_x, gravity_y, gravity_z,
           instances, skeletons, placements, &chains->buffer, bones, links, &colliders->buffer, collider_states,
           chain_states, bone_states, &animator->worlds);
}

bool animator_write_turns(Animator *animator, const BoneTurn *turns, uint32_t count) {
    Secondary *secondary = &animator->secondary;
    secondary->turn_count = 0;
    if (count == 0 || !require_program(animator->device, &secondary->program, SECONDARY_PROGRAM)) {
        return count == 0;
    }
    buffer_reserve(animator->device, &secondary->turns, count * sizeof *turns);
    buffer_write(animator->device, &secondary->turns, 0, turns, count * sizeof *turns);
    secondary->turn_count = count;
    return device_ok(animator->device);
}

void turns_enqueue(Animator *animator, const Buffer *halt, const Buffer *placements) {
    uint32_t count = animator->secondary.turn_count;
    if (count > 0) {
        LAUNCH(animator->secondary.program, "turn_bones", count, halt, count, &animator->secondary.turns,
               NAMED(instances, &animator->instance_buffer), NAMED(skeletons, &animator->skeleton_buffer),
               &animator->parents.buffer, placements, &animator->worlds);
    }
}

void secondary_free(Secondary *secondary) {
    for (int table = 0; table < SPRING_TABLES; table++) {
        buffer_free(&secondary->tables[table].buffer);
        free(secondary->tables[table].spare.gaps.items);
        buffer_free(&secondary->states[table]);
    }
    buffer_free(&secondary->turns);
}
