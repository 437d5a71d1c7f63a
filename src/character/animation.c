#include "animation/ik.h"
#include "base/vector.h"
#include "character/character_system_internal.h"

#define TURN_LAG 0.012F // seconds

void acting_free(Acting *acting) {
    free(acting->clip_events.items);
    free(acting->figures.all.items);
    free(acting->figures.placements.items);
    free(acting->recipes.items);
    hulls_free(&acting->hulls);
    buffer_free(&acting->wearers);
}

bool acting_dress(CharacterSystem *characters, const Character *member, uint32_t place) {
    uint32_t instance = member->fit.instance;
    if (instance == NO_INDEX) {
        return true;
    }
    const Rig *rig = &member->asset->rig;
    animator_restart_instance(characters->asset_cache.animator, instance);
    buffer_upload(characters->device, &characters->acting.wearers, instance * sizeof place, &place, sizeof place);
    return !(rig->foot_ik || rig->hand_ik) || animator_use_ik(characters->asset_cache.animator, instance);
}

bool acting_restart(CharacterSystem *characters, Character *member) {
    if (member->fit.instance != NO_INDEX) {
        animator_restart_instance(characters->asset_cache.animator, member->fit.instance);
    }
    return ragdoll_discard(characters, member);
}

ClipBakeContext acting_bakery(CharacterSystem *characters, const CharacterAsset *asset) {
    return (ClipBakeContext){characters->asset_cache.animator, &characters->acting.recipes, asset};
}

bool acting_begin(CharacterSystem *characters) {
    Acting *acting = &characters->acting;
    acting->clip_events.count = acting->hulls.orders.count = 0;
    acting->hulls.any_limp = false;
    FOR_CHARACTERS(member, characters) {
        if (!ragdoll_update(characters, member)) {
            return false;
        }
    }
    return figures_decide(characters);
}

static bool note_events(CharacterSystem *characters, const Character *member, const LayerOutput *output) {
    for (const LayerEvent *passed = output->events; passed < output->events + output->event_count; passed++) {
        keel_event event = KEEL_EVENT;
        event.type = KEEL_EVENT_CLIP;
        event.character = member->id;
        event.name = passed->name;
        event.layer = passed->layer;
        event.right_foot = passed->kind == EVENT_RIGHT_FOOTSTEP;
        if (!ARRAY_PUSH(characters->acting.clip_events, event)) {
            return false;
        }
    }
    return true;
}

void acting_follow_root(const Character *member, RootMove root, float dt, LocomotionOutput *wanted) {
    float sine = sinf(wanted->heading), cosine = cosf(wanted->heading);
    bool is_carried = member->last.state.grounded && !wanted->leaves_ground;
    const float *drift = is_carried ? GLM_VEC3_ZERO : member->decided.locomotion.inherited;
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

bool acting_decide(CharacterSystem *characters, Character *member, const LayerOutput *output, MoverCommand *command) {
    if (member->playlist.layers) {
        clip_player_fill(&member->playlist, characters->dt, &characters->controls.items[member->fit.instance]);
    }
    return note_events(characters, member, output) && hulls_decide(characters, member, command);
}

void acting_enqueue(CharacterSystem *characters) {
    Animator *animator = characters->asset_cache.animator;
    if (!characters->controls.count) {
        return;
    }
    PhysicsView world = physics_view(characters->physics);
    uint32_t stances = animator_probe_count(animator) / PROBES_PER_STANCE;
    hulls_enqueue_ragdolls(characters);
    animator_write_controls(animator, characters->controls.items);
    animator_enqueue_pose(animator, world.tick, &characters->placements, characters->dt);
    if (stances > 0) {
        LAUNCH(characters->program, "cast_limb_probes", stances, world.tick, stances, COLLISION_WORLD_BUFFERS(world),
               FILTER_BUFFERS(characters->filters), &characters->acting.wearers, &characters->command_buffer,
               &characters->record_buffer, animator_probes(animator));
    }
    animator_enqueue_finish(animator, world.tick, &characters->placements, characters->dt);
    hulls_enqueue_sweeps(characters);
}

static bool report_clips(CharacterSystem *characters) {
    for (uint32_t i = 0; i < characters->acting.clip_events.count; i++) {
        keel_event event = characters->acting.clip_events.items[i];
        const MoveResult *last = &characters_find(characters, event.character)->last;
        event.body_a = last->ground;
        event.point = keel_vec3_load(last->state.position);
        if (!ARRAY_PUSH(characters->events, event)) {
            return false;
        }
    }
    return true;
}

bool acting_report_strikes(CharacterSystem *characters, const Character *member, const MoverRecord *record) {
    for (const Strike *strike = record->strikes; strike < record->strikes + MAX_STRIKES && strike->push.body;
         strike++) {
        BodyOrCharacter party =
            characters_owner_of(characters, physics_body_id(characters->physics, strike->push.body));
        keel_event event = KEEL_EVENT;
        event.type = KEEL_EVENT_STRIKE;
        event.character = member->id;
        event.body_a = party.body;
        uint32_t owner = party.body.id ? physics_limb_owner(characters->physics, strike->push.body) : 0;
        event.victim = owner ? characters->list.items[owner - 1].id : party.character;
        event.name = character_asset_action_name(member->asset, layers_striking_action(&member->mind.layers));
        event.layer = KEEL_LAYER_ACTION;
        event.point = keel_vec3_load(strike->point);
        event.normal = keel_vec3_load(strike->normal);
        event.speed = strike->speed;
        event.impulse = glms_vec3_norm(vec3_load(strike->push.impulse));
        if (!ARRAY_PUSH(characters->events, event)) {
            return false;
        }
    }
    return true;
}

bool acting_conclude(CharacterSystem *characters, const Readback *readback) {
    FOR_CHARACTERS(member, characters) {
        clip_player_advance(&member->playlist, characters->dt);
    }
    figures_conclude(characters);
    return hulls_conclude(characters, readback) && report_clips(characters);
}
