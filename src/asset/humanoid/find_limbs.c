// Finds arms, legs and fingers. Tools disagree on what a "shoulder" or a "leg" is, so names give only a limb's far end
// and a few sure bones; the hierarchy and the bones' lengths give the rest.
#include "asset/humanoid/finder.h"
#include "asset/model/name_tokens.h"

static const char *const ENDS[] = {"hand wrist", "foot ankle feet"};
static const char *const LIMBS[] = {"*arm elbow shldr", "*leg thigh shin calf knee"};
static const char UPPERS[] = "upper up upperarm uparm upperleg upleg thigh shldr humerus femur bicep";
static const char LOWERS[] = "lower low lo fore forearm lowerarm elbow lowerleg foreleg shin calf knee tibia radius";
static const char CLAVICLES[] = "clav* collar* scapula pelvis";
static const char *const FINGERS[HUMAN_FINGERS] = {"thumb*", "index* pointer", "middle* mid", "ring*",
                                                   "little* pinky* pinkie small"};

bool finder_is_named(const Finder *finder, int32_t node, const char *tokens) {
    return name_has_token(finder->model->nodes[node].name, tokens);
}

bool finder_is_helper(const Finder *finder, int32_t node) {
    return finder_is_named(finder, node, "ik fk pole target ctrl control mch org twist roll share end top nub socket");
}

bool finder_is_on_side(const Finder *finder, int32_t node, int side) {
    return finder_is_named(finder, node, side ? "right r rt" : "left l lf") &&
           !finder_is_named(finder, node, side ? "left" : "right");
}

int32_t finder_fork(const Finder *finder, int32_t a, int32_t b) {
    while (a != b) {
        int32_t *later = a > b ? &a : &b;
        *later = finder->model->nodes[*later].parent;
    }
    return a;
}

NodeChain finder_chain(const Finder *finder, int32_t above, int32_t bottom) {
    const ModelNode *nodes = finder->model->nodes;
    NodeChain chain = {0};
    for (int32_t node = bottom; node > above && chain.count < MAX_CHAIN; node = nodes[node].parent) {
        chain.count++;
    }
    for (int32_t i = chain.count, node = bottom; i-- > 0; node = nodes[node].parent) {
        chain.nodes[i] = node;
    }
    return chain;
}

static int count_limb_ancestors(const Finder *finder, int32_t node, int kind) {
    NodeChain chain = finder_chain(finder, -1, finder->model->nodes[node].parent);
    int count = 0;
    for (int i = 0; i < chain.count; i++) {
        count += finder_is_named(finder, chain.nodes[i], LIMBS[kind]);
    }
    return count;
}

LimbEnd find_end_by_name(const Finder *finder, int kind, int side) {
    LimbEnd found = {-1, -1};
    bool is_attached = false;
    int best = -1, palms = 0;
    int32_t palm = -1;
    for (int32_t i = 0; i < (int32_t)finder->model->node_count; i++) {
        if (!finder->is_candidate[i] || !finder_is_on_side(finder, i, side) || finder_is_helper(finder, i)) {
            continue;
        }
        int depth = count_limb_ancestors(finder, i, kind);
        if (finder_is_named(finder, i, "palm digit finger* toe*")) {
            palms += kind == LIMB_ARM && finder_is_named(finder, i, "palm");
            palm = finder_is_named(finder, i, "palm") ? i : palm;
            continue;
        }
        if (finder_is_named(finder, i, ENDS[kind])) {
            found.end = found.end < 0 || (!is_attached && depth > 0) ? i : found.end;
            is_attached = is_attached || depth > 0;
        } else if (finder_is_named(finder, i, LIMBS[kind])) {
            int rank = depth + MAX_CHAIN * finder_is_named(finder, i, LOWERS);
            found.last = rank > best ? i : found.last;
            best = MAX(best, rank);
        }
    }
    // One palm is the hand, if it is above any bone of that name. Several are the bones inside a hand.
    if (palms == 1 && (found.end < 0 || palm < found.end)) {
        found.end = palm;
        is_attached = true;
    }
    // Rigs that are animated through IK often hang a foot from the root.
    if (found.end >= 0 && (is_attached || found.last < 0)) {
        found.last = finder->model->nodes[found.end].parent;
    }
    return found;
}

