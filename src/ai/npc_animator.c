// Picks an NPC's flip-book: gaits loop, and other events play once over them.
#include "ai/npc_animator.h"

// A one-shot is interrupted only by an event of at least its priority. Custom events rank with an attack.
static int priority_of(uint32_t event) {
    static const int priorities[NPC_BUILT_IN_EVENTS] = {
        [NPC_GESTURE] = 1, [NPC_JUMP] = 2, [NPC_ATTACK] = 3, [NPC_HURT] = 4, [NPC_DEATH] = 5};
    return priorities[event < NPC_BUILT_IN_EVENTS ? event : NPC_ATTACK];
}

NpcAnimator npc_animator_start(const NpcType *type, uint32_t seed) {
    return (NpcAnimator){.playback = {.pair = type->events[NPC_IDLE].pair, .seed = seed}};
}

static bool has_finished(const NpcAnimator *animator, const NpcType *type) {
    return !flipbook_exists(animator->playback.pair) || playback_finished(&animator->playback, &type->flipbooks);
}

static void play(NpcAnimator *animator, const NpcType *type, uint32_t event) {
    FlipbookPair pair = type->events[event].pair;
    // If two gaits share a flip-book, as when run falls back to walk, changing gait must not restart it.
    if (event > NPC_RUN || pair.books[FACING_RIGHT] != animator->playback.pair.books[FACING_RIGHT]) {
        playback_start(&animator->playback, pair);
    }
    animator->event = event;
}

static void handle_event(NpcAnimator *animator, const NpcType *type, uint32_t event) {
    if (event <= NPC_RUN) {
        animator->gait = event;
        if (animator->event <= NPC_RUN || (animator->event == NPC_GESTURE && event != NPC_IDLE)) {
            play(animator, type, event);
        }
    } else if ((type->events[event].is_own || event == NPC_DEATH) &&
               priority_of(event) >= priority_of(animator->event)) {
        play(animator, type, event);
    }
}

void npc_animator_step(NpcAnimator *animator, const NpcType *type, uint32_t events, float seconds) {
    bool is_dead = animator->event == NPC_DEATH;
    // Without a death animation, the NPC freezes on its fallback's first frame.
    if (flipbook_exists(animator->playback.pair) && (!is_dead || type->events[NPC_DEATH].is_own)) {
        playback_advance(&animator->playback, &type->flipbooks, seconds);
    }
    if (is_dead) {
        return;
    }
    if (animator->event > NPC_RUN && has_finished(animator, type)) {
        play(animator, type, animator->gait);
    }
    for (uint32_t event = 0; event < type->event_count && events >> event; event++) {
        if (events & NPC_EVENT(event)) {
            handle_event(animator, type, event);
        }
    }
}

bool npc_animator_death_finished(const NpcAnimator *animator, const NpcType *type) {
    return animator->event == NPC_DEATH && (!type->events[NPC_DEATH].is_own || has_finished(animator, type));
}
