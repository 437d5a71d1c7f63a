// Finds the limb that a clip swings, and when: the one that moves furthest while it is furthest out from the body.
#include "asset/action/blows_internal.h"
#include "asset/model/name_tokens.h"
#include "asset/model/pose.h"
#include "base/error.h"
#include "keel/character.h"

#include <string.h>

// Seconds: the stroke that leads into a hit window, the most that a guessed one reaches from its peak, and its hold.
static const float LEAD_IN = 0.1F, LONGEST_HALF = 0.35F, HOLD = 0.04F;
// In heights: the reach that any limb is credited with, and the lift at which a foot is kicking and not stepping.
static const float LEAST_REACH = 0.05F, KICK_LIFT = 0.15F;
// A stroke has at least these fractions of the speed and of the reach at its peak.
static const float STROKE_SPEED = 0.3F, STROKE_REACH = 0.3F;
// A stroke is a straight thrust if this fraction of its move is outwards.
static const float THRUST_GAIN = 0.7F;
// A second limb joins in with these fractions of the first's score, and of how far the first advances.
static const float SECOND_LIMB = 0.7F, SECOND_ADVANCE = 0.5F;
// So does a right hand that stays within this many heights of the left and follows this fraction of its move, since it
// carries the weapon that both swing.
static const float SHARED_GRIP = 0.3F, SHARED_MOVE = 0.2F;

typedef struct Stroke {
    int from, to; // steps of a LimbPath
} Stroke;

static float step_length(const RigClip *clip) {
    return (clip->end - clip->start) / PATH_STEPS;
}

static int step_at(const RigClip *clip, float time) {
    return clip->end > clip->start ? (int)glm_clamp(roundf((time - clip->start) / step_length(clip)), 0, PATH_STEPS)
                                   : 0;
}

static vec3s upright_point(const BlowFinder *finder, int32_t node, const float local[3]) {
    vec3s point;
    affine_apply(&finder->worlds[node], local, point.raw);
    return glms_quat_rotatev(quat_load(finder->rig->rotation), point);
}

static vec3s tip_position(const BlowFinder *finder, uint32_t limb) {
    const Rig *rig = finder->rig;
    vec3s base = rig->root < 0 ? GLMS_VEC3_ZERO : upright_point(finder, rig->root, GLM_VEC3_ZERO);
    base.y = rig->floor;
    return glms_vec3_divs(glms_vec3_sub(upright_point(finder, finder->limbs[limb].node, finder->tips[limb]), base),
                          rig->height);
}

static void trace_paths(BlowFinder *finder, const RigClip *clip) {
    const RigClip *idle = &finder->rig->roles[ROLE_IDLE];
    for (int step = -1; step <= PATH_STEPS; step++) {
        blows_pose(finder, step < 0 ? idle->clip : clip->clip,
                   step < 0 ? idle->start : clip->start + step_length(clip) * (float)step);
        for (uint32_t i = 0; i < finder->limb_count; i++) {
            *(step < 0 ? &finder->paths[i].idle : &finder->paths[i].points[step]) = tip_position(finder, i);
        }
    }
}

// The distance from the body's axis, which counts for most straight ahead.
static float outwardness(vec3s point) {
    return 0.6F * hypotf(point.x, point.z) + 0.4F * point.z;
}

static float reach_at(const BlowFinder *finder, uint32_t limb, int step) {
    const LimbPath *path = &finder->paths[limb];
    // A tail flicks up and down in any lunge, so only its sweep to the side counts.
    if (finder->limbs[limb].kind == LIMB_TAIL) {
        return fabsf(path->points[step].x - path->idle.x);
    }
    float reach = fmaxf(outwardness(path->points[step]) - outwardness(path->idle), 0) + LEAST_REACH;
    float lift = glm_clamp((path->points[step].y - path->idle.y) / KICK_LIFT, 0.1F, 1);
    return finder->limbs[limb].kind == LIMB_FOOT ? reach * lift : reach;
}

static float travel_to(const LimbPath *path, int step) {
    return glms_vec3_distance(path->points[step], path->points[MAX(step - 1, 0)]);
}

// A limb that is drawing back, as a guard does during the other hand's punch, is not the one that strikes.
static float thrust_at(const LimbPath *path, int step) {
    float lost = outwardness(path->points[MAX(step - 1, 0)]) - outwardness(path->points[step]);
    return travel_to(path, step) * (lost > 0.4F * travel_to(path, step) ? 0.25F : 1);
}

