#include "animation/ik.h"
#include "base/vector.h"
#include "character/crowd_state.h"

void acting_free(Acting *acting) {
    free(acting->clip_events.items);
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
    return true;
}

bool acting_note_events(Crowd *crowd, const Member *member, const LayerOutput *output) {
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

void acting_enqueue(Crowd *crowd) {
    Animator *animator = crowd->wardrobe.animator;
    PhysicsView world = physics_view(crowd->physics);
    uint32_t stances = animator_probe_count(animator) / PROBES_PER_STANCE;
    animator_write_controls(animator, crowd->controls.items);
    animator_enqueue_pose(animator, world.tick, &crowd->placements, crowd->dt);
    if (stances > 0) {
        LAUNCH(crowd->program, "cast_limb_probes", stances, world.tick, stances, SCENERY_BUFFERS(world),
               FILTER_BUFFERS(crowd->filters), &crowd->acting.wearers, &crowd->command_buffer, &crowd->record_buffer,
               animator_probes(animator));
    }
    animator_enqueue_finish(animator, world.tick, &crowd->placements, crowd->dt);
}

bool acting_report_clips(Crowd *crowd) {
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
        event.victim = party.character;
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