static int first_named(const Finder *finder, const NodeChain *chain, int from, const char *tokens) {
    for (int i = from; i < chain->count; i++) {
        if (finder_is_named(finder, chain->nodes[i], tokens) && !finder_is_helper(finder, chain->nodes[i])) {
            return i;
        }
    }
    return -1;
}

// The number of bones at the top of a chain that belong to the shoulder or the pelvis.
static int count_girdle(const Finder *finder, const NodeChain *chain) {
    int count = 0;
    while (count + 1 < chain->count && (finder_is_named(finder, chain->nodes[count], CLAVICLES) ||
                                        (finder_is_named(finder, chain->nodes[count], "shoulder hip") &&
                                         finder_is_named(finder, chain->nodes[count + 1], "*arm *leg thigh") &&
                                         !finder_is_named(finder, chain->nodes[count + 1], LOWERS)))) {
        count++;
    }
    return count;
}

// Sets the places in the chain of the upper and the lower bone. A limb of one bone has no lower.
static void split_limb(const Finder *finder, const NodeChain *chain, int32_t end, int *upper, int *lower) {
    int first = count_girdle(finder, chain), named_upper = first_named(finder, chain, first, UPPERS);
    int named_lower = first_named(finder, chain, MAX(first, named_upper) + 1, LOWERS);
    *upper = MAX(first, named_upper);
    *lower = -1;
    float best = -INFINITY;
    for (int i = *upper; i < chain->count && (named_upper < 0 || i == named_upper); i++) {
        for (int j = i + 1; j < chain->count; j++) {
            float likeness = end < 0 ? (float)(i + j)
                                     : limb_likeness(finder_distance(finder, chain->nodes[i], chain->nodes[j]),
                                                     finder_distance(finder, chain->nodes[j], end));
            if ((named_lower < 0 || j == named_lower) && likeness > best) {
                best = likeness;
                *upper = i;
                *lower = j;
            }
        }
    }
}

// A toe is the foot's child that is named so, or else its only child.
static int32_t find_toe(const Finder *finder, int32_t foot) {
    const ModelNode *nodes = finder->model->nodes;
    int32_t only = -1, count = 0;
    for (int32_t i = foot + 1; foot >= 0 && i < (int32_t)finder->model->node_count; i++) {
        if (nodes[i].parent == foot && nodes[i].is_bone && !finder_is_helper(finder, i)) {
            if (finder_is_named(finder, i, "toe* ball")) {
                return i;
            }
            only = finder->is_candidate[i] && !finder_is_named(finder, i, "heel") ? i : only;
            count++;
        }
    }
    return count == 1 ? only : -1;
}

void find_limbs(const Finder *finder, int kind, const LimbEnd ends[2]) {
    if (ends[0].last < 0 || ends[1].last < 0) {
        return;
    }
    int32_t fork = finder_fork(finder, ends[0].last, ends[1].last);
    for (int side = 0; side < 2; side++) {
        NodeChain chain = finder_chain(finder, fork, ends[side].last);
        if (chain.count == 0) {
            continue;
        }
        int upper = 0, lower = 0;
        split_limb(finder, &chain, ends[side].end, &upper, &lower);
        int32_t *limb = &finder->map->nodes[human_sided(kind == LIMB_ARM ? HUMAN_UPPER_ARM : HUMAN_THIGH, side)];
        limb[0] = chain.nodes[upper];
        limb[1] = lower < 0 ? -1 : chain.nodes[lower];
        limb[2] = ends[side].end;
        if (kind == LIMB_LEG) {
            limb[3] = find_toe(finder, ends[side].end);
        } else if (upper > 0) {
            int32_t top = chain.nodes[finder_is_named(finder, chain.nodes[0], CLAVICLES) ? 0 : upper - 1];
            finder->map->nodes[human_sided(HUMAN_SHOULDER, side)] = finder_is_helper(finder, top) ? -1 : top;
        }
    }
}

