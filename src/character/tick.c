// The characters' work in a tick, and the trial move that runs outside one.
#include "animation/ik.h"
#include "base/vector.h"
#include "character/character_system_internal.h"
#include "character/ragdoll/hulls.h"
#include "character/ragdoll/power.h"
#include "character/ragdoll/ragdoll.h"

static CharacterEnvironment environment_of(const CharacterSystem *system, const Character *character,
                                           uint64_t id_mask) {
    uint32_t water = character->last.feedback.water_body;
    return (CharacterEnvironment){
        system->dt,
        system->gravity,
        system->is_2d,
        water ? physics_body_def(system->physics, water)->water_flow : (keel_vec3){0},
        character->asset->model ? animator_root_tracks(system->skeletons->animator, character->asset->skeleton) : NULL,
        id_mask,
        system->skeletons};
}

static bool has_resized(const Character *character) {
    const CharacterShape *now = &character->last.state.shape;
    return now->is_box != character->proxy_shape.is_box ||
           !glms_vec3_eqv(vec3_load(now->half_size), vec3_load(character->proxy_shape.half_size));
}

// Thousands of characters do not fit in the CPU's cache, and their fields are read in an order that defeats its
// prefetcher.
static void prefetch_next(const CharacterSystem *system, const Character *character) {
    const Character *last = &system->list.items[system->list.count - 1];
    for (size_t offset = 0; character < last && offset < sizeof *character; offset += 64) {
        __builtin_prefetch((const char *)(character + 1) + offset);
    }
}

// A character that moves less than its radius in a tick cannot skip a sensor, so most need no wider search.
static bool look_ahead_for_sensors(CharacterSystem *system, const MoverCommand *command) {
    const MoverState *state = &command->state;
    float speed = glms_vec3_norm(vec3_load(command->velocity)) + glms_vec3_norm(vec3_load(state->carrier_velocity));
    float travel = speed * system->dt, radius = fminf(state->shape.half_size[0], state->shape.half_size[1]);
    return travel < radius || physics_expect_travel(system->physics, command->settings.body, travel);
}

bool characters_decide(CharacterSystem *system, uint64_t id_mask) {
    system->clip_events.count = system->hull_commands.count = system->blows.count = system->strikers.count = 0;
    system->any_limp = false;
    hull_sets_sweep(&system->hull_sets, &system->skeletons->assets);
    if (!impulses_apply(system) || !ragdolls_update(system) || !powers_decide(system) || !filters_update(system)) {
        return false;
    }
    FOR_CHARACTERS (character, system) {
        MoverCommand *command = &system->commands.items[character - system->list.items];
        if (!character->is_alive) {
            command->settings.body = 0;
            continue;
        }
        prefetch_next(system, character);
        if (has_resized(character) && !characters_refit_proxy(system, character)) {
            return false;
        }
        platform_update(system, character);
        CharacterEnvironment environment = environment_of(system, character, id_mask);
        uint32_t instance = character->fit.instance;
        LayerOutput played =
            character_decide(character, &environment, command,
                             instance == NO_INDEX ? NULL : &system->skeletons->controls.items[instance]);
        if (!events_queue_clips(system, character, &played) || !hulls_decide(system, character, command) ||
            !strikes_decide(system, character, command) || !look_ahead_for_sensors(system, command)) {
            return false;
        }
    }
    return true;
}

// Characters that share a GPU's warp take turns at every branch that parts them, and no two moves are alike. So they
// are spaced out over the warps, for as long as the device can run those all at once.
static uint32_t mover_spacing(const CharacterSystem *system) {
    enum { GROUPS_PER_UNIT = 2 };
    uint32_t group_size = program_group_size(system->program);
    uint32_t items = GROUPS_PER_UNIT * group_size * device_info(system->device)->compute_units;
    return device_is_cpu_shaped(system->device) ? 1 : MAX(MIN(items / MAX(system->list.count, 1), group_size), 1);
}

