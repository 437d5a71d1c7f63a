// Queues one tick's kernels, and makes the next tick's header from the one that is read back.
#include "physics/physics_internal.h"

#include <inttypes.h>

// Finding islands costs a pass over every contact, and sleep is never urgent, so it is not done every tick.
enum { TICKS_PER_SLEEP_CHECK = 8, TICKS_PER_STRAIN_REVIEW = 8, MIN_COLOURS = 8 };
// With up to this many constraints to colour, one work-group runs all the rounds faster than a launch for each.
enum { FEW_UNCOLOURED = 1024 };
// A world that starts with no more moving bodies than this does not wait for its first search for pairs.
enum { FEW_BODIES = 256 };
enum { SMALL_PAIR_TABLE = 1 << 16 };
// Up to these many, a CPU does a stage on one core and in one launch. See kernels/physics/serial_stages.cl.
enum { SERIAL_BODIES = 8192, SERIAL_PAIRS = 12288, SERIAL_WORDS = 65536 };
// Most constraints have a colour after this many rounds, so a CPU runs the rest in one work-group.
enum { WIDE_CPU_ROUNDS = 2 };
// Stamping an awake body's leaves costs as much as looking at this many, and its launch as much as this many bodies.
enum { LEAVES_PER_AWAKE_BODY = 16, STAMP_COST = 64 };
// The limit on Tick.crowding, which about 550 bodies at one spot reach. It grows with the world, since every body may
// meet one platform at once.
enum { MAX_CROWDING = 100000, CROWDING_PER_PROXY = 8 };

_Static_assert(offsetof(Tick, found_count) % 64 == 0, "the counters must start a cache line");

#define TICK_WORD(field) ((uint32_t)(offsetof(Tick, field) / sizeof(uint32_t)))

// A launch size for work that may not be needed. Too small a one is only slower, and too large a one wastes time every
// tick.
static uint32_t launch_size(bool likely, uint32_t items) {
    return likely ? items : items / 16;
}

// A world that states its own limit on pairs has no other.
static uint32_t crowding_limit(const Physics *physics) {
    return physics->pair_limit ? UINT32_MAX : MAX_CROWDING + CROWDING_PER_PROXY * physics->moving.proxy_count;
}

static bool refuse_heap(const Physics *physics, uint32_t proxy) {
    keel_body body = physics_body_id(physics, shape_at(physics, physics->proxies.items[proxy].shape)->body);
    return FAIL("too many bodies overlap at one spot, among them body %#" PRIx64
                ": a tick takes about 550. Spread them "
                "out, or set contact_limit to allow more; nothing has moved",
                body.id);
}

static uint32_t searching_leaves(const Physics *physics) {
    return physics->only_statics_moved && !physics->next.query_all ? 0 : physics->next.moving_leaves.count;
}

// 0 unless it pays to search from the awake bodies alone: see stamp_moved_leaves.
static uint32_t leaf_stamp(const Physics *physics) {
    const Tick *next = &physics->next;
    bool are_few = searching_leaves(physics) / LEAVES_PER_AWAKE_BODY > next->awake_count + STAMP_COST;
    bool only_awake = !next->bodies_to_list && !next->query_all && !physics->sleepers_moved;
    return are_few && only_awake ? (uint32_t)physics->tick_count | 1U << 31 : 0;
}

