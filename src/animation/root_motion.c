// Samples and accumulates root motion.
#include "animation/root_motion.h"

#include "base/vector.h"

static RootMotion sample_root_motion(const RootMotionTrack *path, float time) {
    uint32_t key = 0;
    for (uint32_t count = path->key_count; count > 1; count -= count / 2) {
        key += path->keys[key + count / 2].time <= time ? count / 2 : 0;
    }
    const RootKey *a = &path->keys[key], *b = a + 1;
    if (key + 1 == path->key_count || time < a->time) {
        return a->move;
    }
    float alpha = glm_percent(a->time, b->time, time);
    return (RootMotion){glm_lerp(a->move.x, b->move.x, alpha), glm_lerp(a->move.z, b->move.z, alpha),
                        glm_lerp(a->move.turn, b->move.turn, alpha)};
}

// Appends the motion between two times to `sum`.
static RootMotion accumulate(RootMotion sum, const RootMotionTrack *path, float from, float to) {
    RootMotion a = sample_root_motion(path, from), b = sample_root_motion(path, to);
    float x = b.x - a.x, z = b.z - a.z, sine = sinf(sum.turn - a.turn), cosine = cosf(sum.turn - a.turn);
    return (RootMotion){sum.x + x * cosine + z * sine, sum.z + z * cosine - x * sine, sum.turn + (b.turn - a.turn)};
}

RootMotion root_motion_between(const RootMotionTracks *paths, uint32_t clip, float from, float to, uint32_t wraps) {
    RootMotion sum = {0};
    if (!paths || clip >= paths->count || paths->items[clip].key_count == 0) {
        return sum;
    }
    for (uint32_t wrap = 0; wrap < wraps; wrap++) {
        sum = accumulate(sum, &paths->items[clip], from, INFINITY);
        from = 0;
    }
    return accumulate(sum, &paths->items[clip], from, to);
}
