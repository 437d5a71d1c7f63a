// Runs the ways of finding a humanoid's bones, from the surest down, and checks that the result stands like one.
#include "asset/humanoid/find.h"

#include "asset/humanoid/finder.h"
#include "asset/humanoid/stance.h"

#include <stdio.h>
#include <string.h>

// The searches are quadratic, and no character has as many.
enum { MOST_NODES = 2048 };

static bool has_bones_from(const HumanMap *map, HumanBone first) {
    return human_first_missing(map, first) == HUMAN_BONE_COUNT;
}

// The hips are looked for only once the limbs are found.
void human_explain(const HumanMap *map, char reason[HUMAN_REASON_SIZE]) {
    int length = 0;
    for (HumanBone bone = human_first_missing(map, has_bones_from(map, HUMAN_SPINE) ? HUMAN_HIPS : HUMAN_SPINE);
         bone < HUMAN_BONE_COUNT; bone = human_first_missing(map, (int)bone + 1)) {
        length += snprintf(reason + length, (size_t)(HUMAN_REASON_SIZE - length), "%s%s",
                           length ? ", " : "no bones were found for ", human_bone_name(bone));
    }
    if (length == 0) {
        snprintf(reason, HUMAN_REASON_SIZE, "it does not stand upright on two legs");
    }
}

void human_swap_sides(HumanMap *map) {
    for (int bone = HUMAN_SHOULDER; bone < HUMAN_SHOULDER + HUMAN_SIDE_BONES; bone++) {
        int32_t left = map->nodes[bone];
        map->nodes[bone] = map->nodes[bone + HUMAN_SIDE_BONES];
        map->nodes[bone + HUMAN_SIDE_BONES] = left;
    }
}

static void clear(int32_t *nodes) {
    for (int bone = 0; bone < HUMAN_BONE_COUNT; bone++) {
        nodes[bone] = -1;
    }
}

// A node that is given for one bone is taken from any other that it was guessed for.
static void apply_hints(const HumanHints *hints, int32_t *nodes) {
    for (int bone = 0; bone < HUMAN_BONE_COUNT; bone++) {
        for (int other = 0; hints->is_given[bone] && other < HUMAN_BONE_COUNT; other++) {
            nodes[other] = nodes[other] == hints->nodes[bone] && !hints->is_given[other] ? -1 : nodes[other];
        }
        nodes[bone] = hints->is_given[bone] ? hints->nodes[bone] : nodes[bone];
    }
}

// `with_parts` also takes the nodes that are no bones, for a figure of rigid parts that has no clips.
static void mark_candidates(const Finder *finder, bool with_parts) {
    const Model *model = finder->model;
    memset(finder->is_candidate, model->mesh_count == 0, model->node_count);
    for (uint32_t i = 0; i < model->binding_count; i++) {
        finder->is_candidate[model->bindings[i].node] = true;
    }
    for (uint32_t i = model->node_count; i-- > 0;) {
        if (finder->is_candidate[i] && model->nodes[i].parent >= 0) {
            finder->is_candidate[model->nodes[i].parent] = true;
        }
        finder->is_candidate[i] = finder->is_candidate[i] && (with_parts || model->nodes[i].is_bone);
    }
}

static bool fill_from_ends(const Finder *finder, const HumanHints *hints, LimbEnd ends[2][2]) {
    clear(finder->map->nodes);
    for (int kind = 0; kind < 2; kind++) {
        for (int side = 0; side < 2; side++) {
            HumanBone end = human_sided(kind == LIMB_ARM ? HUMAN_HAND : HUMAN_FOOT, side);
            if (hints->is_given[end] && hints->nodes[end] >= 0 && hints->nodes[end] != ends[kind][side].end) {
                ends[kind][side] = (LimbEnd){finder->model->nodes[hints->nodes[end]].parent, hints->nodes[end]};
            }
        }
        find_limbs(finder, kind, ends[kind]);
    }
    apply_hints(hints, finder->map->nodes);
    if (has_bones_from(finder->map, HUMAN_SPINE)) {
        find_trunk(finder);
        find_fingers(finder, HUMAN_LEFT);
        find_fingers(finder, HUMAN_RIGHT);
        apply_hints(hints, finder->map->nodes);
    }
    return has_bones_from(finder->map, HUMAN_HIPS);
}

static bool find_by_name(const Finder *finder, const HumanHints *hints, bool with_parts) {
    LimbEnd ends[2][2];
    mark_candidates(finder, with_parts);
    for (int i = 0; i < 4; i++) {
        ends[i / 2][i % 2] = find_end_by_name(finder, i / 2, i % 2);
    }
    return fill_from_ends(finder, hints, ends);
}

static int sign_of(float value) {
    return COMPARE(value, 0);
}