static void search_for_pairs(Physics *physics) {
    const Tick *next = &physics->next;
    const Buffer *tick = &physics->other.tick, *shapes = &physics->shapes.buffer, *masses = &physics->masses.buffer;
    ProxyBuffers *proxy = &physics->proxy;
    PairBuffers *pair = &physics->pair;
    uint32_t unsearched_count = physics->unsearched.count;
    uint32_t stamp = leaf_stamp(physics);
    buffer_reserve(physics->device, &proxy->leaf_stamps,
                   (stamp ? lane_groups(physics, next->moving_leaves.count) : 1) * sizeof stamp);
    if (stamp) {
        LAUNCH(physics->program, "stamp_moved_leaves", MAX(next->awake_count, 1), tick, stamp, &physics->body.awake,
               masses, shapes, &proxy->moved, &proxy->leaf_of, &proxy->leaf_stamps);
    }
    if (searching_leaves(physics)) {
        LAUNCH(physics->program, "find_pairs", lane_groups(physics, next->moving_leaves.count), tick,
               &physics->other.nodes, &proxy->proxies, &proxy->searched, &proxy->moved, shapes, masses, &proxy->leaf_of,
               &pair->found, &physics->other.mesh_groups, &pair->pairs, &pair->dormant, crowding_limit(physics), stamp,
               &proxy->leaf_stamps);
    }
    if (unsearched_count && !next->query_all) {
        Span subtrees = bvh_moving_subtrees(physics);
        LAUNCH(physics->program, "find_static_pairs", unsearched_count * subtrees.count, tick, unsearched_count,
               &proxy->unsearched, NAMED(first_subtree, subtrees.first), NAMED(subtree_count, subtrees.count),
               &physics->other.nodes, &proxy->proxies, &proxy->searched, &proxy->moved, shapes, masses, &pair->found);
    }
    if (physics->joints.any_new) {
        uint32_t joint_end = id_pool_end(&physics->joints.ids);
        LAUNCH(physics->program, "find_joint_pairs", joint_end, tick, joint_end, &physics->other.joints, &pair->found);
    }
}

static void add_pairs(Physics *physics) {
    if (!physics->next.any_moved) {
        return;
    }
    ProxyBuffers *proxy = &physics->proxy;
    PairBuffers *pair = &physics->pair;
    uint32_t unsearched_count = physics->unsearched.count;
    uint32_t leaf_count = searching_leaves(physics);
    uint32_t items = MAX(launch_size(leaf_count, physics->next.moving_leaves.count), unsearched_count);
    LAUNCH(physics->program, "add_pairs", items, &physics->other.tick, leaf_count, unsearched_count, &proxy->unsearched,
           &physics->other.nodes, &proxy->leaf_of, &pair->found, &pair->free_slots, &proxy->proxies,
           &physics->shapes.buffer, &physics->masses.buffer, &physics->body.poses, &physics->other.joints, &pair->pairs,
           &proxy->searched, &proxy->moved, &pair->dormant, &proxy->sensor_links, NAMED(stamp, leaf_stamp(physics)),
           &proxy->leaf_stamps);
}

static uint32_t run_guess(const Physics *physics) {
    return divide_up(lane_groups(physics, pair_guess(physics)), PAIR_RUN(physics->lanes));
}

static void update_pairs(Physics *physics) {
    BodyBuffers *body = &physics->body;
    PairBuffers *pair = &physics->pair;
    uint32_t runs = run_guess(physics);
    // Bodies wake through edits, or after the last tick's narrow phase. Either way the awake list is redone.
    bool look_at_all = physics->next.review_pairs || physics->next.bodies_to_list || physics->last.bodies_to_list;
    PhysicsView view = physics_view(physics);
    LAUNCH(physics->program, "update_pairs", runs, &physics->other.tick, look_at_all, &pair->pairs, &pair->built_at,
           &pair->manifolds, &body->graph, COLLISION_WORLD_BUFFERS(view), &physics->other.filtered,
           &physics->events.device_events.buffer, &pair->free_slots, &pair->dormant, &physics->other.mesh_groups,
           &pair->stale_work);
    if (physics->lanes == 1) {
        LAUNCH(physics->program, "collide_stale_pairs", runs, &physics->other.tick, &pair->pairs, &pair->built_at,
               &pair->manifolds, &body->graph, COLLISION_WORLD_BUFFERS(view), &physics->other.filtered,
               &pair->stale_work);
    }
}

