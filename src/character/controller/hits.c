// What a character met, and whether that began, went on or ended.
#include "base/vector.h"
#include "character/character_system_internal.h"

#include <string.h>

void hits_gather(const CharacterSystem *characters, Character *member, const MoverRecord *record) {
    MoveResult *last = &member->last;
    memcpy(last->old_parties, last->parties, last->hit_count * sizeof(BodyOrCharacter));
    last->old_hit_count = last->hit_count;
    last->hit_count = MIN(record->hit_count, MAX_HITS);
    for (uint32_t i = 0; i < last->hit_count; i++) {
        last->hits[i] = record->hits[i];
        last->parties[i] = characters_owner_of(characters, physics_body_id(characters->physics, record->hits[i].body));
    }
}

static bool is_among(BodyOrCharacter party, const BodyOrCharacter *parties, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (parties[i].body.id == party.body.id && parties[i].character.id == party.character.id) {
            return true;
        }
    }
    return false;
}

uint32_t characters_hits(const Character *member, keel_character_hit hits[2 * MAX_HITS]) {
    const MoveResult *last = &member->last;
    uint32_t count = 0;
    for (; count < last->hit_count; count++) {
        const MoverHit *hit = &last->hits[count];
        BodyOrCharacter party = last->parties[count];
        bool stays = is_among(party, last->old_parties, last->old_hit_count);
        hits[count] = (keel_character_hit){sizeof *hits,
                                           stays ? KEEL_HIT_STAY : KEEL_HIT_ENTER,
                                           party.body,
                                           party.character,
                                           keel_vec3_load(hit->point),
                                           keel_vec3_load(hit->normal),
                                           keel_vec3_load(hit->velocity_before),
                                           keel_vec3_load(hit->velocity_after)};
    }
    for (uint32_t i = 0; i < last->old_hit_count; i++) {
        BodyOrCharacter party = last->old_parties[i];
        if (!is_among(party, last->parties, last->hit_count) && !is_among(party, last->old_parties, i)) {
            hits[count++] = (keel_character_hit){sizeof *hits, KEEL_HIT_EXIT, party.body, .character = party.character};
        }
    }
    return count;
}
