#include "ai/npc_animator.h"

// An event that plays once is cut short only by one of at least its rank.
static int rank_of(uint32_t event) {
    static const int ranks[NPC_BUILT_IN_EVENTS] = {
        [NPC_GESTURE] = 1, [NPC_JUMP] = 2, [NPC_ATTACK] = 3, [NPC_HURT] = 4, [NPC_DEATH] = 5};
    return ranks[event < NPC_BUILT_IN_EVENTS ? event : NPC_ATTACK];
}

NpcAnimator npc_animator_start(const NpcType *type, uint32_t seed) {
    return (NpcAnimator){.playback = {.pair = type->events[NPC_IDLE].pair, .seed = seed}};
}

static bool has_finished(const NpcAnimator *animator, const NpcType *type) {
    return !flipbook_exists(animator->playback.pair) || playback_finished(&animator->playback, &type->flipbooks);
}

static void play(NpcAnimator *animator, const NpcType *type, uint32_t event) {
    FlipbookPair pair = type->events[event].pair;
    // Where run falls back to walk, changing gait must not break the stride.
    if (event > NPC_RUN || pair.books[0] != animator->playback.pair.books[0]) {
        playback_start(&animator->playback, pair);
    }
    animator->event = event;
}

static void hear(NpcAnimator *animator, const NpcType *type, uint32_t event) {
    if (event <= NPC_RUN) {
        animator->gait = event;
        if (animator->event <= NPC_RUN || (animator->event == NPC_GESTURE && event != NPC_IDLE)) {
            play(animator, type, event);
        }
    } else if ((type->events[event].is_own || event == NPC_DEATH) && rank_of(event) >= rank_of(animator->event)) {
        play(animator, type, event);
    }
}

void npc_animator_step(NpcAnimator *animator, const NpcType *type, uint32_t events, float seconds) {
    bool is_dead = animator->event == NPC_DEATH;
    // With no death of its own it freezes, rather than idle on.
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
            hear(animator, type, event);
        }
    }
}

bool npc_animator_is_over(const NpcAnimator *animator, const NpcType *type) {
    return animator->event == NPC_DEATH && (!type->events[NPC_DEATH].is_own || has_finished(animator, type));
}
