#include "animation/ik.h"
#include "base/vector.h"
#include "character/crowd_state.h"

#define TURN_LAG 0.012F // seconds

void acting_free(Acting *acting) {
    free(acting->clip_events.items);
    free(acting->figures.all.items);
    free(acting->figures.placements.items);
    free(acting->recipes.items);
    hulls_free(&acting->hulls);
    buffer_free(&acting->wearers);
}

bool acting_dress(Crowd *crowd, const Member *member, uint32_t place) {
    uint32_t instance = member->fit.instance;
    if (instance == NO_INDEX) {
        return true;
    }
    const Rig *rig = &member->costume->rig;
    animator_restart_instance(crowd->wardrobe.animator, instance);
    buffer_upload(crowd->device, &crowd->acting.wearers, instance * sizeof place, &place, sizeof place);
    return !(rig->foot_ik || rig->hand_ik) || animator_use_ik(crowd->wardrobe.animator, instance);
}

bool acting_restart(Crowd *crowd, Member *member) {
    if (member->fit.instance != NO_INDEX) {
        animator_restart_instance(crowd->wardrobe.animator, member->fit.instance);
    }
    return ragdoll_discard(crowd, member);
}

Bakery acting_bakery(Crowd *crowd, const Costume *costume) {
    return (Bakery){crowd->wardrobe.animator, &crowd->acting.recipes, costume};
}

bool acting_begin(Crowd *crowd) {
    Acting *acting = &crowd->acting;
    acting->clip_events.count = acting->hulls.orders.count = 0;
    acting->hulls.any_limp = false;
    FOR_MEMBERS (member, crowd) {
        if (!ragdoll_update(crowd, member)) {
            return false;
        }
    }
    return figures_decide(crowd);
}

static bool note_events(Crowd *crowd, const Member *member, const LayerOutput *output) {
    for (const LayerEvent *passed = output->events; passed < output->events + output->event_count; passed++) {
        keel_event event = KEEL_EVENT;
        event.type = KEEL_EVENT_CLIP;
        event.character = member->id;
        event.name = passed->name;
        event.layer = passed->layer;
        event.right_foot = passed->kind == EVENT_RIGHT_FOOTSTEP;
        if (!ARRAY_PUSH(crowd->acting.clip_events, event)) {
            return false;
        }
    }
    return true;
}

void acting_follow_root(const Member *member, RootMove root, float dt, LocomotionOutput *wanted) {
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

bool acting_decide(Crowd *crowd, Member *member, const LayerOutput *output, MoverCommand *command) {
    if (member->playlist.layers) {
        playlist_fill(&member->playlist, crowd->dt, &crowd->controls.items[member->fit.instance]);
    }
    return note_events(crowd, member, output) && hulls_decide(crowd, member, command);
}

void acting_enqueue(Crowd *crowd) {
    Animator *animator = crowd->wardrobe.animator;
    if (!crowd->controls.count) {
        return;
    }
    PhysicsView world = physics_view(crowd->physics);
    uint32_t stances = animator_probe_count(animator) / PROBES_PER_STANCE;
    hulls_enqueue_ragdolls(crowd);
    animator_write_controls(animator, crowd->controls.items);
    animator_enqueue_pose(animator, world.tick, &crowd->placements, crowd->dt);
    if (stances > 0) {
        LAUNCH(crowd->program, "cast_limb_probes", stances, world.tick, stances, SCENERY_BUFFERS(world),
               FILTER_BUFFERS(crowd->filters), &crowd->acting.wearers, &crowd->command_buffer, &crowd->record_buffer,
               animator_probes(animator));
    }
    animator_enqueue_finish(animator, world.tick, &crowd->placements, crowd->dt);
    hulls_enqueue_sweeps(crowd);
}

static bool report_clips(Crowd *crowd) {
    for (uint32_t i = 0; i < crowd->acting.clip_events.count; i++) {
        keel_event event = crowd->acting.clip_events.items[i];
        const Aftermath *last = &crowd_member(crowd, event.character)->last;
        event.body_a = last->ground;
        event.point = keel_vec3_load(last->state.position);
        if (!ARRAY_PUSH(crowd->events, event)) {
            return false;
        }
    }
    return true;
}

bool acting_report_strikes(Crowd *crowd, const Member *member, const MoverRecord *record) {
    for (const Strike *strike = record->strikes; strike < record->strikes + MAX_STRIKES && strike->push.body;
         strike++) {
        Party party = crowd_party(crowd, physics_body_id(crowd->physics, strike->push.body));
        keel_event event = KEEL_EVENT;
        event.type = KEEL_EVENT_STRIKE;
        event.character = member->id;
        event.body_a = party.body;
        uint32_t owner = party.body.id ? physics_limb_owner(crowd->physics, strike->push.body) : 0;
        event.victim = owner ? crowd->members.items[owner - 1].id : party.character;
        event.name = costume_action_name(member->costume, layers_striking_action(&member->mind.layers));
        event.layer = KEEL_LAYER_ACTION;
        event.point = keel_vec3_load(strike->point);
        event.normal = keel_vec3_load(strike->normal);
        event.speed = strike->speed;
        event.impulse = glms_vec3_norm(vec3_load(strike->push.impulse));
        if (!ARRAY_PUSH(crowd->events, event)) {
            return false;
        }
    }
    return true;
}

bool acting_conclude(Crowd *crowd, const Report *report) {
    FOR_MEMBERS (member, crowd) {
        playlist_advance(&member->playlist, crowd->dt);
    }
    figures_conclude(crowd);
    return hulls_conclude(crowd, report) && report_clips(crowd);
}
