#include "animation/ik.h"
#include "base/vector.h"
#include "character/character_system_internal.h"

#define TURN_LAG 0.012F // seconds

void acting_free(Acting *acting) {
    free(acting->clip_events.items);
    free(acting->figures.all.items);
    free(acting->figures.placements.items);
    free(acting->baked.items);
    hulls_free(&acting->hulls);
    buffer_free(&acting->instance_owners);
}

bool acting_dress(CharacterSystem *system, const Character *character, uint32_t slot) {
    uint32_t instance = character->fit.instance;
    if (instance == NO_INDEX) {
        return true;
    }
    const Rig *rig = &character->asset->rig;
    animator_restart_instance(system->asset_cache.animator, instance);
    buffer_upload(system->device, &system->acting.instance_owners, instance * sizeof slot, &slot, sizeof slot);
    return !(rig->foot_ik || rig->hand_ik) || animator_use_ik(system->asset_cache.animator, instance);
}

bool acting_restart(CharacterSystem *system, Character *character) {
    if (character->fit.instance != NO_INDEX) {
        animator_restart_instance(system->asset_cache.animator, character->fit.instance);
    }
    return ragdoll_discard(system, character);
}

ClipBakeContext acting_bakery(CharacterSystem *system, const CharacterAsset *asset) {
    return (ClipBakeContext){system->asset_cache.animator, &system->acting.baked, asset};
}

bool acting_begin(CharacterSystem *system) {
    Acting *acting = &system->acting;
    acting->clip_events.count = acting->hulls.hull_commands.count = 0;
    acting->hulls.any_limp = false;
    FOR_CHARACTERS (character, system) {
        if (!ragdoll_update(system, character)) {
            return false;
        }
    }
    return figures_decide(system);
}

static bool note_events(CharacterSystem *system, const Character *character, const LayerOutput *output) {
    for (const LayerEvent *passed = output->events; passed < output->events + output->event_count; passed++) {
        keel_event event = KEEL_EVENT;
        event.type = KEEL_EVENT_CLIP;
        event.character = character->id;
        event.name = passed->name;
        event.layer = passed->layer;
        event.right_foot = passed->kind == EVENT_RIGHT_FOOTSTEP;
        if (!ARRAY_PUSH(system->acting.clip_events, event)) {
            return false;
        }
    }
    return true;
}

void acting_follow_root(const Character *character, RootMove root, float dt, LocomotionOutput *wanted) {
    float sine = sinf(wanted->heading), cosine = cosf(wanted->heading);
    bool is_carried = character->last.state.grounded && !wanted->leaves_ground;
    const float *drift = is_carried ? GLM_VEC3_ZERO : character->pending.locomotion.inherited;
    wanted->velocity[0] = drift[0] + (root.x * cosine + root.z * sine) / dt;
    wanted->velocity[2] = drift[2] + (root.z * cosine - root.x * sine) / dt;
    wanted->heading = remainderf(wanted->heading + root.turn, 2 * GLM_PIf);
}

// A turn can reverse for a single tick, which would be a pop at the end of an arm.
float acting_turn_offset(const MoverState *last, float heading, float dt) {
    float offset =
        last->turn_offset + (heading == last->heading ? 0 : remainderf(last->heading - heading, 2 * GLM_PIf));
    return fabsf(offset) > 1e-6F ? offset * expf(-dt / TURN_LAG) : 0;
}

bool acting_decide(CharacterSystem *system, Character *character, const LayerOutput *output, MoverCommand *command) {
    if (character->clips.layers) {
        clip_player_fill(&character->clips, system->dt, &system->controls.items[character->fit.instance]);
    }
    return note_events(system, character, output) && hulls_decide(system, character, command);
}

void acting_enqueue(CharacterSystem *system) {
    Animator *animator = system->asset_cache.animator;
    if (!system->controls.count) {
        return;
    }
    PhysicsView world = physics_view(system->physics);
    uint32_t stances = animator_probe_count(animator) / PROBES_PER_STANCE;
    hulls_enqueue_ragdolls(system);
    animator_write_controls(animator, system->controls.items);
    animator_enqueue_pose(animator, world.tick, &system->placements, system->dt);
    if (stances > 0) {
        LAUNCH(system->program, "cast_limb_probes", stances, world.tick, stances, COLLISION_WORLD_BUFFERS(world),
               FILTER_BUFFERS(system->filters), &system->acting.instance_owners, &system->command_buffer,
               &system->record_buffer, animator_probes(animator));
    }
    animator_enqueue_finish(animator, world.tick, &system->placements, system->dt);
    hulls_enqueue_sweeps(system);
}

static bool report_clips(CharacterSystem *system) {
    for (uint32_t i = 0; i < system->acting.clip_events.count; i++) {
        keel_event event = system->acting.clip_events.items[i];
        const MoveResult *last = &characters_find(system, event.character)->last;
        event.body_a = last->ground;
        event.point = keel_vec3_load(last->state.position);
        if (!ARRAY_PUSH(system->events, event)) {
            return false;
        }
    }
    return true;
}

bool acting_report_strikes(CharacterSystem *system, const Character *character, const MoverRecord *record) {
    for (const Strike *strike = record->strikes; strike < record->strikes + MAX_STRIKES && strike->push.body;
         strike++) {
        BodyOrCharacter object = characters_owner_of(system, physics_body_id(system->physics, strike->push.body));
        keel_event event = KEEL_EVENT;
        event.type = KEEL_EVENT_STRIKE;
        event.character = character->id;
        event.body_a = object.body;
        uint32_t owner = object.body.id ? physics_limb_owner(system->physics, strike->push.body) : 0;
        event.victim = owner ? system->list.items[owner - 1].id : object.character;
        event.name = character_asset_action_name(character->asset, layers_striking_action(&character->current.layers));
        event.layer = KEEL_LAYER_ACTION;
        event.point = keel_vec3_load(strike->point);
        event.normal = keel_vec3_load(strike->normal);
        event.speed = strike->speed;
        event.impulse = glms_vec3_norm(vec3_load(strike->push.impulse));
        if (!ARRAY_PUSH(system->events, event)) {
            return false;
        }
    }
    return true;
}

bool acting_conclude(CharacterSystem *system, const Readback *readback) {
    FOR_CHARACTERS (character, system) {
        clip_player_advance(&character->clips, system->dt);
    }
    figures_conclude(system);
    return hulls_conclude(system, readback) && report_clips(system);
}