static void list_awake(Physics *physics) {
    const Buffer *tick = &physics->other.tick;
    BodyBuffers *body = &physics->body;
    if (!physics->may_sleep && !physics->next.bodies_to_list) {
        return;
    }
    bool likely = physics->next.bodies_to_list || physics->last.bodies_to_list;
    uint32_t bodies = launch_size(likely, physics->next.body_count);
    if (device_is_cpu_shaped(physics->device) && bodies <= SERIAL_BODIES) {
        LAUNCH(physics->program, "list_awake_serially", 1, tick, &body->moving, &body->graph, &body->motions,
               &body->is_awake, &body->awake);
        return;
    }
    LAUNCH(physics->program, "wake_bodies", bodies, tick, &body->moving, &body->graph, &body->motions, &body->is_awake);
    sorter_scan(&physics->sorter, &body->is_awake, &body->is_awake,
                (DeviceCount){tick, TICK_WORD(bodies_to_list), bodies});
    const Buffer *awake_before = &body->is_awake; // scanned in place
    LAUNCH(physics->program, "list_awake", bodies, tick, &body->moving, awake_before, &body->graph, &body->awake);
}

static void colour_constraints(Physics *physics) {
    Program *program = physics->program;
    const Buffer *tick = &physics->other.tick, *pairs = &physics->pair.pairs, *graph = &physics->body.graph;
    const Buffer *owners = &physics->other.owners, *owner_counts = &physics->other.owner_counts,
                 *batches = &physics->other.batches;
    bool likely = physics->last.graph_changed || physics->next.bodies_to_list;
    uint32_t slots = launch_size(likely, pair_guess(physics));
    uint32_t words = launch_size(likely, physics->next.colour_limit * POINT_CLASSES * (awake_guess(physics) / 32 + 1));
    uint32_t pending = bounded_guess(physics->last.pending_count + 2 * physics->added_count, physics->pair_capacity);
    bool on_cpu = device_is_cpu_shaped(physics->device);
    if (on_cpu && slots <= SERIAL_PAIRS) {
        LAUNCH(program, "colour_serially", 1, tick, pairs, graph, &physics->body.awake, &physics->pair.pending, owners,
               owner_counts, &physics->pair.constraint_pairs, batches, &physics->pair.dormant);
        return;
    }
    LAUNCH(program, "begin_colouring", slots, tick, pairs, graph, &physics->body.awake, &physics->pair.pending, owners,
           batches, &physics->pair.dormant);
    for (uint32_t round = 0, end = 0; round < COLOUR_ROUNDS; round = end) {
        bool are_few = pending <= FEW_UNCOLOURED || (on_cpu && round >= WIDE_CPU_ROUNDS && pending <= SERIAL_PAIRS);
        end = are_few ? COLOUR_ROUNDS : round + 1;
        LAUNCH(program, "run_colour_rounds", are_few ? 1 : pending, tick, NAMED(first_round, round),
               NAMED(round_end, end), pairs, graph, &physics->pair.pending);
    }
    LAUNCH(program, "mark_owners", slots, tick, pairs, graph, owners, batches, &physics->pair.dormant);
    if (on_cpu && words <= SERIAL_WORDS) {
        LAUNCH(program, "count_owners_serially", 1, tick, owners, owner_counts);
    } else {
        LAUNCH(program, "count_owners", words, tick, owners, owner_counts);
        sorter_scan(&physics->sorter, owner_counts, owner_counts, (DeviceCount){tick, TICK_WORD(owner_words), words});
    }
    LAUNCH(program, "place_constraints", slots, tick, pairs, graph, owners, owner_counts,
           &physics->pair.constraint_pairs, batches, &physics->pair.dormant);
}

static void apply_buoyancy(Physics *physics) {
    if (physics->water_program) {
        PhysicsView view = physics_view(physics);
        LAUNCH(physics->water_program, "apply_buoyancy", awake_guess(physics), view.tick, COLLISION_WORLD_BUFFERS(view),
               &physics->waters.buffer, &physics->body.awake, &physics->body.loads);
    }
}

// On a CPU the work goes by shapes, so that a few bodies of many parts are still spread over the cores.
static uint32_t integration_grid(const Physics *physics) {
    uint32_t groups = lane_groups(physics, awake_guess(physics));
    if (!device_is_cpu_shaped(physics->device)) {
        return groups;
    }
    uint32_t shapes_each = 1 + physics->moving.proxy_count / MAX(physics->next.body_count, 1);
    return groups * MIN(shapes_each, program_group_size(physics->program));
}

