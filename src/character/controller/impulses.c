// The impulse stream: what characters did to bodies and to each other, kept until the next tick applies it.
#include "base/vector.h"
#include "character/character_system_internal.h"

bool impulses_add(CharacterSystem *characters, const Character *source, keel_impulse_kind kind, const Push *push) {
    BodyOrCharacter party = characters_owner_of(characters, physics_body_id(characters->physics, push->body));
    // The size holds its place in the list until the sort, which is not stable.
    return ARRAY_PUSH(characters->impulses,
                      (keel_impulse){characters->impulses.count, kind, source->id, party.body, party.character,
                                     keel_vec3_load(push->point), keel_vec3_load(push->impulse)});
}

// How fast a character was sent along a direction in this tick.
static float speed_along(const CharacterSystem *characters, const Character *member, vec3s direction) {
    const MoverCommand *command = &characters->commands.items[member - characters->list.items];
    return glms_vec3_dot(vec3_from_keel(member_to_world(member, command->velocity)), direction);
}

// They meet as two lumps would. When both come on, each accounts for its own share of the closing.
static bool jostle(CharacterSystem *characters, Character *member, const MoverHit *hit, const Character *other) {
    float own[3];
    member_to_own(member, hit->normal, own);
    if (fabsf(own[1]) > 0.7F) {
        return true;
    }
    own[1] = 0;
    vec3s direction = glms_vec3_scale_as(vec3_from_keel(member_to_world(member, own)), -1);
    float closing = speed_along(characters, member, direction) - fmaxf(speed_along(characters, other, direction), 0);
    if (closing <= 0) {
        return true;
    }
    vec3s impulse = glms_vec3_scale(direction, closing / (1 / member->mover.mass + 1 / other->mover.mass));
    glm_vec3_muladds(impulse.raw, -1 / member->mover.mass, member->controls.jostle);
    Push push = {hit->body, {hit->point[0], hit->point[1], hit->point[2]}, {impulse.x, impulse.y, impulse.z}};
    return impulses_add(characters, member, KEEL_IMPULSE_PUSH, &push);
}

bool impulses_gather(CharacterSystem *characters, Character *member, const MoverRecord *record) {
    bool ok = true;
    for (uint32_t i = 0; i < MAX_PUSHES; i++) {
        keel_impulse_kind kind = i == PUSH_LANDING  ? KEEL_IMPULSE_LANDING
                                 : i == PUSH_WEIGHT ? KEEL_IMPULSE_WEIGHT
                                                    : KEEL_IMPULSE_PUSH;
        ok = ok && (!record->pushes[i].body || impulses_add(characters, member, kind, &record->pushes[i]));
    }
    for (uint32_t i = 0; i < MAX_STRIKES; i++) {
        const Push *blow = &record->strikes[i].push;
        bool has_force = blow->body && glms_vec3_norm2(vec3_load(blow->impulse)) > 0;
        ok = ok && (!has_force || impulses_add(characters, member, KEEL_IMPULSE_STRIKE, blow));
    }
    for (uint32_t i = 0; i < member->last.hit_count; i++) {
        keel_character other = member->last.parties[i].character;
        ok = ok && (!other.id || jostle(characters, member, &record->hits[i], characters_find(characters, other)));
    }
    return ok;
}

// Bodies come before characters.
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

void impulses_sort(CharacterSystem *characters) {
    if (characters->impulses.count > 1) {
        qsort(characters->impulses.items, characters->impulses.count, sizeof(keel_impulse), compare_impulses);
    }
    for (uint32_t i = 0; i < characters->impulses.count; i++) {
        characters->impulses.items[i].size = sizeof(keel_impulse);
    }
}

static bool apply_impulse(CharacterSystem *characters, const keel_impulse *impulse) {
    vec3s amount = vec3_from_keel(impulse->impulse);
    Character *target = impulse->character.id ? characters_find(characters, impulse->character) : NULL;
    if (target) {
        bool is_blow = impulse->kind == KEEL_IMPULSE_STRIKE;
        glm_vec3_muladds(amount.raw, 1 / target->mover.mass, is_blow ? target->controls.kick : target->controls.jostle);
    }
    uint32_t body = (uint32_t)impulse->body.id;
    if (!body || glms_vec3_norm2(amount) == 0 || physics_body_id(characters->physics, body).id != impulse->body.id) {
        return true;
    }
    // Weight is a force, so that a raft takes it together with the water that it carries.
    bool is_weight = impulse->kind == KEEL_IMPULSE_WEIGHT;
    keel_vec3 push = keel_vec3_load(glms_vec3_scale(amount, is_weight ? 1 / characters->dt : 1).raw);
    return physics_push(characters->physics, body, is_weight ? PUSH_FORCE : PUSH_IMPULSE, push, &impulse->point,
                        (keel_vec3){0});
}

bool impulses_apply(CharacterSystem *characters) {
    uint32_t count = characters->impulses.count;
    characters->impulses.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!apply_impulse(characters, &characters->impulses.items[i])) {
            return false;
        }
    }
    return true;
}

keel_impulse *characters_impulses(const CharacterSystem *characters, uint32_t *count) {
    *count = characters->impulses.count;
    return characters->impulses.items;
}
