// What a character met, and whether that began, went on or ended.
#include "base/vector.h"
#include "character/crowd_state.h"

#include <string.h>

void hits_gather(const Crowd *crowd, Member *member, const MoverRecord *record) {
    Aftermath *last = &member->last;
    memcpy(last->old_parties, last->parties, last->hit_count * sizeof(Party));
    last->old_hit_count = last->hit_count;
    last->hit_count = MIN(record->hit_count, MAX_HITS);
    for (uint32_t i = 0; i < last->hit_count; i++) {
        last->hits[i] = record->hits[i];
        last->parties[i] = crowd_party(crowd, physics_body_id(crowd->physics, record->hits[i].body));
    }
}

static bool is_among(Party party, const Party *parties, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (parties[i].body.id == party.body.id && parties[i].character.id == party.character.id) {
            return true;
        }
    }
    return false;
}

uint32_t crowd_hits(const Member *member, keel_character_hit hits[2 * MAX_HITS]) {
    const Aftermath *last = &member->last;
    uint32_t count = 0;
    for (; count < last->hit_count; count++) {
        const MoverHit *hit = &last->hits[count];
        Party party = last->parties[count];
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
        Party party = last->old_parties[i];
        if (!is_among(party, last->parties, last->hit_count) && !is_among(party, last->old_parties, i)) {
            hits[count++] = (keel_character_hit){sizeof *hits, KEEL_HIT_EXIT, party.body, .character = party.character};
        }
    }
    return count;
}
