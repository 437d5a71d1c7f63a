// The characters' part in a tick.
#include "base/hash.h"
#include "base/vector.h"
#include "character/character_system_internal.h"

static Surroundings surroundings_of(const CharacterSystem *characters, const Character *member) {
    uint32_t water = member->last.facts.water_body;
    return (Surroundings){
        characters->dt, characters->gravity, characters->is_flat,
        water ? physics_body_def(characters->physics, water)->water_flow : (keel_vec3){0},
        member->asset->model ? animator_root_paths(characters->asset_cache.animator, member->asset->skeleton) : NULL};
}

static bool has_resized(const Character *member) {
    const CharacterShape *now = &member->last.state.stature;
    return now->is_box != member->kinematic_proxy.is_box ||
           !glms_vec3_eqv(vec3_load(now->half_size), vec3_load(member->kinematic_proxy.half_size));
}

// A large crowd does not fit in the cache, and a member's fields are read in no order that a processor would foresee.
static void fetch_ahead(const CharacterSystem *characters, const Character *member) {
    const Character *last = &characters->list.items[characters->list.count - 1];
    for (size_t offset = 0; member < last && offset < sizeof *member; offset += 64) {
        __builtin_prefetch((const char *)(member + 1) + offset);
    }
}

bool characters_decide(CharacterSystem *characters) {
    if (!impulses_apply(characters) || !acting_begin(characters) || !filters_update(characters)) {
        return false;
    }
    FOR_CHARACTERS(member, characters) {
        MoverCommand *command = &characters->commands.items[member - characters->list.items];
        if (!member->is_alive) {
            command->settings.body = 0;
            continue;
        }
        fetch_ahead(characters, member);
        if (has_resized(member) && !characters_refit_puppet(characters, member)) {
            return false;
        }
        riding_update(characters, member);
        Surroundings around = surroundings_of(characters, member);
        uint32_t instance = member->fit.instance;
        LayerOutput played = member_decide(member, &around, command,
                                           instance == NO_INDEX ? NULL : &characters->controls.items[instance]);
        if (!acting_decide(characters, member, &played, command)) {
            return false;
        }
    }
    return true;
}

void characters_enqueue(CharacterSystem *characters, const StageTimer *timer) {
    uint32_t count = characters->list.count;
    if (!characters->program) {
        acting_enqueue(characters);
        return;
    }
    PhysicsView world = physics_view(characters->physics);
    Animator *animator = characters->asset_cache.animator;
    const Buffer *commands = &characters->command_buffer, *records = &characters->record_buffer;
    buffer_write(characters->device, commands, 0, characters->commands.items, count * sizeof(MoverCommand));
    LAUNCH(characters->program, "move_characters", count, world.tick, count, COLLISION_WORLD_BUFFERS(world),
           FILTER_BUFFERS(characters->filters), commands, records, &characters->placements, &characters->haunts,
           physics_static_revision(characters->physics));
    LAUNCH(characters->program, "move_puppets", count, world.tick, count, commands, records, world.masses, world.shapes,
           world.geometry, world.leaf_of, world.poses, world.motions, world.graph, world.proxies, world.moved,
           world.nodes);
    physics_refit(characters->physics);
    stage_mark(timer, "mover");
    if (characters->controls.count) {
        acting_enqueue(characters);
        stage_mark(timer, "animation");
    }
    LAUNCH(characters->program, "swing_fists", count, world.tick, count, COLLISION_WORLD_BUFFERS(world),
           FILTER_BUFFERS(characters->filters), animator ? animator_joints(animator) : &characters->placements,
           commands, records);
    stage_mark(timer, "hulls");
}

void characters_send(CharacterSystem *characters, Readback *readback) {
    hulls_send(characters, readback);
    if (characters->list.count) {
        briefs_send(&characters->briefs, characters->program, &characters->record_buffer, characters->list.count,
                    readback);
    }
}

static bool report_crush(CharacterSystem *characters, const Character *member, const MoverRecord *record) {
    if (!record->facts.crusher || member->last.facts.crusher) {
        return true;
    }
    keel_event event = KEEL_EVENT;
    event.type = KEEL_EVENT_CRUSH;
    event.body_a = physics_body_id(characters->physics, record->facts.crusher);
    event.character = member->id;
    return ARRAY_PUSH(characters->events, event);
}

bool characters_conclude(CharacterSystem *characters, Readback *readback) {
    if (characters->list.count && !briefs_collect(&characters->briefs, readback)) {
        return false;
    }
    bool ok = true;
    characters->events.count = 0;
    FOR_CHARACTERS(member, characters) {
        if (member->is_alive) {
            fetch_ahead(characters, member);
            const MoverRecord *record = briefs_record(&characters->briefs, (uint32_t)(member - characters->list.items));
            ok = report_crush(characters, member, record) && ok;
            member_conclude(member, record);
            riding_remember(characters, member);
            hits_gather(characters, member, record);
            ok = impulses_gather(characters, member, record) && acting_report_strikes(characters, member, record) && ok;
        }
    }
    ok = acting_conclude(characters, readback) && ok;
    impulses_sort(characters);
    return ok;
}

const keel_event *characters_events(const CharacterSystem *characters, uint32_t *count) {
    *count = characters->events.count;
    return characters->events.items;
}

uint64_t characters_hash(const CharacterSystem *characters, uint64_t hash) {
    FOR_CHARACTERS(member, characters) {
        hash = HASH_VALUE(HASH_VALUE(HASH_VALUE(hash, member->id), member->controls), member->mind);
        hash = HASH_VALUE(HASH_VALUE(hash, member->last.state), member->last.facts);
    }
    return hash_bytes(hash, characters->impulses.items, characters->impulses.count * sizeof(keel_impulse));
}

bool characters_try_move(CharacterSystem *characters, const Character *member, keel_vec3 motion, keel_hit *hit) {
    if (!filters_update(characters) || !physics_apply_edits(characters->physics)) {
        return false;
    }
    MoverCommand command = {.state = member->last.state, .settings = member->mover};
    MoverTrial trial;
    member_to_own(member, vec3_from_keel(motion).raw, command.velocity);
    buffer_upload(characters->device, &characters->trial_command, 0, &command, sizeof command);
    buffer_reserve(characters->device, &characters->trial, sizeof trial);
    PhysicsView world = physics_view(characters->physics);
    LAUNCH(characters->program, "try_move", 1, 1U, COLLISION_WORLD_BUFFERS(world), FILTER_BUFFERS(characters->filters),
           &characters->trial_command, &characters->trial);
    if (!buffer_read(characters->device, &characters->trial, 0, &trial, sizeof trial)) {
        return false;
    }
    *hit = (keel_hit){.size = sizeof *hit, .fraction = 1};
    if (trial.hit.body && !member->controller.no_clip) {
        BodyOrCharacter party = characters_owner_of(characters, physics_body_id(characters->physics, trial.hit.body));
        *hit = (keel_hit){sizeof *hit,
                          trial.piece,
                          party.body,
                          keel_vec3_load(trial.hit.point),
                          keel_vec3_load(trial.hit.normal),
                          trial.fraction,
                          false,
                          party.character};
    }
    return true;
}
