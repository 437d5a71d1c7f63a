// The impulse stream: what characters did to bodies and to each other, kept until the next tick applies it.
#include "base/vector.h"
#include "character/character_system_internal.h"
#include "physics/pose.h"

bool impulses_add(CharacterSystem *system, const Character *source, keel_impulse_kind kind, const Push *push) {
    BodyOrCharacter object = characters_owner_at(system, push->body);
    // qsort is not stable, so `size` holds the insertion order until impulses_sort restores it.
    return ARRAY_PUSH(system->impulses,
                      (keel_impulse){system->impulses.count, kind, source->id, object.body, object.character,
                                     keel_vec3_load(push->point), keel_vec3_load(push->impulse)});
}

// A character's commanded speed along a direction in this tick.
static float speed_along(const CharacterSystem *system, const Character *character, vec3s direction) {
    const MoverCommand *command = &system->commands.items[character - system->list.items];
    return glms_vec3_dot(vec3_from_keel(character_to_world(character, command->velocity)), direction);
}

// A horizontal inelastic collision between two characters. If both advance, each accounts for its own part of the
// closing speed.
static bool jostle(CharacterSystem *system, Character *character, const MoverHit *hit, const Character *other) {
    float own[3];
    character_to_local(character, hit->normal, own);
    if (fabsf(own[1]) > 0.7F) {
        return true;
    }
    own[1] = 0;
    vec3s direction = glms_vec3_scale_as(vec3_from_keel(character_to_world(character, own)), -1);
    float closing = speed_along(system, character, direction) - fmaxf(speed_along(system, other, direction), 0);
    if (closing <= 0) {
        return true;
    }
    vec3s impulse = glms_vec3_scale(direction, closing / (1 / character->mover.mass + 1 / other->mover.mass));
    glm_vec3_muladds(impulse.raw, -1 / character->mover.mass, character->controls.jostle);
    Push push = {hit->body, {hit->point[0], hit->point[1], hit->point[2]}, {impulse.x, impulse.y, impulse.z}};
    return impulses_add(system, character, KEEL_IMPULSE_PUSH, &push);
}

bool impulses_gather(CharacterSystem *system, Character *character, const MoverRecord *record) {
    bool ok = true;
    for (uint32_t i = 0; i < MAX_PUSHES; i++) {
        keel_impulse_kind kind = i == PUSH_LANDING  ? KEEL_IMPULSE_LANDING
                                 : i == PUSH_WEIGHT ? KEEL_IMPULSE_WEIGHT
                                                    : KEEL_IMPULSE_PUSH;
        ok = ok && (!record->pushes[i].body || impulses_add(system, character, kind, &record->pushes[i]));
    }
    for (uint32_t i = 0; i < MAX_STRIKES; i++) {
        const Push *strike = &record->strikes[i].push;
        bool has_force = strike->body && glms_vec3_norm2(vec3_load(strike->impulse)) > 0;
        ok = ok && (!has_force || impulses_add(system, character, KEEL_IMPULSE_STRIKE, strike));
    }
    for (uint32_t i = 0; i < character->last.hit_count; i++) {
        keel_character other = character->last.hit_objects[i].character;
        ok = ok && (!other.id || jostle(system, character, &record->hits[i], characters_find(system, other)));
    }
    return ok;
}

// The sort key: bodies come before characters.
static uint64_t target_of(const keel_impulse *impulse) {
    return (uint64_t)(uint32_t)impulse->character.id << 32 | (uint32_t)impulse->body.id;
}

static int compare_impulses(const void *left, const void *right) {
    const keel_impulse *a = left, *b = right;
    if (target_of(a) != target_of(b)) {
        return target_of(a) < target_of(b) ? -1 : 1;
    }
    return (a->size > b->size) - (a->size < b->size);
}

void impulses_sort(CharacterSystem *system) {
    if (system->impulses.count > 1) {
        qsort(system->impulses.items, system->impulses.count, sizeof(keel_impulse), compare_impulses);
    }
    for (uint32_t i = 0; i < system->impulses.count; i++) {
        system->impulses.items[i].size = sizeof(keel_impulse);
    }
}

// Weight is applied as a force, so that a raft responds to it together with the water that it carries along.
static bool apply_weight(CharacterSystem *system, const keel_impulse *impulse) {
    uint32_t body = (uint32_t)impulse->body.id;
    vec3s weight = glms_vec3_divs(vec3_from_keel(impulse->impulse), system->dt);
    Rider rider = {system->gravity > 0 ? glms_vec3_norm(weight) / system->gravity : 0, keel_vec3_load(weight.raw),
                   impulse->point, pose_from_keel(impulse->point, (keel_quat){0, 0, 0, 1}, 3)};
    // A character knows the pose only of its carrier. On any other body it counts as standing at the centre.
    uint32_t slot = (uint32_t)impulse->source.id - 1;
    if (slot < system->list.count && system->list.items[slot].last.state.carrier == body) {
        rider.body_pose = system->list.items[slot].last.state.carrier_pose;
    }
    return physics_carry(system->physics, body, &rider);
}

static bool apply_impulse(CharacterSystem *system, const keel_impulse *impulse) {
    vec3s amount = vec3_from_keel(impulse->impulse);
    Character *target = impulse->character.id ? characters_find(system, impulse->character) : NULL;
    if (target) {
        bool is_strike = impulse->kind == KEEL_IMPULSE_STRIKE;
        glm_vec3_muladds(amount.raw, 1 / target->mover.mass,
                         is_strike ? target->controls.kick : target->controls.jostle);
        if (is_strike && glms_vec3_norm2(amount) > 0) {
            character_flinch(target);
        }
    }
    uint32_t body = (uint32_t)impulse->body.id;
    if (!body || glms_vec3_norm2(amount) == 0 || !body_is_current(system, impulse->body)) {
        return true;
    }
    return impulse->kind == KEEL_IMPULSE_WEIGHT
               ? apply_weight(system, impulse)
               : physics_push(system->physics, body, PUSH_IMPULSE, impulse->impulse, &impulse->point, (keel_vec3){0});
}

bool impulses_apply(CharacterSystem *system) {
    uint32_t count = system->impulses.count;
    system->impulses.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!apply_impulse(system, &system->impulses.items[i])) {
            return false;
        }
    }
    return true;
}

keel_impulse *characters_impulses(const CharacterSystem *system, uint32_t *count) {
    *count = system->impulses.count;
    return system->impulses.items;
}
