// The state that the steps of rig detection share. Positions are in the model's units, rotated by the rig's rotation.
#pragma once

#include "asset/rig/rig.h"
#include "base/vector.h"

static const vec3s LEFT = {{1, 0, 0}}, UP = {{0, 1, 0}}, FORWARD = {{0, 0, 1}};

typedef enum BodyPart { PART_OTHER, PART_LEG, PART_SPINE, PART_NECK, PART_HEAD, PART_ARM, PART_HAND } BodyPart;

#define PART_BIT(part) (1U << (part))
#define ARM_BITS (PART_BIT(PART_ARM) | PART_BIT(PART_HAND))
#define HEAD_BITS (PART_BIT(PART_NECK) | PART_BIT(PART_HEAD))

typedef struct BoneLabel {
    BodyPart label;             // the node's own; PART_OTHER for a finger, a cape or a prop
    BodyPart part;              // its label, or else its parent's part
    uint32_t descendant_labels; // the PART_BIT of each descendant's label
    bool deforms;               // it or a descendant moves a vertex, or the model has no mesh
    uint32_t first, size;       // its subtree's places in a depth-first order of the nodes
    int32_t fork;               // its nearest ancestor that is also the head's, once the chest is sought
    float top;                  // the height of its subtree's highest deforming node, once legs are sought
    uint32_t spine_depth;       // how many spine bones lead up to and include it
} BoneLabel;

// A point on the underside of a foot: a vertex, or a bone's origin if the model has no mesh.
typedef struct Sole {
    const ModelVertex *vertex;
    uint32_t node;
} Sole;

// A clip is measured at SAMPLE_STEPS + 1 evenly spaced times, which include both ends.
enum { SAMPLE_STEPS = 96, MAX_SOLES = 128 };

typedef struct RigAnalysis {
    const Model *model;
    const RigHints *hints;
    Rig *rig;
    BoneLabel *bones;  // per node
    Transform *locals; // per node
    Affine *worlds;    // per node: the current pose
    uint32_t sole_count;
    Sole soles[MAX_SOLES];
    vec3s (*paths)[MAX_SOLES]; // per step: each sole's position in the clip that was last sampled
} RigAnalysis;

void analysis_pose(RigAnalysis *analysis, int32_t clip, float time);
// Recomputes `worlds` from `locals`.
void analysis_compose(RigAnalysis *analysis);
void analysis_pose_idle(RigAnalysis *analysis);
float rig_step_time(const RigClip *clip, uint32_t step);
vec3s node_position(const RigAnalysis *analysis, uint32_t node);
vec3s vertex_position(const RigAnalysis *analysis, const ModelVertex *vertex);
vec3s sole_position(const RigAnalysis *analysis, uint32_t sole);
// A node's rotation and scale. Node -1 is the parent space of the root nodes.
mat3s node_basis(const RigAnalysis *analysis, int32_t node);
vec3s node_local_point(const RigAnalysis *analysis, uint32_t node, vec3s point);
// Sets every bone's `first` and `size`, so that rig_in_subtree is model_in_subtree in constant time.
void rig_number_subtrees(RigAnalysis *analysis);
bool rig_in_subtree(const RigAnalysis *analysis, int32_t node, int32_t ancestor);
// Whether a node is the first bone of a limb, for a set of PART_BITs.
bool rig_is_limb_root(const RigAnalysis *analysis, uint32_t node, uint32_t parts);

// How well a clip's name suits a role; 0 or less if it does not.
int rig_score_clip(const Model *model, const ModelClip *clip, RigRole role);

// The steps, in order.
void rig_choose_clips(RigAnalysis *analysis);
void rig_label_by_name(RigAnalysis *analysis);
void rig_hide_props(RigAnalysis *analysis);
void rig_orient(RigAnalysis *analysis);
bool rig_drop_false_walk(RigAnalysis *analysis);
bool rig_fill_from_hero(RigAnalysis *analysis, Model *model);
void rig_label_by_position(RigAnalysis *analysis);
void rig_assign_layers(RigAnalysis *analysis);
void rig_find_chains(RigAnalysis *analysis);

void rig_trim_jumps(RigAnalysis *analysis);
bool rig_add_procedural_clips(RigAnalysis *analysis, Model *model);
void rig_fill_fallbacks(Rig *rig);
bool rig_remove_lift(RigAnalysis *analysis, Model *model);
void rig_trim_cycles(RigAnalysis *analysis);
void rig_measure_gaits(RigAnalysis *analysis);
bool rig_find_directions(RigAnalysis *analysis);
void rig_hold_aim_pose(RigAnalysis *analysis);
void rig_analyse_punch(RigAnalysis *analysis);

// Sets every bone's `part` and `descendant_labels`, and corrects labels that the hierarchy contradicts.
void rig_propagate_labels(RigAnalysis *analysis);
// The direction in which a gait moves the body over the ground; zero if it is unclear.
vec3s rig_gait_heading(RigAnalysis *analysis, const RigClip *clip);
// The time in a gait when the feet are most nearly side by side.
float rig_passing_time(RigAnalysis *analysis, const RigClip *clip);
// The time in a gait when the feet are furthest off the ground.
float rig_airborne_time(RigAnalysis *analysis, const RigClip *clip);
// Picks the points on the undersides of the feet.
void rig_find_soles(RigAnalysis *analysis);
// Fills in how far the whole body has risen off the ground at each step, and returns the greatest.
float rig_measure_lift(RigAnalysis *analysis, const RigClip *clip, float lifts[SAMPLE_STEPS + 1]);

// Whether a clip holds one pose, as an exporter's T-pose "clip" does.
bool rig_clip_is_still(const ModelClip *clip);
// Whether the walk is only the file's lone clip, whose name says nothing.
bool rig_walk_is_a_guess(const RigAnalysis *analysis);
// These are for a humanoid.
void rig_label_humanoid(RigAnalysis *analysis);
void rig_take_human_chains(Rig *rig);
// Between the left and the right one of a bone that every humanoid has.
vec3s rig_human_middle(const RigAnalysis *analysis, HumanBone bone);
vec3s rig_human_facing(const RigAnalysis *analysis);
// Finds the height, the floor and the soles again, as after the idle has changed.
void rig_measure_standing(RigAnalysis *analysis);
