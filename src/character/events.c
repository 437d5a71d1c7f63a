// The events that characters raise: clip events, strikes and crushes.
#include "base/vector.h"
#include "character/character_system_internal.h"

bool events_queue_clips(CharacterSystem *system, const Character *character, const LayerOutput *output) {
    for (const LayerEvent *passed = output->events; passed < output->events + output->event_count; passed++) {
        keel_event event = KEEL_EVENT;
        event.type = KEEL_EVENT_CLIP;
        event.character = character->id;
        event.name = passed->name;
        event.layer = passed->layer;
        event.right_foot = passed->kind == EVENT_RIGHT_FOOTSTEP;
        if (!ARRAY_PUSH(system->clip_events, event)) {
            return false;
        }
    }
    return true;
}

bool events_report_clips(CharacterSystem *system) {
    for (uint32_t i = 0; i < system->clip_events.count; i++) {
        keel_event event = system->clip_events.items[i];
        const MoveResult *last = &characters_find(system, event.character)->last;
        event.body_a = last->ground;
        event.point = keel_vec3_load(last->state.position);
        if (!ARRAY_PUSH(system->events, event)) {
            return false;
        }
    }
    return true;
}

bool events_report_strikes(CharacterSystem *system, const Character *character, const MoverRecord *record) {
    for (const Strike *strike = record->strikes; strike < record->strikes + MAX_STRIKES && strike->push.body;
         strike++) {
        BodyOrCharacter object = characters_owner_at(system, strike->push.body);
        keel_event event = KEEL_EVENT;
        event.type = KEEL_EVENT_STRIKE;
        event.character = character->id;
        event.body_a = object.body;
        uint32_t owner = object.body.id ? physics_limb_owner(system->physics, strike->push.body) : 0;
        event.victim = owner ? system->list.items[owner - 1].id : object.character;
        event.name = rig_action_name(&character->asset->rig, character->current.layers.strike_action);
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

bool events_report_crush(CharacterSystem *system, const Character *character, const MoverRecord *record) {
    if (!record->feedback.crushing_body || character->last.feedback.crushing_body) {
        return true;
    }
    keel_event event = KEEL_EVENT;
    event.type = KEEL_EVENT_CRUSH;
    event.body_a = physics_body_id(system->physics, record->feedback.crushing_body);
    event.character = character->id;
    return ARRAY_PUSH(system->events, event);
}

const keel_event *characters_events(const CharacterSystem *system, uint32_t *count) {
    *count = system->events.count;
    return system->events.items;
}