// The head moves with every lunge, and a tail with every turn, so they need more evidence than a hand or a foot.
static float prior(const BlowFinder *finder, uint32_t limb, const char *name, const RigClip *clip) {
    static const struct {
        float weight;
        const char *words;
    } kinds[] = {[LIMB_HAND] = {1, "punch* jab cross hook uppercut slash* slice chop stab sword claw* swipe"},
                 [LIMB_FOOT] = {1, "kick* stomp* knee sweep"},
                 [LIMB_HEAD] = {0.5F, "head* bite* peck* gore horn*"},
                 [LIMB_TAIL] = {0.3F, "tail* sting*"}};
    LimbKind kind = finder->limbs[limb].kind;
    bool is_named = name_has_token(name, kinds[kind].words) ||
                    name_has_token(finder->model->clips[clip->clip].name, kinds[kind].words);
    return is_named ? 3 : finder->limbs[limb].node == finder->rig->fist ? 1 : kinds[kind].weight;
}

static float score_stroke(const BlowFinder *finder, uint32_t limb, const RigClip *clip, Stroke stroke) {
    float travel = 0, reach = 0;
    int lead_in = step_at(clip, clip->start + LEAD_IN);
    for (int step = MAX(stroke.from - lead_in, 0); step <= stroke.to; step++) {
        travel += thrust_at(&finder->paths[limb], step);
        reach = step >= stroke.from ? fmaxf(reach, reach_at(finder, limb, step)) : 0;
    }
    return travel * reach;
}

static Stroke find_main_stroke(const BlowFinder *finder, uint32_t limb, const RigClip *clip) {
    const LimbPath *path = &finder->paths[limb];
    int peak = 0, half = step_at(clip, clip->start + LONGEST_HALF);
    float best = 0;
    for (int step = 1; step <= PATH_STEPS; step++) {
        float force = thrust_at(path, step) * reach_at(finder, limb, step);
        peak = force > best ? step : peak;
        best = fmaxf(best, force);
    }
    Stroke stroke = {peak, peak};
    float least = STROKE_SPEED * travel_to(path, peak);
    while (stroke.from > MAX(peak - half, 0) && travel_to(path, stroke.from) > least) {
        stroke.from--;
    }
    while (stroke.to < MIN(peak + half, PATH_STEPS) && travel_to(path, stroke.to + 1) > least) {
        stroke.to++;
    }
    // The start of a thrust is still close to the body, unlike the back of a spin.
    while (reach_at(finder, limb, stroke.from) < STROKE_REACH * reach_at(finder, limb, peak) &&
           hypotf(path->points[stroke.from].x, path->points[stroke.from].z) <
               0.8F * hypotf(path->points[peak].x, path->points[peak].z)) {
        stroke.from++;
    }
    // A jab starts from a guard that is already out, so a straight thrust must also have covered some of its way.
    vec3s start = path->points[stroke.from], end = path->points[stroke.to];
    float gain = outwardness(end) - outwardness(start);
    while (gain > THRUST_GAIN * glms_vec3_distance(start, end) && stroke.from < peak &&
           outwardness(path->points[stroke.from]) < outwardness(start) + STROKE_REACH * gain) {
        stroke.from++;
    }
    return stroke;
}

bool blows_are_timed(const RigClip *clip) {
    for (const RigEvent *event = clip->events; event < clip->events + clip->event_count; event++) {
        if (strcmp(event->name, "hit_begin") == 0) {
            return true;
        }
    }
    return false;
}

bool blows_guess_time(BlowFinder *finder, const char *name, LimbMask limbs, RigClip *clip) {
    trace_paths(finder, clip);
    Stroke chosen = {0};
    float best = 0;
    for (uint32_t i = 0; i < finder->limb_count; i++) {
        Stroke stroke = find_main_stroke(finder, i, clip);
        float score =
            limbs && !(limbs >> i & 1) ? 0 : score_stroke(finder, i, clip, stroke) * prior(finder, i, name, clip);
        chosen = score > best ? stroke : chosen;
        best = fmaxf(best, score);
    }
    if (!(best > 1e-4F)) {
        return FAIL("the clip does not swing %s, so \"events\" must give \"hit_begin\" and \"hit_end\"",
                    limbs ? "that" : "any limb");
    }
    float end = fminf(clip->start + step_length(clip) * (float)chosen.to + HOLD, clip->end);
    return (rig_add_event(clip, "hit_begin", clip->start + step_length(clip) * (float)chosen.from) &&
            rig_add_event(clip, "hit_end", end)) ||
           FAIL("a clip may have %d events, counting the two that are guessed for its blow", MAX_CLIP_EVENTS);
}

