// The public calls on a character's hits, filters, locomotion and ragdoll, and on the impulse stream.
#include "def/definitions.h"
#include "world/world_internal.h"

bool keel_character_hits(const keel_world *world, keel_character character, keel_character_hit *hits, uint32_t capacity,
                         uint32_t *count) {
    REFUSE_NULL(world, false);
    character = IMPORTED(world, character);
    const Character *found = characters_find(world->characters, character);
    keel_character_hit results[2 * MAX_HITS];
    uint32_t hit_count = found ? characters_hits(found, results) : 0;
    for (uint32_t i = 0; i < hit_count; i++) {
        results[i].body = EXPORTED(world, results[i].body);
        results[i].character = EXPORTED(world, results[i].character);
    }
    if (count) {
        *count = hit_count;
    }
    return found && definitions_write(hits, capacity, results, hit_count, "keel_character_hit");
}

bool keel_character_try_move(keel_world *world, keel_character character, keel_vec3 motion, keel_hit *hit) {
    BEGIN_CALL(world, CALL_READS, false);
    character = IMPORTED(world, character);
    const Character *found = characters_find(world->characters, character);
    keel_hit result = KEEL_HIT;
    bool is_unedited = queries_begin_read_only(world->queries);
    bool ok = found && vector_check("motion", motion) && characters_try_move(world->characters, found, motion, &result);
    queries_end_read_only(world->queries, is_unedited);
    result.body = EXPORTED(world, result.body);
    result.character = EXPORTED(world, result.character);
    return ok && definition_write(hit, &result, "keel_hit");
}

uint32_t keel_impulse_count(const keel_world *world) {
    REFUSE_NULL(world, 0);
    uint32_t count;
    characters_impulses(world->characters, &count);
    return count;
}

static keel_impulse *impulse_at(const keel_world *world, uint32_t index) {
    uint32_t count;
    keel_impulse *impulses = characters_impulses(world->characters, &count);
    return index < count || FAIL("there is no impulse %u: the stream has %u", index, count) ? impulses + index : NULL;
}

bool keel_impulse_get(const keel_world *world, uint32_t index, keel_impulse *impulse) {
    REFUSE_NULL(world, false);
    const keel_impulse *found = impulse_at(world, index);
    if (!found) {
        return false;
    }
    keel_impulse result = *found;
    result.source = EXPORTED(world, result.source);
    result.body = EXPORTED(world, result.body);
    result.character = EXPORTED(world, result.character);
    return definition_write(impulse, &result, "keel_impulse");
}

bool keel_impulse_scale(keel_world *world, uint32_t index, float factor) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    keel_impulse *found = impulse_at(world, index);
    if (!found || !range_check("factor", factor, -LARGEST_VALUE, LARGEST_VALUE)) {
        return false;
    }
    keel_vec3 scaled = {found->impulse.x * factor, found->impulse.y * factor, found->impulse.z * factor};
    if (!strength_check("impulse", scaled)) {
        return false;
    }
    found->impulse = scaled;
    return true;
}

bool keel_filter_set(keel_world *world, const keel_filter *given) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    keel_filter filter = KEEL_FILTER_DEFAULTS;
    if (!definition_read(&filter, given, "keel_filter")) {
        return false;
    }
    filter.body = IMPORTED(world, filter.body);
    filter.character = IMPORTED(world, filter.character);
    return filter_check(&filter) && (!filter.body.id || physics_body_index(world->physics, filter.body)) &&
           (!filter.character.id || characters_find(world->characters, filter.character)) &&
           characters_set_filter(world->characters, &filter);
}

bool keel_character_set_locomotion(keel_world *world, keel_character character, keel_locomotion_fn *locomotion,
                                   void *user) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    character = IMPORTED(world, character);
    Character *found = characters_find(world->characters, character);
    if (found) {
        found->custom_locomotion = locomotion;
        found->user = user;
    }
    return found != NULL;
}

bool keel_character_set_ragdoll(keel_world *world, keel_character character, bool is_limp) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    character = IMPORTED(world, character);
    Character *found = characters_find(world->characters, character);
    return found && ragdoll_set(world->characters, found, is_limp);
}

keel_body keel_character_limb(keel_world *world, keel_character character, const char *bone) {
    BEGIN_CALL(world, CALL_READS, (keel_body){0});
    character = IMPORTED(world, character);
    const Character *found = characters_find(world->characters, character);
    keel_body limb = found ? ragdoll_limb(world->characters, found, bone) : (keel_body){0};
    return EXPORTED(world, limb);
}