// Artists mix up left and right, so the names, the feet and the knees each have a vote on which way it faces. A tie
// goes to the way that is nearer +z.
static bool check_stance(const Model *model, const HumanHints *hints, bool has_sides, HumanMap *map) {
    bool is_side_given = false;
    for (int bone = 0; bone < HUMAN_BONE_COUNT; bone++) {
        is_side_given = is_side_given || (hints->is_given[bone] && bone >= HUMAN_SHOULDER);
    }
    Stance stance;
    if (!stance_find(model, map, NULL, &stance)) {
        return false;
    }
    map->is_humanoid =
        stance.is_standing || ((hints->is_humanoid || model->human.is_humanoid) && stance.leg_length > 0);
    Affine *worlds = NEW(Affine, model->node_count);
    float ahead = 0;
    if (worlds && map->is_humanoid) {
        ahead = (float)(has_sides + (stance.is_neutral ? sign_of(stance_feet_ahead(&stance)) : 0) +
                        sign_of(stance_knees_ahead(&stance, worlds)));
    }
    if (ahead == 0) {
        ahead = glms_quat_rotatev(quat_load(model->upright), glms_mat3_transpose(stance.frame).col[2]).z;
    }
    if (map->is_humanoid && ahead < 0 && !is_side_given && !model->human.is_humanoid) {
        human_swap_sides(map);
    }
    stance_free(&stance);
    free(worlds);
    return worlds != NULL;
}

// Takes the limb out of the candidates, so that the next search finds another.
static LimbEnd take_named_leg(const Finder *finder, int side) {
    const Model *model = finder->model;
    LimbEnd leg = find_end_by_name(finder, LIMB_LEG, side);
    int32_t top = leg.last;
    while (top >= 0 && model->nodes[top].parent >= 0 && finder_is_on_side(finder, model->nodes[top].parent, side)) {
        top = model->nodes[top].parent;
    }
    for (int32_t i = 0; top >= 0 && i < (int32_t)model->node_count; i++) {
        finder->is_candidate[i] &= !model_in_subtree(model, i, top) && i != leg.end;
    }
    return leg;
}

// An artist may copy the legs to make the arms, and leave their names. A dinosaur's "front legs" and an insect's six
// are meant as legs, and the stance rules out other quadrupeds.
static bool find_arms_named_as_legs(const Finder *finder, const HumanHints *hints) {
    HumanMap named = *finder->map;
    LimbEnd ends[3][2];
    mark_candidates(finder, false);
    for (int i = 0; i < 6; i++) {
        int32_t last = (ends[i / 2][i % 2] = take_named_leg(finder, i % 2)).last;
        if (i < 4 ? last < 0 || finder_is_named(finder, last, "front* fore* back* hind* rear* mid*") : last >= 0) {
            return true;
        }
    }
    mark_candidates(finder, false);
    bool ok = true;
    for (int arms = 0; ok && !finder->map->is_humanoid && arms < 2; arms++) { // either pair may have been found first
        LimbEnd tried[2][2] = {{ends[arms][0], ends[arms][1]}, {ends[!arms][0], ends[!arms][1]}};
        ok = !fill_from_ends(finder, hints, tried) || check_stance(finder->model, hints, true, finder->map);
    }
    *finder->map = finder->map->is_humanoid ? *finder->map : named;
    return ok;
}

// Files do not always say which way is up, so the usual axes are tried until the skeleton stands along one.
static bool find_by_shape(const Finder *finder, const HumanHints *hints) {
    const vec3s ups[] = {Y_AXIS, Z_AXIS, glms_vec3_negate(Z_AXIS)};
    versors back = glms_quat_conjugate(quat_load(finder->model->upright));
    HumanMap *map = finder->map, named = *map;
    bool ok = true;
    mark_candidates(finder, false);
    for (size_t i = 0; ok && !map->is_humanoid && i < COUNT_OF(ups); i++) {
        LimbEnd ends[2][2];
        ok = !find_ends_by_shape(finder, snap_to_axis(glms_quat_rotatev(back, ups[i])), ends) ||
             !fill_from_ends(finder, hints, ends) || check_stance(finder->model, hints, false, map);
    }
    *map = map->is_humanoid ? *map : named;
    return ok;
}

static void count_masses(const Finder *finder) {
    const Model *model = finder->model;
    for (const ModelMesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (uint32_t v = 0; !mesh->is_copy && v < mesh->vertex_count; v++) {
            finder->masses[model_dominant_node(model, &mesh->vertices[v])]++;
        }
    }
}

static bool run_searches(const Finder *finder, const HumanHints *hints, HumanMap *map) {
    const Model *model = finder->model;
    count_masses(finder);
    if (model->human.is_humanoid) {
        memcpy(map->nodes, model->human.nodes, sizeof map->nodes);
        apply_hints(hints, map->nodes);
    } else if (!find_by_name(finder, hints, false) && !find_by_name(finder, hints, true)) {
        // A creature whose names give two legs and no arms has none, so its wings or its tail are not tried as arms.
        bool has_legs = map->nodes[HUMAN_THIGH] >= 0;
        return (!has_legs || find_arms_named_as_legs(finder, hints)) &&
               (map->is_humanoid || (has_legs && !hints->is_humanoid) || find_by_shape(finder, hints));
    }
    return !has_bones_from(map, HUMAN_HIPS) || check_stance(model, hints, true, map);
}

bool human_find(const Model *model, const HumanHints *hints, HumanMap *map) {
    map->is_humanoid = false;
    clear(map->nodes);
    if (hints->is_creature || model->node_count > MOST_NODES) {
        return true;
    }
    Affine *worlds = model_rest_worlds(model);
    Finder finder = {model, worlds, NEW(uint32_t, model->node_count), NEW(bool, model->node_count), map};
    bool ok = worlds && finder.masses && finder.is_candidate && run_searches(&finder, hints, map);
    free(worlds);
    free(finder.masses);
    free(finder.is_candidate);
    return ok;
}