static bool follows_closely(const LimbPath *path, const LimbPath *leader, Stroke stroke) {
    float furthest = 0;
    for (int step = stroke.from; step <= stroke.to; step++) {
        furthest = fmaxf(furthest, glms_vec3_distance(path->points[step], leader->points[step]));
    }
    vec3s move = glms_vec3_sub(path->points[stroke.to], path->points[stroke.from]),
          lead = glms_vec3_sub(leader->points[stroke.to], leader->points[stroke.from]);
    return furthest < SHARED_GRIP && glms_vec3_dot(move, lead) >= SHARED_MOVE * glms_vec3_norm2(lead);
}

// The furthest that a limb moves forwards. An arm that is flung back for balance does not.
static float advance_of(const LimbPath *path, Stroke stroke) {
    float rear = INFINITY, advance = 0;
    for (int step = stroke.from; step <= stroke.to; step++) {
        rear = fminf(rear, path->points[step].z);
        advance = fmaxf(advance, path->points[step].z - rear);
    }
    return advance;
}

static LimbMask find_swung_limbs(const BlowFinder *finder, const float scores[], Stroke stroke) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < finder->limb_count; i++) {
        best = scores[i] > scores[best] ? i : best;
    }
    LimbMask limbs = 0;
    for (uint32_t i = 0; scores[best] > 0 && i < finder->limb_count; i++) {
        const RigLimb *limb = &finder->limbs[i];
        const LimbPath *path = &finder->paths[i], *leader = &finder->paths[best];
        bool shares_grip = limb->kind == LIMB_HAND && !limb->is_left && follows_closely(path, leader, stroke);
        bool swings_too = scores[i] >= SECOND_LIMB * scores[best] &&
                          advance_of(path, stroke) >= SECOND_ADVANCE * advance_of(leader, stroke);
        bool joins = limb->kind == finder->limbs[best].kind && (swings_too || shares_grip);
        limbs |= (LimbMask)joins << i;
    }
    return limbs;
}

bool blows_guess_limbs(BlowFinder *finder, const char *name, const RigClip *clip, bool may_use_legs,
                       ActionRules *rules) {
    trace_paths(finder, clip);
    const RigEvent *end = clip->events + clip->event_count;
    uint32_t blow = 0, blows[MAX_SWUNG_LIMBS] = {0};
    float first_ends[MAX_SWUNG_LIMBS] = {0};
    for (const RigEvent *event = clip->events; event < end; event++) {
        if (strcmp(event->name, "hit_begin") != 0) {
            continue;
        }
        const RigEvent *next = event + 1;
        while (next < end && strcmp(next->name, "hit_end") != 0 && strcmp(next->name, "hit_begin") != 0) {
            next++;
        }
        float until = next < end ? next->time : clip->end, scores[MAX_SWUNG_LIMBS] = {0};
        Stroke stroke = {step_at(clip, event->time), step_at(clip, until)};
        for (uint32_t i = 0; i < finder->limb_count; i++) {
            if (may_use_legs || finder->rig->affinity[finder->limbs[i].node] >= KEEL_LAYER_ACTION) {
                scores[i] = score_stroke(finder, i, clip, stroke) * prior(finder, i, name, clip);
            }
        }
        LimbMask limbs = find_swung_limbs(finder, scores, stroke);
        for (uint32_t i = 0; i < finder->limb_count; i++) {
            first_ends[i] = blows[i] ? first_ends[i] : until;
            blows[i] |= (limbs >> i & 1) << blow;
        }
        blow++;
    }
    // Each limb is fitted once, since another pose would give its weapon a second set of boxes.
    bool ok = true;
    for (uint32_t i = 0; ok && i < finder->limb_count; i++) {
        if (blows[i]) {
            blows_pose(finder, clip->clip, first_ends[i]);
            ok = blows_add_limb(finder, &finder->limbs[i], blows[i], rules);
        }
    }
    return ok;
}