static void integrate(Physics *physics) {
    BodyBuffers *body = &physics->body;
    ProxyBuffers *proxy = &physics->proxy;
    PhysicsView view = physics_view(physics);
    LAUNCH(physics->program, "sweep_struck_bodies", integration_grid(physics), view.tick, COLLISION_WORLD_BUFFERS(view),
           &body->awake, &body->graph, &body->displacements, &physics->other.filtered, &body->time_lost, &body->listed);
    if (physics->lanes == 1) {
        LAUNCH(physics->program, "sweep_listed_bodies", awake_guess(physics), view.tick, COLLISION_WORLD_BUFFERS(view),
               &body->awake, &body->graph, &body->displacements, &physics->other.filtered, &body->time_lost,
               &body->listed);
    }
    LAUNCH(physics->program, "integrate", integration_grid(physics), &physics->other.tick, &body->awake,
           &body->velocities, &body->displacements, &physics->masses.buffer, &body->poses, &body->motions, &body->graph,
           &body->parents, &physics->shapes.buffer, physics->geometry, &proxy->leaf_of, &proxy->proxies, &proxy->moved,
           &physics->other.nodes, &body->loads, &physics->events.device_events.buffer, physics->may_sleep, &body->rests,
           &physics->other.filtered, &body->time_lost, &body->attitudes, &body->listed, &body->strains);
    if (physics->lanes == 1) {
        LAUNCH(physics->program, "finish_listed_bodies", awake_guess(physics), view.tick, &body->awake,
               &body->velocities, &physics->masses.buffer, &body->poses, &body->motions, &body->graph,
               &physics->shapes.buffer, physics->geometry, &proxy->leaf_of, &proxy->proxies, &proxy->moved,
               &physics->other.nodes, &body->loads, &physics->other.filtered, &body->time_lost, &body->listed);
    }
    physics_refit(physics);
}

static void put_to_sleep(Physics *physics) {
    const Buffer *tick = &physics->other.tick;
    BodyBuffers *body = &physics->body;
    if (physics->may_sleep && physics->last.any_can_sleep && physics->tick_count % TICKS_PER_SLEEP_CHECK == 0) {
        LAUNCH(physics->program, "find_seated_bodies", pair_guess(physics), tick, &physics->pair.pairs,
               &physics->pair.manifolds, &body->graph, &body->poses, &body->rests, &body->motions, &body->parents,
               &physics->pair.dormant);
        LAUNCH(physics->program, "join_islands", pair_guess(physics), tick, &physics->pair.pairs, &body->graph,
               &body->parents, &physics->other.joints, &body->motions, &physics->pair.dormant);
        LAUNCH(physics->program, "fall_asleep", awake_guess(physics), tick, &body->awake, &body->parents, &body->graph,
               &body->motions);
    }
}

typedef struct Stage {
    const char *name;
    void (*enqueue)(Physics *physics);
} Stage;

static const Stage pair_stages[] = {{"broad_phase", add_pairs}, {"narrow_phase", update_pairs}, {0}};
static const Stage contact_stages[] = {
    {"narrow_phase", mid_phase_enqueue}, {"sleep", list_awake}, {"colouring", colour_constraints}, {0}};
static const Stage dynamics_stages[] = {
    {"water", apply_buoyancy}, {"solver", solver_enqueue}, {"integration", integrate}, {"sleep", put_to_sleep}, {0}};

static void enqueue_stages(Physics *physics, const Stage *stages, const StageTimer *timer) {
    for (; stages->name; stages++) {
        stages->enqueue(physics);
        stage_mark(timer, stages->name);
    }
}

