// The characters' part in a tick.
#include "base/hash.h"
#include "base/vector.h"
#include "character/crowd_state.h"

static Surroundings surroundings_of(const Crowd *crowd, const Member *member) {
    uint32_t water = member->last.facts.water_body;
    return (Surroundings){
        crowd->dt, crowd->gravity, crowd->is_flat,
        water ? physics_body_def(crowd->physics, water)->water_flow : (keel_vec3){0},
        member->costume->model ? animator_root_paths(crowd->wardrobe.animator, member->costume->skeleton) : NULL};
}

static bool has_resized(const Member *member) {
    const Stature *now = &member->last.state.stature;
    return now->is_box != member->puppet.is_box ||
           !glms_vec3_eqv(vec3_load(now->half_size), vec3_load(member->puppet.half_size));
}

// A large crowd does not fit in the cache, and a member's fields are read in no order that a processor would foresee.
static void fetch_ahead(const Crowd *crowd, const Member *member) {
    const Member *last = &crowd->members.items[crowd->members.count - 1];
    for (size_t offset = 0; member < last && offset < sizeof *member; offset += 64) {
        __builtin_prefetch((const char *)(member + 1) + offset);
    }
}

bool crowd_decide(Crowd *crowd) {
    if (!impulses_apply(crowd) || !acting_begin(crowd) || !filters_update(crowd)) {
        return false;
    }
    FOR_MEMBERS (member, crowd) {
        MoverCommand *command = &crowd->commands.items[member - crowd->members.items];
        if (!member->is_alive) {
            command->settings.body = 0;
            continue;
        }
        fetch_ahead(crowd, member);
        if (has_resized(member) && !crowd_refit_puppet(crowd, member)) {
            return false;
        }
        riding_update(crowd, member);
        Surroundings around = surroundings_of(crowd, member);
        uint32_t instance = member->fit.instance;
        LayerOutput played =
            member_decide(member, &around, command, instance == NO_INDEX ? NULL : &crowd->controls.items[instance]);
        if (!acting_decide(crowd, member, &played, command)) {
            return false;
        }
    }
    return true;
}

void crowd_enqueue(Crowd *crowd, const StageTimer *timer) {
    uint32_t count = crowd->members.count;
    if (!crowd->program) {
        acting_enqueue(crowd);
        return;
    }
    PhysicsView world = physics_view(crowd->physics);
    Animator *animator = crowd->wardrobe.animator;
    const Buffer *commands = &crowd->command_buffer, *records = &crowd->record_buffer;
    buffer_write(crowd->device, commands, 0, crowd->commands.items, count * sizeof(MoverCommand));
    LAUNCH(crowd->program, "move_characters", count, world.tick, count, SCENERY_BUFFERS(world),
           FILTER_BUFFERS(crowd->filters), commands, records, &crowd->placements, &crowd->haunts,
           physics_static_revision(crowd->physics));
    LAUNCH(crowd->program, "move_puppets", count, world.tick, count, commands, records, world.masses, world.shapes,
           world.geometry, world.leaf_of, world.poses, world.motions, world.graph, world.proxies, world.moved,
           world.nodes);
    physics_refit(crowd->physics);
    stage_mark(timer, "mover");
    if (crowd->controls.count) {
        acting_enqueue(crowd);
        stage_mark(timer, "animation");
    }
    LAUNCH(crowd->program, "swing_fists", count, world.tick, count, SCENERY_BUFFERS(world),
           FILTER_BUFFERS(crowd->filters), animator ? animator_joints(animator) : &crowd->placements, commands,
           records);
    stage_mark(timer, "hulls");
}

void crowd_send(Crowd *crowd, Report *report) {
    hulls_send(crowd, report);
    if (crowd->members.count) {
        briefs_send(&crowd->briefs, crowd->program, &crowd->record_buffer, crowd->members.count, report);
    }
}

static bool report_crush(Crowd *crowd, const Member *member, const MoverRecord *record) {
    if (!record->facts.crusher || member->last.facts.crusher) {
        return true;
    }
    keel_event event = KEEL_EVENT;
    event.type = KEEL_EVENT_CRUSH;
    event.body_a = physics_body_id(crowd->physics, record->facts.crusher);
    event.character = member->id;
    return ARRAY_PUSH(crowd->events, event);
}

bool crowd_conclude(Crowd *crowd, Report *report) {
    if (crowd->members.count && !briefs_collect(&crowd->briefs, report)) {
        return false;
    }
    bool ok = true;
    crowd->events.count = 0;
    FOR_MEMBERS (member, crowd) {
        if (member->is_alive) {
            fetch_ahead(crowd, member);
            const MoverRecord *record = briefs_record(&crowd->briefs, (uint32_t)(member - crowd->members.items));
            ok = report_crush(crowd, member, record) && ok;
            member_conclude(member, record);
            riding_remember(crowd, member);
            hits_gather(crowd, member, record);
            ok = impulses_gather(crowd, member, record) && acting_report_strikes(crowd, member, record) && ok;
        }
    }
    ok = acting_conclude(crowd, report) && ok;
    impulses_sort(crowd);
    return ok;
}

const keel_event *crowd_events(const Crowd *crowd, uint32_t *count) {
    *count = crowd->events.count;
    return crowd->events.items;
}

uint64_t crowd_hash(const Crowd *crowd, uint64_t hash) {
    FOR_MEMBERS (member, crowd) {
        hash = HASH_VALUE(HASH_VALUE(HASH_VALUE(hash, member->id), member->controls), member->mind);
        hash = HASH_VALUE(HASH_VALUE(hash, member->last.state), member->last.facts);
    }
    return hash_bytes(hash, crowd->impulses.items, crowd->impulses.count * sizeof(keel_impulse));
}

bool crowd_try_move(Crowd *crowd, const Member *member, keel_vec3 motion, keel_hit *hit) {
    if (!filters_update(crowd) || !physics_apply_edits(crowd->physics)) {
        return false;
    }
    MoverCommand command = {.state = member->last.state, .settings = member->mover};
    MoverTrial trial;
    member_to_own(member, vec3_from_keel(motion).raw, command.velocity);
    buffer_upload(crowd->device, &crowd->trial_command, 0, &command, sizeof command);
    buffer_reserve(crowd->device, &crowd->trial, sizeof trial);
    PhysicsView world = physics_view(crowd->physics);
    LAUNCH(crowd->program, "try_move", 1, 1U, SCENERY_BUFFERS(world), FILTER_BUFFERS(crowd->filters),
           &crowd->trial_command, &crowd->trial);
    if (!buffer_read(crowd->device, &crowd->trial, 0, &trial, sizeof trial)) {
        return false;
    }
    *hit = (keel_hit){.size = sizeof *hit, .fraction = 1};
    if (trial.hit.body && !member->controller.no_clip) {
        Party party = crowd_party(crowd, physics_body_id(crowd->physics, trial.hit.body));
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
