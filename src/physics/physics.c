// Creates and destroys a Physics, and loads its programs.
#include "physics/physics_internal.h"

#include <math.h>
#include <stdio.h>

// Soft-constraint frequencies, in cycles per substep, for Erin Catto's soft step. Above sqrt(2) / 2 pi, or 0.225,
// constraints that converge slowly gain energy instead of settling, and a tall stack jitters for ever.
static const float contact_stiffness = 0.195F, anchored_stiffness = 0.208F, joint_stiffness = 0.205F;
static const float contact_damping = 5, joint_damping = 1.5F;

static Softness softness_of(float hertz, float damping_ratio, float substep) {
    float omega = 2 * (float)M_PI * hertz, damping = 2 * damping_ratio + substep * omega;
    float stiffness = substep * omega * damping;
    Softness softness = {hertz > 0 ? omega / damping : 0, stiffness / (1 + stiffness)};
    return softness;
}

static Tick first_tick(const keel_world_def *def, uint32_t substeps) {
    float substep = 1 / (def->tick_rate * (float)substeps);
    return (Tick){.duration = 1 / def->tick_rate,
                  .substep = substep,
                  .gravity = {def->gravity.x, def->gravity.y, def->dimensions == 3 ? def->gravity.z : 0},
                  .contact = softness_of(contact_stiffness * def->solver_rate, contact_damping, substep),
                  .static_contact = softness_of(anchored_stiffness * def->solver_rate, contact_damping, substep),
                  .joint = softness_of(joint_stiffness * def->solver_rate, joint_damping, substep),
                  .body_count = 1,
                  .pair_end = 1,
                  .colour_limit = MAX_COLOURS / 2,
                  .levels.substeps = substeps};
}

bool physics_load_program(const Physics *physics, Program **program, const char *title, const char *main) {
    const char *options = physics->dimensions == 2 ? "-DDIMENSIONS=2" : "-DDIMENSIONS=3";
    if (!*program) {
        *program = program_load(physics->device, &(ProgramDef){title, physics_kernels, main, options});
    }
    return *program != NULL;
}

bool physics_compile(const Physics *physics) {
    return physics_load_program(physics, &(Program *){0}, EVENT_PROGRAM) &&
           physics_load_program(physics, &(Program *){0}, WATER_PROGRAM) &&
           physics_load_program(physics, &(Program *){0}, QUERY_PROGRAM);
}

static Program *load_pipeline(const Physics *physics) {
    char options[48];
    snprintf(options, sizeof options, "-DDIMENSIONS=%u -DWIDE_LANES=%u", physics->dimensions, physics->lanes);
    return program_load(physics->device,
                        &(ProgramDef){"physics", physics_kernels, "kernels/physics/physics.cl", options});
}

Physics *physics_create(Device *device, const keel_world_def *def, BodyDefHooks hooks) {
    Physics *physics = NEW(Physics, 1);
    if (!physics) {
        return NULL;
    }
    physics->device = device;
    physics->hooks = hooks;
    physics->dimensions = def->dimensions;
    physics->lanes = device_wide_lanes(device);
    physics->substeps = (uint32_t)ceilf(def->solver_rate / def->tick_rate);
    physics->may_sleep = def->sleep;
    physics->first_pair_capacity = def->contact_capacity;
    physics->pair_limit = def->contact_limit;
    physics->next = first_tick(def, physics->substeps);
    physics->masses.row_size = sizeof(Mass);
    physics->shapes.row_size = sizeof(Shape);
    physics->waters.row_size = sizeof(Water);
    physics->events.device_events.item_size = sizeof(DeviceEvent);
    physics->trees[TREE_STATIC].is_full = physics->trees[TREE_MOVING].is_full = true;
    buffer_reserve(device, &physics->other.tick, sizeof(Tick));
    buffer_reserve(device, &physics->pair.pairs, sizeof(Pair));

    physics->program = load_pipeline(physics);
    physics->store = shape_store_create(device, def->dimensions);
    if (!physics->program || !physics->store || !sorter_init(&physics->sorter, device) ||
        !ARRAY_RESERVE(physics->bodies, 1) || !moving_bodies_reserve(physics, 1) || !table_grow(&physics->masses, 1) ||
        !table_grow(&physics->shapes, 1)) {
        physics_destroy(physics);
        return NULL;
    }
    moving_bodies_mark(physics, 0, true);
    physics->geometry = shape_store_buffer(physics->store);
    return physics;
}

void physics_destroy(Physics *physics) {
    if (!physics) {
        return;
    }
    device_finish(physics->device);
    storage_free(physics);
    shape_store_destroy(physics->store);
    shared_defs_free(&physics->defs);
    box_tree_free(&physics->static_boxes);
    sorter_free(&physics->sorter);
    table_free(&physics->masses);
    table_free(&physics->shapes);
    table_free(&physics->waters);
    append_buffer_free(&physics->events.device_events);
    void *arrays[] = {physics->body_ids.returned.items,
                      physics->shape_ids.returned.items,
                      physics->proxy_ids.returned.items,
                      physics->joints.ids.returned.items,
                      physics->joints.records.items,
                      physics->joints.edits.items,
                      physics->joints.measures.items,
                      physics->awake_in.items,
                      physics->joints.filtered.items,
                      physics->events.touches.items,
                      physics->events.recent.items,
                      physics->events.spare.items,
                      physics->events.list.items,
                      physics->targets.list.items,
                      physics->targets.places.items,
                      physics->bodies.items,
                      physics->proxies.items,
                      physics->body_edits.items,
                      physics->proxy_edits.items,
                      physics->tree_members.items,
                      physics->marked_boxes.items,
                      physics->unsearched.items,
                      physics->moving.bits.items,
                      physics->moving.list.items,
                      physics->mirror.samples.items,
                      physics->mirror.places.items,
                      physics->mirror.unread.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        free(arrays[i]);
    }
    free(physics);
}

PhysicsView physics_view(const Physics *physics) {
    return (PhysicsView){.tick = &physics->other.tick,
                         .nodes = &physics->other.nodes,
                         .proxies = &physics->proxy.proxies,
                         .shapes = &physics->shapes.buffer,
                         .geometry = physics->geometry,
                         .pairs = &physics->pair.pairs,
                         .manifolds = &physics->pair.manifolds,
                         .joints = &physics->other.joints,
                         .pair_end = physics->next.pair_end,
                         .joint_end = physics->next.joint_count ? id_pool_end(&physics->joints.ids) : 0,
                         .poses = &physics->body.poses,
                         .motions = &physics->body.motions,
                         .masses = &physics->masses.buffer,
                         .graph = &physics->body.graph,
                         .moved = &physics->proxy.moved,
                         .displacements = &physics->body.displacements,
                         .rests = &physics->body.rests,
                         .leaf_of = &physics->proxy.leaf_of,
                         .dimensions = physics->dimensions,
                         .host_shapes = table_row(&physics->shapes, 0),
                         .shape_end = id_pool_end(&physics->shape_ids),
                         .shape_revision = physics->shape_revision};
}

ShapeStore *physics_shape_store(const Physics *physics) {
    return physics->store;
}

uint64_t physics_static_stamp(const Physics *physics) {
    return physics->static_stamp;
}