static bool begin_tick(Physics *physics) {
    Tick *next = &physics->next;
    uint32_t first_guess = physics->first_pair_capacity ? physics->first_pair_capacity : 2 * next->body_count + 64;
    first_guess = physics->pair_limit ? MIN(first_guess, physics->pair_limit) : first_guess;
    if (!physics->pair_capacity && !storage_fit_pairs(physics, first_guess)) {
        return false;
    }
    if (!moving_bodies_update(physics)) {
        return false;
    }
    // Whichever are fewer search for the pairs of edited static proxies: those proxies, or all the moving ones. The
    // pieces of a mesh never do.
    uint32_t unsearched = physics->unsearched.count;
    next->query_all |= (uint64_t)unsearched * bvh_moving_subtrees(physics).count > next->moving_leaves.count;
    buffer_upload(physics->device, &physics->proxy.unsearched, 0, physics->unsearched.items,
                  unsearched * sizeof(uint32_t));
    next->pair_room = physics->pair_capacity + 1 - next->pair_end + next->free_count;
    next->has_loads |= physics->water_program != NULL;
    next->levels.ever_jointed |= next->joint_count > 0;
    uint32_t contact_events = next->reports ? 2 * physics->pair_capacity : 0;
    append_buffer_open(&physics->events.device_events, physics->device,
                       contact_events + next->body_count + next->joint_count);
    buffer_write(physics->device, &physics->other.tick, 0, next, sizeof *next);
    physics->mirror.samples.count = 0;
    if (next->any_moved) {
        search_for_pairs(physics);
    }
    return true;
}

static uint64_t pairs_needed(const Tick *tick) {
    return (uint64_t)tick->pair_end - 1 - tick->free_count + tick->found_count;
}

// A scene's first search often finds more pairs than were guessed. Waiting for it costs less than queuing the whole
// tick twice.
static bool fit_first_search(Physics *physics) {
    Tick tick;
    if (!buffer_read(physics->device, &physics->other.tick, 0, &tick, sizeof tick)) {
        return false;
    }
    return !tick.halt || tick.crowding > crowding_limit(physics) ||
           (storage_fit_pairs(physics, pairs_needed(&tick)) && begin_tick(physics));
}

static bool has_work(const Tick *next) {
    return next->awake_count || next->bodies_to_list || next->any_moved;
}

bool physics_enqueue(Physics *physics, const StageTimer *timer) {
    if (physics->paused.halt) {
        bool resumes_collision = physics->paused.halt == HALT_FOR_CELLS;
        physics->paused.halt = HALT_NONE;
        physics->paused.constraint_room = physics->next.constraint_room;
        buffer_write(physics->device, &physics->other.tick, 0, &physics->paused, sizeof(Tick));
        if (resumes_collision) {
            enqueue_stages(physics, contact_stages, timer);
        }
        enqueue_stages(physics, dynamics_stages, timer);
        return true;
    }
    bool has_loaded_scene =
        !physics->pair_capacity && !physics->first_pair_capacity && physics->added_count > FEW_BODIES;
    if (!begin_tick(physics) || (has_loaded_scene && !fit_first_search(physics))) {
        return false;
    }
    if (has_work(&physics->next)) {
        enqueue_stages(physics, pair_stages, timer);
        enqueue_stages(physics, contact_stages, timer);
        enqueue_stages(physics, dynamics_stages, timer);
    }
    return true;
}

// One more colour than this tick used, so that their number can grow by one each tick.
static uint32_t next_colour_limit(const Tick *tick) {
    uint32_t used = tick->colour_limit;
    while (used > 0 && tick->colours[used - 1].count + tick->colours[used - 1].joint_count == 0) {
        used--;
    }
    return MIN(MAX(used + 1, MIN_COLOURS), MAX_COLOURS);
}