void characters_enqueue_moves(CharacterSystem *system, const StageTimer *timer) {
    uint32_t count = system->list.count;
    if (!system->program) {
        return;
    }
    PhysicsView world = physics_view(system->physics);

    const Buffer *commands = &system->buffers.commands, *records = &system->buffers.records;
    buffer_write(system->device, commands, 0, system->commands.items, count * sizeof(MoverCommand));
    uint32_t spacing = mover_spacing(system);
    LAUNCH(system->program, "move_characters", count * spacing, world.tick, count, spacing,
           MOVER_WORLD_BUFFERS(world, system->filters), commands, records, &system->skeletons->placements,
           &system->buffers.static_caches, NAMED(static_revision, physics_static_revision(system->physics)),
           &system->buffers.candidate_lists, world.rests);
    LAUNCH(system->program, "move_kinematic_proxies", count, world.tick, count, commands, records, world.masses,
           world.shapes, world.geometry, world.leaf_of, world.poses, world.motions, world.graph, world.proxies,
           world.moved, world.nodes, world.displacements);
    physics_refit(system->physics);
    stage_mark(timer, "mover");
    strikes_enqueue_notes(system);
    hulls_enqueue_ragdolls(system);
}

void characters_enqueue_ik_probes(CharacterSystem *system) {
    const Animator *animator = system->skeletons->animator;
    const Buffer *limb_probes = animator_probes(animator);
    uint32_t count = animator_probe_count(animator) / PROBES_PER_INSTANCE;
    PhysicsView world = physics_view(system->physics);
    if (count > 0) {
        LAUNCH(system->program, "cast_limb_probes", count, world.tick, count,
               MOVER_WORLD_BUFFERS(world, system->filters), &system->buffers.instance_owners, &system->buffers.commands,
               &system->buffers.records, limb_probes);
    }
}

void characters_enqueue_hitboxes(CharacterSystem *system, const StageTimer *timer) {
    if (!system->program) {
        return;
    }
    hulls_enqueue_sweeps(system);
    strikes_enqueue_sweeps(system);
    stage_mark(timer, "hulls");
}

void characters_send(CharacterSystem *system, Readback *readback) {
    hulls_send(system, readback);
    powers_send(system, readback);
    if (system->list.count) {
        packed_records_send(&system->packed, system->program, &system->buffers.records, system->list.count, readback);
    }
}

bool characters_conclude(CharacterSystem *system, Readback *readback) {
    if (system->list.count && !packed_records_collect(&system->packed, readback)) {
        return false;
    }
    bool ok = true;
    system->events.count = 0;
    FOR_CHARACTERS (character, system) {
        if (character->is_alive) {
            prefetch_next(system, character);
            const MoverRecord *record = packed_records_get(&system->packed, (uint32_t)(character - system->list.items));
            ok = events_report_crush(system, character, record) && ok;
            character_conclude(character, record);
            platform_remember(system, character);
            hits_gather(system, character, record);
            ok = impulses_gather(system, character, record) && events_report_strikes(system, character, record) && ok;
        }
    }
    ok = hulls_conclude(system, readback) && events_report_clips(system) && ok;
    powers_conclude(system, readback);
    impulses_sort(system);
    return ok;
}

bool characters_try_move(CharacterSystem *system, const Character *character, keel_vec3 motion, keel_hit *hit) {
    if (!filters_update(system) || !physics_apply_edits(system->physics)) {
        return false;
    }
    MoverCommand command = {.state = character->last.state, .settings = character->mover};
    TryMoveResult trial;
    character_to_local(character, vec3_from_keel(motion).raw, command.velocity);
    buffer_upload(system->device, &system->buffers.trial_command, 0, &command, sizeof command);
    buffer_reserve(system->device, &system->buffers.trial, sizeof trial);
    PhysicsView world = physics_view(system->physics);
    LAUNCH(system->program, "try_move", 1, NAMED(count, 1), MOVER_WORLD_BUFFERS(world, system->filters),
           &system->buffers.trial_command, &system->buffers.trial, &system->buffers.candidate_lists);
    if (!buffer_read(system->device, &system->buffers.trial, 0, &trial, sizeof trial)) {
        return false;
    }
    *hit = (keel_hit){.size = sizeof *hit, .fraction = 1};
    if (trial.hit.body && !character->controller.no_clip) {
        BodyOrCharacter object = characters_owner_at(system, trial.hit.body);
        *hit = (keel_hit){sizeof *hit,
                          trial.piece,
                          object.body,
                          keel_vec3_load(trial.hit.point),
                          keel_vec3_load(trial.hit.normal),
                          trial.fraction,
                          false,
                          object.character};
    }
    return true;
}
