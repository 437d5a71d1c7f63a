// A character's hits in the last tick, classified as enter, stay or exit.
#include "base/vector.h"
#include "character/character_system_internal.h"

#include <string.h>

void hits_gather(const CharacterSystem *system, Character *character, const MoverRecord *record) {
    MoveResult *last = &character->last;
    memcpy(last->old_hit_objects, last->hit_objects, last->hit_count * sizeof(BodyOrCharacter));
    last->old_hit_count = last->hit_count;
    last->hit_count = MIN(record->hit_count, MAX_HITS);
    for (uint32_t i = 0; i < last->hit_count; i++) {
        last->hits[i] = record->hits[i];
        last->hit_objects[i] = characters_owner_at(system, record->hits[i].body);
    }
}

static bool is_among(BodyOrCharacter object, const BodyOrCharacter *hit_objects, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (hit_objects[i].body.id == object.body.id && hit_objects[i].character.id == object.character.id) {
            return true;
        }
    }
    return false;
}

uint32_t characters_hits(const Character *character, keel_character_hit hits[2 * MAX_HITS]) {
    const MoveResult *last = &character->last;
    uint32_t count = 0;
    for (; count < last->hit_count; count++) {
        const MoverHit *hit = &last->hits[count];
        BodyOrCharacter object = last->hit_objects[count];
        bool stays = is_among(object, last->old_hit_objects, last->old_hit_count);
        hits[count] = (keel_character_hit){sizeof *hits,
                                           stays ? KEEL_HIT_STAY : KEEL_HIT_ENTER,
                                           object.body,
                                           object.character,
                                           keel_vec3_load(hit->point),
                                           keel_vec3_load(hit->normal),
                                           keel_vec3_load(hit->velocity_before),
                                           keel_vec3_load(hit->velocity_after)};
    }
    for (uint32_t i = 0; i < last->old_hit_count; i++) {
        BodyOrCharacter object = last->old_hit_objects[i];
        if (!is_among(object, last->hit_objects, last->hit_count) && !is_among(object, last->old_hit_objects, i)) {
            hits[count++] =
                (keel_character_hit){sizeof *hits, KEEL_HIT_EXIT, object.body, .character = object.character};
        }
    }
    return count;
}
