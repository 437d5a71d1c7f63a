// The characters' part in a tick.
#include "base/hash.h"
#include "base/vector.h"
#include "character/character_system_internal.h"

static TickContext tick_context(const CharacterSystem *system, const Character *character) {
    uint32_t water = character->last.feedback.water_body;
    return (TickContext){
        system->dt, system->gravity, system->is_2d,
        water ? physics_body_def(system->physics, water)->water_flow : (keel_vec3){0},
        character->asset->model ? animator_root_paths(system->asset_cache.animator, character->asset->skeleton) : NULL};
}

static bool has_resized(const Character *character) {
    const CharacterShape *now = &character->last.state.shape;
    return now->is_box != character->proxy_shape.is_box ||
           !glms_vec3_eqv(vec3_load(now->half_size), vec3_load(character->proxy_shape.half_size));
}

// A large crowd does not fit in the cache, and a member's fields are read in no order that a processor would foresee.
static void prefetch_next(const CharacterSystem *system, const Character *character) {
    const Character *last = &system->list.items[system->list.count - 1];
    for (size_t offset = 0; character < last && offset < sizeof *character; offset += 64) {
        __builtin_prefetch((const char *)(character + 1) + offset);
    }
}

bool characters_decide(CharacterSystem *system) {
    if (!impulses_apply(system) || !acting_begin(system) || !filters_update(system)) {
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
        TickContext tick = tick_context(system, character);
        uint32_t instance = character->fit.instance;
        LayerOutput played = character_decide(character, &tick, command,
                                              instance == NO_INDEX ? NULL : &system->controls.items[instance]);
        if (!acting_decide(system, character, &played, command)) {
            return false;
        }
    }
    return true;
}

void characters_enqueue(CharacterSystem *system, const StageTimer *timer) {
    uint32_t count = system->list.count;
    if (!system->program) {
        acting_enqueue(system);
        return;
    }
    PhysicsView world = physics_view(system->physics);
    Animator *animator = system->asset_cache.animator;
    const Buffer *commands = &system->command_buffer, *records = &system->record_buffer;
    buffer_write(system->device, commands, 0, system->commands.items, count * sizeof(MoverCommand));
    LAUNCH(system->program, "move_characters", count, world.tick, count, COLLISION_WORLD_BUFFERS(world),
           FILTER_BUFFERS(system->filters), commands, records, &system->placements, &system->static_caches,
           physics_static_revision(system->physics));
    LAUNCH(system->program, "move_kinematic_proxies", count, world.tick, count, commands, records, world.masses,
           world.shapes, world.geometry, world.leaf_of, world.poses, world.motions, world.graph, world.proxies,
           world.moved, world.nodes);
    physics_refit(system->physics);
    stage_mark(timer, "mover");
    if (system->controls.count) {
        acting_enqueue(system);
        stage_mark(timer, "animation");
    }
    LAUNCH(system->program, "sweep_fists", count, world.tick, count, COLLISION_WORLD_BUFFERS(world),
           FILTER_BUFFERS(system->filters), animator ? animator_joints(animator) : &system->placements, commands,
           records);
    stage_mark(timer, "hulls");
}

void characters_send(CharacterSystem *system, Readback *readback) {
    hulls_send(system, readback);
    if (system->list.count) {
        packed_records_send(&system->packed, system->program, &system->record_buffer, system->list.count, readback);
    }
}

static bool report_crush(CharacterSystem *system, const Character *character, const MoverRecord *record) {
    if (!record->feedback.crushing_body || character->last.feedback.crushing_body) {
        return true;
    }
    keel_event event = KEEL_EVENT;
    event.type = KEEL_EVENT_CRUSH;
    event.body_a = physics_body_id(system->physics, record->feedback.crushing_body);
    event.character = character->id;
    return ARRAY_PUSH(system->events, event);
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
            ok = report_crush(system, character, record) && ok;
            character_conclude(character, record);
            platform_remember(system, character);
            hits_gather(system, character, record);
            ok = impulses_gather(system, character, record) && acting_report_strikes(system, character, record) && ok;
        }
    }
    ok = acting_conclude(system, readback) && ok;
    impulses_sort(system);
    return ok;
}

const keel_event *characters_events(const CharacterSystem *system, uint32_t *count) {
    *count = system->events.count;
    return system->events.items;
}

uint64_t characters_hash(const CharacterSystem *system, uint64_t hash) {
    FOR_CHARACTERS (character, system) {
        hash = HASH_VALUE(HASH_VALUE(HASH_VALUE(hash, character->id), character->controls), character->current);
        hash = HASH_VALUE(HASH_VALUE(hash, character->last.state), character->last.feedback);
    }
    return hash_bytes(hash, system->impulses.items, system->impulses.count * sizeof(keel_impulse));
}

bool characters_try_move(CharacterSystem *system, const Character *character, keel_vec3 motion, keel_hit *hit) {
    if (!filters_update(system) || !physics_apply_edits(system->physics)) {
        return false;
    }
    MoverCommand command = {.state = character->last.state, .settings = character->mover};
    TryMoveResult trial;
    character_to_local(character, vec3_from_keel(motion).raw, command.velocity);
    buffer_upload(system->device, &system->trial_command, 0, &command, sizeof command);
    buffer_reserve(system->device, &system->trial, sizeof trial);
    PhysicsView world = physics_view(system->physics);
    LAUNCH(system->program, "try_move", 1, 1U, COLLISION_WORLD_BUFFERS(world), FILTER_BUFFERS(system->filters),
           &system->trial_command, &system->trial);
    if (!buffer_read(system->device, &system->trial, 0, &trial, sizeof trial)) {
        return false;
    }
    *hit = (keel_hit){.size = sizeof *hit, .fraction = 1};
    if (trial.hit.body && !character->controller.no_clip) {
        BodyOrCharacter object = characters_owner_of(system, physics_body_id(system->physics, trial.hit.body));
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