// Palm bones are no part of a finger, and nor are the markers at its tip.
static NodeChain trace_finger(const Finder *finder, int32_t hand, int32_t tip, bool is_thumb) {
    NodeChain path = finder_chain(finder, hand, tip), finger = {0};
    for (int i = 0; i < path.count; i++) {
        int32_t node = path.nodes[i];
        if (!finder_is_helper(finder, node) && (is_thumb || !finder_is_named(finder, node, "palm* *carpal base"))) {
            finger.nodes[finger.count++] = node;
        }
    }
    return finger;
}

static int finger_named(const Finder *finder, const NodeChain *path) {
    for (int i = path->count; i-- > 0;) {
        for (int finger = 0; finger < HUMAN_FINGERS; finger++) {
            if (finder_is_named(finder, path->nodes[i], FINGERS[finger])) {
                return finger;
            }
        }
    }
    return -1;
}

static void set_finger(const Finder *finder, int side, int finger, int32_t tip) {
    int32_t hand = finder->map->nodes[human_sided(HUMAN_HAND, side)];
    NodeChain chain = trace_finger(finder, hand, tip, finger == 0);
    int32_t *bones = &finder->map->nodes[human_sided(HUMAN_THUMB + finger * HUMAN_FINGER_BONES, side)];
    for (int i = 0; i < MIN(chain.count, HUMAN_FINGER_BONES); i++) {
        bones[i] = chain.nodes[i];
    }
}

// With no names to go by, the thumb is the digit that starts nearest the wrist, and the others follow away from it.
static void order_fingers(const Finder *finder, int side, int32_t *tips, int count, int32_t thumb) {
    int32_t hand = finder->map->nodes[human_sided(HUMAN_HAND, side)], from = hand;
    if (thumb >= 0) {
        from = finder->map->nodes[human_sided(HUMAN_THUMB, side)];
    }
    for (int finger = thumb >= 0 || count < 2; from >= 0 && count > 0 && finger < HUMAN_FINGERS; finger++) {
        int nearest = 0;
        int32_t roots[MAX_CHAIN];
        for (int i = 0; i < count; i++) {
            roots[i] = trace_finger(finder, hand, tips[i], false).nodes[0];
            nearest =
                finder_distance(finder, from, roots[i]) < finder_distance(finder, from, roots[nearest]) ? i : nearest;
        }
        set_finger(finder, side, finger, tips[nearest]);
        from = finger == 0 ? roots[nearest] : from;
        tips[nearest] = tips[--count];
    }
}

static bool has_candidate_child(const Finder *finder, int32_t node) {
    for (int32_t i = node + 1; i < (int32_t)finder->model->node_count; i++) {
        if (finder->model->nodes[i].parent == node && finder->is_candidate[i]) {
            return true;
        }
    }
    return false;
}

void find_fingers(const Finder *finder, int side) {
    int32_t hand = finder->map->nodes[human_sided(HUMAN_HAND, side)], unnamed[MAX_CHAIN], thumb = -1;
    int unnamed_count = 0;
    bool has_named = false;
    for (int32_t i = hand + 1; hand >= 0 && i < (int32_t)finder->model->node_count; i++) {
        if (!finder->is_candidate[i] || !model_in_subtree(finder->model, i, hand) || has_candidate_child(finder, i)) {
            continue;
        }
        NodeChain path = finder_chain(finder, hand, i);
        int finger = finger_named(finder, &path);
        if (finger >= 0) {
            set_finger(finder, side, finger, i);
            thumb = finger == 0 ? i : thumb;
            has_named = has_named || finger > 0;
        } else if (unnamed_count < MAX_CHAIN && trace_finger(finder, hand, i, false).count >= 2 &&
                   !finder_is_named(finder, i, "*slot prop weapon* item attach* hold*")) {
            unnamed[unnamed_count++] = i;
        }
    }
    if (!has_named) {
        order_fingers(finder, side, unnamed, unnamed_count, thumb);
    } else if (unnamed_count == 1 && finder_is_named(finder, unnamed[0], "finger*") &&
               finder->map->nodes[human_sided(HUMAN_THUMB + 2 * HUMAN_FINGER_BONES, side)] < 0) {
        set_finger(finder, side, 2, unnamed[0]); // a mitten's one bone for its other fingers
    }
}