static void prepare_next_header(Physics *physics, const Tick *tick) {
    Tick *next = &physics->next;
    uint32_t reused = MIN(tick->found_count, tick->free_count);
    next->pair_end += tick->found_count - reused;
    next->free_count += tick->removed_count - reused;
    next->awake_count = tick->awake_count;
    for (uint32_t colour = 0; colour <= MAX_COLOURS; colour++) {
        next->colours[colour] = colour < tick->colour_limit ? tick->colours[colour] : (Colour){0};
    }
    next->colour_limit = next_colour_limit(tick);
    next->any_moved = tick->moved_count > 0;
    next->query_all = next->has_loads = false;
    next->review_pairs = tick->any_slept || tick->any_lost;
    physics->era += next->review_pairs;
    next->bodies_to_list = next->review_pairs ? next->body_count : 0;
    next->graph_changed = next->had_overflow = tick->overflow_count > 0;
    next->levels.has_additions = false;
    next->levels.planned = tick->levels.wanted;
    // A large heap is always strained but stays at level 0, so after the first tick it is reviewed only now and then.
    next->levels.reviews_strain =
        tick->levels.any_strained && (!physics->last.levels.any_strained || tick->levels.wanted ||
                                      physics->tick_count % TICKS_PER_STRAIN_REVIEW == 0);
    // A body that falls asleep keeps its level, so that its stack does not sag when it wakes.
    next->levels.ever_raised |= tick->levels.raised;
}

void physics_send(Physics *physics, Readback *readback) {
    PhysicsView view = physics_view(physics);
    AppendBuffer *device_events = &physics->events.device_events;
    if (physics->next.reports && has_work(&physics->next)) {
        LAUNCH(physics->event_program, "report_contacts", run_guess(physics), view.tick, COLLISION_WORLD_BUFFERS(view),
               view.graph, &physics->body.displacements, &physics->pair.impacts, view.pairs, &physics->pair.dormant,
               &device_events->buffer);
    }
    if (physics->joints.any_breakable) {
        LAUNCH(physics->program, "report_broken_joints", view.joint_end, view.tick, view.joint_end, view.joints,
               &device_events->buffer);
    }
    append_buffer_send(device_events, readback);
    physics->tick_offset = readback_add(readback, &physics->other.tick, sizeof(Tick));
}

// A small world's tick is mostly launches, and one that halts makes them all twice. So its pairs get more room early.
static bool keep_spare_pairs(Physics *physics) {
    uint32_t capacity = physics->pair_capacity;
    bool is_chosen = physics->first_pair_capacity || physics->pair_limit;
    return is_chosen || capacity > SMALL_PAIR_TABLE || pairs_needed(&physics->next) <= capacity - capacity / 16 ||
           storage_fit_pairs(physics, capacity);
}

bool physics_conclude(Physics *physics, Readback *readback, bool *halted) {
    const Tick *tick = readback_at(readback, physics->tick_offset);
    *halted = tick->halt;
    if (tick->halt == HALT_FOR_CONSTRAINTS) {
        physics->paused = *tick;
        return storage_fit_constraints(physics, tick->colours[tick->colour_limit].first + tick->overflow_count);
    }
    if (tick->halt == HALT_FOR_CELLS) {
        physics->paused = *tick;
        memset(physics->paused.split_counts, 0, sizeof tick->split_counts);
        mid_phase_make_room(physics, tick);
        return device_ok(physics->device);
    }
    if (tick->crowding > crowding_limit(physics)) {
        return refuse_heap(physics, tick->crowded_proxy);
    }
    if (tick->halt) {
        return storage_fit_pairs(physics, pairs_needed(tick));
    }
    prepare_next_header(physics, tick);
    physics->last = *tick;
    sort_pairs_if_due(physics);
    physics->tick_count++;
    physics->added_count = 0;
    physics->only_statics_moved = physics->sleepers_moved = false;
    while (physics->unsearched.count) {
        physics->proxies.items[physics->unsearched.items[--physics->unsearched.count]].is_unsearched = false;
    }
    physics->trees[TREE_MOVING].disorder += tick->moved_count;
    id_pool_end_tick(&physics->body_ids);
    id_pool_end_tick(&physics->shape_ids);
    id_pool_end_tick(&physics->proxy_ids);
    id_pool_end_tick(&physics->joints.ids);
    physics->joints.any_new = false;
    return events_collect(physics, readback) && keep_spare_pairs(physics);
}
